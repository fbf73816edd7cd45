//! A pod of a CCM, or its controller, with what its status says.

use jiff::Timestamp;

use super::event::missing_in;
use super::kind::{Kind, SYSTEM};
use crate::audit::ccm::{Catalog, Image, Install};
use crate::audit::object::{Location, Object};
use crate::tree::{Node, Value};

const CRASH_LOOP: &str = "CrashLoopBackOff";

/// So many restarts are no accident.
const MANY_RESTARTS: f64 = 3.0;

#[derive(Debug)]
pub(crate) struct CcmStatus {
    pub kind: Kind,
    pub namespace: String,
    pub name: String,
    /// `None` for a distribution's stub, which knows no cloud.
    pub install: Option<Install>,
    /// `None` if it has no status.
    pub is_ready: Option<bool>,
    /// Some container of it has run, and so has a log.
    pub has_started: bool,
    /// Why a container of it waits.
    pub waits_for: Option<String>,
    /// What that container lacks.
    pub missing: Option<String>,
    pub crashes: Option<Crashes>,
    pub is_unschedulable: bool,
    pub fails_to_make_pods: bool,
}

/// A container that has restarted many times.
#[derive(Debug)]
pub(crate) struct Crashes {
    pub last: Option<Timestamp>,
    pub is_backing_off: bool,
}

impl CcmStatus {
    pub const PATHS: &[&str] = &[
        "spec.containers.name",
        "spec.containers.image",
        "spec.containers.command",
        "spec.containers.args",
        "spec.containers.env.name",
        "spec.containers.env.value",
        "spec.tolerations.*",
        "spec.nodeSelector.*",
        "spec.affinity.nodeAffinity.**",
        "spec.template.spec.**",
        "status.*",
        "status.containerStatuses.*",
        "status.containerStatuses.state.*.*",
        "status.containerStatuses.lastState.*.*",
    ];

    /// `None` if the object is none of this cluster's CCMs.
    pub fn read(
        kind: Kind,
        root: &Node,
        is_static: bool,
        location: &Location,
        catalog: &Catalog,
    ) -> Option<Self> {
        let containers = root.at(if kind == Kind::Pod {
            "spec.containers"
        } else {
            "spec.template.spec.containers"
        });
        let namespace = root.text_at("metadata.namespace");
        let is_in_system = [SYSTEM, ""].contains(&namespace);
        let is_stub =
            |container: &Node| catalog.is_stub_image(&Image::new(container.text_at("image")));
        let status = root.at("status");

        let mut install = None;
        if ["Succeeded", "Failed"].contains(&status.text_at("phase")) {
            return None;
        } else if !(is_in_system && containers.items().iter().any(is_stub)) {
            let is_named = containers.mentions(&|text| catalog.is_named_in(text));
            let object = is_named.then(|| Object {
                kind: kind.name().into(),
                ..Object::of_any(root, location.clone())
            })?;
            // A management cluster holds other clusters' CCMs too.
            let is_ours = |install: &Install| {
                (is_in_system || !install.has_kubeconfig()) && !install.is_for_windows()
            };
            install = Some(Install::of_workload(&object, is_static, catalog).filter(is_ours)?);
        }

        let containers = status.at("containerStatuses").items();
        let mut waiting = containers.iter().map(|container| container.at("state.waiting"));
        let waiting = waiting.find(|waiting| is_word(waiting.text_at("reason")));
        let has_run = |container: &Node| {
            ["state.running", "state.terminated", "lastState.terminated"]
                .iter()
                .any(|path| !container.at(path).is_null())
                || container.at("restartCount").has_content()
        };
        let is_ready = is_ready(status);
        Some(Self {
            kind,
            namespace: namespace.into(),
            name: root.text_at("metadata.name").into(),
            install,
            is_ready: (!status.entries().is_empty()).then_some(is_ready),
            has_started: is_ready
                || status.text_at("phase") == "Running"
                || containers.iter().any(has_run),
            waits_for: waiting.map(|waiting| waiting.text_at("reason").into()),
            missing: waiting.and_then(|waiting| missing_in(waiting.text_at("message"))),
            crashes: containers.iter().filter_map(Crashes::read).max_by_key(|crashes| crashes.last),
            is_unschedulable: condition(status, "PodScheduled")
                .is_some_and(|scheduled| scheduled.text_at("reason") == "Unschedulable"),
            fails_to_make_pods: condition(status, "ReplicaFailure").is_some_and(is_true),
        })
    }
}

impl Crashes {
    fn read(container: &Node) -> Option<Self> {
        let ends = ["state.terminated", "lastState.terminated"].map(|path| container.at(path));
        let is_failure = |end: &&Node| !matches!(end.at("exitCode").value, Value::Number(0.0));
        let crashes = Self {
            last: ends
                .into_iter()
                .filter(is_failure)
                .find_map(|end| end.text_at("finishedAt").parse().ok()),
            is_backing_off: container.text_at("state.waiting.reason") == CRASH_LOOP,
        };
        matches!(container.at("restartCount").value, Value::Number(count) if count >= MANY_RESTARTS)
            .then_some(crashes)
    }
}

/// A reason is printed, so it must be no more than Kubernetes' own are.
fn is_word(reason: &str) -> bool {
    !reason.is_empty() && reason.chars().all(char::is_alphabetic)
}

fn condition<'n>(status: &'n Node, name: &str) -> Option<&'n Node> {
    status.at("conditions").items().iter().find(|condition| condition.text_at("type") == name)
}

fn is_true(condition: &Node) -> bool {
    condition.text_at("status") == "True"
}

fn is_ready(status: &Node) -> bool {
    let by_containers = || {
        let containers = status.at("containerStatuses").items();
        status.text_at("phase") == "Running"
            && containers.iter().all(|container| container.at("ready").has_content())
    };
    ["readyReplicas", "numberReady"].iter().any(|key| status.at(key).has_content())
        || condition(status, "Ready").map_or_else(by_containers, is_true)
}
