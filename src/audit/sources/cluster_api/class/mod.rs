//! A ClusterClass, and what its patches make of its templates.

mod builtin;
mod definitions;
mod operation;
mod part;
mod patched;
mod template;
mod variables;

use std::sync::Arc;

use foldhash::HashMap;

pub(super) use part::{Part, Topology, WorkerSort};

use super::block::Block;
use crate::Version;
use crate::audit::cluster::{Contents, Kind, Knowledge, MachineConfig};
use crate::audit::object::{Known, Memo, Object, Reference, View};
use definitions::Definitions;
use patched::{Draft, PatchedTemplate};
use variables::Variables;

/// Where a worker class refers to its bootstrap template.
const BOOTSTRAP_PATHS: [&str; 2] = ["bootstrap.templateRef", "template.bootstrap.ref"];

pub(super) struct Class<'o> {
    knowledge: Knowledge<'o>,
    object: &'o Object,
    /// The entry of each worker class.
    workers: Known<HashMap<Part<'o>, View<'o>>>,
    definitions: Known<Definitions<'o>>,
    variables: Arc<Variables<'o>>,
    /// By their part, their block, and whether a variable may bring a setting into any field.
    templates: Memo<(Part<'o>, Block, bool), Known<Arc<PatchedTemplate<'o>>>>,
}

impl<'o> Class<'o> {
    pub fn new(knowledge: Knowledge<'o>, object: &'o Object) -> Self {
        Self {
            knowledge,
            object,
            workers: worker_classes(object),
            definitions: Definitions::read(object),
            variables: Variables::of_class(knowledge, object).into(),
            templates: Memo::default(),
        }
    }

    /// The reference to the template that plays this part.
    pub fn reference(&self, part: Part<'o>) -> Known<Reference<'o>> {
        let own = |paths| Reference::at(self.object.view(), paths);
        match part {
            Part::ControlPlane => own(&["spec.controlPlane.templateRef", "spec.controlPlane.ref"]),
            Part::Infrastructure => {
                own(&["spec.infrastructure.templateRef", "spec.infrastructure.ref"])
            }
            Part::Worker(_, name) => Reference::at(self.worker(part, name)?, &BOOTSTRAP_PATHS),
        }
    }

    pub fn has_bootstrap(&self, part: Part<'o>) -> Known<bool> {
        let Part::Worker(_, name) = part else { return Ok(false) };
        Ok(self.worker(part, name)?.get_any(&BOOTSTRAP_PATHS)?.is_some())
    }

    fn worker(&self, part: Part<'o>, name: &str) -> Known<View<'o>> {
        let entry = self.workers.as_ref().map_err(Clone::clone)?.get(&part).copied();
        entry.ok_or_else(|| self.object.view().unknown(&format!("has no worker class `{name}`")))
    }

    /// What a block of the template holds once it is patched for this topology.
    pub fn config(
        &self,
        kind: &'o Kind,
        template: &'o Object,
        topology: Topology<'o>,
        block: Block,
    ) -> MachineConfig<'o> {
        match self.draft(kind, template, topology, block) {
            Err(why) => Contents::unknown(kind, why).into(),
            Ok(draft) if draft.turns_on_version() => {
                MachineConfig::ByVersion(Arc::new(move |version| draft.contents(Some(version))))
            }
            Ok(draft) => MachineConfig::Fixed(draft.contents(None)),
        }
    }

    /// The template itself, patched for this topology and version.
    pub fn patched(
        &self,
        kind: &'o Kind,
        template: &'o Object,
        topology: Topology<'o>,
        version: &Version,
    ) -> Known<Object> {
        Ok(self.draft(kind, template, topology, Block::Main)?.object(Some(version)))
    }

    fn draft(
        &self,
        kind: &'o Kind,
        template: &'o Object,
        topology: Topology<'o>,
        block: Block,
    ) -> Known<Draft<'o>> {
        let part = topology.part;
        let class_entry =
            self.workers.as_ref().ok().and_then(|workers| workers.get(&part).copied());
        let bindings = Variables::bind(&self.variables, topology, class_entry);
        let are_variables_suspect = bindings.may_hold_a_setting();
        let prepare = || {
            // The server serves the template at the API version of the class's reference.
            let fetched_as =
                Some(self.reference(part)?.api_version).filter(|written| written.contains('/'));
            let api_version = fetched_as.unwrap_or(&template.api_version);
            let definitions = self.definitions.as_ref().map_err(Clone::clone)?;
            let operations = definitions.operations_on(part, &template.kind, api_version)?;
            Ok(PatchedTemplate::new(
                self.knowledge,
                kind,
                template,
                block,
                operations,
                are_variables_suspect,
            )
            .into())
        };
        Ok(Draft::new(self.templates.get((part, block, are_variables_suspect), prepare)?, bindings))
    }
}

fn worker_classes(class: &Object) -> Known<HashMap<Part<'_>, View<'_>>> {
    let mut workers = HashMap::default();
    for sort in WorkerSort::ALL {
        for entry in class.view().items_at(&format!("spec.workers.{}", sort.list))? {
            workers.insert(Part::Worker(sort, entry.written_at("class")?), entry);
        }
    }
    Ok(workers)
}
