//! A running cluster, in the terms in which every cluster is judged.

use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};

use foldhash::HashSet;

use super::control_plane::RKE2_SERVER;
use super::inventory::Inventory;
use crate::Version;
use crate::audit::cluster::{Cluster, MachineGroup, Platform, Rules, SourcedFlag};
use crate::audit::flags::Program;
use crate::audit::object::{Known, Object, Source, Unknown};

impl<'a> Inventory<'a> {
    pub fn cluster(&self, rules: &'a Rules, source: &Source) -> Cluster<'a> {
        let object = Object::standing_for(
            "Cluster",
            source.context().unwrap_or("cluster"),
            source.clone().into(),
        );
        let mut cluster = Cluster::new(Cow::Owned(object), Platform::Running, 0);
        cluster.is_managed = self.is_managed();
        cluster.provider = self.provider();
        cluster.version = self.server_version().or_else(|| self.newest_version()).cloned();
        cluster.groups = self.groups(rules);
        for (ccm, install) in self.cloud_ccms() {
            let mut install = install.clone();
            install.is_unschedulable = ccm.is_unschedulable();
            cluster.addons.ccms.push(install.into());
        }
        cluster
    }

    fn is_managed(&self) -> Known<SourcedFlag> {
        match self.managed_by() {
            Some(managed) => {
                SourcedFlag::known(true, format!("its Nodes are those of {}", managed.name))
            }
            None if self.is_control_plane_visible() || self.has_control_plane_node() => {
                SourcedFlag::known(false, "it has a control plane of its own")
            }
            None => Err(Unknown::because("its control plane is out of sight")),
        }
    }

    fn provider(&self) -> Option<&'a str> {
        let by_ccm = self.cloud_ccms().next().map(|(_, install)| install.ccm.provider.as_str());
        let by_id = || {
            self.nodes
                .iter()
                .find_map(|node| self.catalog.provider_called(node.id_scheme.as_ref()?))
        };
        by_ccm.or(self.managed_by().map(|managed| managed.provider.as_str())).or_else(by_id)
    }

    /// That of the oldest API server, since a CCM may be no newer than any.
    pub fn server_version(&self) -> Option<&Version> {
        let pods = self.plane_pods.iter().filter(|pod| pod.slot.program == Program::ApiServer);
        pods.map(|pod| &pod.version).chain(self.servers().map(|node| &node.version)).flatten().min()
    }

    /// No API server is older than this.
    fn newest_version(&self) -> Option<&Version> {
        let of_pods = self.plane_pods.iter().map(|pod| &pod.version);
        self.nodes.iter().map(|node| &node.version).chain(of_pods).flatten().max()
    }

    fn groups(&self, rules: &'a Rules) -> Vec<MachineGroup<'a>> {
        let mut groups = Vec::new();
        let mut seen = HashSet::default();
        let hasher = RandomState::new();
        for (node, arguments) in &self.node_arguments {
            if seen.insert(hasher.hash_one((arguments, &node.version))) {
                let object = Object::standing_for("Node", &node.name, node.location.clone());
                groups.push(arguments.machines(rules, &object).at_version(node.version.clone()));
            }
        }
        // RKE2's Nodes say which flags are the user's, and its pods do not.
        let has_servers = self.servers().next().is_some();
        let runs_talos =
            self.nodes.iter().any(|node| node.is_of_control_plane() && node.runs_talos);
        let pods = self
            .plane_pods
            .iter()
            .filter(|pod| !has_servers || pod.written_by != Some(RKE2_SERVER));
        groups.extend(pods.map(|pod| pod.machines(rules, runs_talos)));
        groups
    }
}
