//! Cluster API: from each Cluster along its references, and through its class's patches.

mod addons;
mod class;
mod reader;
mod twins;

use foldhash::HashMap;

use crate::audit::cluster::cluster::Cluster;
use crate::audit::cluster::kinds::Role;
use crate::audit::cluster::rules::Rules;
use crate::audit::flags::{Object, Source};
use crate::audit::object::groups::{Family, WORKER_KINDS};
use crate::audit::object::index::{Id, Index, Reference, Shelf};
use crate::parallel::{self, MANY};
use addons::AddonIndex;
use reader::{Reader, Shared, Worker};
use twins::Twins;

/// The clusters, and the control planes and workers that belong to none.
pub(crate) fn resolve<'o>(
    rules: &'o Rules,
    index: &Index<'o>,
    without_addons: &[&Source],
) -> (Vec<Cluster<'o>>, Vec<&'o Object>) {
    let objects = &index.objects;
    let all = |is_wanted: &dyn Fn(&Object) -> bool| {
        Vec::from_iter((0..objects.len()).filter(|&id| is_wanted(objects[id])))
    };
    let of_kinds = |kinds: &[&str]| {
        all(&|it| kinds.contains(&&*it.kind) && it.family() == Some(Family::ClusterApi))
    };

    let (workers, mut orphans) = place_workers(index, of_kinds(&WORKER_KINDS));
    let (shared, mut addons) = (Shared::default(), AddonIndex::new(rules, index, without_addons));
    let (mut clusters, mut twins) = (Vec::new(), Twins::new(index));
    let read_one = |&id: &Id| {
        let shelves = Index::shelves_of(objects[id]);
        let mut own =
            Vec::from_iter(shelves.filter_map(|shelf| workers.get(&shelf)).flatten().copied());
        own.sort_by_key(|worker| worker.id);
        Reader::new(rules, index, &shared, id).read(&own)
    };
    let mut read = |mut ids: Vec<Id>| {
        // One that Rancher generated is told by its owner.
        ids.retain(|&id| !index.has_owner(objects[id]) && !twins.is_repeat_in_its_source(id));
        for (&id, (mut cluster, mut used)) in
            ids.iter().zip(parallel::map(&ids, ids.len() > MANY, read_one))
        {
            cluster.addons = addons.of(objects[id], &mut used);
            clusters.extend((!twins.is_repeat(id, used)).then_some(cluster));
        }
    };
    read(of_kinds(&["Cluster"]));
    // Only now is it known which classes the Clusters use.
    read(index.unused(of_kinds(&["ClusterClass"]).into_iter()));

    let planes = all(&|it| {
        !it.kind.ends_with("Template")
            && rules.kinds.of(it).is_some_and(|kind| kind.role == Role::ControlPlane)
    });
    let unused =
        index.unused(planes.into_iter()).into_iter().filter(|&id| !index.has_owner(objects[id]));
    let (hosted, others): (Vec<_>, _) =
        unused.partition(|&id| objects[id].family() == Some(Family::Hosted));
    read(hosted);
    orphans.extend(others.into_iter().map(|id| objects[id]));
    addons.note_idle(&mut clusters);
    (clusters, orphans)
}

/// Puts each worker on the shelf of the Cluster that it names, unless its owner speaks for it.
fn place_workers<'o>(
    index: &Index<'o>,
    ids: Vec<Id>,
) -> (HashMap<Shelf<'o>, Vec<Worker>>, Vec<&'o Object>) {
    let (mut workers, mut orphans) = (HashMap::<_, Vec<_>>::default(), Vec::new());
    for id in ids {
        let worker = index.objects[id];
        if index.has_owner(worker) {
            continue;
        }
        match index.find(Reference::new(worker, "Cluster", worker.root.text_at("spec.clusterName")))
        {
            Some((shelf, _))
                if shelf.reach.is_far()
                    && matches!(worker.location.source, Source::Unbuilt { .. }) => {}
            Some((shelf, Some(_))) => {
                workers.entry(shelf).or_default().push(Worker { id, is_sure: true });
            }
            // One such worker is enough to leave each of those Clusters undecided.
            Some((shelf, None)) if !shelf.reach.is_far() => {
                workers.entry(shelf).or_insert_with(|| vec![Worker { id, is_sure: false }]);
            }
            _ => orphans.push(worker),
        }
    }
    (workers, orphans)
}
