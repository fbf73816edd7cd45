//! What could not be told of a running cluster, each with what would supply it.

use super::inventory::Inventory;
use super::item::Meaning;
use super::kind::Kind;
use crate::audit::ccm::some_of;

/// Each Node of OpenShift has it.
const OPENSHIFT_LABEL: &str = "node.openshift.io/os_id";

impl Inventory<'_> {
    /// Whether the Nodes and the CCM were seen and are well, or no CCM is needed.
    pub fn shows_health(&self, has_own_ccm: bool) -> bool {
        let is_ccm_well = match self.ccms.is_empty() {
            true => has_own_ccm || self.has_system_pods() && self.is_control_plane_visible(),
            false => self.ccms.iter().all(|ccm| ccm.is_ready()),
        };
        !self.nodes.is_empty()
            && self.nodes.iter().all(|node| !node.is_uninitialized)
            && is_ccm_well
    }

    pub fn unchecked(&self, has_version: bool) -> Vec<String> {
        let shows_kubelets =
            !self.nodes.is_empty() && self.node_arguments.len() == self.nodes.len();
        let mut sentences = Vec::new();
        if !shows_kubelets {
            sentences.push("The kubelets' flags, which no object holds: `ps -o args -C kubelet` on a Node shows them.".into());
        }
        sentences.extend(self.control_plane_out_of_sight());
        for (_, item) in self.items {
            if let Meaning::Denied(what) = &item.role {
                sentences.push(format!(
                    "The {what}, which could not be fetched; the wider role allows that."
                ));
            }
        }
        if !self.is_live() {
            sentences.extend(self.absent_lists());
        }
        if !has_version {
            sentences.push("All that turns on the Kubernetes version, which no image or Node gives: name a target version.".into());
        }
        sentences.extend(self.too_young());
        sentences.dedup();
        sentences
    }

    fn control_plane_out_of_sight(&self) -> Option<String> {
        let is_openshift =
            self.nodes.iter().any(|node| node.host.labels.keys().any(|key| key == OPENSHIFT_LABEL));
        if let Some(managed) = self.managed_by() {
            Some(format!(
                "The control plane and its CCM: {} runs them, out of sight.",
                managed.name
            ))
        } else if self.is_control_plane_visible() {
            None
        } else if is_openshift {
            Some("The control plane's flags, which OpenShift's operators own.".into())
        } else if !self.nodes.is_empty() && !self.has_control_plane_node() {
            Some("The control plane, which seems to be hosted elsewhere, perhaps with its CCM: check it where it runs.".into())
        } else {
            self.has_system_pods().then(|| "The control plane's flags, as it has no static pods: `ps -ef | grep kube-` on one of its Nodes shows them.".into())
        }
    }

    fn absent_lists(&self) -> Vec<String> {
        let has_ccm = !self.ccms.is_empty();
        let is_ccm_well = self.ccms.iter().all(|ccm| ccm.is_ready());
        let uses_in_tree =
            self.items.iter().any(|(_, item)| matches!(item.role, Meaning::InTree(..)));
        let lists = [
            (self.has(Kind::Node), "The Nodes", "nodes"),
            (self.has_system_pods(), "The pods of the control plane and of the CCM", "pods -A"),
            (
                has_ccm || self.has(Kind::Deployment),
                "A CCM whose Deployment has no pod",
                "deployments -A",
            ),
            (
                has_ccm || self.has(Kind::DaemonSet),
                "A CCM whose DaemonSet has no pod",
                "daemonsets -A",
            ),
            (is_ccm_well || self.has(Kind::Event), "What events say of the CCM", "events -A"),
            (self.has(Kind::Service), "Load balancers", "services -A"),
            (self.has(Kind::PersistentVolume), "In-tree volumes", "persistentvolumes"),
            (self.has(Kind::StorageClass), "The default StorageClass", "storageclasses"),
            (
                !uses_in_tree || self.lists_drivers(),
                "Whether in-tree volumes have their CSI driver",
                "csinodes,csidrivers",
            ),
        ];
        let absent = lists.into_iter().filter(|(is_needless, ..)| !is_needless);
        absent
            .map(|(_, what, listing)| format!("{what}: add `kubectl get {listing} -o json`."))
            .collect()
    }

    fn too_young(&self) -> Vec<String> {
        let nodes: Vec<_> = self
            .nodes
            .iter()
            .filter(|node| !node.is_settled)
            .map(|node| node.name.as_str())
            .collect();
        let starting =
            self.ccms.iter().map(|ccm| (ccm.is_ready(), ccm.head.is_ready, ccm.topic(self)));
        let starting = starting.filter(|(is_ready, own, ccm)| {
            !is_ready && own.is_some() && !ccm.is_down && !ccm.is_crashing
        });
        let young = (!nodes.is_empty())
            .then(|| some_of("Node", nodes.into_iter()))
            .into_iter()
            .chain(starting.map(|(.., ccm)| ccm.name));
        young
            .map(|what| format!("{what}, under 10 minutes old or being deleted: look again later."))
            .collect()
    }
}
