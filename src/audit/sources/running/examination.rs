//! From the items of one running cluster to its assessment, and to what could not be seen.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::HashSet;
use jiff::{SignedDuration, Timestamp};

use super::control_plane::{NodeArguments, PlanePod, RKE2_SERVER};
use super::item::{Item, Kind, Role, SYSTEM};
use crate::audit::ccm::{Machine, Managed, NodesTopic, RunningCcm, VolumesTopic, some_of};
use crate::audit::cluster::{Assessment, Cluster, Platform, Rules, Seen, SourcedFlag};
use crate::audit::flags::{Program, Versions};
use crate::audit::object::{Location, Object, Unknown};
use crate::{Severity, Version};

/// How long an object is given to come up.
const SETTLING: SignedDuration = SignedDuration::from_mins(10);

pub(crate) struct Examined<'a> {
    pub cluster: Cluster<'a>,
    pub assessment: Assessment<'a>,
    /// What could not be judged, each with what would supply it.
    pub unchecked: Vec<String>,
}

/// An item's role, with what is needed of the item itself.
#[derive(Clone, Copy)]
struct Placed<'a, T> {
    it: T,
    location: &'a Location,
    is_settled: bool,
}

struct Examination<'a> {
    rules: &'a Rules,
    items: &'a [(&'a Location, &'a Item)],
    nodes: Vec<Placed<'a, &'a Machine>>,
    node_arguments: Vec<(Placed<'a, &'a Machine>, &'a NodeArguments)>,
    pods: Vec<&'a PlanePod>,
    /// The controllers come before the pods.
    ccms: Vec<(Placed<'a, &'a RunningCcm>, bool)>,
}

/// `None` if there is neither a Node nor a control-plane pod.
pub(crate) fn examine<'a>(
    rules: &'a Rules,
    items: &'a [(&'a Location, &'a Item)],
    target: Option<&Version>,
) -> Option<Examined<'a>> {
    let all = Examination::new(rules, items);
    if all.nodes.is_empty() && all.pods.is_empty() {
        return None;
    }
    let (cluster, is_version_lower_bound) = all.cluster();
    let nodes = Vec::from_iter(all.nodes.iter().map(|node| &node.it.host));
    let has_stub = items.iter().any(|(_, item)| matches!(item.role, Role::Stub));
    let mut assessment = rules.assess_seen(
        &cluster,
        target,
        Some(Seen { hosts: &nodes, is_version_lower_bound, has_stub }),
    );

    let ccms = Vec::from_iter(all.ccms.iter().map(|(ccm, _)| ccm.it));
    let topic = all.nodes_topic(&ccms, &assessment);
    for finding in rules.findings(cluster.provider, &topic) {
        let about_ccm = topic.down.filter(|_| {
            !rules.table().rests_on(&finding, "nodesStuck")
                && rules.table().rests_on(&finding, "ccmDown")
        });
        let node = all.nodes.iter().find(|node| {
            node.it.is_uninitialized && !rules.table().rests_on(&finding, "providerIDWrong")
        });
        let location =
            about_ccm.map(|ccm| &ccm.workload.ccm.location).or(node.map(|node| node.location));
        assessment.findings.extend(
            assessment.subject.report_at(location.unwrap_or(&cluster.object.location), [finding]),
        );
    }
    let judged = Versions { own: cluster.version.as_ref(), target }.judged();
    for (location, topic) in all.volumes_topics(judged) {
        assessment.findings.extend(
            assessment.subject.report_at(location, rules.findings(cluster.provider, &topic)),
        );
    }
    // The table lists causes before what they lead to.
    let place = |code: &str| rules.table().findings().iter().position(|kind| kind.code == code);
    assessment.findings.sort_by_key(|found| {
        (std::cmp::Reverse(found.finding.severity), place(&found.finding.code))
    });
    Some(Examined { unchecked: all.unchecked(judged.is_some()), cluster, assessment })
}

impl<'a> Examination<'a> {
    fn new(rules: &'a Rules, items: &'a [(&'a Location, &'a Item)]) -> Self {
        let (nodes, node_arguments, pods, ccms) = Default::default();
        let mut all = Self { rules, items, nodes, node_arguments, pods, ccms };
        let now = items.iter().filter_map(|(_, item)| item.newest_time).max();
        let is_old =
            |created: Timestamp| now.is_some_and(|now| now.duration_since(created) > SETTLING);
        let mut names = HashSet::default();
        for &(location, item) in items {
            let is_settled = !item.is_deleted && item.created.is_none_or(is_old);
            match &item.role {
                Role::Node(node, arguments) if names.insert(&node.name) => {
                    let node = Placed { it: &**node, location, is_settled };
                    all.nodes.push(node);
                    all.node_arguments
                        .extend(arguments.as_deref().map(|arguments| (node, arguments)));
                }
                Role::ControlPlane(pod) => all.pods.push(pod),
                Role::Ccm(ccm) => all
                    .ccms
                    .push((Placed { it: ccm, location, is_settled }, item.kind == Some(Kind::Pod))),
                _ => {}
            }
        }
        all.ccms.sort_by_key(|(_, is_pod)| *is_pod);
        all.pods.sort_by_key(|pod| pod.slot.program);
        all.node_arguments.sort_by_key(|(_, arguments)| !arguments.is_server);
        all
    }

    fn has(&self, kind: Kind) -> bool {
        self.items.iter().any(|(_, item)| item.kind == Some(kind))
    }

    fn has_system_pods(&self) -> bool {
        self.items.iter().any(|(_, item)| item.is_system_pod)
    }

    fn servers(&self) -> impl Iterator<Item = &Machine> {
        self.node_arguments
            .iter()
            .filter(|(_, arguments)| arguments.is_server)
            .map(|(node, _)| node.it)
    }

    fn is_control_plane_visible(&self) -> bool {
        !self.pods.is_empty() || self.servers().next().is_some()
    }

    fn has_control_plane_node(&self) -> bool {
        self.nodes.iter().any(|node| node.it.is_of_control_plane())
    }

    fn managed_by(&self) -> Option<&'a Managed> {
        let place = self.nodes.iter().find_map(|node| node.it.managed_by);
        self.rules.catalog.managed.get(place.filter(|_| !self.is_control_plane_visible())?)
    }

    /// The cluster, and whether its version is only a lower bound.
    fn cluster(&self) -> (Cluster<'a>, bool) {
        let source = self.items[0].0.source.clone();
        let object = Object::standing_for(
            "Cluster",
            source.context().unwrap_or("cluster"),
            source.clone().into(),
        );
        let mut cluster = Cluster::new(Cow::Owned(object), Platform::Running, 0);
        cluster.is_managed = match self.managed_by() {
            Some(managed) => {
                SourcedFlag::known(true, format!("its Nodes are those of {}", managed.name))
            }
            None if self.is_control_plane_visible() || self.has_control_plane_node() => {
                SourcedFlag::known(false, "it has a control plane of its own")
            }
            None => Err(Unknown::because("its control plane is out of sight")),
        };

        // A CCM may be no newer than any API server.
        let api_servers = self
            .pods
            .iter()
            .filter(|pod| pod.slot.program == Program::ApiServer)
            .map(|pod| &pod.version);
        let exact = api_servers.chain(self.servers().map(|node| &node.version)).flatten().min();
        let at_least = self
            .nodes
            .iter()
            .map(|node| &node.it.version)
            .chain(self.pods.iter().map(|pod| &pod.version));
        cluster.version = exact.or(at_least.flatten().max()).cloned();

        let (mut seen, hasher) = (HashSet::default(), std::hash::RandomState::new());
        for (node, arguments) in &self.node_arguments {
            if seen.insert(hasher.hash_one((arguments, &node.it.version))) {
                let object = Object::standing_for("Node", &node.it.name, node.location.clone());
                cluster.groups.push(
                    arguments.machines(self.rules, &object).at_version(node.it.version.clone()),
                );
            }
        }
        // RKE2's Nodes say which flags are the user's, and its pods do not.
        let has_servers = self.servers().next().is_some();
        let pods =
            self.pods.iter().filter(|pod| !has_servers || pod.written_by != Some(RKE2_SERVER));
        cluster.groups.extend(pods.map(|pod| pod.machines(self.rules)));

        // A pod says nothing that its controller, or its twin, has not said.
        let mut images = HashSet::default();
        let ccms = self
            .ccms
            .iter()
            .filter(|(ccm, is_pod)| images.insert(&ccm.it.workload.ccm.image) || !is_pod);
        cluster.addons.ccms = ccms.map(|(ccm, _)| ccm.it.workload.clone().into()).collect();
        let by_id = || {
            self.nodes
                .iter()
                .find_map(|node| self.rules.catalog.provider_called(node.it.id_scheme.as_ref()?))
        };
        let by_ccm = self.ccms.first().map(|(ccm, _)| ccm.it.workload.ccm.provider.as_str());
        cluster.provider =
            by_ccm.or(self.managed_by().map(|it| it.provider.as_str())).or_else(by_id);
        (cluster, exact.is_none())
    }

    fn nodes_topic<'t>(
        &'t self,
        ccms: &'t [&'t RunningCcm],
        assessment: &Assessment,
    ) -> NodesTopic<'t> {
        let settled = || self.nodes.iter().filter(|node| node.is_settled).map(|node| node.it);
        let has_wrong_id = |node: &&Machine| {
            node.id_scheme.as_ref().is_none_or(|it| self.rules.catalog.is_stub_scheme(it))
        };
        let down =
            self.ccms.iter().find(|(ccm, _)| ccm.is_settled && ccm.it.is_ready == Some(false));
        NodesTopic {
            stuck: settled().filter(|node| node.is_uninitialized && !node.is_unreachable).collect(),
            misidentified: settled()
                .filter(|node| !node.is_uninitialized)
                .filter(has_wrong_id)
                .collect(),
            has_tainted_node: settled().any(|node| node.is_uninitialized),
            ccms,
            down: down
                .map(|(ccm, _)| ccm.it)
                .filter(|_| ccms.iter().all(|ccm| ccm.is_ready != Some(true))),
            has_faulty_ccm: assessment.findings.iter().any(|found| {
                found.finding.severity == Severity::Error && found.finding.code.starts_with("ccm-")
            }),
            would_show_ccm: self.is_control_plane_visible()
                && self.has_system_pods()
                && !assessment.has_own_ccm,
        }
    }

    fn lists_drivers(&self) -> bool {
        self.has(Kind::CsiNode) || self.has(Kind::CsiDriver)
    }

    fn volumes_topics(&self, version: Option<&Version>) -> Vec<(&'a Location, VolumesTopic<'a>)> {
        let plugins = self.rules.catalog.volumes.iter().enumerate();
        let needed = plugins.filter(|(_, plugin)| {
            version.is_some_and(|it| it.minor() >= plugin.from) && self.lists_drivers()
        });
        let topics = needed.filter_map(|(place, plugin)| {
            let (mut topic, mut first) =
                (VolumesTopic { plugin, volumes: Vec::new(), default_class: None }, None);
            for &(location, item) in self.items {
                match &item.role {
                    Role::Drivers(drivers) if drivers.iter().any(|it| **it == plugin.driver) => {
                        return None;
                    }
                    Role::InTree(own, name) if *own == place => {
                        first.get_or_insert(location);
                        if item.kind == Some(Kind::StorageClass) {
                            topic.default_class = Some(name)
                        } else {
                            topic.volumes.push(name)
                        }
                    }
                    _ => {}
                }
            }
            Some((first?, topic))
        });
        topics.collect()
    }

    fn unchecked(&self, has_version: bool) -> Vec<String> {
        let absent = |is_present: bool, what: &str, listing: &str| {
            (!is_present).then(|| format!("{what}: add `kubectl get {listing} -o json`."))
        };
        let is_elsewhere = !self.is_control_plane_visible()
            && !self.nodes.is_empty()
            && !self.has_control_plane_node();
        let control_plane = match self.managed_by() {
            Some(managed) => Some(format!("The control plane and its CCM: {} runs them, out of sight.", managed.name)),
            None if is_elsewhere => Some("The control plane, which seems to be hosted elsewhere, perhaps with its CCM: check it where it runs.".into()),
            None if self.has_system_pods() && !self.is_control_plane_visible() => {
                Some("The control plane's flags, as it has no static pods: `ps -ef | grep kube-` on one of its Nodes shows them.".into())
            }
            None => None,
        };
        let young = Vec::from_iter(
            self.nodes.iter().filter(|node| !node.is_settled).map(|node| node.it.name.as_str()),
        );
        let shows_kubelets =
            !self.nodes.is_empty() && self.node_arguments.len() == self.nodes.len();
        let all = [
            (!shows_kubelets).then(|| "The kubelets' flags, which no object holds: `ps -o args -C kubelet` on a Node shows them.".into()),
            control_plane,
            absent(self.has(Kind::Node), "The Nodes", "nodes"),
            absent(self.has_system_pods(), "The pods of the control plane and of the CCM", &format!("pods -n {SYSTEM}")),
            absent(self.has(Kind::Deployment) && self.has(Kind::DaemonSet), "A CCM that has no pod in sight", "deployments,daemonsets -A"),
            absent(self.has(Kind::PersistentVolume), "In-tree volumes", "persistentvolumes"),
            absent(self.has(Kind::StorageClass), "The default StorageClass", "storageclasses"),
            absent(self.lists_drivers(), "Whether in-tree volumes have their CSI driver", "csinodes,csidrivers"),
            (!has_version).then(|| "All that turns on the Kubernetes version, which no image or Node gives: name a target version.".into()),
            (!young.is_empty()).then(|| {
                format!("{}, under 10 minutes old or being deleted: look again later.", some_of("Node", young.iter().copied()))
            }),
        ];
        all.into_iter().flatten().collect()
    }
}
