//! An answer that many clusters may share, with one cluster that it is for.

use std::sync::Arc;

use serde::Serialize;

use crate::audit::object::Subject;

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
