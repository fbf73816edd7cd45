//! A cluster that runs, as its own objects and its CCMs' logs show it.

mod ccm;
mod ccm_status;
mod cluster;
mod control_plane;
mod diagnosis;
mod event;
mod examination;
mod inventory;
mod item;
mod kind;
mod log;
mod placed;
mod symptoms;
mod unchecked;

pub use item::Item;

pub(crate) use examination::{Examined, examine};
pub(crate) use item::SHAPE;
pub(crate) use kind::Kind;
pub(crate) use log::LOG_TAIL;
