//! The API groups that are read, and the kinds of theirs that the code itself knows.

use crate::name::named;

pub(super) const CLUSTER_API: &str = "cluster.x-k8s.io";

/// The groups below Cluster API's that describe no cluster.
const TOOLING: [&str; 4] = ["clusterctl.", "operator.", "runtime.", "ipam."];

/// API groups that are read alike.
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
                let is_provider = prefix.ends_with('.') && !TOOLING.contains(&prefix);
                (prefix.is_empty() || is_provider).then_some(Self::ClusterApi)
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

named! {
    /// Cluster API's own kinds. Those of its providers are rows of the table.
    pub(crate) enum CoreKind as "kind" {
        Cluster,
        ClusterClass,
        MachineDeployment,
        MachinePool,
        MachineSet,
        Machine,
        ClusterResourceSet,
        HelmChartProxy,
    }
}

impl CoreKind {
    pub fn is_worker(self) -> bool {
        matches!(
            self,
            Self::MachineDeployment | Self::MachinePool | Self::MachineSet | Self::Machine
        )
    }

    pub fn is_addon(self) -> bool {
        matches!(self, Self::ClusterResourceSet | Self::HelmChartProxy)
    }
}

named! {
    /// The documents of a plain kubeadm file, the one that says most first.
    pub(crate) enum KubeadmKind as "kind" {
        #[strum(serialize = "ClusterConfiguration")]
        Cluster,
        #[strum(serialize = "InitConfiguration")]
        Init,
        #[strum(serialize = "JoinConfiguration")]
        Join,
        #[strum(serialize = "KubeletConfiguration")]
        Kubelet,
    }
}
