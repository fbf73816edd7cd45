//! The facts that findings about a running cluster draw on.

use super::catalog::InTreeVolume;
use super::causes::Cause;
use super::node::Machine;
use crate::Minor;
use crate::rules::topic;

/// What the input shows of why something fails. None of it is a line of a log, or of an event.
#[derive(Clone, Default)]
pub(crate) struct Diagnosis<'a> {
    pub cause: Option<&'a Cause>,
    /// Where the cause shows, such as "the log at ccm.log:3".
    pub evidence: String,
    /// Where to read on if there is no cause, unless no pod ever started.
    pub log: Option<String>,
}

/// How one CCM's pods are doing.
#[derive(Clone, Default)]
pub(crate) struct PodsTopic<'a> {
    /// Such as "DaemonSet `ccm`".
    pub name: String,
    /// It has had its time, or waiting would not help, and no pod of it is ready.
    pub is_down: bool,
    pub is_crashing: bool,
    pub has_pod: bool,
    /// Why a container of it waits, such as `CrashLoopBackOff`.
    pub waits_for: Option<&'a str>,
    pub uses_cluster_dns: bool,
    pub are_nodes_stuck: bool,
    pub diagnosis: Diagnosis<'a>,
}

topic!(PodsTopic<'_> as "pods", sees_gates: false, |pods| {
    ccmDown: Flag => pods.is_down || pods.is_crashing,
    crashing: Flag => pods.is_crashing,
    podSeen: Flag => pods.has_pod,
    ccmUsesClusterDNS: Flag => pods.uses_cluster_dns,
    nodesStuck: Flag => pods.are_nodes_stuck,
    causeKnown: Flag => pods.diagnosis.cause.is_some(),
    hasLog: Flag => pods.diagnosis.log.is_some(),
} placeholders {
    ccm => pods.name,
    trouble => pods.trouble(),
    cause => pods.diagnosis.describe()?,
    fix => pods.diagnosis.cause?.remedy,
    log => pods.diagnosis.log.as_ref()?,
});

impl PodsTopic<'_> {
    fn trouble(&self) -> String {
        let trouble = if self.is_crashing { "keeps crashing" } else { "has no ready pod" };
        trouble.to_owned() + &self.waiting().unwrap_or_default()
    }

    fn waiting(&self) -> Option<String> {
        Some(format!(" ({})", self.waits_for?))
    }
}

impl Diagnosis<'_> {
    fn describe(&self) -> Option<String> {
        Some(format!("{} ({})", self.cause?.meaning, self.evidence))
    }
}

/// The Nodes, as far as they are settled, and the CCM that is to initialize them.
#[derive(Clone, Default)]
pub(crate) struct NodesTopic<'a> {
    /// They have the taint, and their kubelets still report.
    pub stuck: Vec<&'a Machine>,
    pub has_tainted_node: bool,
    /// They lack the taint, but have no providerID, or one that the CCM cannot read.
    pub misidentified: Vec<&'a Machine>,
    pub has_stub_id: bool,
    /// `None` if there is no cloud CCM in sight.
    pub ccm: Option<PodsTopic<'a>>,
    /// There is one, but none that runs the node controller.
    pub lacks_node_controller: bool,
    /// A CCM has an error of its own.
    pub has_faulty_ccm: bool,
    /// The input would show a CCM if there were one.
    pub would_show_ccm: bool,
    pub is_managed: bool,
    pub is_live: bool,
}

topic!(NodesTopic<'_> as "nodes", sees_gates: false, |nodes| {
    nodesTainted: Flag => nodes.has_tainted_node,
    nodesStuck: Flag => !nodes.stuck.is_empty(),
    noInternalIP: Flag => nodes.stuck.iter().any(|node| has_no_address_yet(node)),
    providerIDWrong: Flag => !nodes.misidentified.is_empty(),
    stubProviderID: Flag => nodes.has_stub_id,
    foreignProviderID: Flag => nodes.misidentified.iter().any(|node| node.id_scheme.is_some()),
    ccmSeen: Flag => nodes.ccm.is_some(),
    ccmAbsent: Flag => nodes.ccm.is_none() && nodes.would_show_ccm,
    ccmFaulty: Flag => nodes.has_faulty_ccm,
    ccmDown: Flag => nodes.ccm.as_ref().is_some_and(|ccm| ccm.is_down),
    ccmUsesClusterDNS: Flag => nodes.ccm.as_ref().is_some_and(|ccm| ccm.uses_cluster_dns),
    noNodeController: Flag => nodes.lacks_node_controller,
    cloudRunsCcm: Flag => nodes.is_managed,
    live: Flag => nodes.is_live,
    causeKnown: Flag => nodes.diagnosis().is_some_and(|diagnosis| diagnosis.cause.is_some()),
    hasLog: Flag => nodes.diagnosis().is_some_and(|diagnosis| diagnosis.log.is_some()),
} placeholders {
    stuck => some_of("Node", nodes.stuck.iter().map(|node| node.name.as_str())),
    misidentified => some_of("Node", nodes.misidentified.iter().map(|node| node.name.as_str())),
    ccm => nodes.ccm.as_ref()?.name,
    waiting => nodes.ccm.as_ref()?.waiting()?,
    cause => nodes.diagnosis()?.describe()?,
    fix => nodes.diagnosis()?.cause?.remedy,
    log => nodes.diagnosis()?.log.as_ref()?,
});

impl NodesTopic<'_> {
    pub fn diagnosis(&self) -> Option<&Diagnosis<'_>> {
        Some(&self.ccm.as_ref()?.diagnosis)
    }
}

/// From 1.29, a kubelet that waits for a CCM reports no address of its own.
fn has_no_address_yet(node: &Machine) -> bool {
    !node.has_internal_ip
        && node.version.as_ref().is_some_and(|version| version.minor() >= Minor::kubernetes(29))
}

/// Services that get no load balancer, or Nodes that get no route.
#[derive(Default)]
pub(crate) struct NetworkTopic<'a> {
    pub services: Vec<&'a str>,
    pub unrouted: Vec<&'a str>,
    pub diagnosis: Diagnosis<'a>,
}

topic!(NetworkTopic<'_> as "network", sees_gates: false, |network| {
    servicesStuck: Flag => !network.services.is_empty(),
    routesMissing: Flag => !network.unrouted.is_empty(),
    causeKnown: Flag => network.diagnosis.cause.is_some(),
} placeholders {
    services => some_of("Service", network.services.iter().copied()),
    unrouted => some_of("Node", network.unrouted.iter().copied()),
    cause => network.diagnosis.describe()?,
    fix => network.diagnosis.cause?.remedy,
});

/// What uses one in-tree volume plugin whose CSI driver is needed, but not installed.
pub(crate) struct VolumesTopic<'a> {
    pub plugin: &'a InTreeVolume,
    pub volumes: Vec<&'a str>,
    pub default_class: Option<&'a str>,
}

topic!(VolumesTopic<'_> as "volumes", sees_gates: false, |users| {
    volumesBound: Flag => !users.volumes.is_empty(),
    defaultClass: Flag => users.default_class.is_some(),
} placeholders {
    volumes => some_of("Bound volume", users.volumes.iter().copied()),
    class => users.default_class?,
    source => users.plugin.source,
    driver => users.plugin.driver,
    from => users.plugin.from,
});

/// Such as "3000 Nodes (a, b, c, ...)", so that one fault is one finding.
pub(crate) fn some_of<'a>(noun: &str, names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 3;
    let count = names.len();
    let shown: Vec<_> = names.take(SHOWN).chain((count > SHOWN).then_some("...")).collect();
    format!("{count} {noun}{} ({})", if count == 1 { "" } else { "s" }, shown.join(", "))
}
