//! The facts that findings about a running cluster draw on.

use super::catalog::InTreeVolume;
use super::install::Install;
use super::node::Machine;
use crate::Minor;
use crate::rules::topic;

/// The Nodes and the CCM, as far as they are settled.
pub(crate) struct NodesTopic<'a> {
    /// They have the taint, and their kubelets still report.
    pub(crate) stuck: Vec<&'a Machine>,
    /// They lack the taint, but have no providerID, or a stub's.
    pub(crate) misidentified: Vec<&'a Machine>,
    pub(crate) has_tainted_node: bool,
    pub(crate) ccms: &'a [&'a RunningCcm],
    /// A settled workload, if no CCM is ready.
    pub(crate) down: Option<&'a RunningCcm>,
    /// A CCM has an error of its own.
    pub(crate) has_faulty_ccm: bool,
    /// The input would show a CCM if there were one.
    pub(crate) would_show_ccm: bool,
}

topic!(NodesTopic<'_> as "nodes", sees_gates: false, |it| {
    nodesTainted: Flag => it.has_tainted_node,
    nodesStuck: Flag => !it.stuck.is_empty(),
    noInternalIP: Flag => it.stuck.iter().any(|node| has_no_address_yet(node)),
    providerIDWrong: Flag => !it.misidentified.is_empty(),
    stubProviderID: Flag => it.misidentified.iter().any(|node| node.id_scheme.is_some()),
    ccmSeen: Flag => !it.ccms.is_empty(),
    ccmAbsent: Flag => it.ccms.is_empty() && it.would_show_ccm,
    ccmFaulty: Flag => it.has_faulty_ccm,
    ccmDown: Flag => it.down.is_some(),
    ccmUsesClusterDNS: Flag => it.ccms.iter().any(|ccm| ccm.workload.uses_cluster_dns()),
} placeholders {
    stuck => some_of("Node", it.stuck.iter().map(|node| node.name.as_str())),
    misidentified => some_of("Node", it.misidentified.iter().map(|node| node.name.as_str())),
    ccm => it.down.or(it.ccms.first().copied())?.workload,
    waiting => format!(" ({})", it.ccms.iter().find_map(|ccm| ccm.waits_for.as_ref())?),
});

/// From 1.29, a kubelet that waits for a CCM reports no address of its own.
fn has_no_address_yet(node: &Machine) -> bool {
    !node.has_internal_ip
        && node.version.as_ref().is_some_and(|it| it.minor() >= Minor::kubernetes(29))
}

/// What uses one in-tree volume plugin whose CSI driver is needed, but not installed.
pub(crate) struct VolumesTopic<'a> {
    pub(crate) plugin: &'a InTreeVolume,
    pub(crate) volumes: Vec<&'a str>,
    pub(crate) default_class: Option<&'a str>,
}

topic!(VolumesTopic<'_> as "volumes", sees_gates: false, |it| {
    volumesBound: Flag => !it.volumes.is_empty(),
    defaultClass: Flag => it.default_class.is_some(),
} placeholders {
    volumes => some_of("Bound volume", it.volumes.iter().copied()),
    class => it.default_class?,
    source => it.plugin.source,
    driver => it.plugin.driver,
    from => it.plugin.from,
});

/// Such as "3000 Nodes (a, b, c, ...)", so that one fault is one finding.
pub(crate) fn some_of<'a>(noun: &str, names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 3;
    let count = names.len();
    let shown =
        Vec::from_iter(names.take(SHOWN).chain((count > SHOWN).then_some("..."))).join(", ");
    format!("{count} {noun}{} ({shown})", if count == 1 { "" } else { "s" })
}

#[derive(Debug)]
pub(crate) struct RunningCcm {
    pub workload: Install,
    /// `None` if it has no status.
    pub is_ready: Option<bool>,
    /// Why a container of it waits, such as `CrashLoopBackOff`.
    pub waits_for: Option<String>,
}

impl RunningCcm {
    pub fn new(workload: Install, status: &crate::tree::Node) -> Self {
        let containers = status.at("containerStatuses").items();
        let is_ready = ["readyReplicas", "numberReady"]
            .iter()
            .any(|key| status.at(key).has_content())
            || match status.at("conditions").items().iter().find(|it| it.text_at("type") == "Ready")
            {
                Some(condition) => condition.text_at("status") == "True",
                None => {
                    status.text_at("phase") == "Running"
                        && containers.iter().all(|it| it.at("ready").has_content())
                }
            };
        let mut reasons =
            containers.iter().map(|container| container.text_at("state.waiting.reason"));
        let waits_for = reasons
            .find(|it| !it.is_empty() && it.chars().all(char::is_alphabetic))
            .map(String::from);
        Self { workload, is_ready: (!status.entries().is_empty()).then_some(is_ready), waits_for }
    }
}
