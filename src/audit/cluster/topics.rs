//! The gates of a cluster that KKP does not run, and the facts that gates and findings draw on.

use indexmap::IndexMap;

use super::judged::Judged;
use super::model::{Cluster, Platform, SourcedFlag};
use crate::audit::ccm::Install;
use crate::audit::flags::{Component, History, Program};
use crate::audit::object::Known;
use crate::name::named;
use crate::rules::{facts, topic};
use crate::{Minor, Version};

named! {
    /// A question about a cluster that KKP does not run.
    #[strum(serialize_all = "kebab-case")]
    pub enum Gate as "gate" {
        /// Does the cloud run the control plane, and the CCM with it?
        Managed,
        /// Does the provider need the cloud's load-balancer service for the API server?
        LoadBalancerService,
        /// Is there no cloud setting that stops a component from starting?
        Starts,
    }
}

pub(super) struct ClusterFacts {
    is_managed: Option<bool>,
    load_balancer: Option<bool>,
    component_fails: Option<bool>,
}

facts!(ClusterFacts, |known| {
    managedControlPlane: Flag => known.is_managed,
    loadBalancerFlag: Flag => known.load_balancer,
    componentFails: Flag => known.component_fails,
});

impl ClusterFacts {
    /// What each fact was read from, or why it is missing, in the order of their declaration.
    pub fn sources<'a>(cluster: &'a Cluster) -> [&'a str; 3] {
        let source = |flag: &'a Known<SourcedFlag>| match flag {
            Ok(flag) => flag.source.as_str(),
            Err(why) => why.reason(),
        };
        let history = "the components, against Kubernetes' history";
        [source(&cluster.is_managed), source(&cluster.load_balancer), history]
    }
}

pub(super) struct ClusterTopic<'a> {
    pub cluster: &'a Cluster<'a>,
    pub judged: Judged,
    pub target: Option<&'a Version>,
    newest_known: Minor,
}

topic!(ClusterTopic<'_> as "cluster", sees_gates: true, |topic| {
    running: Flag => topic.cluster.platform == Platform::Running,
    clusterApi: Flag => topic.cluster.platform == Platform::ClusterApi,
    kubeletsDisagree: Flag => topic.kubelets_by_provider().len() > 1,
    kubeletExternal: Flag => topic.judged.kubelets().any(is_external),
    kubeletsNotExternal: Flag => topic.has_only_kubelets_that_are_not_external(),
    managerExternal: Flag => topic.judged.running(Program::ControllerManager).any(is_external),
    ccmSeen: Flag => topic.ccms().next().is_some(),
    ownCcm: Flag => topic.judged.own_ccm.is_some(),
    ccmElsewhere: Flag => topic.cluster.addons.may_be_elsewhere || topic.cluster.addons.needs_no_ccm,
    addonIdle: Flag => topic.cluster.addons.idle.is_some(),
    addonsHidden: Flag => topic.cluster.addons.are_hidden,
    loadBalancerUnknown: Flag => topic.cluster.load_balancer.is_err(),
    pastHistory: Flag => topic.own_version_past_history().is_some(),
    targetPastHistory: Flag => topic.is_target_past_history(),
    undecided: Flag => topic.is_undecided(),
} placeholders {
    kubelets => topic.describe_kubelets(),
    missing => topic.describe_missing(),
    loadBalancer => topic.cluster.load_balancer.as_ref().err()?.reason(),
    addon => topic.cluster.addons.idle.as_ref()?,
    version => topic.own_version_past_history()?,
    newestKnown => topic.newest_known,
});

fn is_external(component: &Component) -> bool {
    component.is_external() == Some(true)
}

impl<'a> ClusterTopic<'a> {
    pub fn new(history: &History, cluster: &'a Cluster, target: Option<&'a Version>) -> Self {
        let judged = Judged::new(history, cluster, target);
        Self { cluster, judged, target, newest_known: history.newest() }
    }

    pub fn gate_facts(&self) -> ClusterFacts {
        let is_on = |flag: &Known<SourcedFlag>| flag.as_ref().ok().map(|flag| flag.is_on);
        ClusterFacts {
            is_managed: is_on(&self.cluster.is_managed),
            load_balancer: is_on(&self.cluster.load_balancer),
            component_fails: self.component_fails(),
        }
    }

    /// One failure is enough. That none fails must be known of every component.
    fn component_fails(&self) -> Option<bool> {
        let components = &self.judged.components;
        if components.iter().any(|component| component.fails == Some(true)) {
            return Some(true);
        }
        let is_unseen = components.is_empty() && !self.cluster.is_surely_managed();
        let is_past_history =
            self.is_target_past_history() || self.own_version_past_history().is_some();
        let do_all_start = components.iter().all(|component| component.fails == Some(false));
        (do_all_start && !is_unseen && !is_past_history).then_some(false)
    }

    /// Those of its add-ons, then those on its machines.
    pub fn ccms(&self) -> impl Iterator<Item = &Install> {
        self.cluster.addons.ccms.iter().map(|ccm| &**ccm).chain(self.judged.ccms())
    }

    fn kubelets_by_provider(&self) -> IndexMap<&str, Vec<&str>> {
        names_by(self.judged.kubelets(), |kubelet| {
            let provider = kubelet.cloud_provider().filter(|name| !name.is_empty());
            kubelet.unknown().is_none().then(|| provider.unwrap_or("unset"))
        })
    }

    fn has_only_kubelets_that_are_not_external(&self) -> bool {
        self.judged.kubelets().next().is_some()
            && self.judged.kubelets().all(|kubelet| kubelet.is_external() == Some(false))
    }

    fn own_version_past_history(&self) -> Option<&Version> {
        let versions = self.judged.components.iter().map(|component| &component.version);
        versions
            .chain([&self.cluster.version])
            .flatten()
            .find(|version| version.minor() > self.newest_known)
    }

    fn is_target_past_history(&self) -> bool {
        self.target.is_some_and(|target| target.minor() > self.newest_known)
    }

    fn is_undecided(&self) -> bool {
        self.is_target_past_history()
            || self.judged.components.iter().any(|component| component.unknown().is_some())
    }

    fn describe_kubelets(&self) -> String {
        let groups = self.kubelets_by_provider().into_iter();
        let parts: Vec<_> = groups
            .map(|(provider, names)| format!("{provider} for {}", names.join(", ")))
            .collect();
        parts.join("; ")
    }

    fn describe_missing(&self) -> String {
        let groups = names_by(&self.judged.components, Component::unknown).into_iter();
        let mut parts: Vec<_> =
            groups.map(|(why, names)| format!("{}: {why}", names.join(", "))).collect();
        if self.is_target_past_history() {
            let newest = self.newest_known;
            parts.push(format!("every component: the rules know Kubernetes through {newest}, and the target is newer"));
        }
        parts.join("; ")
    }
}

/// The components' names, by their `key` if they have one.
fn names_by<'a>(
    components: impl IntoIterator<Item = &'a Component>,
    key: impl Fn(&'a Component) -> Option<&'a str>,
) -> IndexMap<&'a str, Vec<&'a str>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for component in components {
        if let Some(key) = key(component) {
            groups.entry(key).or_default().push(component.name.as_str());
        }
    }
    groups
}

/// A control plane or worker that belongs to no cluster.
pub(crate) struct OrphanTopic;

topic!(OrphanTopic as "orphan", sees_gates: false, |_| {} placeholders {});

/// A chart or a kustomization that was not built.
pub(crate) struct UnitTopic<'a> {
    pub cause: &'a str,
    pub remedy: &'a str,
}

topic!(UnitTopic<'_> as "unit", sees_gates: false, |unit| {} placeholders {
    cause => unit.cause,
    remedy => unit.remedy,
});
