//! Cluster API: from each Cluster along its references, and through its class's patches.

mod addons;
mod assembly;
mod block;
mod class;
mod talos;
mod workers;

use crate::audit::ccm::Install;
use crate::audit::cluster::{Cluster, Role, Rules};
use crate::audit::object::{CoreKind, Family, Id, Index, Object, Source, drop_twins};
use crate::parallel::{self, MANY};
use addons::AddonIndex;
use assembly::Assembler;
use std::sync::Arc;
use workers::Workers;

pub(super) struct Assembled<'o> {
    pub clusters: Vec<Cluster<'o>>,
    /// The control planes and workers that belong to no cluster.
    pub orphans: Vec<Id>,
    pub idle_ccms: Vec<Arc<Install>>,
}

pub(super) fn resolve<'o>(
    rules: &'o Rules,
    index: &Index<'o>,
    without_addons: &[&Source],
) -> Assembled<'o> {
    let workers = Workers::new(index);
    let assembler = Assembler::new(rules, index);
    let assemble = |mut ids: Vec<Id>| {
        // One that Rancher generated is told by its owner.
        ids.retain(|&id| !index.has_owner(index.objects[id]));
        // A repeat within one source has the same references, and need not be read again.
        let name = |&id: &Id| (&index.objects[id].location.source, &index.objects[id].name);
        drop_twins(&mut ids, name, |&id| vec![index.fingerprint(id)]);
        parallel::map(&ids, ids.len() > MANY, |&id| {
            assembler.assemble(id, &workers.of(index.objects[id]))
        })
    };
    let of_kind = |kind| index.select(|object| object.core_kind() == Some(kind));

    let mut clusters = assemble(of_kind(CoreKind::Cluster));
    let idle_ccms = AddonIndex::new(rules, index).give_to(&mut clusters, without_addons);

    // Only now is it known which classes and control planes the Clusters use.
    clusters.extend(assemble(index.unused(of_kind(CoreKind::ClusterClass))));
    let mut planes = index.unused(index.select(|object| is_control_plane(rules, object)));
    planes.retain(|&id| !index.has_owner(index.objects[id]));
    let hosted = planes.extract_if(.., |id| index.objects[*id].family() == Some(Family::Hosted));
    clusters.extend(assemble(hosted.collect()));

    Assembled { clusters, idle_ccms, orphans: [workers.orphans, planes].concat() }
}

fn is_control_plane(rules: &Rules, object: &Object) -> bool {
    !object.kind.ends_with("Template")
        && rules.kinds.of(object).is_some_and(|kind| kind.role == Role::ControlPlane)
}
