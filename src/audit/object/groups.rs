//! Which API groups and kinds are read.

use once_cell::sync::Lazy;

use crate::Fault;
use crate::audit::flags::{Location, Object};
use crate::tree::{self, Node, Shape};

const CLUSTER_API: &str = "cluster.x-k8s.io";
/// The groups below it that describe no cluster.
const TOOLING: [&str; 4] = ["clusterctl.", "operator.", "runtime.", "ipam."];
const CORE_VERSIONS: [&str; 4] = ["v1alpha3", "v1alpha4", "v1beta1", "v1beta2"];
pub(crate) const WORKER_KINDS: [&str; 4] =
    ["MachineDeployment", "MachinePool", "MachineSet", "Machine"];
pub(crate) const ADDON_KINDS: [&str; 2] = ["ClusterResourceSet", "HelmChartProxy"];
pub(crate) const KUBEADM_KINDS: [&str; 3] =
    ["ClusterConfiguration", "InitConfiguration", "JoinConfiguration"];

/// The table names the paths that matter, so all of `spec` is kept.
pub(crate) static SHAPE: Lazy<Shape> = Lazy::new(|| {
    Shape::keeping(&[
        "apiVersion",
        "kind",
        "metadata.name",
        "metadata.generateName",
        "metadata.namespace",
        "metadata.labels.*",
        "metadata.annotations.*",
        "metadata.ownerReferences.*",
        "spec.**",
        "data.*",
    ])
});

/// The API groups that are read alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    /// Its own group, and its providers'.
    ClusterApi,
    /// Control planes that run as pods, with or without Cluster API.
    Hosted,
    Rancher,
    Kubeadm,
    /// The kubelet's own configuration, which may accompany kubeadm's.
    Kubelet,
    /// Kubernetes' core group, for its ConfigMaps.
    Core,
}

impl Family {
    pub fn of(group: &str) -> Option<Self> {
        match group {
            "kamaji.clastix.io" | "k0smotron.io" => Some(Self::Hosted),
            "provisioning.cattle.io" => Some(Self::Rancher),
            "kubeadm.k8s.io" => Some(Self::Kubeadm),
            "kubelet.config.k8s.io" => Some(Self::Kubelet),
            "" => Some(Self::Core),
            _ => {
                let prefix = group.strip_suffix(CLUSTER_API)?;
                (prefix.is_empty() || prefix.ends_with('.') && !TOOLING.contains(&prefix))
                    .then_some(Self::ClusterApi)
            }
        }
    }

    /// Whether the group is a platform's or a distribution's, and not Kubernetes' own.
    pub fn is_ours(self) -> bool {
        !matches!(self, Self::Kubelet | Self::Core)
    }

    /// Whether its objects are documents with no `metadata`.
    pub fn is_bare(self) -> bool {
        matches!(self, Self::Kubeadm | Self::Kubelet)
    }
}

/// The kinds of Cluster API's own that are read.
pub(crate) fn core_kinds() -> impl Iterator<Item = &'static str> {
    ["Cluster", "ClusterClass"].into_iter().chain(WORKER_KINDS)
}

/// Refuses what is nearly a kind that we read, since skipping it would hide an object.
pub(crate) fn read_object(root: &Node, location: Location) -> Result<Object, Fault> {
    let (object, field) = (Object::read(root, location)?, root.field());
    let (group, version) = object.group_and_version();
    let known = match Family::of(group) {
        _ if group == CLUSTER_API => core_kinds().collect(),
        Some(Family::Kubeadm) => KUBEADM_KINDS.to_vec(),
        Some(Family::Rancher | Family::Hosted) => vec!["Cluster", "TenantControlPlane"],
        _ => return Ok(object),
    };
    let is_known = known.contains(&field.require("kind")?.kind(&known)?);
    if is_known && group == CLUSTER_API && !CORE_VERSIONS.contains(&version) {
        let problem = format!("expected one of {}", CORE_VERSIONS.join(", "));
        return Err(field.require("apiVersion")?.fault(problem));
    }
    Ok(object)
}

impl Object {
    pub(crate) fn family(&self) -> Option<Family> {
        Family::of(self.group_and_version().0)
    }

    pub(crate) fn is(&self, family: Family, kind: &str) -> bool {
        self.kind == kind && self.family() == Some(family)
    }
}

impl<'de> serde::Deserialize<'de> for Object {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        tree::deserialize_with(input, &Shape::All, |it| read_object(it.node, Location::default()))
    }
}
