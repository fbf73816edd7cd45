//! A cluster that runs, as its own Nodes, pods and volumes show it.

mod control_plane;
mod examination;
mod item;

pub(crate) use examination::{Examined, examine};
pub use item::Item;
pub(crate) use item::SHAPE;
