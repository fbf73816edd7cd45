//! What is read: KKP's objects, and the lists built into its releases.

mod auth_url;
mod cloud;
mod cluster;
mod configuration;
mod features;
mod incompatibility;
mod patch;
pub(crate) mod path;
mod provider;
mod release;
mod seed;
mod site;

pub use auth_url::AuthUrl;
pub use cloud::{CloudSpec, DatacenterSpec};
pub use cluster::{
    Cluster, ClusterKind, ClusterSpec, ClusterStatus, DefaultTemplate, MigrationAnnotations,
};
pub use configuration::{Configuration, ConfigurationSpec, Update, VersionLists};
pub use features::{Feature, Features};
pub use incompatibility::{Condition, Incompatibility, Operation};
pub use patch::Patch;
pub use provider::Provider;
pub use release::{Release, ReleaseError, Releases};
pub use seed::Seed;
pub use site::{Site, Sites};

pub(super) use incompatibility::Query;
pub(super) use provider::Providers;

use crate::Fault;
use crate::tree::{Field, Shape};

/// The API group of KKP's objects.
pub const GROUP: &str = "kubermatic.k8c.io";

/// The kinds that are read.
#[cfg(feature = "audit")]
pub(crate) const KINDS: [&str; 4] =
    ["Cluster", "ClusterTemplate", "Seed", "KubermaticConfiguration"];

/// The groups of KKP before 2.20.
pub(crate) const LEGACY_GROUPS: [&str; 2] = ["kubermatic.k8s.io", "operator.kubermatic.io"];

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

/// Lets each type deserialize from the real object, through the reader that manifests use.
macro_rules! deserialize_by_reading {
    ($shape:expr => $($type:ty),*) => {$(
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                crate::tree::deserialize_with(input, &$shape, Self::read)
            }
        }
    )*};
}

deserialize_by_reading!(path::SHAPE => Cluster, DefaultTemplate, Seed, Configuration);
deserialize_by_reading!(Shape::All => ClusterSpec, VersionLists, CloudSpec, DatacenterSpec);
