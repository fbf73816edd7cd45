//! Where each fact stands in KKP's objects: for reading, for refusals and for `explain`.

use std::sync::LazyLock;

use crate::tree::Shape;

/// Names the paths, and keeps them all when an object is read.
macro_rules! paths {
    ($($name:ident = $path:literal $(keeping [$($below:literal),*])?;)*) => {
        $(pub const $name: &str = $path;)*
        const KEPT: &[&str] = &[$($path, $($(concat!($path, ".", $below),)*)?)*];
    };
}

paths! {
    UID = "metadata.uid";
    CREATED = "metadata.creationTimestamp";
    SCOPE = "metadata.labels.scope";
    DELETED = "metadata.deletionTimestamp";
    WORKER_NAME = "metadata.labels.worker-name";
    CCM_MIGRATION = "metadata.annotations[ccm-migration.k8c.io/migration-needed]";
    CSI_MIGRATION = "metadata.annotations[csi-migration.k8c.io/migration-needed]";
    DISPLAY_NAME = "spec.humanReadableName";
    VERSION = "spec.version";
    PAUSE = "spec.pause";
    FEATURES = "spec.features" keeping ["*"];
    CSI_DISABLED = "spec.disableCsiDriver";
    CLOUD = "spec.cloud" keeping ["*.network", "*.useOctavia"];
    DATACENTERS = "spec.datacenters" keeping ["*.spec.*.network", "*.spec.*.authURL"];
    DEFAULT_TEMPLATE = "spec.defaultClusterTemplate";
    VERSION_LISTS = "spec.versions" keeping ["**"];
    RUNNING_VERSION = "status.versions.controlPlane";
    OLDEST_NODE_VERSION = "status.versions.oldestNodeVersion";
    CSI_MIGRATED = "status.conditions.CSIKubeletMigrationCompleted.status";
    SEED_CLUSTERS = "status.clusters";
    SEED_RELEASE = "status.versions.kubermatic";
    CONFIGURATION_RELEASE = "status.kubermaticVersion";
}

// Keys of `spec.cloud`, or of a provider's block.
pub const DATACENTER: &str = "dc";
pub const NETWORK: &str = "network";
pub const AUTH_URL: &str = "authURL";
pub const USE_OCTAVIA: &str = "useOctavia";

// Keys of `spec.versions`.
pub const UPDATES: &str = "updates";
pub const INCOMPATIBILITIES: &str = "providerIncompatibilities";

pub static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    let identity = ["apiVersion", "kind", "metadata.name", "metadata.generateName"];
    Shape::keeping(&[&identity, KEPT].concat()).sampling("status")
});

/// A path, as seen from `spec`.
pub fn in_spec(path: &str) -> &str {
    path.trim_prefix("spec.")
}
