//! A Kubernetes component, its arguments in each syntax, and the history that judges them.
//!
//! Nothing here knows who manages a cluster. A [`Layout`] says where an object keeps the
//! arguments, a [`Distribution`] adds those that it implies, and [`judge`] holds the result to the
//! [`History`] at each version that matters.

mod location;
mod object;

mod arguments;
mod history;

mod scripts;
mod setting;
mod syntax;

mod distribution;
mod layout;

mod component;
mod policy;

pub use component::Component;
pub use history::History;
pub use location::{InputError, Location, Source};
pub use object::Object;
pub use policy::PolicyAction;

pub(crate) use arguments::{EXTERNAL, Place};
pub(crate) use component::{ComponentTopic, Essence, Versions, judge};
pub(crate) use distribution::Distribution;
pub(crate) use history::Program;
pub(crate) use layout::{Layout, Slot, Written};
pub(crate) use object::{Known, PatchNote, Unknown, View, is_variable};
pub(crate) use policy::admission_policy;
pub(crate) use scripts::{Script, scripts_in};
pub(crate) use setting::Settings;
pub(crate) use syntax::{options, read_command_line};
