//! The facts that findings about a CCM draw on.

use super::catalog::Broken;
use super::image::Image;
use super::node::{CONTROL_PLANE_ROLES, Machine, UNINITIALIZED};
use super::workload::{Pod, Workload};
use crate::audit::flags::{Component, EXTERNAL, Program};
use crate::rules::topic;
use crate::tree::Node;
use crate::tree::has_variable;
use crate::{Minor, Version};

/// Cluster API's own taint, which it lifts only once a Node has a providerID.
const UNINITIALIZED_BY_CLUSTER_API: &str = "node.cluster.x-k8s.io/uninitialized";

/// The cluster that a CCM runs in.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surroundings<'a> {
    pub components: &'a [Component],
    /// The Nodes, if the cluster runs.
    pub nodes: Option<&'a [&'a Machine]>,
    /// The API server's, at the version that is judged.
    pub minor: Option<Minor>,
    /// The API server may be newer than that.
    pub is_lower_bound: bool,
    pub is_stub_on: bool,
    /// kubeadm sets up the control plane's Nodes.
    pub has_kubeadm_control_plane: bool,
    /// The control plane has no kubelet, and Cluster API joins every worker with kubeadm.
    pub has_only_kubeadm_workers: bool,
}

pub(crate) struct CcmTopic<'a> {
    pub workload: &'a Workload,
    pub cluster: Surroundings<'a>,
}

topic!(CcmTopic<'_> as "ccm", sees_gates: false, |it| {
    keptOffByTaint: Flag => it.unplaced().is_some_and(|pod| it.is_kept_off_by_taint(pod)),
    keptOffByClusterApi: Flag => it.unplaced().is_some_and(|pod| it.is_kept_off_by_cluster_api(pod)),
    selectsNoNode: Flag => it.unplaced().is_some_and(|pod| it.selects_no_node(pod)),
    wantsRoleValue: Flag => it.wanted_role().is_some(),
    stubOn: Flag => it.cluster.is_stub_on,
    besideInTree: Flag => it.is_beside_in_tree(),
    newerThanServer: Flag => !it.cluster.is_lower_bound && it.skew().is_some_and(|skew| skew > 0),
    tooOldForServer: Flag => it.skew().is_some_and(|skew| skew < -1) && !it.may_be_older(),
    releaseBroken: Flag => it.breakage().is_some(),
    defaultClusterName: Flag => it.workload.pod.as_ref().and_then(|pod| pod.has_default_name),
} placeholders {
    ccm => it.workload.name,
    provider => it.workload.ccm.provider,
    version => it.workload.ccm.version.as_ref()?,
    builtFor => it.built_for()?,
    server => it.cluster.minor?,
    label => it.wanted_role()?,
    cause => it.breakage()?.cause,
    fix => it.breakage()?.fix,
});

impl CcmTopic<'_> {
    fn unplaced(&self) -> Option<&Pod> {
        self.workload.pod.as_ref().filter(|pod| !pod.is_placed)
    }

    fn kubelets(&self) -> impl Iterator<Item = &Component> {
        self.cluster.components.iter().filter(|component| component.program == Program::Kubelet)
    }

    /// Whether the Nodes wait for this very CCM.
    fn is_awaited(&self) -> bool {
        let is_all_tainted = match self.cluster.nodes {
            Some(nodes) => !nodes.is_empty() && nodes.iter().all(|node| node.is_uninitialized),
            None => {
                let mut kubelets = self.kubelets().peekable();
                kubelets.peek().is_some()
                    && kubelets.all(|it| it.is_external() == Some(true))
                    && !self.cluster.is_stub_on
            }
        };
        is_all_tainted
            && !self.workload.entry.as_ref().is_some_and(|entry| entry.leaves_taint_to_another)
    }

    fn is_kept_off_by_taint(&self, pod: &Pod) -> bool {
        self.is_awaited() && !tolerates(&pod.tolerations, UNINITIALIZED, "true")
    }

    fn is_kept_off_by_cluster_api(&self, pod: &Pod) -> bool {
        self.cluster.has_only_kubeadm_workers
            && self.is_awaited()
            && !self.kubelets().any(Component::may_set_provider_id)
            && !tolerates(&pod.tolerations, UNINITIALIZED_BY_CLUSTER_API, "")
    }

    fn selects_no_node(&self, pod: &Pod) -> bool {
        let fits = |node: &&Machine| {
            let mut wanted = pod.node_selector.entries().iter();
            wanted.all(|(key, value)| node.labels.child(key).map(Node::word) == Some(value.word()))
        };
        self.cluster.nodes.is_some_and(|nodes| !nodes.is_empty() && !nodes.iter().any(fits))
    }

    /// A role label in which it wants a value, where kubeadm leaves it empty.
    fn wanted_role(&self) -> Option<&'static str> {
        let selector =
            &self.unplaced().filter(|_| self.cluster.has_kubeadm_control_plane)?.node_selector;
        let has_value = |label: &&str| {
            selector
                .child(label)
                .and_then(Node::word)
                .is_some_and(|it| !it.is_empty() && !has_variable(&it))
        };
        CONTROL_PLANE_ROLES.into_iter().find(has_value)
    }

    fn is_beside_in_tree(&self) -> bool {
        let migrates = self.workload.pod.as_ref().is_none_or(|pod| pod.migrates_leadership);
        self.cluster.components.iter().any(|manager| {
            manager.program == Program::ControllerManager
                && manager.cloud_provider().is_some_and(|name| !["", EXTERNAL].contains(&name))
                && !(migrates && manager.migrates_leadership())
        })
    }

    fn version(&self) -> Option<Version> {
        self.workload.ccm.version.as_ref()?.replacen('_', "+", 1).parse().ok()
    }

    fn built_for(&self) -> Option<Minor> {
        self.workload.entry.as_ref()?.tags.as_ref()?.kubernetes(self.version()?.minor())
    }

    fn may_be_older(&self) -> bool {
        self.workload.entry.iter().flat_map(|entry| &entry.tags).any(|tags| tags.may_be_older)
    }

    /// By how many minors it is ahead of the API server.
    fn skew(&self) -> Option<i128> {
        let [own, server] =
            [self.built_for()?, self.cluster.minor?].map(|minor| i128::from(minor.numbers().1));
        Some(own - server)
    }

    fn breakage(&self) -> Option<&Broken> {
        let (broken, image) =
            (self.workload.entry.as_ref()?.broken.as_ref()?, self.workload.ccm.image.as_ref()?);
        let is_hit = broken.tags.contains(&Image::new(image).tag)
            || self.version().is_some_and(|version| broken.versions.matches(&version.as_release()));
        is_hit.then_some(broken)
    }
}

/// As the scheduler has it, for a `NoSchedule` taint. A variable may tolerate anything.
fn tolerates(tolerations: &Node, key: &str, value: &str) -> bool {
    let fits = |toleration: &Node| {
        let word = |name| toleration.at(name).word().unwrap_or_default();
        ["", "NoSchedule"].contains(&&*word("effect"))
            && ["", key].contains(&&*word("key"))
            && (word("operator") == "Exists" || word("value") == value)
    };
    tolerations.mentions(&has_variable) || tolerations.items().iter().any(fits)
}
