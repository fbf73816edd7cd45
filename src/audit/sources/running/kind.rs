//! The kinds of object that a running cluster is judged by.

use crate::name::named;
use crate::tree::Node;

/// The namespace of Kubernetes' own pods.
pub(super) const SYSTEM: &str = "kube-system";

named! {
    pub(crate) enum Kind as "kind" {
        Node,
        Pod,
        Deployment,
        DaemonSet,
        StatefulSet,
        Service,
        Event,
        PersistentVolume,
        StorageClass,
        #[strum(serialize = "CSINode")]
        CsiNode,
        #[strum(serialize = "CSIDriver")]
        CsiDriver,
    }
}

/// Dumps are often bare arrays, whose items must be told by their fields.
pub(super) fn kind_of(object: &Node) -> Option<Kind> {
    const SIGNS: [(&str, Kind); 10] = [
        ("status.nodeInfo", Kind::Node),
        ("spec.containers", Kind::Pod),
        ("status.numberReady", Kind::DaemonSet),
        ("spec.strategy", Kind::Deployment),
        ("status.loadBalancer", Kind::Service),
        ("involvedObject", Kind::Event),
        ("spec.persistentVolumeReclaimPolicy", Kind::PersistentVolume),
        ("provisioner", Kind::StorageClass),
        ("spec.drivers", Kind::CsiNode),
        ("spec.attachRequired", Kind::CsiDriver),
    ];
    const GROUPS: [&str; 5] = ["", "apps", "extensions", "storage.k8s.io", "events.k8s.io"];
    let group = object.text_at("apiVersion").rsplit_once('/').unwrap_or_default().0;
    match object.text_at("kind") {
        "" => SIGNS.iter().find(|(path, _)| !object.at(path).is_null()).map(|(_, kind)| *kind),
        // Others, such as Longhorn, have a `Node` of their own.
        kind => {
            Kind::ALL.iter().copied().find(|known| known.name() == kind && GROUPS.contains(&group))
        }
    }
}
