//! Plain kubeadm: the documents of one file, or the ConfigMap that a cluster keeps of them.

use std::borrow::Cow;

use crate::Version;
use crate::audit::cluster::{Cluster, Contents, Form, MachineGroup, Platform, Rules};
use crate::audit::flags::Program;
use crate::audit::object::{Family, Id, Index, Known, KubeadmKind, Object, Unknown};
use crate::tree::{self, Node};

const IN_CONFIG_MAP: &str = "data.ClusterConfiguration";

const NO_KUBELETS: &str = "there is no InitConfiguration or JoinConfiguration; on each node, the \
                           flags are in /var/lib/kubelet/kubeadm-flags.env";

#[derive(Clone, Copy)]
struct KubeadmDocument<'a> {
    id: Id,
    kind: KubeadmKind,
    object: &'a Object,
}

pub(super) fn is_config_map(object: &Object) -> bool {
    object.name == "kubeadm-config"
        && object.is(Family::Core, "ConfigMap")
        && object.view().has_content_at(IN_CONFIG_MAP) != Ok(false)
}

pub(super) fn clusters<'o>(rules: &'o Rules, index: &Index<'o>) -> Vec<Cluster<'o>> {
    let document = |(id, &object): (Id, &&'o Object)| {
        object.family().filter(|family| family.is_bare())?;
        Some(KubeadmDocument { id, kind: object.kind.parse().ok()?, object })
    };
    let documents: Vec<_> = index.objects.iter().enumerate().filter_map(document).collect();
    let files = documents.chunk_by(|a, b| a.object.location.source == b.object.location.source);
    let mut clusters: Vec<_> =
        files.flat_map(split).filter_map(|documents| cluster(rules, documents)).collect();

    for id in index.select(is_config_map) {
        clusters.extend(cluster_of_config_map(rules, id, index.objects[id]));
    }
    clusters.iter().flat_map(|cluster| &cluster.parts).for_each(|&id| index.mark_used(id));
    clusters
}

/// Only sharing a file ties documents together. A file with several ClusterConfigurations has a
/// cluster for each, which begins there, or with the kind that the one before it began with.
fn split<'a>(mut file: &'a [KubeadmDocument<'a>]) -> Vec<&'a [KubeadmDocument<'a>]> {
    let mut clusters = Vec::new();
    loop {
        let mut heads = (0..file.len()).filter(|&place| file[place].kind == KubeadmKind::Cluster);
        let Some((first, second)) = heads.next().zip(heads.next()) else { break };
        let next = (first + 1..second).find(|&place| file[place].kind == file[0].kind);
        let (cluster, rest) = file.split_at(next.unwrap_or(second));
        clusters.push(cluster);
        file = rest;
    }
    clusters.push(file);
    clusters
}

fn cluster_of_config_map<'o>(
    rules: &'o Rules,
    id: Id,
    config_map: &'o Object,
) -> Option<Cluster<'o>> {
    match embedded_document(config_map) {
        Ok(object) => {
            cluster(rules, &[KubeadmDocument { id, kind: KubeadmKind::Cluster, object: &object }])
        }
        Err(why) => {
            let mut cluster = Cluster::new(Cow::Borrowed(config_map), Platform::Kubeadm, id);
            cluster.add_group(MachineGroup::control_plane(
                None,
                Contents::unknown_programs(Program::ALL, why),
            ));
            Some(cluster)
        }
    }
}

fn embedded_document(config_map: &Object) -> Known<Object> {
    let holder = config_map.view().get(IN_CONFIG_MAP)?.unwrap_or(config_map.view());
    let root =
        tree::parse_manifest(holder.written()?).map_err(|fault| holder.faulty(fault.message))?;
    let root = root.written_by(0, Some(holder.node().line));
    Ok(Object { kind: KubeadmKind::Cluster.to_string(), root, ..config_map.clone() })
}

/// `None` if the documents only configure a kubelet.
fn cluster<'o>(rules: &'o Rules, documents: &[KubeadmDocument]) -> Option<Cluster<'o>> {
    let of_kind = |kind| documents.iter().filter(move |document| document.kind == kind);
    let first = documents.iter().min_by_key(|document| document.kind)?;
    if first.kind == KubeadmKind::Kubelet {
        return None;
    }
    let head = Object { name: name_of(first.object).into(), ..first.object.clone() };
    let mut cluster = Cluster::new(Cow::Owned(head.clone()), Platform::Kubeadm, first.id);
    cluster.parts = documents.iter().map(|document| document.id).collect();
    cluster.version = cluster.keep(version_of(&head)).flatten();

    // The rows read each document under its kind, with the kubelet's configuration beside it.
    let group = |form: Form, document| {
        let read = Option::into_iter(document).chain(of_kind(KubeadmKind::Kubelet).take(1));
        let root = Node::map_of(
            read.map(|document| (document.kind.name().into(), document.object.root.clone())),
        );
        let kind = rules.kinds.form(form);
        MachineGroup::workers(
            kind,
            Contents::read(rules.knowledge(), kind, &head.with_root(root), ""),
        )
    };
    if first.kind != KubeadmKind::Join {
        let plane = group(Form::KubeadmCluster, of_kind(KubeadmKind::Cluster).next());
        cluster.add_group(MachineGroup { is_control_plane: true, ..plane });
    }
    for document in of_kind(KubeadmKind::Init) {
        cluster.add_group(group(Form::KubeadmInit, Some(document)).named("init"));
    }
    for document in of_kind(KubeadmKind::Join) {
        cluster.add_group(group(Form::KubeadmJoin, Some(document)).named("join"));
    }
    if cluster.groups.iter().all(|group| group.is_control_plane) {
        cluster.groups.push(MachineGroup::unknown_workers(Unknown::because(NO_KUBELETS)));
    }
    Some(cluster)
}

fn name_of(head: &Object) -> &str {
    let names = [head.view().written_at("clusterName").unwrap_or_default(), &head.name];
    names.into_iter().find(|name| !name.is_empty()).unwrap_or("kubernetes")
}

/// A label such as `stable` is no version, but a number is one that lost its quotes.
fn version_of(head: &Object) -> Known<Option<Version>> {
    const PATH: &str = "kubernetesVersion";
    match head.view().written_at(PATH) {
        Ok(label) if label.parse::<Version>().is_err() => Ok(None),
        _ => head.view().version_at(PATH),
    }
}
