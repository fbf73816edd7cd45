//! A ClusterClass, and what its patches make of its templates.

mod sprig;
mod template;
mod variables;

mod operation;
mod patched;

use std::sync::Arc;

use foldhash::HashMap;

pub(crate) use patched::PatchedTemplate;
pub(crate) use variables::Topology;

use crate::audit::flags::{Known, Object, Unknown, View};
use crate::audit::object::cache::Cache;
use crate::audit::object::index::Reference;
use template::Template;

/// Where a worker class refers to its bootstrap template.
pub(crate) const BOOTSTRAP_PATHS: [&str; 2] = ["bootstrap.templateRef", "template.bootstrap.ref"];

/// The names that go with one sort of worker.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Sort {
    /// Its list in a topology and in a class.
    pub list: &'static str,
    /// Its key in a patch's selector.
    selector: &'static str,
    /// Its key among the built-in variables.
    builtin: &'static str,
    /// The label with which a generated worker names its entry in the topology.
    pub label: &'static str,
}

pub(crate) static SORTS: [Sort; 2] = [
    Sort {
        list: "machineDeployments",
        selector: "machineDeploymentClass",
        builtin: "machineDeployment",
        label: "topology.cluster.x-k8s.io/deployment-name",
    },
    Sort {
        list: "machinePools",
        selector: "machinePoolClass",
        builtin: "machinePool",
        label: "topology.cluster.x-k8s.io/pool-name",
    },
];

/// The part that a template plays in its class.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part<'o> {
    ControlPlane,
    Infrastructure,
    /// With the name of the worker class.
    Worker(&'static Sort, &'o str),
}

pub(crate) struct Class<'o> {
    pub object: &'o Object,
    /// By their list and their name.
    workers: HashMap<(&'static str, &'o str), View<'o>>,
    /// Each text is parsed once.
    templates: Cache<&'o str, Arc<Template>>,
}

impl<'o> Class<'o> {
    pub fn new(object: &'o Object) -> Self {
        let workers = SORTS.iter().flat_map(|sort| {
            let entries =
                object.view().items_at(&format!("spec.workers.{}", sort.list)).unwrap_or_default();
            entries.into_iter().map(|entry| ((sort.list, entry.field.node.text_at("class")), entry))
        });
        Self { object, workers: workers.collect(), templates: Cache::default() }
    }

    /// The entry of the worker class called `name`.
    pub fn worker(&self, sort: &Sort, name: &'o str) -> Known<View<'o>> {
        let missing =
            || Unknown::because(format_args!("{} has no worker class `{name}`", self.object));
        self.workers.get(&(sort.list, name)).copied().ok_or_else(missing)
    }

    /// The reference to the template that plays this part.
    pub fn reference(&self, part: Part<'o>) -> Known<Reference<'o>> {
        let own = |key| {
            Reference::at(
                self.object.view(),
                &[&format!("spec.{key}.templateRef"), &format!("spec.{key}.ref")],
            )
        };
        match part {
            Part::ControlPlane => own("controlPlane"),
            Part::Infrastructure => own("infrastructure"),
            Part::Worker(sort, name) => Reference::at(self.worker(sort, name)?, &BOOTSTRAP_PATHS),
        }
    }

    fn template(&self, text: &'o str) -> Arc<Template> {
        self.templates.get(text, || Template::new(text).into())
    }
}
