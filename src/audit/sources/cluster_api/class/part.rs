//! The parts that a class's templates play in a cluster.

use crate::audit::object::{Object, View};

/// The names that go with one sort of worker.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct WorkerSort {
    /// Its list in a topology and in a class.
    pub list: &'static str,
    /// Its key in a patch's selector.
    pub(super) selector: &'static str,
    /// Its key among the built-in variables.
    pub(super) builtin: &'static str,
    /// The label with which a generated worker names its entry in the topology.
    label: &'static str,
}

impl WorkerSort {
    pub const ALL: [&Self; 2] = [
        &Self {
            list: "machineDeployments",
            selector: "machineDeploymentClass",
            builtin: "machineDeployment",
            label: "topology.cluster.x-k8s.io/deployment-name",
        },
        &Self {
            list: "machinePools",
            selector: "machinePoolClass",
            builtin: "machinePool",
            label: "topology.cluster.x-k8s.io/pool-name",
        },
    ];

    /// The name of the entry that a worker of this sort was generated from.
    pub fn entry_name_of<'o>(&self, worker: &'o Object) -> Option<&'o str> {
        worker.view().get("metadata.labels").ok()??.key(self.label).ok()??.written().ok()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Part<'o> {
    ControlPlane,
    Infrastructure,
    /// With the name of the worker class.
    Worker(&'static WorkerSort, &'o str),
}

/// Whom a template is patched for.
#[derive(Clone, Copy)]
pub(crate) struct Topology<'o> {
    /// `None` for a class that no Cluster uses.
    pub cluster: Option<&'o Object>,
    pub part: Part<'o>,
    /// The part's entry in the Cluster's topology, which may have overrides.
    pub entry: Option<View<'o>>,
}
