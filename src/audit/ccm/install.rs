//! One CCM in the input, however it is installed.

use std::fmt;
use std::sync::Arc;

use super::broken::Broken;
use super::entry::KnownCcm;
use super::pod::Pod;
use crate::audit::object::Location;

/// A CCM that the input installs or runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct Ccm {
    /// Our name for its provider, such as `hetzner` or `gcp`.
    pub provider: String,
    /// Its version without a `v`, unless that is a range, `latest`, a digest or a variable.
    pub version: Option<String>,
    /// Its image, unless it comes from a chart or a URL.
    pub image: Option<String>,
    /// Where it was found.
    pub location: Location,
}

/// A CCM, with all that is known of how it runs.
#[derive(Clone, Debug)]
pub(crate) struct Install {
    pub ccm: Ccm,
    /// The kind of the object that installs it. A file has none.
    pub kind: String,
    pub name: String,
    pub(super) entry: Option<Arc<KnownCcm>>,
    pub(super) breakage: Option<Arc<Broken>>,
    /// `None` if its pods are not known.
    pub(super) pod: Option<Pod>,
    /// Values that are out of sight may name another image.
    pub(super) has_hidden_values: bool,
    /// It only changes a workload that stands elsewhere.
    pub is_patch: bool,
    /// The scheduler has said so of its pods.
    pub is_unschedulable: bool,
}

impl Install {
    pub(super) fn new(ccm: Ccm, kind: &str, name: &str) -> Self {
        Self {
            ccm,
            kind: kind.into(),
            name: name.into(),
            entry: None,
            breakage: None,
            pod: None,
            has_hidden_values: false,
            is_patch: false,
            is_unschedulable: false,
        }
    }

    pub(super) fn of_entry(
        entry: &Arc<KnownCcm>,
        version: Option<String>,
        kind: &str,
        name: &str,
        location: Location,
    ) -> Self {
        let ccm = Ccm { provider: entry.provider.clone(), version, image: None, location };
        Self { entry: Some(entry.clone()), ..Self::new(ccm, kind, name) }
    }

    /// Whether it is given the way to some API server, which may be another cluster's.
    pub fn has_kubeconfig(&self) -> bool {
        self.pod.as_ref().is_some_and(|pod| pod.has_kubeconfig)
    }

    /// Whether it resolves names through the cluster's DNS, which waits for the CCM.
    pub fn uses_cluster_dns(&self) -> bool {
        self.pod.as_ref().is_some_and(|pod| pod.uses_cluster_dns)
    }

    /// Whether it gives Nodes their providerID, and lifts their taint.
    pub fn initializes_nodes(&self) -> bool {
        self.runs_node_controller()
            && self.entry.as_ref().is_none_or(|entry| !entry.leaves_taint_to_another)
    }

    pub fn runs_node_controller(&self) -> bool {
        self.pod.as_ref().is_none_or(|pod| pod.runs_node_controller)
    }

    /// Whether it surely cannot read a providerID with this scheme. Many take a bare ID.
    pub fn cannot_read(&self, scheme: &str) -> bool {
        let known = self.entry.as_ref().map_or(&[][..], |entry| &entry.id_schemes);
        !scheme.is_empty() && !known.is_empty() && known.iter().all(|known| known != scheme)
    }

    /// Such a helper is rightly idle where no Node runs Windows.
    pub fn is_for_windows(&self) -> bool {
        self.pod.as_ref().is_some_and(|pod| pod.is_for_windows)
    }
}

/// Such as "DaemonSet `ccm`".
impl fmt::Display for Install {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.kind.as_str(), self.name.as_str()) {
            ("", _) | (_, "") => f.write_str("this install"),
            (kind, name) => write!(f, "{kind} `{name}`"),
        }
    }
}
