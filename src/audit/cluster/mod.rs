//! The model that every source fills in, its table, and its assessment.

mod assessment;
mod contents;
mod explanation;
mod hosts;
mod judged;
mod kind;
mod kinds;
mod knowledge;
mod model;
mod node_changes;
mod rules;
mod topics;

pub use assessment::Assessment;
pub use judged::OwnCcm;
pub use model::{Cluster, Platform};
pub use rules::Rules;
pub use topics::Gate;

pub(crate) use assessment::Seen;
pub(crate) use contents::Contents;
pub(crate) use kind::{Form, Kind, Role};
pub(crate) use knowledge::Knowledge;
pub(crate) use model::{MachineConfig, MachineGroup, SourcedFlag};
pub(crate) use node_changes::NodeChanges;
pub(crate) use topics::{OrphanTopic, UnitTopic};
