//! A cluster that runs, as its own Nodes, pods and volumes show it.

mod item;

mod control_plane;
mod topics;

mod examination;

pub(crate) use examination::{Examined, examine};
pub use item::Item;
pub(crate) use item::SHAPE;
pub(crate) use topics::{NodesTopic, VolumesTopic};

use crate::audit::ccm::Machine;

/// What a running cluster shows, beyond what a manifest could.
#[derive(Clone, Copy)]
pub(crate) struct Seen<'a> {
    pub nodes: &'a [&'a Machine],
    /// The version is only that of the newest kubelet.
    pub is_version_lower_bound: bool,
    pub has_stub: bool,
}
