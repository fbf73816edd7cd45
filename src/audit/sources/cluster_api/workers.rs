//! Which Cluster each MachineDeployment, MachinePool, MachineSet and Machine belongs to.

use foldhash::{HashMap, HashSet};

use crate::audit::object::{CoreKind, Id, Index, Lookup, Nearest, Object, Reference, Source};
use crate::tree::has_variable;

/// A worker that names a Cluster.
#[derive(Clone, Copy)]
pub(super) struct Worker {
    pub id: Id,
    /// False if other Clusters could be meant too.
    pub is_sure: bool,
}

#[derive(Default)]
pub(super) struct Workers<'o> {
    /// By the lookup that finds their Cluster.
    by_cluster: HashMap<Lookup<'o>, Vec<Worker>>,
    /// For each source, a worker that a variable or a fault keeps apart from the Clusters there.
    strays: HashMap<&'o Source, Worker>,
    /// Those whose Cluster is not in the input.
    pub orphans: Vec<Id>,
}

impl<'o> Workers<'o> {
    /// A worker that another object generated is left to its owner.
    pub fn new(index: &Index<'o>) -> Self {
        let with_variable_cluster: HashSet<_> = (index.objects.iter())
            .filter(|object| {
                has_variable(&object.name) && object.core_kind() == Some(CoreKind::Cluster)
            })
            .map(|cluster| &cluster.location.source)
            .collect();
        let mut all = Self::default();
        for id in index.select(|object| object.core_kind().is_some_and(CoreKind::is_worker)) {
            let worker = index.objects[id];
            let source = &worker.location.source;
            if index.has_owner(worker) {
                continue;
            }
            let name = worker.view().written_at("spec.clusterName").unwrap_or_default();
            let is_vague =
                name.is_empty() || has_variable(name) || with_variable_cluster.contains(source);
            match index.nearest(Reference::new(worker, CoreKind::Cluster.name(), name)) {
                // Its kustomization may give it another Cluster.
                Some(found)
                    if found.lookup.is_far() && matches!(source, Source::Unbuilt { .. }) => {}
                Some(Nearest { lookup, only: Some(_) }) => {
                    all.by_cluster.entry(lookup).or_default().push(Worker { id, is_sure: true });
                }
                // One such worker is enough to leave each of those Clusters undecided.
                Some(Nearest { lookup, only: None }) if !lookup.is_far() => {
                    all.by_cluster
                        .entry(lookup)
                        .or_insert_with(|| vec![Worker { id, is_sure: false }]);
                }
                _ => {
                    all.orphans.push(id);
                    all.strays.extend(is_vague.then_some((source, Worker { id, is_sure: false })));
                }
            }
        }
        all
    }

    /// Those of a Cluster, in the order of the input.
    pub fn of(&self, cluster: &'o Object) -> Vec<Worker> {
        let named = Lookup::all_finding(cluster)
            .filter_map(|lookup| self.by_cluster.get(&lookup))
            .flatten();
        let stray = self
            .strays
            .get(&cluster.location.source)
            .filter(|_| cluster.core_kind() == Some(CoreKind::Cluster));
        let mut workers: Vec<_> = named.chain(stray).copied().collect();
        workers.sort_by_key(|worker| worker.id);
        workers
    }
}
