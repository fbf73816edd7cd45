//! Finds CCMs, and gathers the facts that findings about them draw on. One piece of code judges a
//! CCM, wherever it is installed.

mod catalog;
mod causes;
mod chart;
mod container;
mod entry;
mod image;
mod install;
mod installer;
mod judge;
mod node;
mod overlay;
mod scheduling;
mod symptoms;
mod text;
mod workload;

pub use catalog::Catalog;
pub use install::Ccm;

pub(crate) use catalog::{InTreeVolume, Managed};
pub(crate) use container::command_line;
pub(crate) use image::Image;
pub(crate) use install::Install;
pub(crate) use judge::{CcmTopic, Surroundings};
pub(crate) use node::{CONTROL_PLANE_ROLES, Machine};
pub(crate) use overlay::apply_overlays;
pub(crate) use scheduling::{Host, Taint};
pub(crate) use symptoms::{Diagnosis, NetworkTopic, NodesTopic, PodsTopic, VolumesTopic, some_of};
