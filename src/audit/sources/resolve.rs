//! From a heap of objects to clusters, each by the source that knows it.

use super::{cluster_api, kubeadm, rancher};
use crate::audit::cluster::cluster::Cluster;
use crate::audit::cluster::rules::Rules;
use crate::audit::flags::{Object, Source};
use crate::audit::object::groups::{ADDON_KINDS, Family, KUBEADM_KINDS, core_kinds};
use crate::audit::object::index::Index;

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
}

/// `without_addons` are the sources whose add-ons could not all be read.
pub(crate) fn resolve<'o>(
    rules: &'o Rules,
    objects: &[&'o Object],
    without_addons: &[&Source],
) -> Resolved<'o> {
    let index = &Index::new(objects);
    let (mut clusters, mut orphans) = cluster_api::resolve(rules, index, without_addons);
    clusters.extend(kubeadm::clusters(rules, objects));
    let provisioned = objects.iter().enumerate().filter(|(_, it)| is_ranchers(it));
    let provisioned = Vec::from_iter(provisioned.map(|(id, _)| id));
    let mut seen = foldhash::HashSet::default();
    for id in provisioned.into_iter().filter(|&id| seen.insert(index.fingerprint(id))) {
        clusters.push(rancher::cluster(rules, objects[id], id));
    }
    clusters.sort_by_key(|cluster| cluster.position);
    orphans.retain(|orphan| !matches!(orphan.location.source, Source::Unbuilt { .. }));

    let plays_a_part = |&(id, object): &(usize, &&Object)| match object.family() {
        Some(Family::Core) => index.is_used(id) || kubeadm::is_config_map(object),
        Some(Family::Kubeadm) => KUBEADM_KINDS.contains(&&*object.kind),
        Some(Family::Rancher) => is_ranchers(object),
        _ => {
            rules.kinds.of(object).is_some()
                || core_kinds().chain(ADDON_KINDS).any(|kind| kind == object.kind)
        }
    };
    let skipped = objects.len() - objects.iter().enumerate().filter(plays_a_part).count();
    Resolved { clusters, orphans, skipped }
}

fn is_ranchers(object: &Object) -> bool {
    object.is(Family::Rancher, "Cluster") && rancher::is_provisioned(object)
}

/// Whether a document of this kind is surely meant for us, whatever its `apiVersion`.
pub(crate) fn is_our_kind(kind: &str) -> bool {
    let is_listed = || {
        core_kinds().chain(ADDON_KINDS).any(|it| it == kind)
            || Rules::built_in().kinds.names().any(|it| it == kind)
    };
    KUBEADM_KINDS.contains(&kind) || !kind.is_empty() && is_listed()
}

impl Object {
    /// Whether it is worth compiling the rules for.
    pub(crate) fn may_describe_a_cluster(&self) -> bool {
        self.family().is_some_and(Family::is_ours) || kubeadm::is_config_map(self)
    }
}
