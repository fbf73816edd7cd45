//! The object that an answer or a finding is about.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::ser::{SerializeStruct, Serializer};

use super::location::Location;
use super::resource::Object;
use crate::Finding;

/// The object that an answer or a finding is about. It prints as `NAMESPACE/NAME` or as
/// `NAME (DISPLAY NAME)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Subject {
    /// Its kind.
    pub kind: String,
    /// Its name.
    pub name: String,
    /// Its namespace, or empty.
    pub namespace: String,
    /// Its display name, or empty.
    #[serde(skip)]
    pub display_name: String,
    /// Where it starts.
    pub location: Location,
}

/// A finding, and the object that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reported {
    /// The object.
    pub subject: Arc<Subject>,
    /// The place to look, which may be within the object or in one that it refers to.
    pub location: Location,
    /// The finding.
    pub finding: Arc<Finding>,
    /// The stable name of its cause, such as `credentials`, if a running cluster shows one.
    pub cause: Option<String>,
    /// The code of another finding about this cluster, from which it follows.
    pub follows: Option<String>,
    /// Where the other settings stand that it names.
    pub(crate) also_at: Box<[Location]>,
}

impl Reported {
    /// Its place, and that of each other setting that it names.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        [&self.location].into_iter().chain(&self.also_at)
    }
}

impl Subject {
    pub(crate) fn new(kind: &str, name: &str, location: &Location) -> Self {
        Self { kind: kind.into(), name: name.into(), location: location.clone(), ..Self::default() }
    }

    /// Whether this is its name, its display name, or `NAMESPACE/NAME`.
    pub fn is_called(&self, name: &str) -> bool {
        let is_qualified = name.split_once('/') == Some((&self.namespace, &self.name));
        !name.is_empty() && (self.name == name || self.display_name == name || is_qualified)
    }

    /// The findings, as being about it and at its own place.
    pub(crate) fn report(
        self: &Arc<Self>,
        findings: impl IntoIterator<Item: Into<Arc<Finding>>>,
    ) -> Vec<Reported> {
        self.report_at(&self.location, findings)
    }

    pub(crate) fn report_at(
        self: &Arc<Self>,
        location: &Location,
        findings: impl IntoIterator<Item: Into<Arc<Finding>>>,
    ) -> Vec<Reported> {
        let report = |finding| Reported {
            subject: self.clone(),
            location: location.clone(),
            finding,
            cause: None,
            follows: None,
            also_at: Box::default(),
        };
        findings.into_iter().map(Into::into).map(report).collect()
    }
}

impl From<&Object> for Subject {
    fn from(Object { kind, name, namespace, location, .. }: &Object) -> Self {
        Self { namespace: namespace.clone(), ..Self::new(kind, name, location) }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, namespace, display_name, .. } = self;
        if !namespace.is_empty() && !namespace.contains('$') && !name.contains('$') {
            write!(f, "{namespace}/")?;
        }
        f.write_str(name)?;
        if !display_name.is_empty() && display_name != name {
            write!(f, " ({display_name})")?;
        }
        Ok(())
    }
}

impl Serialize for Reported {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut reported = serializer.serialize_struct("Reported", 10)?;
        reported.serialize_field("code", &self.finding.code)?;
        reported.serialize_field("severity", &self.finding.severity)?;
        reported.serialize_field("kind", &self.subject.kind)?;
        reported.serialize_field("name", &self.subject.name)?;
        reported.serialize_field("namespace", &self.subject.namespace)?;
        reported.serialize_field("location", &self.location)?;
        reported.serialize_field("message", &self.finding.message)?;
        reported.serialize_field("remedy", &self.finding.remedy)?;
        reported.serialize_field("cause", &self.cause)?;
        reported.serialize_field("follows", &self.follows)?;
        reported.end()
    }
}
