//! The arguments of one component, as far as the history has a say in them.

use std::fmt;
use std::sync::Arc;

use crate::audit::object::{Location, View};

pub(super) const CLOUD_PROVIDER: &str = "cloud-provider";
pub(super) const FEATURE_GATES: &str = "feature-gates";
pub(super) const LEADER_MIGRATION: &str = "enable-leader-migration";
pub(super) const PROVIDER_ID: &str = "provider-id";
pub(crate) const EXTERNAL: &str = "external";

/// Where something was written, and what to edit to change it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    pub location: Location,
    /// A field's path, or a patch.
    pub field: String,
}

impl Place {
    /// The place of `item`, which stands in the field `holder`.
    pub fn of(item: View, holder: View) -> Arc<Self> {
        let field = match item.origin() {
            Some(origin) => origin.name.clone(),
            None if holder.object.location.line.is_some() => format!("`{}`", holder.path()),
            // With no line to go by, the object must be named.
            None => format!("`{}` of {}", holder.path(), holder.object),
        };
        Arc::new(Self { location: item.location(), field })
    }
}

/// A flag or a feature gate.
#[derive(Clone, Debug, Default)]
pub(super) struct Argument {
    pub name: Arc<str>,
    /// Empty unless the history reads it, and then no more than may be printed.
    pub value: String,
    pub is_gate: bool,
    /// It comes before all others, even those that the distribution adds.
    pub goes_first: bool,
    pub place: Arc<Place>,
    /// What to do where it is fatal, if that is not what the history says.
    pub edit: Option<Arc<str>>,
    /// Set if it is fatal at every version, by the way that it is written.
    pub defect: Option<Arc<str>>,
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, value, .. } = self;
        match &self.defect {
            Some(defect) => f.write_str(defect),
            None if self.is_gate => write!(f, "--{FEATURE_GATES}={name}={value}"),
            None if value.is_empty() => write!(f, "--{name}"),
            None => write!(f, "--{name}={value}"),
        }
    }
}

/// In the order of the command line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments(pub(super) Vec<Argument>);

impl Arguments {
    /// Of a repeated one, the last counts.
    pub(super) fn last(&self, name: &str) -> Option<&Argument> {
        self.0.iter().rfind(|argument| *argument.name == *name && argument.defect.is_none())
    }

    pub(super) fn value(&self, name: &str) -> Option<&str> {
        Some(&self.last(name)?.value)
    }

    pub fn cloud_provider(&self) -> Option<&str> {
        self.value(CLOUD_PROVIDER)
    }

    pub(super) fn defects(&self) -> impl Iterator<Item = &Argument> {
        self.0.iter().filter(|argument| argument.defect.is_some())
    }

    /// Whether some name is given with two values, so that their order matters.
    pub(super) fn has_rivals(&self) -> bool {
        self.0.iter().any(|argument| self.value(&argument.name) != Some(&argument.value))
    }
}

impl fmt::Display for Arguments {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = self.0.iter().filter(|argument| *argument.name != *PROVIDER_ID);
        let words: Vec<_> = shown.map(Argument::to_string).collect();
        if words.is_empty() {
            f.write_str("no cloud settings")
        } else {
            f.write_str(&words.join(" "))
        }
    }
}
