//! The arguments of one component, as far as the history has a say in them.

use std::fmt;
use std::sync::Arc;

use crate::audit::object::location::Location;
use crate::audit::object::object::View;

pub(crate) const CLOUD_PROVIDER: &str = "cloud-provider";
pub(crate) const FEATURE_GATES: &str = "feature-gates";
pub(crate) const LEADER_MIGRATION: &str = "enable-leader-migration";
pub(crate) const PROVIDER_ID: &str = "provider-id";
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
    pub fn of(item: View, holder: View) -> Self {
        let patch = item.patch().map(|patch| patch.name.clone());
        // With no line to go by, the object must be named.
        let field = || match holder.object.location.line {
            Some(_) => format!("`{}`", holder.field.path()),
            None => format!("`{}` of {}", holder.field.path(), holder.object),
        };
        Self { location: item.location(), field: patch.unwrap_or_else(field) }
    }
}

/// A flag or a feature gate.
#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub name: Arc<str>,
    /// Empty unless the history reads it, so that no credential is kept.
    pub value: String,
    pub is_gate: bool,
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
pub(crate) struct Arguments(pub(crate) Vec<Argument>);

impl Arguments {
    /// Of a repeated one, the last counts.
    pub(crate) fn last(&self, name: &str) -> Option<&Argument> {
        self.0.iter().rfind(|argument| *argument.name == *name && argument.defect.is_none())
    }

    pub(crate) fn value(&self, name: &str) -> Option<&str> {
        Some(&self.last(name)?.value)
    }

    pub fn cloud_provider(&self) -> Option<&str> {
        self.value(CLOUD_PROVIDER)
    }

    /// Takes out one of each argument of `other`.
    pub fn remove(&mut self, other: &Self) {
        for gone in &other.0 {
            let index =
                self.0.iter().position(|own| (&own.name, &own.value) == (&gone.name, &gone.value));
            index.map(|index| self.0.remove(index));
        }
    }
}

impl fmt::Display for Arguments {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = self.0.iter().filter(|argument| *argument.name != *PROVIDER_ID);
        let all = Vec::from_iter(shown.map(Argument::to_string));
        if all.is_empty() { f.write_str("no cloud settings") } else { f.write_str(&all.join(" ")) }
    }
}
