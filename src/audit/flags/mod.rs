//! A Kubernetes component, its arguments in each syntax, and the history that judges them.
//!
//! Nothing here knows who manages a cluster. A [`Layout`] says where an object keeps the
//! arguments, and reads them into a [`Setup`]. A [`Distribution`] adds those that it implies. A
//! [`Timeline`] holds the result to the [`History`] at each version that matters.

mod arguments;
mod collector;
mod component;
mod distribution;
mod fatal;
mod field;
mod history;
mod launch;
mod layout;
mod policy;
mod program;
mod search;
mod settings;
mod setup;
mod syntax;
mod timeline;

pub use component::Component;
pub use history::History;
pub use policy::PolicyAction;

pub(crate) use arguments::{Arguments, EXTERNAL, Place};
pub(crate) use collector::options;
pub(crate) use component::ComponentTopic;
pub(crate) use distribution::Distribution;
pub(crate) use launch::{Launch, Launcher};
pub(crate) use layout::Layout;
pub(crate) use policy::admission_policy;
pub(crate) use program::Program;
pub(crate) use search::{Fatality, Outline, Unpacker, without_comments};
pub(crate) use settings::{CommonSetting, Settings, is_for_version};
pub(crate) use setup::{ComponentSetup, Pinned, Setup};
pub(crate) use timeline::{Timeline, Versions};
