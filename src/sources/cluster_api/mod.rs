//! Cluster API: from each Cluster along its references, and through its class's patches.

mod addons;
mod class;
mod reader;

use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};

use super::cluster::Cluster;
use super::groups::{Family, WORKER_KINDS};
use super::index::{Id, Index, Reference, Shelf};
use super::kinds::Role;
use super::rules::Rules;
use crate::components::{Object, Source};
use addons::AddonIndex;
use reader::{Reader, Shared, Worker};

/// The clusters, and the control planes and workers that belong to none.
pub(super) fn resolve<'o>(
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
    let mut read = |id: Id| {
        // One that Rancher generated is told by its owner.
        if index.has_owner(objects[id]) || twins.is_repeat_in_its_source(id) {
            return;
        }
        let shelves = Index::shelves_of(objects[id]);
        let mut own =
            Vec::from_iter(shelves.filter_map(|shelf| workers.get(&shelf)).flatten().copied());
        own.sort_by_key(|worker| worker.id);
        let (mut cluster, mut used) = Reader::new(rules, index, &shared, id).read(&own);
        cluster.addons = addons.of(objects[id], &mut used);
        if !twins.is_repeat(id, used) {
            clusters.push(cluster);
        }
    };
    of_kinds(&["Cluster"]).into_iter().for_each(&mut read);
    // Only now is it known which classes the Clusters use.
    index.unused(of_kinds(&["ClusterClass"]).into_iter()).into_iter().for_each(&mut read);

    let planes = all(&|it| {
        !it.kind.ends_with("Template")
            && rules.kinds.of(it).is_some_and(|kind| kind.role == Role::ControlPlane)
    });
    for id in
        index.unused(planes.into_iter()).into_iter().filter(|&id| !index.has_owner(objects[id]))
    {
        match objects[id].family() {
            Some(Family::Hosted) => read(id),
            _ => orphans.push(objects[id]),
        }
    }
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

/// A cluster counts once only if it, and all of its objects, are given twice unchanged.
struct Twins<'a, 'o> {
    index: &'a Index<'o>,
    /// For each name, the first cluster that has it, with the objects that it uses.
    first: HashMap<(&'o str, &'o str), (Id, Vec<Id>)>,
    in_source: HashSet<(u64, &'o Source)>,
    others: HashSet<u64>,
}

impl<'a, 'o> Twins<'a, 'o> {
    fn new(index: &'a Index<'o>) -> Self {
        let (first, in_source, others) = Default::default();
        Self { index, first, in_source, others }
    }

    fn name(&self, id: Id) -> (&'o str, &'o str) {
        (&self.index.objects[id].namespace, &self.index.objects[id].name)
    }

    /// Such a twin's references lead to the same objects, so it need not be read.
    fn is_repeat_in_its_source(&mut self, id: Id) -> bool {
        let place = |id: Id| (self.index.fingerprint(id), &self.index.objects[id].location.source);
        let first = self.first.get(&self.name(id));
        first.is_some_and(|(first, _)| {
            place(*first) == place(id) || !self.in_source.insert(place(id))
        })
    }

    fn is_repeat(&mut self, id: Id, mut used: Vec<Id>) -> bool {
        used.push(id);
        let Some((_, first)) = self.first.get(&self.name(id)) else {
            self.first.insert(self.name(id), (id, used));
            return false;
        };
        let fingerprints = |ids: &[Id]| {
            std::collections::BTreeSet::from_iter(ids.iter().map(|&id| self.index.fingerprint(id)))
        };
        let own = fingerprints(&used);
        own.is_subset(&fingerprints(first))
            || !self.others.insert(self.others.hasher().hash_one(&own))
    }
}
