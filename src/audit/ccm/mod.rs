//! From workloads and Nodes to facts about the CCM. One piece of code judges it, wherever it is.

mod catalog;
mod image;
mod node;
mod workload;

mod judge;

pub use catalog::Catalog;
pub use workload::Ccm;

pub(crate) use catalog::Managed;
pub(crate) use image::Image;
pub(crate) use judge::{CcmTopic, Surroundings};
pub(crate) use node::{CONTROL_PLANE_ROLES, Machine};
pub(crate) use workload::{Workload, command_line, pod_spec};
mod symptoms;
pub(crate) use symptoms::{NodesTopic, RunningCcm, VolumesTopic, some_of};
