//! The object that an answer or a finding is about.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::cluster_api::Object;
use crate::{Location, kkp};

/// The object that an answer or a finding is about. It prints as `NAMESPACE/NAME` or as
/// `NAME (DISPLAY NAME)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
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

/// An answer, and the cluster that it is for. It serializes as the keys of both.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct About<T> {
    /// The cluster.
    #[serde(flatten)]
    pub subject: Arc<Subject>,
    /// Shared by all clusters in the same situation.
    #[serde(flatten)]
    pub answer: Arc<T>,
}

impl<T> About<T> {
    pub(super) fn new(subject: &Arc<Subject>, answer: Arc<T>) -> Self {
        Self { subject: subject.clone(), answer }
    }
}

impl Subject {
    pub(super) fn new(kind: &str, name: &str, location: &Location) -> Self {
        let (namespace, display_name) = Default::default();
        Self {
            kind: kind.into(),
            name: name.into(),
            namespace,
            display_name,
            location: location.clone(),
        }
    }

    pub(super) fn of_kkp(cluster: &kkp::Cluster, location: &Location) -> Self {
        let display_name = cluster.spec.display_name.clone();
        Self { display_name, ..Self::new(cluster.kind.name(), &cluster.name, location) }
    }

    /// Whether this is its name, its display name, or `NAMESPACE/NAME`.
    pub fn is_called(&self, name: &str) -> bool {
        let is_qualified = name.split_once('/') == Some((&self.namespace, &self.name));
        !name.is_empty() && (self.name == name || self.display_name == name || is_qualified)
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
        if display_name.is_empty() || display_name == name {
            Ok(())
        } else {
            write!(f, " ({display_name})")
        }
    }
}
