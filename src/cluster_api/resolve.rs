//! From a heap of objects to clusters.

use std::collections::HashMap;
use std::ptr;

use super::cluster::Reader;
use super::index::Index;
use super::object::{Halt, WORKER_KINDS, core_kinds};
use super::reference::Reference;
use super::rules::Role;
use super::{Cluster, Object, Rules};
use crate::{Fault, InputError};

/// What some objects come to.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Resolved<'o> {
    /// The Clusters, then the ClusterClasses that none of them uses.
    pub clusters: Vec<Cluster<'o>>,
    /// Control planes and workers that belong to no Cluster among the objects.
    pub orphans: Vec<&'o Object>,
    /// Faults in the fields that were read. Each costs the cluster that it was found through.
    pub errors: Vec<InputError>,
    /// How many objects are of kinds that play no part.
    pub skipped: usize,
}

/// For each Cluster, the workers that name it, and whether they surely mean this one.
type Workers<'o> = HashMap<*const Object, Vec<(&'o Object, bool)>>;

impl Rules {
    /// Follows the references of every Cluster and unused ClusterClass among `objects`.
    pub fn resolve<'o>(&'o self, objects: impl IntoIterator<Item = &'o Object>) -> Resolved<'o> {
        let objects = Vec::from_iter(objects);
        let (index, mut resolved) = (&Index::new(&objects), Resolved::default());
        let of_kind = |kinds: &'static [&str]| {
            objects.iter().copied().filter(|it| kinds.contains(&&*it.kind))
        };

        let mut workers = Workers::new();
        for worker in of_kind(&WORKER_KINDS) {
            match assign(worker, index, &mut workers) {
                Ok(is_placed) => resolved.orphans.extend((!is_placed).then_some(worker)),
                Err(halt) => resolved.record(worker, halt),
            }
        }

        // The classes are filtered only once the Clusters have been read, and have used some.
        let classes = of_kind(&["ClusterClass"]).filter(|class| !index.is_used(class));
        let mut namesakes = HashMap::<_, Vec<usize>>::new();
        for object in of_kind(&["Cluster"]).chain(classes) {
            let workers = workers.get(&ptr::from_ref(object)).map_or(&[][..], Vec::as_slice);
            match (Reader { rules: self, index, object }).read(workers) {
                Ok(cluster) => resolved
                    .add(cluster, namesakes.entry((&object.namespace, &object.name)).or_default()),
                Err(halt) => resolved.record(object, halt),
            }
        }

        for &object in &objects {
            let kind = self.kind(&object.kind);
            let is_plane = kind.is_some_and(|it| it.role == Role::KubeadmControlPlane)
                && !object.kind.ends_with("Template");
            resolved.orphans.extend((is_plane && !index.is_used(object)).then_some(object));
            resolved.skipped +=
                usize::from(kind.is_none() && !core_kinds().any(|core| core == object.kind));
        }
        resolved
    }
}

impl<'o> Resolved<'o> {
    /// A twin counts once, but only if its references lead to the same flags.
    fn add(&mut self, cluster: Cluster<'o>, namesakes: &mut Vec<usize>) {
        if namesakes.iter().any(|&other| self.clusters[other].covers(&cluster)) {
            return;
        }
        if let Some(&other) = namesakes.iter().find(|&&other| cluster.covers(&self.clusters[other]))
        {
            self.clusters[other] = cluster;
        } else {
            namesakes.push(self.clusters.len());
            self.clusters.push(cluster);
        }
    }

    fn record(&mut self, object: &Object, halt: Halt) {
        let error = match halt {
            Halt::Faulty(error) => error,
            Halt::Unknown(why) => object.location.error(Fault::invalid(why)),
        };
        if self.errors.last() != Some(&error) {
            self.errors.push(error);
        }
    }
}

/// Gives a worker to its Cluster, unless its owner speaks for it. False if it has neither.
fn assign<'o>(
    worker: &'o Object,
    index: &Index<'o>,
    workers: &mut Workers<'o>,
) -> Result<bool, Halt> {
    for owner in worker.view().items_at("metadata.ownerReferences")? {
        let owner = Reference::new(worker, owner.name_at("kind")?, owner.name_at("name")?);
        if owner.kind != "Cluster" && !index.candidates(owner).is_empty() {
            return Ok(true);
        }
    }
    let name = worker.view().name_at("spec.clusterName")?;
    let clusters = index.candidates(Reference::new(worker, "Cluster", name));
    let is_sure = clusters.iter().all(|cluster| cluster.is_twin_of(clusters[0]));
    for &cluster in &clusters {
        workers.entry(ptr::from_ref(cluster)).or_default().push((worker, is_sure));
    }
    Ok(!clusters.is_empty())
}
