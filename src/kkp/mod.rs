//! Kubermatic Kubernetes Platform: its objects, its four gates, and what is built on them.
//!
//! Build an [`Engine`] once for each configuration, then ask it a gate
//! ([`Engine::external_ccm`]), or about a whole [`Cluster`] ([`Engine::assess`],
//! [`Engine::plan`], [`Engine::admit`]).

mod admission;
mod assessment;
mod cloud;
mod cluster;
mod configuration;
mod diff;
mod engine;
mod explain;
mod features;
mod findings;
mod incompatibility;
mod lint;
mod matrix;
mod patch;
mod plan;
mod release;
mod route;
mod rules;
mod seed;
mod site;
mod situation;

pub use crate::rules::gates::KkpGate as Gate;
pub use admission::{Admission, Refusal};
pub use assessment::{Assessment, MigrationStatus};
pub use cloud::{CloudSpec, DatacenterSpec};
pub use cluster::{
    Cluster, ClusterKind, ClusterSpec, ClusterStatus, DefaultTemplate, MigrationAnnotations,
};
pub use configuration::{Configuration, ConfigurationSpec, Update, VersionLists};
pub use diff::{Difference, Subject};
pub use engine::{Engine, Question};
pub use features::{Feature, Features};
pub use incompatibility::{Condition, Incompatibility, Operation};
pub use matrix::Cell;
pub use patch::Patch;
pub use plan::{Outcome, Plan};
pub use release::{Release, ReleaseError};
pub use route::{Blocker, Route, Step, Verdict};
pub use rules::Rules;
pub use seed::Seed;
pub use site::{Site, Sites};

pub(crate) use situation::Situation;

use crate::Fault;
use crate::tree::{Field, Shape};

/// The API group of KKP's objects.
pub const GROUP: &str = "kubermatic.k8c.io";
/// The kinds that are read.
pub const KINDS: [&str; 4] = ["Cluster", "ClusterTemplate", "Seed", "KubermaticConfiguration"];

/// The groups of KKP before 2.20.
pub(crate) const LEGACY_GROUPS: [&str; 2] = ["kubermatic.k8s.io", "operator.kubermatic.io"];

/// Every field that is read from any KKP object.
pub(crate) static SHAPE: once_cell::sync::Lazy<Shape> = once_cell::sync::Lazy::new(|| {
    Shape::keeping(&[
        "apiVersion",
        "kind",
        "metadata.name",
        "metadata.generateName",
        "metadata.uid",
        "metadata.creationTimestamp",
        "metadata.labels.scope",
        "metadata.annotations.*",
        "spec.cloud.*.*",
        "spec.features.*",
        "spec.humanReadableName",
        "spec.version",
        "spec.datacenters.*.spec.*.*",
        "spec.defaultClusterTemplate",
        "spec.versions.**",
        "status.versions.*",
        "status.conditions.CSIKubeletMigrationCompleted.status",
        "status.kubermaticVersion",
    ])
    .sampling("status")
});

/// The name of an object whose fields are spelled as we know them.
fn read_name(object: Field) -> Result<String, Fault> {
    if let Some(api_version) = object.get("apiVersion")? {
        let text = api_version.text()?;
        if LEGACY_GROUPS.iter().any(|group| text.starts_with(group)) {
            return Err(api_version.fault(format_args!(
                "this group is from KKP before 2.20, which spells fields differently; only \
                 `{GROUP}/v1` is read"
            )));
        } else if text.strip_prefix(GROUP) != Some("/v1") {
            return Err(api_version.fault(format_args!("expected `{GROUP}/v1`")));
        }
    }
    object.object_name().map(String::from)
}

/// Lets a spec type deserialize from the real object, through the reader that manifests use.
macro_rules! deserialize_by_reading {
    ($type:ty, $shape:expr) => {
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                $crate::tree::deserialize_with(input, &$shape, Self::read)
            }
        }
    };
}

deserialize_by_reading!(Cluster, SHAPE);
deserialize_by_reading!(DefaultTemplate, SHAPE);
deserialize_by_reading!(Seed, SHAPE);
deserialize_by_reading!(Configuration, SHAPE);
deserialize_by_reading!(ClusterSpec, Shape::All);
deserialize_by_reading!(VersionLists, Shape::All);
deserialize_by_reading!(CloudSpec, Shape::All);
deserialize_by_reading!(DatacenterSpec, Shape::All);
