//! Plain kubeadm: the documents of one file, or the ConfigMap that a cluster keeps of them.

use std::borrow::Cow;

use crate::audit::cluster::cluster::{Cluster, Configuration, Machines, Platform};
use crate::audit::cluster::rules::Rules;
use crate::audit::flags::{Known, Object, Unknown};
use crate::audit::object::groups::{Family, KUBEADM_KINDS};
use crate::audit::object::index::Id;
use crate::tree::{self, Node};

const CLUSTER_CONFIGURATION: &str = KUBEADM_KINDS[0];

pub(crate) fn is_config_map(object: &Object) -> bool {
    object.name == "kubeadm-config"
        && object.is(Family::Core, "ConfigMap")
        && !object.root.at("data.ClusterConfiguration").is_null()
}

/// Only sharing a file ties documents together. One whose kind has come before begins another
/// cluster, if it is a ClusterConfiguration; else it is more machines of the same.
pub(crate) fn clusters<'o>(rules: &'o Rules, objects: &[&'o Object]) -> Vec<Cluster<'o>> {
    let is_document = |object: &Object| match object.family() {
        Some(Family::Kubeadm) => KUBEADM_KINDS.contains(&&*object.kind),
        _ => object.is(Family::Kubelet, "KubeletConfiguration"),
    };
    let documents =
        Vec::from_iter(objects.iter().copied().enumerate().filter(|(_, it)| is_document(it)));
    let mut clusters = Vec::new();
    for file in documents.chunk_by(|(_, a), (_, b)| a.location.source == b.location.source) {
        let (mut start, mut has_cluster) = (0, false);
        for (index, (_, document)) in file.iter().enumerate() {
            if document.kind == CLUSTER_CONFIGURATION && std::mem::replace(&mut has_cluster, true) {
                clusters.extend(cluster(rules, &file[std::mem::replace(&mut start, index)..index]));
            }
        }
        clusters.extend(cluster(rules, &file[start..]));
    }
    for (id, &object) in objects.iter().enumerate().filter(|(_, object)| is_config_map(object)) {
        clusters.extend(match embedded(object) {
            Ok(document) => cluster(rules, &[(id, &document)]),
            Err(why) => {
                let mut cluster = Cluster::new(Cow::Borrowed(object), Platform::Kubeadm, id);
                let unknown = Configuration::unknown(
                    ["api-server", "controller-manager", "scheduler", "kubelet"],
                    why,
                );
                cluster.machines.push(Machines::new(true, None, None, unknown));
                Some(cluster)
            }
        });
    }
    clusters
}

fn embedded(config_map: &Object) -> Known<Object> {
    let view = config_map.view();
    let holder = view.get("data.ClusterConfiguration")?.unwrap_or(view);
    let root = tree::parse_manifest(holder.name()?)
        .map_err(|fault| holder.faulty(holder.field.fault(fault.message)))?;
    let root = root.written_by(0, Some(holder.field.node.line));
    Ok(Object { kind: CLUSTER_CONFIGURATION.into(), root, ..config_map.clone() })
}

fn cluster<'o>(rules: &'o Rules, documents: &[(Id, &Object)]) -> Option<Cluster<'o>> {
    let of_kind = |kind| documents.iter().filter(move |(_, document)| document.kind == kind);
    let &(position, head) = KUBEADM_KINDS.into_iter().find_map(|kind| of_kind(kind).next())?;
    let name = match (head.root.text_at("clusterName"), &head.name) {
        ("", name) if name.is_empty() => "kubernetes",
        ("", name) => name,
        (name, _) => name,
    };
    let head = Object { name: name.into(), ..head.clone() };
    let mut cluster = Cluster::new(Cow::Owned(head.clone()), Platform::Kubeadm, position);
    // A label such as `stable` is no version, but a number is one that lost its quotes.
    let is_label = head
        .root
        .at("kubernetesVersion")
        .text()
        .is_some_and(|it| it.parse::<crate::Version>().is_err());
    cluster.version = cluster
        .keep(if is_label { Ok(None) } else { head.view().version_at("kubernetesVersion") })
        .flatten();

    let entry =
        |(_, document): &(Id, &Object)| (document.kind.as_str().into(), document.root.clone());
    let kubelet = of_kind("KubeletConfiguration").next();
    let mut add = |layout: &str, document: Option<&(Id, &Object)>, name: Option<&str>| {
        let object = head.with_root(Node::map_of(document.into_iter().chain(kubelet).map(entry)));
        let machines = Machines::configured(
            rules.knowledge(),
            rules.configuration(layout),
            &object,
            name,
            name.is_none(),
        );
        cluster.machines.push(machines.at_version(cluster.version.clone()));
    };
    if head.kind != "JoinConfiguration" {
        add("kubeadm/cluster", of_kind(CLUSTER_CONFIGURATION).next(), None);
    }
    of_kind("InitConfiguration")
        .for_each(|document| add("kubeadm/init", Some(document), Some("init")));
    of_kind("JoinConfiguration")
        .for_each(|document| add("kubeadm/join", Some(document), Some("join")));
    if cluster.machines.iter().all(|machines| machines.is_control_plane) {
        let why = "there is no InitConfiguration or JoinConfiguration; on each node, the flags are in /var/lib/kubelet/kubeadm-flags.env";
        cluster.machines.push(Machines::new(
            false,
            None,
            None,
            Configuration::unknown(["kubelet"], Unknown::because(why)),
        ));
    }
    Some(cluster)
}
