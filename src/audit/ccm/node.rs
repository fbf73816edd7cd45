//! What a Node reveals.

use compact_str::CompactString;

use super::catalog::Catalog;
use crate::Version;
use crate::tree::Node;

/// The taint that a kubelet with `--cloud-provider=external` registers with, and that a CCM lifts.
pub(super) const UNINITIALIZED: &str = "node.cloudprovider.kubernetes.io/uninitialized";
pub(crate) const CONTROL_PLANE_ROLES: [&str; 2] =
    ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"];

/// A Kubernetes Node.
#[derive(Debug)]
pub(crate) struct Machine {
    pub name: CompactString,
    pub labels: Node,
    pub is_uninitialized: bool,
    /// Its kubelet has stopped reporting, so it may no longer exist.
    pub is_unreachable: bool,
    pub has_internal_ip: bool,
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
        "status.addresses.type",
        "status.nodeInfo.kubeletVersion",
    ];

    pub fn read(node: &Node, catalog: &Catalog) -> Self {
        let (labels, version) =
            (node.at("metadata.labels"), node.text_at("status.nodeInfo.kubeletVersion"));
        let has =
            |list, key, text| node.at(list).items().iter().any(|item| item.text_at(key) == text);
        let is_unknown =
            |it: &Node| it.text_at("type") == "Ready" && it.text_at("status") == "Unknown";
        let id = node.text_at("spec.providerID");
        Self {
            name: node.text_at("metadata.name").into(),
            labels: labels.clone(),
            is_uninitialized: has("spec.taints", "key", UNINITIALIZED),
            is_unreachable: node.at("status.conditions").items().iter().any(is_unknown),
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
