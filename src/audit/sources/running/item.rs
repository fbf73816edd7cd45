//! One object of a running cluster, cut down to what is judged as soon as it is read.

use jiff::Timestamp;
use once_cell::sync::Lazy;

use super::control_plane::{NodeArguments, PlanePod};
use crate::audit::ccm::{Image, Install, Machine, RunningCcm, pod_spec};
use crate::audit::cluster::Rules;
use crate::audit::object::{Location, Object};
use crate::name::named;
use crate::tree::{Node, Shape};

pub(crate) const SYSTEM: &str = "kube-system";
const MIRROR: &str = "metadata.annotations[kubernetes.io/config.mirror]";
const DEFAULT_CLASS: [&str; 2] = [
    "metadata.annotations[storageclass.kubernetes.io/is-default-class]",
    "metadata.annotations[storageclass.beta.kubernetes.io/is-default-class]",
];
const CREATED: &str = "metadata.creationTimestamp";
/// With those of the conditions, the times from which "now" is told.
const TIMES: [&str; 4] = [CREATED, "status.startTime", "spec.renewTime", "lastTimestamp"];
const CONDITION_TIMES: [&str; 3] = ["lastHeartbeatTime", "lastTransitionTime", "lastUpdateTime"];

/// Items of a typed list say nothing of their kind, so one shape serves them all.
pub(crate) static SHAPE: Shape = Shape::Object(|_| {
    static FIELDS: Lazy<Shape> = Lazy::new(|| {
        let own = [
            "metadata.name",
            "metadata.namespace",
            "metadata.uid",
            "metadata.deletionTimestamp",
            "metadata.labels.*",
            MIRROR,
            "provisioner",
            "spec.*",
            "spec.drivers.name",
            "status.phase",
            "status.readyReplicas",
            "status.numberReady",
            "status.replicas",
            "status.observedGeneration",
            "status.conditions.type",
            "status.conditions.status",
            "status.conditions.lastHeartbeatTime",
            "status.conditions.lastTransitionTime",
            "status.conditions.lastUpdateTime",
            "status.containerStatuses.ready",
            "status.containerStatuses.state.waiting.reason",
        ];
        Shape::keeping(
            &[
                &own[..],
                &TIMES,
                &DEFAULT_CLASS,
                &super::control_plane::TALOS_MARKS,
                Machine::PATHS,
                &[
                    "spec.containers.name",
                    "spec.containers.image",
                    "spec.containers.command",
                    "spec.containers.args",
                    "spec.containers.env.name",
                    "spec.containers.env.value",
                    "spec.tolerations.*",
                    "spec.nodeSelector.*",
                    "spec.affinity.**",
                    "spec.template.spec.**",
                ],
                &NodeArguments::PATHS,
            ]
            .concat(),
        )
    });
    &FIELDS
});

named! {
    pub(crate) enum Kind as "kind" {
        Node,
        Pod,
        Deployment,
        DaemonSet,
        StatefulSet,
        PersistentVolume,
        StorageClass,
        #[strum(serialize = "CSINode")]
        CsiNode,
        #[strum(serialize = "CSIDriver")]
        CsiDriver,
    }
}

/// An object of a running cluster, or the sign that those of some kind were listed.
#[derive(Debug)]
pub struct Item {
    /// `None` for a kind that tells only the time.
    pub(crate) kind: Option<Kind>,
    pub(crate) created: Option<Timestamp>,
    pub(crate) newest_time: Option<Timestamp>,
    pub(crate) is_deleted: bool,
    /// It is a pod that runs in `kube-system`, and no mere manifest of one.
    pub(crate) is_system_pod: bool,
    pub(crate) role: Role,
}

/// What an item means to us.
#[derive(Debug)]
pub(crate) enum Role {
    None,
    Node(Box<Machine>, Option<Box<NodeArguments>>),
    ControlPlane(Box<PlanePod>),
    Ccm(Box<RunningCcm>),
    Stub,
    /// A Bound volume or the default class, by its place among the catalog's in-tree volumes.
    InTree(usize, Box<str>),
    Drivers(Box<[Box<str>]>),
}

impl Item {
    /// Whether it is of a kind that is judged.
    pub(crate) fn plays_a_part(&self) -> bool {
        self.kind.is_some()
    }

    /// An empty list shows that there is none of its kind.
    pub(crate) fn of_list(list: &Node) -> Option<Self> {
        let kind = Some(list.text_at("kind").strip_suffix("List")?.parse().ok()?);
        Some(Self {
            kind,
            created: None,
            newest_time: None,
            is_deleted: false,
            is_system_pod: false,
            role: Role::None,
        })
    }

    pub(crate) fn read(object: &Node, location: &Location, rules: &Rules) -> Self {
        let kind = kind_of(object);
        let conditions = object.at("status.conditions").items().iter();
        let times = conditions
            .flat_map(|it| CONDITION_TIMES.map(|key| it.text_at(key)))
            .chain(TIMES.map(|path| object.text_at(path)));
        let is_in_system = object.text_at("metadata.namespace") == SYSTEM;
        let [is_mirror, is_stored] =
            [MIRROR, "metadata.uid"].map(|path| !object.at(path).is_null());
        let is_pod = kind == Some(Kind::Pod);
        let is_static = is_pod && (is_mirror || !is_stored);
        let plane = (is_static && is_in_system)
            .then(|| PlanePod::read(object, location, &rules.history))
            .flatten();
        Self {
            kind,
            created: object.text_at(CREATED).parse().ok(),
            // Kubernetes writes every time in UTC, so the newest is the greatest.
            newest_time: times.max().and_then(|time| time.parse().ok()),
            is_deleted: object.at("metadata.deletionTimestamp").has_content(),
            is_system_pod: is_pod
                && is_in_system
                && (is_mirror || is_stored || object.at("status").has_content()),
            role: match (kind, plane) {
                (_, Some(pod)) => Role::ControlPlane(pod.into()),
                (Some(kind), _) => {
                    role(kind, object, is_static, location, rules).unwrap_or(Role::None)
                }
                _ => Role::None,
            },
        }
    }
}

/// Dumps are often bare arrays, whose items must be told by their fields.
fn kind_of(object: &Node) -> Option<Kind> {
    const SIGNS: [(&str, Kind); 8] = [
        ("status.nodeInfo", Kind::Node),
        ("spec.containers", Kind::Pod),
        ("status.numberReady", Kind::DaemonSet),
        ("spec.strategy", Kind::Deployment),
        ("spec.persistentVolumeReclaimPolicy", Kind::PersistentVolume),
        ("provisioner", Kind::StorageClass),
        ("spec.drivers", Kind::CsiNode),
        ("spec.attachRequired", Kind::CsiDriver),
    ];
    let group = object.text_at("apiVersion").rsplit_once('/').unwrap_or_default().0;
    match object.text_at("kind") {
        "" => SIGNS.iter().find(|(path, _)| !object.at(path).is_null()).map(|(_, kind)| *kind),
        // Others, such as Longhorn, have a `Node` of their own.
        kind => Kind::ALL
            .iter()
            .copied()
            .find(|it| it.name() == kind && ["", "apps", "storage.k8s.io"].contains(&group)),
    }
}

fn role(
    kind: Kind,
    object: &Node,
    is_static: bool,
    location: &Location,
    rules: &Rules,
) -> Option<Role> {
    let (catalog, name) = (&rules.catalog, object.text_at("metadata.name"));
    let in_tree = |place| Role::InTree(place, name.into());
    match kind {
        Kind::Node => {
            let arguments = NodeArguments::read(object, &rules.history).map(Box::new);
            Some(Role::Node(Machine::read(object, catalog).into(), arguments))
        }
        Kind::PersistentVolume if object.text_at("status.phase") == "Bound" => catalog
            .volumes
            .iter()
            .position(|volume| object.at("spec").child(&volume.source).is_some())
            .map(in_tree),
        Kind::StorageClass if DEFAULT_CLASS.iter().any(|path| object.text_at(path) == "true") => {
            catalog
                .volumes
                .iter()
                .position(|volume| volume.provisioner == object.text_at("provisioner"))
                .map(in_tree)
        }
        Kind::PersistentVolume | Kind::StorageClass => None,
        Kind::CsiDriver => Some(Role::Drivers([name.into()].into())),
        Kind::CsiNode => Some(Role::Drivers(
            object.at("spec.drivers").items().iter().map(|it| it.text_at("name").into()).collect(),
        )),
        Kind::Pod | Kind::Deployment | Kind::DaemonSet | Kind::StatefulSet => {
            let is_in_system = [SYSTEM, ""].contains(&object.text_at("metadata.namespace"));
            let whole =
                Object { kind: kind.name().into(), ..Object::of_any(object, location.clone()) };
            let containers = pod_spec(&whole)?.items_at("containers").ok()?;
            let mut images =
                containers.iter().map(|it| Image::new(it.written_at("image").unwrap_or_default()));
            if is_in_system && images.any(|image| catalog.is_stub_image(&image)) {
                return Some(Role::Stub);
            }
            let has_ended = ["Succeeded", "Failed"].contains(&object.text_at("status.phase"));
            let workload =
                Install::of_workload(&whole, is_static, catalog).filter(|_| !has_ended)?;
            // A management cluster holds other clusters' CCMs too.
            (is_in_system || !workload.has_kubeconfig())
                .then(|| Role::Ccm(RunningCcm::new(workload, object.at("status")).into()))
        }
    }
}
