//! Finds CCMs, and gathers the facts that findings about them draw on. One piece of code judges a
//! CCM, wherever it is installed.

// The rows of the catalog.
mod broken;
mod catalog;
mod causes;
mod chart;
mod entry;
mod installer;

// Pods and Nodes.
mod container;
mod image;
mod node;
mod pod;
mod scheduling;

// An install, and each place where one is found.
mod chart_install;
mod chart_release;
mod install;
mod overlay;
mod text;
mod workload;

// The facts that findings draw on.
mod judge;
mod symptoms;

pub use catalog::Catalog;
pub use install::Ccm;

pub(crate) use catalog::{InTreeVolume, Managed};
pub(crate) use container::command_line;
pub(crate) use image::Image;
pub(crate) use install::Install;
pub(crate) use judge::{CcmTopic, Surroundings};
pub(crate) use node::Machine;
pub(crate) use overlay::apply_overlays;
pub(crate) use scheduling::{CONTROL_PLANE_ROLES, Host, Taint};
pub(crate) use symptoms::{Diagnosis, NetworkTopic, NodesTopic, PodsTopic, VolumesTopic, some_of};
