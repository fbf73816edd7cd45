//! From a heap of objects to clusters, each by the source that knows it.

use std::sync::Arc;

use super::{cluster_api, kubeadm, rancher};
use crate::audit::ccm::Install;
use crate::audit::cluster::{Cluster, NodeChanges, Rules};
use crate::audit::object::{CoreKind, Family, Id, Index, Object, Source, drop_twins};
use crate::parallel;

/// What some objects come to.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Resolved<'o> {
    /// The clusters, and the ClusterClasses that none uses, in the order of the objects.
    pub clusters: Vec<Cluster<'o>>,
    /// Control planes and workers that belong to no cluster among the objects.
    pub orphans: Vec<&'o Object>,
    /// How many objects are of kinds that play no part.
    pub skipped: usize,
    /// The objects that the clusters and orphans account for, whose lines need no search.
    pub(crate) told: Vec<&'o Object>,
    /// The CCMs of add-ons that select no cluster.
    pub(crate) idle_ccms: Vec<Arc<Install>>,
}

impl Rules {
    /// Follows the references of every cluster among `objects`.
    pub fn resolve<'o>(&'o self, objects: impl IntoIterator<Item = &'o Object>) -> Resolved<'o> {
        self.resolve_partly(objects.into_iter().collect(), &[])
    }

    /// `without_addons` are the sources whose add-ons could not all be read.
    pub(crate) fn resolve_partly<'o>(
        &'o self,
        objects: Vec<&'o Object>,
        without_addons: &[&Source],
    ) -> Resolved<'o> {
        let index = &Index::new(objects);
        let cluster_api::Assembled { mut clusters, mut orphans, idle_ccms } =
            cluster_api::resolve(self, index, without_addons);
        clusters.extend(kubeadm::clusters(self, index));
        clusters.extend(rancher::clusters(self, index));
        clusters.sort_by_key(|cluster| cluster.position);

        let name = |id: Id| (&index.objects[id].kind, &index.objects[id].name);
        let fingerprints = |ids: &[Id]| ids.iter().map(|&id| index.fingerprint(id)).collect();
        drop_twins(
            &mut clusters,
            |cluster| name(cluster.position),
            |cluster| fingerprints(&cluster.parts),
        );
        drop_twins(&mut orphans, |&id| name(id), |&id| fingerprints(&[id]));

        note_node_changes(&mut clusters, index);

        // Its kustomization may supply the Cluster.
        orphans.retain(|&id| !matches!(index.objects[id].location.source, Source::Unbuilt { .. }));
        orphans.iter().for_each(|&id| index.mark_used(id));
        let mut is_told = vec![true; index.objects.len()];
        for id in index.unused(index.select(|_| true)) {
            is_told[id] = index.has_owner(index.objects[id]);
        }
        Resolved {
            told: index
                .objects
                .iter()
                .zip(is_told)
                .filter_map(|(&object, is_told)| is_told.then_some(object))
                .collect(),
            clusters,
            idle_ccms,
            orphans: orphans.into_iter().map(|id| index.objects[id]).collect(),
            skipped: (0..index.objects.len()).filter(|&id| !self.plays_a_part(index, id)).count(),
        }
    }

    fn plays_a_part(&self, index: &Index, id: Id) -> bool {
        let object = index.objects[id];
        index.is_used(id) || object.core_kind().is_some() || self.kinds.of(object).is_some()
    }
}

/// An add-on comes too late to change the Nodes that its CCM must land on.
fn note_node_changes(clusters: &mut [Cluster], index: &Index) {
    let is_addon = |object: &Object| {
        object.core_kind().is_some_and(CoreKind::is_addon)
            || object.kind == "ConfigMap" && !kubeadm::is_config_map(object)
    };
    let by_object = parallel::map(&index.objects, clusters.len() > parallel::MANY, |object| {
        if is_addon(object) { NodeChanges::default() } else { NodeChanges::in_object(object) }
    });
    for cluster in clusters {
        let changes = cluster.parts.iter().map(|&id| by_object[id]);
        cluster.node_changes = changes.fold(NodeChanges::default(), NodeChanges::and);
    }
}

/// Whether it is worth compiling the rules for.
pub(crate) fn may_describe_a_cluster(object: &Object) -> bool {
    object.family().is_some_and(Family::is_ours) || kubeadm::is_config_map(object)
}
