//! Clusters and ClusterTemplates.

use super::cloud::provider_blocks;
use super::features::near_miss;
use super::{CloudSpec, Feature, Features, path, read_name};
use crate::name::named;
use crate::tree::Field;
use crate::{Fault, Faults, Version};

named! {
    /// The kinds of object that describe a cluster.
    pub enum ClusterKind as "kind" {
        /// A Cluster.
        Cluster,
        /// A ClusterTemplate, which is judged as the new cluster that it would make.
        ClusterTemplate,
    }
}

/// A Cluster or ClusterTemplate. It deserializes from the whole object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cluster {
    /// Which of the two it is.
    pub kind: ClusterKind,
    /// `metadata.name`.
    pub name: String,
    /// The annotations that mark a migration.
    pub annotations: MigrationAnnotations,
    /// Whether it has a `worker-name` label that is not empty, which keeps the usual controllers off.
    pub has_worker_name: bool,
    /// Whether it has a `deletionTimestamp`.
    pub is_being_deleted: bool,
    /// What is asked for.
    pub spec: ClusterSpec,
    /// What runs. `None` makes the cluster new: one that KKP has not stored.
    pub status: Option<ClusterStatus>,
}

/// A cluster's `spec`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ClusterSpec {
    /// `humanReadableName`.
    pub display_name: String,
    /// Where it runs.
    pub cloud: CloudSpec,
    /// The desired version. A new cluster may leave it to its Seed's default template.
    pub version: Option<Version>,
    /// The CCM features.
    pub features: Features,
    /// `disableCsiDriver`.
    pub disable_csi_driver: bool,
    /// `pause`.
    pub pause: bool,
    pub(in crate::kkp) misspelled: Option<(String, Feature)>,
}

/// A stored cluster's `status`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ClusterStatus {
    /// The running version, where it is known.
    pub control_plane_version: Option<Version>,
    /// The version of its oldest node, where it is known.
    pub oldest_node_version: Option<Version>,
    /// Whether the condition `CSIKubeletMigrationCompleted` is `"True"`.
    pub csi_migration_completed: bool,
}

/// Which of the two annotations that mark a migration are present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MigrationAnnotations {
    /// [`Self::CCM`] is.
    pub ccm: bool,
    /// [`Self::CSI`] is.
    pub csi: bool,
}

/// A ClusterTemplate in its role as a Seed's defaults. It deserializes from the whole object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DefaultTemplate {
    /// `metadata.name`.
    pub name: String,
    /// Fills an empty version.
    pub version: Option<Version>,
    /// Fill features that are absent or false.
    pub features: Features,
}

impl Cluster {
    /// A new Cluster with no features.
    pub fn new(name: impl Into<String>, cloud: CloudSpec, version: Version) -> Self {
        let spec = ClusterSpec {
            display_name: String::new(),
            cloud,
            version: Some(version),
            features: Features::default(),
            disable_csi_driver: false,
            pause: false,
            misspelled: None,
        };
        Self {
            kind: ClusterKind::Cluster,
            name: name.into(),
            annotations: MigrationAnnotations::default(),
            has_worker_name: false,
            is_being_deleted: false,
            spec,
            status: None,
        }
    }

    /// Sets a feature.
    pub fn with_feature(mut self, feature: Feature, on: bool) -> Self {
        self.spec.features = self.spec.features.with(feature, on);
        self
    }

    /// Makes it an existing cluster.
    pub fn stored(mut self) -> Self {
        self.status.get_or_insert_default();
        self
    }

    /// Whether KKP has yet to store it. A ClusterTemplate is always new.
    pub fn is_new(&self) -> bool {
        self.kind == ClusterKind::ClusterTemplate || self.status.is_none()
    }

    pub(crate) fn read(object: Field) -> Result<Self, Faults> {
        let name = read_name(object)?;
        let mut faults = Faults::default();
        let kind = object.parse_at("kind")?.unwrap_or(ClusterKind::Cluster);
        let spec = faults.keep(ClusterSpec::read(object.require("spec")?));
        let status = faults.keep(ClusterStatus::read(object)).flatten();
        let status = status.filter(|_| kind == ClusterKind::Cluster);
        let annotations = MigrationAnnotations {
            ccm: object.has(path::CCM_MIGRATION)?,
            csi: object.has(path::CSI_MIGRATION)?,
        };
        let has_worker_name = !object.text_at(path::WORKER_NAME)?.is_empty();
        let is_being_deleted = object.get(path::DELETED)?.is_some();
        faults.or(spec.map(|spec| Self {
            kind,
            name,
            annotations,
            has_worker_name,
            is_being_deleted,
            spec,
            status,
        }))
    }
}

impl ClusterSpec {
    pub(super) fn read(spec: Field) -> Result<Self, Faults> {
        let _ = spec.entries()?;
        let mut faults = Faults::default();
        let display_name = faults.keep(spec.text_at(path::in_spec(path::DISPLAY_NAME)));
        let cloud = faults.keep(spec.require(path::in_spec(path::CLOUD)).and_then(CloudSpec::read));
        let version = faults.keep(spec.parse_at(path::in_spec(path::VERSION))).flatten();
        let features = faults.keep(Features::read(spec)).unwrap_or_default();
        let csi_disabled = faults.keep(spec.flag_at(path::in_spec(path::CSI_DISABLED))).flatten();
        let pause = faults.keep(spec.flag_at(path::in_spec(path::PAUSE))).flatten();
        faults.or(cloud.map(|cloud| Self {
            display_name: display_name.unwrap_or_default().into(),
            cloud,
            version,
            features,
            disable_csi_driver: csi_disabled == Some(true),
            pause: pause == Some(true),
            misspelled: near_miss(spec),
        }))
    }
}

impl ClusterStatus {
    fn read(object: Field) -> Result<Option<Self>, Fault> {
        let mut is_stored = false;
        for path in [path::UID, path::CREATED, "status"] {
            is_stored |= object.get(path)?.is_some_and(|field| field.node.has_content());
        }
        let state = object.get(path::CSI_MIGRATED)?;
        let state = state.map(|state| state.cased(&["True", "False", "Unknown"])).transpose()?;
        Ok(is_stored.then_some(Self {
            control_plane_version: object.parse_at(path::RUNNING_VERSION)?,
            oldest_node_version: object.parse_at(path::OLDEST_NODE_VERSION)?,
            csi_migration_completed: state == Some("True"),
        }))
    }
}

impl MigrationAnnotations {
    /// The key that asks for a migration of the CCM.
    pub const CCM: &str = "ccm-migration.k8c.io/migration-needed";
    /// The key that asks for a migration of the CSI driver.
    pub const CSI: &str = "csi-migration.k8c.io/migration-needed";

    /// The keys that are present.
    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        self.ccm.then_some(Self::CCM).into_iter().chain(self.csi.then_some(Self::CSI))
    }
}

impl DefaultTemplate {
    /// Whether the ClusterTemplate holds only defaults, and so is not itself a cluster.
    pub(crate) fn is_seed_scoped(object: Field) -> Result<bool, Fault> {
        let scope = object.get(path::SCOPE)?;
        Ok(scope.map(|scope| scope.cased(&["seed"])).transpose()? == Some("seed"))
    }

    pub(crate) fn read(object: Field) -> Result<Self, Fault> {
        let name = read_name(object)?;
        let spec = object.require("spec")?;
        if Self::is_seed_scoped(object)?
            && let Some(cloud) = object.get(path::CLOUD)?
            && let Some((_, block)) = provider_blocks(cloud)?.first()
        {
            return Err(block.fault("a template of scope `seed` must have no provider block"));
        }
        Ok(Self { name, version: object.parse_at(path::VERSION)?, features: Features::read(spec)? })
    }
}

impl From<&Cluster> for DefaultTemplate {
    fn from(Cluster { name, spec, .. }: &Cluster) -> Self {
        Self { name: name.clone(), version: spec.version.clone(), features: spec.features }
    }
}
