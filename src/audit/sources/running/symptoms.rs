//! What is amiss with a running cluster's Nodes, load balancers, routes and volumes.

use super::event::Event;
use super::inventory::Inventory;
use super::item::Meaning;
use super::kind::Kind;
use super::placed::Placed;
use crate::Version;
use crate::audit::ccm::{Diagnosis, InTreeVolume, Machine, NetworkTopic, NodesTopic, VolumesTopic};
use crate::audit::object::{Label, Location};

const EXCLUDED: &str = "node.kubernetes.io/exclude-from-external-load-balancers";

/// The state of a cluster in which every Node has that label.
const NO_TARGETS: &str = "NoTargets";

/// A topic, and the place of the first object that it is about.
pub(super) type Symptom<'a, T> = Option<(&'a Location, T)>;

impl<'a> Inventory<'a> {
    /// The CCM that is to initialize the Nodes, with no Node yet. Of several, one that has a cause to tell.
    pub fn nodes_topic(&self) -> NodesTopic<'a> {
        let ccms =
            self.cloud_ccms().map(|(ccm, install)| (install.initializes_nodes(), ccm.topic(self)));
        let ccm = ccms.min_by_key(|(initializes, ccm)| {
            (!initializes, !ccm.is_down, ccm.diagnosis.cause.is_none())
        });
        NodesTopic {
            lacks_node_controller: ccm.is_some() && !self.has_node_controller(),
            ccm: ccm.map(|(_, ccm)| ccm),
            is_managed: self.managed_by().is_some(),
            is_live: self.is_live(),
            ..NodesTopic::default()
        }
    }

    fn has_node_controller(&self) -> bool {
        self.cloud_ccms().any(|(_, install)| install.runs_node_controller())
    }

    pub fn tainted_nodes(&self, topic: NodesTopic<'a>) -> Symptom<'a, NodesTopic<'a>> {
        let first = self.settled_nodes().find(|node| node.is_uninitialized)?;
        let stuck = self.stuck_nodes().map(|node| node.item).collect();
        Some((first.location, NodesTopic { stuck, has_tainted_node: true, ..topic }))
    }

    pub fn misidentified_nodes(&self, topic: NodesTopic<'a>) -> Symptom<'a, NodesTopic<'a>> {
        let has_stub_id = |node: &Machine| {
            node.id_scheme.as_ref().is_some_and(|scheme| self.catalog.is_stub_scheme(scheme))
        };
        let is_wrong = |node: &Machine| match &node.id_scheme {
            Some(_) if has_stub_id(node) => true,
            Some(scheme) => self.cloud_ccms().any(|(_, ccm)| ccm.cannot_read(scheme)),
            None => self.has_node_controller(),
        };
        let wrong: Vec<_> =
            self.settled_nodes().filter(|node| !node.is_uninitialized && is_wrong(node)).collect();
        let topic = NodesTopic {
            has_stub_id: wrong.iter().any(|node| has_stub_id(node)),
            misidentified: wrong.iter().map(|node| node.item).collect(),
            ..topic
        };
        Some((wrong.first()?.location, topic))
    }

    pub fn stuck_balancers(&self) -> Symptom<'a, NetworkTopic<'a>> {
        let is_excluded = |node: &Placed<Machine>| *node.host.labels.get(EXCLUDED) != Label::Absent;
        let has_no_targets = !self.nodes.is_empty() && self.nodes.iter().all(is_excluded);
        let stuck: Vec<_> = self
            .balancers
            .iter()
            .filter(|service| has_no_targets || service.is_settled && !service.has_ingress)
            .collect();
        let location = stuck.first()?.location;
        let services: Vec<_> = stuck.iter().map(|service| service.item.name.as_str()).collect();

        let diagnosis = if has_no_targets {
            Diagnosis {
                cause: self.catalog.cause_of_state(NO_TARGETS),
                evidence: format!("each has the label {EXCLUDED}"),
                log: None,
            }
        } else {
            let names: foldhash::HashSet<_> = services.iter().copied().collect();
            self.diagnosis_about(|event| {
                event.kind == "Service"
                    && names.contains(&*format!("{}/{}", event.namespace, event.name))
            })
        };
        Some((location, NetworkTopic { services, diagnosis, ..NetworkTopic::default() }))
    }

    pub fn unrouted_nodes(&self) -> Symptom<'a, NetworkTopic<'a>> {
        let nodes = || self.settled_nodes().filter(|node| node.lacks_route);
        let location = nodes().next()?.location;
        let unrouted = nodes().map(|node| node.item.name.as_str()).collect();
        let diagnosis = self.diagnosis_about(|event| event.reason == "FailedToCreateRoute");
        Some((location, NetworkTopic { unrouted, diagnosis, ..NetworkTopic::default() }))
    }

    /// By these events, or else by what a CCM has logged.
    fn diagnosis_about(&self, is_about_it: impl Fn(&Event) -> bool) -> Diagnosis<'a> {
        let mut logged = self.cloud_ccms().map(|(ccm, _)| ccm.diagnosis_by_lines(self));
        let by_events =
            self.diagnosis_by_events(self.events.iter().filter(|event| is_about_it(event)));
        by_events.or_else(|| logged.find(|diagnosis| diagnosis.cause.is_some())).unwrap_or_default()
    }

    /// The in-tree plugins that are in use, and whose drivers this version needs but lacks.
    pub fn volumes_without_driver(
        &self,
        version: &Version,
    ) -> Vec<(&'a Location, VolumesTopic<'a>)> {
        let plugins = self.catalog.volumes.iter().enumerate();
        let needed =
            plugins.filter(|(_, plugin)| version.minor() >= plugin.from && self.lists_drivers());
        needed.filter_map(|(place, plugin)| self.users_of(place, plugin)).collect()
    }

    fn users_of(&self, place: usize, plugin: &'a InTreeVolume) -> Symptom<'a, VolumesTopic<'a>> {
        let mut topic = VolumesTopic { plugin, volumes: Vec::new(), default_class: None };
        let mut first = None;
        for &(location, item) in self.items {
            match &item.role {
                Meaning::Drivers(drivers)
                    if drivers.iter().any(|driver| **driver == plugin.driver) =>
                {
                    return None;
                }
                Meaning::InTree(own, name) if *own == place => {
                    first.get_or_insert(location);
                    match item.kind {
                        Some(Kind::StorageClass) => topic.default_class = Some(name),
                        _ => topic.volumes.push(name),
                    }
                }
                _ => {}
            }
        }
        Some((first?, topic))
    }
}
