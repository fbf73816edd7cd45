//! The Nodes that a cluster's manifests will make, as far as a scheduler cares.

use super::judged::Judged;
use super::kind::Form;
use super::model::{Cluster, Platform};
use super::rules::Rules;
use crate::Version;
use crate::audit::ccm::{Host, Taint};
use crate::audit::flags::Component;
use crate::audit::object::Labels;

impl Rules {
    /// One of the control plane, and a worker.
    pub(super) fn hosts(
        &self,
        cluster: &Cluster,
        judged: &Judged,
        version: Option<&Version>,
    ) -> Vec<Host> {
        let control_plane = cluster.groups.iter().find(|group| group.is_control_plane);
        let distribution =
            control_plane.and_then(|group| group.kind).filter(|_| !judged.has_hosted_control_plane);
        let mut hosts = match distribution
            .and_then(|kind| self.catalog.control_plane_host(&kind.distribution_name, version))
        {
            Some(host) => vec![host, Host::worker()],
            None => vec![Host::any()],
        };

        let are_all_external = judged.kubelets().next().is_some()
            && judged.kubelets().all(|kubelet| kubelet.is_external() == Some(true));
        let waits_for_ccm = are_all_external && !judged.is_stub_on && !cluster.addons.needs_no_ccm;
        for host in &mut hosts {
            if cluster.node_changes.sets_taints {
                host.taints.clear();
            }
            if cluster.node_changes.sets_roles {
                host.labels = Labels::unknown();
            }
            if waits_for_ccm {
                host.taints.push(Taint::new(Taint::UNINITIALIZED, "true"));
                host.taints.extend(
                    self.are_all_tainted_by_cluster_api(cluster, judged)
                        .then(|| Taint::new(Taint::BY_CLUSTER_API, "")),
                );
            }
        }
        hosts
    }

    /// It taints the workers that it joins with kubeadm, until they have a providerID.
    fn are_all_tainted_by_cluster_api(&self, cluster: &Cluster, judged: &Judged) -> bool {
        let kubeadm = self.kinds.form(Form::KubeadmControlPlane);
        cluster.platform == Platform::ClusterApi
            && judged.has_hosted_control_plane
            && cluster
                .groups
                .iter()
                .all(|group| group.is_control_plane || group.shares_distribution_with(kubeadm))
            && !judged.kubelets().any(Component::may_set_provider_id)
    }
}
