//! One object of a running cluster, cut down to what is judged as soon as it is read.
//!
//! An API server has written these, so their fields have the right types and one that is absent is empty.

use std::sync::LazyLock;

use jiff::Timestamp;

use super::ccm_status::CcmStatus;
use super::control_plane::{NodeArguments, PlanePod, TALOS_MARKS};
use super::event::Event;
use super::kind::{Kind, SYSTEM, kind_of};
use super::log::Log;
use crate::audit::ccm::{Catalog, Machine};
use crate::audit::cluster::Rules;
use crate::audit::object::Location;
use crate::tree::{Node, Shape};

const MIRROR: &str = "metadata.annotations[kubernetes.io/config.mirror]";
const DEFAULT_CLASS: [&str; 2] = [
    "metadata.annotations[storageclass.kubernetes.io/is-default-class]",
    "metadata.annotations[storageclass.beta.kubernetes.io/is-default-class]",
];
const CREATED: &str = "metadata.creationTimestamp";
/// With those of the conditions, the times from which "now" is told.
const TIMES: [&str; 4] = [CREATED, "status.startTime", "spec.renewTime", "lastTimestamp"];
const CONDITION_TIMES: [&str; 3] = ["lastHeartbeatTime", "lastTransitionTime", "lastUpdateTime"];

const PATHS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "metadata.deletionTimestamp",
    "metadata.labels.*",
    MIRROR,
    "provisioner",
    "spec.*",
    "spec.drivers.name",
    "status.conditions.*",
    "status.loadBalancer.ingress.*",
];

/// Items of a typed list say nothing of their kind, so one shape serves them all.
pub(crate) static SHAPE: Shape = Shape::Object(|_| {
    static FIELDS: LazyLock<Shape> = LazyLock::new(|| {
        let paths = [
            PATHS,
            &TIMES,
            &DEFAULT_CLASS,
            &TALOS_MARKS,
            &NodeArguments::PATHS,
            Machine::PATHS,
            CcmStatus::PATHS,
            Event::PATHS,
        ];
        Shape::keeping(&paths.concat())
    });
    &FIELDS
});

/// An object or a log of a running cluster, or the sign that objects of some kind were listed.
#[derive(Debug, Default)]
pub struct Item {
    /// `None` for a kind that tells only the time.
    pub(crate) kind: Option<Kind>,
    pub(crate) created: Option<Timestamp>,
    pub(crate) newest_time: Option<Timestamp>,
    pub(crate) is_deleted: bool,
    /// It is a pod that runs in `kube-system`, and no mere manifest of one.
    pub(crate) is_system_pod: bool,
    pub(crate) role: Meaning,
}

/// What an item means to us.
#[derive(Debug, Default)]
pub(crate) enum Meaning {
    #[default]
    None,
    Node(Box<Machine>, Option<Box<NodeArguments>>),
    ControlPlane(Box<PlanePod>),
    Ccm(Box<CcmStatus>),
    Balancer(Balancer),
    Event(Box<Event>),
    Log(Box<Log>),
    /// What could not be fetched, where the rest can be judged without it.
    Denied(Box<str>),
    /// A Bound volume or the default class, by its place among the catalog's in-tree volumes.
    InTree(usize, Box<str>),
    Drivers(Box<[Box<str>]>),
}

/// A Service whose load balancer is the cloud's to make.
#[derive(Debug)]
pub(crate) struct Balancer {
    /// As `NAMESPACE/NAME`.
    pub name: String,
    pub has_ingress: bool,
}

impl Item {
    /// Stands for something that a role may not fetch, such as "events", and that the report lists as
    /// not checked.
    pub fn denied(what: &str) -> Self {
        Self { role: Meaning::Denied(what.into()), ..Self::default() }
    }

    /// The namespace of the CCM that this is a pod or a controller of.
    pub fn ccm_namespace(&self) -> Option<&str> {
        let Meaning::Ccm(ccm) = &self.role else { return None };
        Some(&ccm.namespace)
    }

    /// Its name, if it is a pod of a CCM that may have a log.
    pub fn ccm_pod(&self) -> Option<&str> {
        let Meaning::Ccm(ccm) = &self.role else { return None };
        Some(ccm.name.as_str()).filter(|name| ccm.kind == Kind::Pod && !name.is_empty())
    }

    pub(crate) fn plays_a_part(&self) -> bool {
        self.kind.is_some() || !matches!(self.role, Meaning::None)
    }

    pub(crate) fn of_log(
        pod: Option<&str>,
        bytes: &[u8],
        start: &Location,
        catalog: &Catalog,
    ) -> Self {
        Self { role: Meaning::Log(Log::read(pod, bytes, start, catalog).into()), ..Self::default() }
    }

    /// An empty list shows that there is none of its kind.
    pub(crate) fn of_list(list: &Node) -> Option<Self> {
        let kind = list.text_at("kind").strip_suffix("List")?.parse().ok()?;
        Some(Self { kind: Some(kind), ..Self::default() })
    }

    pub(crate) fn read(object: &Node, location: &Location, rules: &Rules) -> Self {
        if let Some(empty_list) = Self::of_list(object) {
            return empty_list;
        }
        let kind = kind_of(object);
        let conditions = object.at("status.conditions").items().iter();
        let times =
            conditions.flat_map(|condition| CONDITION_TIMES.map(|key| condition.text_at(key)));
        let times = times.chain(TIMES.map(|path| object.text_at(path)));
        let is_listed = !object.at(MIRROR).is_null() || object.at("status").has_content();
        Self {
            kind,
            created: object.text_at(CREATED).parse().ok(),
            // Kubernetes writes every time in UTC, so the newest is the greatest.
            newest_time: times.max().and_then(|time| time.parse().ok()),
            is_deleted: object.at("metadata.deletionTimestamp").has_content(),
            is_system_pod: kind == Some(Kind::Pod)
                && is_listed
                && object.text_at("metadata.namespace") == SYSTEM,
            role: kind.and_then(|kind| role(kind, object, location, rules)).unwrap_or_default(),
        }
    }
}

fn role(kind: Kind, object: &Node, location: &Location, rules: &Rules) -> Option<Meaning> {
    let catalog = &*rules.catalog;
    let name = object.text_at("metadata.name");
    let namespace = object.text_at("metadata.namespace");
    let spec = object.at("spec");
    let in_tree = |place| Meaning::InTree(place, name.into());
    match kind {
        Kind::Node => {
            let arguments = NodeArguments::read(object, &rules.history).map(Box::new);
            Some(Meaning::Node(Machine::read(object, catalog).into(), arguments))
        }
        Kind::Pod | Kind::Deployment | Kind::DaemonSet | Kind::StatefulSet => {
            let is_static = kind == Kind::Pod
                && (!object.at(MIRROR).is_null() || object.at("metadata.uid").is_null());
            let plane = (is_static && namespace == SYSTEM)
                .then(|| PlanePod::read(object, location, &rules.history));
            let ccm = || {
                Some(Meaning::Ccm(
                    CcmStatus::read(kind, object, is_static, location, catalog)?.into(),
                ))
            };
            plane.flatten().map(|pod| Meaning::ControlPlane(pod.into())).or_else(ccm)
        }
        Kind::Service => {
            let is_clouds =
                spec.text_at("type") == "LoadBalancer" && spec.at("loadBalancerClass").is_null();
            let has_ingress = !object.at("status.loadBalancer.ingress").items().is_empty();
            is_clouds.then(|| {
                Meaning::Balancer(Balancer { name: format!("{namespace}/{name}"), has_ingress })
            })
        }
        Kind::Event => Some(Meaning::Event(Event::read(object, catalog)?.into())),
        Kind::PersistentVolume if object.text_at("status.phase") == "Bound" => catalog
            .volumes
            .iter()
            .position(|volume| spec.child(&volume.source).is_some())
            .map(in_tree),
        Kind::StorageClass if DEFAULT_CLASS.iter().any(|path| object.text_at(path) == "true") => {
            catalog
                .volumes
                .iter()
                .position(|volume| volume.provisioner == object.text_at("provisioner"))
                .map(in_tree)
        }
        Kind::PersistentVolume | Kind::StorageClass => None,
        Kind::CsiDriver => Some(Meaning::Drivers([name.into()].into())),
        Kind::CsiNode => Some(Meaning::Drivers(
            spec.at("drivers").items().iter().map(|driver| driver.text_at("name").into()).collect(),
        )),
    }
}
