//! Changes to a cluster.

use std::fmt;

use serde_json::{Value, json};

use super::{Cluster, Features, MigrationAnnotations};
use crate::{Provider, Version};

/// Changes to a Cluster or ClusterTemplate. It serializes, and prints, as a JSON merge patch that
/// holds only the keys that change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Patch {
    /// A version that fills an empty one.
    pub version: Option<Version>,
    /// The features that change.
    pub features: Features,
    /// The annotations that are added.
    pub annotations: MigrationAnnotations,
    /// The provider in whose block `useOctavia` goes on.
    pub use_octavia: Option<Provider>,
}

impl Patch {
    /// Whether nothing changes.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Does to `cluster` what the API server would do with the merge patch.
    pub fn apply(&self, Cluster { spec, annotations, .. }: &mut Cluster) {
        spec.version = self.version.clone().or(spec.version.take());
        spec.features = spec.features.iter().chain(self.features.iter()).collect();
        spec.cloud.use_octavia |= self.use_octavia.is_some();
        annotations.ccm |= self.annotations.ccm;
        annotations.csi |= self.annotations.csi;
    }

    /// The merge patch.
    pub fn to_json(&self) -> Value {
        let mut patch = json!({});
        for key in self.annotations.keys() {
            patch["metadata"]["annotations"][key] = json!("");
        }
        for (feature, on) in self.features.iter() {
            patch["spec"]["features"][feature.name()] = json!(on);
        }
        if let Some(version) = &self.version {
            patch["spec"]["version"] = json!(version);
        }
        if let Some(provider) = self.use_octavia {
            patch["spec"]["cloud"][provider.name()][super::path::USE_OCTAVIA] = json!(true);
        }
        patch
    }
}

impl serde::Serialize for Patch {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl fmt::Display for Patch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_json().fmt(f)
    }
}
