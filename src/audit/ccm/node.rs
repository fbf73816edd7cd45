//! What a Node reveals.

use compact_str::CompactString;

use super::catalog::Catalog;
use super::scheduling::{CONTROL_PLANE_ROLES, Host, Taint};
use crate::Version;
use crate::audit::object::{Label, Labels};
use crate::tree::Node;

/// A Kubernetes Node.
#[derive(Debug)]
pub(crate) struct Machine {
    pub name: CompactString,
    pub host: Host,
    pub is_uninitialized: bool,
    /// Its kubelet has stopped reporting, so it may no longer exist.
    pub is_unreachable: bool,
    pub has_internal_ip: bool,
    /// The CCM has failed to make a route to it.
    pub lacks_route: bool,
    pub runs_talos: bool,
    /// The scheme of its providerID, or `None` if it has none.
    pub id_scheme: Option<CompactString>,
    pub version: Option<Version>,
    /// Its place among the catalog's managed control planes.
    pub managed_by: Option<usize>,
}

impl Machine {
    /// The paths that are read.
    pub const PATHS: &[&str] = &[
        "spec.providerID",
        "spec.taints.key",
        "spec.taints.value",
        "spec.taints.effect",
        "status.addresses.type",
        "status.nodeInfo.kubeletVersion",
        "status.nodeInfo.osImage",
    ];

    pub fn is_of_control_plane(&self) -> bool {
        CONTROL_PLANE_ROLES.iter().any(|role| *self.host.labels.get(role) != Label::Absent)
    }

    pub fn read(node: &Node, catalog: &Catalog) -> Self {
        let labels = node.at("metadata.labels");
        let version = node.text_at("status.nodeInfo.kubeletVersion");
        let has =
            |list, key, text| node.at(list).items().iter().any(|item| item.text_at(key) == text);
        let conditions = node.at("status.conditions").items();
        let condition = |name, status| {
            conditions
                .iter()
                .find(|found| found.text_at("type") == name && found.text_at("status") == status)
        };
        let id = node.text_at("spec.providerID");
        Self {
            name: node.text_at("metadata.name").into(),
            host: host(node),
            is_uninitialized: has("spec.taints", "key", Taint::UNINITIALIZED),
            is_unreachable: condition("Ready", "Unknown").is_some(),
            lacks_route: condition("NetworkUnavailable", "True")
                .is_some_and(|found| found.text_at("reason") == "NoRouteCreated"),
            runs_talos: node.text_at("status.nodeInfo.osImage").starts_with("Talos"),
            has_internal_ip: has("status.addresses", "type", "InternalIP"),
            id_scheme: (!id.is_empty()).then(|| id.split_once("://").unwrap_or_default().0.into()),
            version: version.parse().ok(),
            managed_by: catalog.managed.iter().position(|managed| {
                managed.version.as_ref().is_some_and(|mark| version.contains(mark))
                    || labels.entries().iter().any(|(key, _)| key.starts_with(&managed.label))
            }),
        }
    }
}

fn host(node: &Node) -> Host {
    let add = |labels: Labels, (key, value): &(CompactString, Node)| {
        labels.with(key, Label::of_text(&value.word().unwrap_or_default()))
    };
    // Kubernetes' own taints come and go with a Node's health.
    let is_lasting = |taint: &&Node| {
        ["NoSchedule", ""].contains(&taint.text_at("effect"))
            && !taint.text_at("key").starts_with("node.kubernetes.io/")
    };
    let taints = node.at("spec.taints").items().iter().filter(is_lasting);
    Host {
        labels: node.at("metadata.labels").entries().iter().fold(Labels::default(), add),
        taints: taints
            .map(|taint| {
                Taint::new(taint.text_at("key"), &taint.at("value").word().unwrap_or_default())
            })
            .collect(),
    }
}
