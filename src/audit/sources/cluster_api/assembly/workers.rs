//! A cluster's workers: those in the input, and those that its topology will make.

use foldhash::HashMap;

use super::super::block::Block;
use super::super::class::{Part, WorkerSort};
use super::super::workers::Worker;
use super::{Assembly, Link};
use crate::Version;
use crate::audit::cluster::{MachineConfig, MachineGroup, Role};
use crate::audit::object::{CoreKind, Known, Reference, View};

impl<'o> Assembly<'_, 'o> {
    /// Adds those of the topology that are not in the input themselves, or all those of a class.
    /// Notes the class's template for each that is.
    pub(super) fn read_class_workers(
        &mut self,
        sort: &'static WorkerSort,
        workers: &[Worker],
    ) -> Known<()> {
        let entry_name = |worker: &Worker| sort.entry_name_of(self.shared.index.objects[worker.id]);
        let generated: HashMap<_, _> =
            workers.iter().filter_map(|worker| Some((entry_name(worker)?, worker.id))).collect();
        let list = if self.is_class() { "spec.workers" } else { "spec.topology.workers" };
        for entry in self.object.view().items_at(&format!("{list}.{}", sort.list))? {
            let class_name = entry.written_at("class")?;
            let name = if self.is_class() { class_name } else { entry.written_at("name")? };
            let bootstrap = self.class_bootstrap(Part::Worker(sort, class_name), entry);
            match generated.get(name) {
                Some(&id) => drop(self.generated_from.insert(id, bootstrap.ok().flatten())),
                None => self.add_worker(name, self.cluster.version.clone(), bootstrap, None),
            }
        }
        Ok(())
    }

    /// `None` if the cloud sets such workers up.
    fn class_bootstrap(&self, part: Part<'o>, entry: View<'o>) -> Known<Option<Link<'o>>> {
        if self.cluster.is_surely_managed() && !self.class()?.has_bootstrap(part)? {
            return Ok(None);
        }
        self.class_link(part, (!self.is_class()).then_some(entry)).map(Some)
    }

    pub(super) fn read_worker(&mut self, Worker { id, is_sure }: Worker) {
        let worker = self.shared.index.objects[id];
        self.cluster.parts.push(id);
        self.search(worker);
        let spec = if worker.core_kind() == Some(CoreKind::Machine) {
            "spec"
        } else {
            "spec.template.spec"
        };
        let is_set_by_cloud = self.cluster.is_surely_managed()
            && worker.view().has_content_at(&format!("{spec}.bootstrap")) == Ok(false);
        let bootstrap = if !is_sure {
            Err(worker.view().unknown("could belong to several Clusters"))
        } else if is_set_by_cloud {
            Ok(None)
        } else {
            let reference = Reference::at(worker.view(), &[&format!("{spec}.bootstrap.configRef")]);
            reference.map(|reference| Some(Link { reference, patched_for: None }))
        };
        let version =
            self.cluster.keep(worker.view().version_at(&format!("{spec}.version"))).flatten();
        match self.generated_from.get(&id) {
            // The topology's version may be ahead of the worker's, which then follows.
            Some(&template) => {
                let ahead = version.clone().max(self.cluster.version.clone());
                self.add_worker(&worker.name, ahead, bootstrap, template.zip(version));
            }
            None => self.add_worker(&worker.name, version, bootstrap, None),
        }
    }

    fn add_worker(
        &mut self,
        name: &str,
        version: Option<Version>,
        bootstrap: Known<Option<Link<'o>>>,
        anew: Option<(Link<'o>, Version)>,
    ) {
        let group = bootstrap.and_then(|link| self.worker_group(link, version.clone()));
        let mut group =
            group.unwrap_or_else(|why| MachineGroup::unknown_workers(why).at_version(version));
        group.config = self.patched_anew(group.config, anew, Block::Main);
        self.cluster.groups.push(group.named(name));
    }

    fn worker_group(
        &mut self,
        bootstrap: Option<Link<'o>>,
        version: Option<Version>,
    ) -> Known<MachineGroup<'o>> {
        let roles = [Role::Bootstrap, Role::ManagedBootstrap];
        let kind = bootstrap
            .map(|link| self.shared.rules.kinds.referred_to(link.reference, &roles))
            .transpose()?;
        let Some((link, kind)) =
            bootstrap.zip(kind).filter(|(_, kind)| kind.role == Role::Bootstrap)
        else {
            return Ok(MachineGroup::workers(None, MachineConfig::SetByCloud).at_version(version));
        };
        let id = self.resolve(link.reference)?;
        let version = kind.version_in(self.shared.index.objects[id])?.or(version);
        Ok(MachineGroup::workers(kind, self.config(kind, id, link.patched_for, Block::Main))
            .at_version(version))
    }
}
