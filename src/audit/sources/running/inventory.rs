//! The items of one running cluster, sorted by what they are.

use foldhash::HashSet;
use jiff::{SignedDuration, Timestamp};

use super::ccm::RunningCcm;
use super::control_plane::{NodeArguments, PlanePod};
use super::event::Event;
use super::item::{Balancer, Item, Meaning};
use super::kind::Kind;
use super::log::Log;
use super::placed::Placed;
use crate::audit::ccm::{Catalog, Diagnosis, Install, Machine, Managed};
use crate::audit::object::Location;

/// How long an object is given to come up.
const SETTLING: SignedDuration = SignedDuration::from_mins(10);

pub(super) struct Inventory<'a> {
    pub catalog: &'a Catalog,
    pub items: &'a [(&'a Location, &'a Item)],
    now: Option<Timestamp>,
    pub nodes: Vec<Placed<'a, Machine>>,
    /// The servers come first.
    pub node_arguments: Vec<(Placed<'a, Machine>, &'a NodeArguments)>,
    pub plane_pods: Vec<&'a PlanePod>,
    pub ccms: Vec<RunningCcm<'a>>,
    pub balancers: Vec<Placed<'a, Balancer>>,
    pub events: Vec<Placed<'a, Event>>,
    pub logs: Vec<&'a Log>,
}

impl<'a> Inventory<'a> {
    /// Without a `clock`, now is the newest time among the items.
    pub fn new(
        catalog: &'a Catalog,
        items: &'a [(&'a Location, &'a Item)],
        clock: Option<Timestamp>,
    ) -> Self {
        let mut all = Self {
            catalog,
            items,
            now: items.iter().filter_map(|(_, item)| item.newest_time).chain(clock).max(),
            nodes: Vec::new(),
            node_arguments: Vec::new(),
            plane_pods: Vec::new(),
            ccms: Vec::new(),
            balancers: Vec::new(),
            events: Vec::new(),
            logs: Vec::new(),
        };
        let mut node_names = HashSet::default();
        let mut ccm_members = Vec::new();
        for &(location, item) in items {
            match &item.role {
                Meaning::Node(node, arguments) if node_names.insert(&node.name) => {
                    let node = all.place(&**node, location, item);
                    all.nodes.push(node);
                    all.node_arguments
                        .extend(arguments.as_deref().map(|arguments| (node, arguments)));
                }
                Meaning::ControlPlane(pod) => all.plane_pods.push(pod),
                Meaning::Ccm(status) => ccm_members.push(all.place(&**status, location, item)),
                Meaning::Balancer(service) => {
                    all.balancers.push(all.place(service, location, item))
                }
                Meaning::Event(event) => all.events.push(all.place(&**event, location, item)),
                Meaning::Log(log) => all.logs.push(log),
                _ => {}
            }
        }
        all.ccms = RunningCcm::group(ccm_members);
        all.plane_pods.sort_by_key(|pod| pod.slot.program);
        all.node_arguments.sort_by_key(|(_, arguments)| !arguments.is_server);
        all
    }

    fn place<T>(&self, meaning: &'a T, location: &'a Location, item: &Item) -> Placed<'a, T> {
        let is_settled =
            !item.is_deleted && item.created.is_none_or(|created| !self.is_recent(created));
        Placed { item: meaning, location, is_settled, newest_time: item.newest_time }
    }

    pub fn is_recent(&self, time: Timestamp) -> bool {
        self.now.is_none_or(|now| now.duration_since(time) <= SETTLING)
    }

    /// Whether objects of this kind were listed, be there none.
    pub fn has(&self, kind: Kind) -> bool {
        self.items.iter().any(|(_, item)| item.kind == Some(kind))
    }

    pub fn has_system_pods(&self) -> bool {
        self.items.iter().any(|(_, item)| item.is_system_pod)
    }

    pub fn lists_drivers(&self) -> bool {
        self.has(Kind::CsiNode) || self.has(Kind::CsiDriver)
    }

    pub fn is_live(&self) -> bool {
        self.items.iter().any(|(location, _)| location.source.context().is_some())
    }

    pub fn settled_nodes(&self) -> impl Iterator<Item = &Placed<'a, Machine>> {
        self.nodes.iter().filter(|node| node.is_settled)
    }

    pub fn stuck_nodes(&self) -> impl Iterator<Item = &Placed<'a, Machine>> {
        self.settled_nodes().filter(|node| node.is_uninitialized && !node.is_unreachable)
    }

    /// The Nodes on which K3s or RKE2 runs the control plane.
    pub fn servers(&self) -> impl Iterator<Item = &Machine> {
        self.node_arguments
            .iter()
            .filter(|(_, arguments)| arguments.is_server)
            .map(|(node, _)| node.item)
    }

    pub fn cloud_ccms(&self) -> impl Iterator<Item = (&RunningCcm<'a>, &'a Install)> {
        self.ccms.iter().filter_map(|ccm| Some((ccm, ccm.install()?)))
    }

    pub fn has_stub(&self) -> bool {
        self.ccms.iter().any(|ccm| ccm.install().is_none())
    }

    pub fn is_control_plane_visible(&self) -> bool {
        !self.plane_pods.is_empty() || self.servers().next().is_some()
    }

    pub fn has_control_plane_node(&self) -> bool {
        self.nodes.iter().any(|node| node.is_of_control_plane())
    }

    pub fn managed_by(&self) -> Option<&'a Managed> {
        let place = self.nodes.iter().find_map(|node| node.managed_by);
        self.catalog.managed.get(place.filter(|_| !self.is_control_plane_visible())?)
    }

    pub fn diagnosis(&self, cause: usize, evidence: String) -> Diagnosis<'a> {
        Diagnosis { cause: self.catalog.causes.get(cause), evidence, log: None }
    }

    /// By the newest of them that tells a cause.
    pub fn diagnosis_by_events<'e>(
        &self,
        events: impl Iterator<Item = &'e Placed<'a, Event>>,
    ) -> Option<Diagnosis<'a>>
    where
        'a: 'e,
    {
        let event =
            events.filter(|event| event.cause.is_some()).max_by_key(|event| event.newest_time)?;
        Some(
            self.diagnosis(
                event.cause?,
                format!("see the events of {} `{}`", event.kind, event.name),
            ),
        )
    }
}
