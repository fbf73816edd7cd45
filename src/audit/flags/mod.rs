//! A Kubernetes component, its arguments in each syntax, and the history that judges them.
//!
//! Nothing here knows who manages a cluster. A [`Layout`] says where an object keeps the
//! arguments, a [`Distribution`] adds those that it implies, and [`judge`] holds the result to the
//! [`History`] at each version that matters.

pub(crate) mod arguments;
pub(crate) mod history;

pub(crate) mod scripts;
pub(crate) mod setting;
pub(crate) mod syntax;

pub(crate) mod distribution;
pub(crate) mod layout;

pub(crate) mod component;
pub(crate) mod policy;

pub use crate::audit::object::location::{InputError, Location, Source};
pub use crate::audit::object::object::Object;
pub use component::Component;
pub use history::History;
pub use policy::PolicyAction;

pub(crate) use crate::audit::object::object::{Known, PatchNote, Unknown, View, is_variable};
pub(crate) use arguments::{EXTERNAL, Place};
pub(crate) use component::{ComponentTopic, Essence, Versions, judge};
pub(crate) use distribution::Distribution;
pub(crate) use history::Program;
pub(crate) use layout::{Layout, Slot, Written};
pub(crate) use policy::admission_policy;
pub(crate) use scripts::{Script, scripts_in};
pub(crate) use setting::Settings;
pub(crate) use syntax::{options, read_command_line};
