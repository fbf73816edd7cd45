//! The gates and findings of a cluster, whatever it was read from.

use indexmap::{IndexMap, IndexSet};

use crate::audit::ccm::{Ccm, CcmTopic, Surroundings, Workload};
use crate::audit::cluster::cluster::{Cluster, Platform};
use crate::audit::cluster::contents::SourcedFlag;
use crate::audit::cluster::judged::Judged;
use crate::audit::cluster::rules::Rules;
use crate::audit::flags::{
    Component, ComponentTopic, InputError, Location, Program, Unknown, Versions,
};
use crate::audit::sources::running::Seen;
use crate::name::named;
use crate::rules::{facts, topic};
use crate::{Decision, Explanation, Finding, Minor, SourcedFact, Version};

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

/// The answers for one cluster.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assessment<'r> {
    /// A decision for each gate: those of [`Gate::ALL`], then the table's own.
    pub gates: Vec<Decision<'r>>,
    /// Its components, the control plane's first.
    pub components: Vec<Component>,
    /// Its cloud CCM, if one is in sight.
    pub ccm: Option<Ccm>,
    /// Whether its distribution, or its cloud, runs a CCM of its own.
    pub has_own_ccm: bool,
    /// What to know or do, each with the place to look.
    pub findings: Vec<(Location, Finding<'r>)>,
    /// Faults in the fields that were read.
    pub errors: Vec<InputError>,
}

impl<'r> Assessment<'r> {
    /// The decision of one of the built-in gates.
    pub fn gate(&self, gate: Gate) -> Decision<'r> {
        self.gates[gate as usize]
    }

    /// The first minor at which a setting that can be seen stops some component from starting.
    pub fn fails_from(&self) -> Option<Minor> {
        self.components.iter().filter_map(Component::fails_from).min()
    }
}

pub(crate) struct GateFacts {
    is_managed: Option<bool>,
    load_balancer: Option<bool>,
    component_fails: Option<bool>,
}

facts!(GateFacts, |known| {
    managedControlPlane: Flag => known.is_managed,
    loadBalancerFlag: Flag => known.load_balancer,
    componentFails: Flag => known.component_fails,
});

pub(crate) struct ClusterTopic<'a> {
    cluster: &'a Cluster<'a>,
    judged: &'a Judged,
    target: Option<&'a Version>,
    newest_known: Minor,
}

topic!(ClusterTopic<'_> as "cluster", sees_gates: true, |it| {
    running: Flag => it.cluster.platform == Platform::Running,
    kubeletsDisagree: Flag => it.kubelets_by_provider().len() > 1,
    kubeletExternal: Flag => it.kubelets().any(|kubelet| kubelet.is_external() == Some(true)),
    kubeletsNotExternal: Flag => it.has_only_kubelets_that_are_not_external(),
    managerExternal: Flag => it.has_external_manager(),
    ccmSeen: Flag => it.ccms().next().is_some(),
    ownCcm: Flag => it.judged.has_own_ccm,
    addonIdle: Flag => it.cluster.addons.idle.is_some(),
    addonsHidden: Flag => it.cluster.addons.are_hidden,
    loadBalancerUnknown: Flag => it.cluster.load_balancer.is_err(),
    pastHistory: Flag => it.own_version_past_history().is_some(),
    targetPastHistory: Flag => it.is_target_past_history(),
    undecided: Flag => it.is_target_past_history() || it.judged.components.iter().any(|it| it.unknown().is_some()),
} placeholders {
    kubelets => describe(it.kubelets_by_provider(), |value, names| format!("{value} for {names}")),
    missing => it.describe_missing(),
    loadBalancer => it.cluster.load_balancer.as_ref().err()?.reason(),
    addon => it.cluster.addons.idle.as_ref()?,
    version => it.own_version_past_history()?,
    newestKnown => it.newest_known,
});

impl<'a> ClusterTopic<'a> {
    fn new(
        rules: &Rules,
        cluster: &'a Cluster,
        judged: &'a Judged,
        target: Option<&'a Version>,
    ) -> Self {
        Self { cluster, judged, target, newest_known: *rules.history.known().end() }
    }

    /// Those of its add-ons, then those on its machines.
    fn ccms(&self) -> impl Iterator<Item = &Workload> {
        self.cluster.addons.ccms.iter().map(|ccm| &**ccm).chain(self.judged.ccms())
    }

    fn kubelets(&self) -> impl Iterator<Item = &Component> {
        self.judged.own_components().filter(|component| component.program == Program::Kubelet)
    }

    fn kubelets_by_provider(&self) -> IndexMap<&str, Vec<&str>> {
        let value =
            |it| Component::cloud_provider(it).filter(|name| !name.is_empty()).unwrap_or("unset");
        group(self.kubelets(), |kubelet| kubelet.unknown().is_none().then(|| value(kubelet)))
    }

    fn has_only_kubelets_that_are_not_external(&self) -> bool {
        self.kubelets().next().is_some()
            && self.kubelets().all(|it| it.is_external() == Some(false))
    }

    fn has_external_manager(&self) -> bool {
        let mut managers =
            self.judged.components.iter().filter(|it| it.program == Program::ControllerManager);
        managers.any(|manager| manager.is_external() == Some(true))
    }

    fn own_version_past_history(&self) -> Option<&Version> {
        let versions =
            self.judged.components.iter().map(|it| &it.version).chain([&self.cluster.version]);
        versions.flatten().find(|version| version.minor() > self.newest_known)
    }

    fn is_target_past_history(&self) -> bool {
        self.target.is_some_and(|target| target.minor() > self.newest_known)
    }

    fn describe_missing(&self) -> String {
        let mut unknown = group(&self.judged.components, Component::unknown);
        let past = format!(
            "the rules know Kubernetes through {}, and the target is newer",
            self.newest_known
        );
        if self.is_target_past_history() {
            unknown.insert(&past, vec!["every component"]);
        }
        describe(unknown, |why, names| format!("{names}: {why}"))
    }

    fn gate_facts(&self) -> GateFacts {
        let fails = || self.judged.components.iter().map(|component| component.fails);
        let flag = |known: &SourcedFlag| known.as_ref().ok().map(|(flag, _)| *flag);
        let is_unseen =
            self.judged.components.is_empty() && flag(&self.cluster.is_managed) != Some(true);
        let is_open =
            is_unseen || self.is_target_past_history() || self.own_version_past_history().is_some();
        GateFacts {
            is_managed: flag(&self.cluster.is_managed),
            load_balancer: flag(&self.cluster.load_balancer),
            component_fails: match fails().any(|fails| fails == Some(true)) {
                true => Some(true),
                false => (!is_open && fails().all(|fails| fails.is_some())).then_some(false),
            },
        }
    }
}

/// The components' names, by their `key` if they have one.
fn group<'a>(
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

fn describe(groups: IndexMap<&str, Vec<&str>>, part: impl Fn(&str, String) -> String) -> String {
    Vec::from_iter(groups.into_iter().map(|(key, names)| part(key, names.join(", ")))).join("; ")
}

/// A control plane or worker that belongs to no cluster.
pub(crate) struct OrphanTopic;

topic!(OrphanTopic as "orphan", sees_gates: false, |_| {} placeholders {});

/// Input that could not be made into objects.
pub(crate) struct Unchecked<'a> {
    pub cause: &'a str,
    pub remedy: &'a str,
}

topic!(Unchecked<'_> as "unit", sees_gates: false, |it| {} placeholders {
    cause => it.cause,
    remedy => it.remedy,
});

impl Unchecked<'_> {
    pub fn findings<'r>(&self, rules: &'r Rules) -> Vec<Finding<'r>> {
        rules.evaluator(None).findings(&(), self)
    }

    pub fn orphan_findings(rules: &Rules) -> Vec<Finding<'_>> {
        rules.evaluator(None).findings(&(), &OrphanTopic)
    }
}

/// `seen` is what a running cluster shows of itself.
pub(crate) fn assess<'r>(
    rules: &'r Rules,
    cluster: &Cluster,
    target: Option<&Version>,
    seen: Option<Seen>,
) -> Assessment<'r> {
    let judged = Judged::new(&rules.history, cluster, target);
    let topic = ClusterTopic::new(rules, cluster, &judged, target);
    let (evaluator, facts) = (rules.evaluator(cluster.provider), topic.gate_facts());

    let mut findings = Vec::new();
    for topic in judged.components.iter().map(ComponentTopic) {
        findings.extend(
            evaluator.findings(&facts, &topic).into_iter().map(|it| (topic.location().clone(), it)),
        );
    }
    let has_kubeadm = |is_control_plane| {
        cluster
            .machines
            .iter()
            .filter(move |it| it.is_control_plane == is_control_plane)
            .map(|it| it.is_of("kubeadm"))
    };
    let surroundings = Surroundings {
        components: &judged.components,
        nodes: seen.map(|seen| seen.nodes),
        minor: Versions { own: cluster.version.as_ref(), target }.judged().map(Version::minor),
        is_lower_bound: seen.is_some_and(|seen| seen.is_version_lower_bound) && target.is_none(),
        is_stub_on: judged.is_stub_on || seen.is_some_and(|seen| seen.has_stub),
        has_kubeadm_control_plane: has_kubeadm(true).any(|is_kubeadm| is_kubeadm),
        has_only_kubeadm_workers: cluster.platform == Platform::ClusterApi
            && judged.has_hosted_control_plane
            && has_kubeadm(false).all(|is_kubeadm| is_kubeadm),
    };
    let mut reported = IndexSet::new();
    for workload in topic.ccms() {
        let Workload { ccm: Ccm { provider, location, .. }, .. } = workload;
        let found = rules
            .evaluator(Some(provider))
            .findings(&(), &CcmTopic { workload, cluster: surroundings });
        findings.extend(
            found
                .into_iter()
                .filter(|it| reported.insert(it.message.clone()))
                .map(|it| (location.clone(), it)),
        );
    }
    findings.extend(
        evaluator
            .findings(&facts, &topic)
            .into_iter()
            .map(|it| (cluster.object.location.clone(), it)),
    );

    let unknowns = judged.components.iter().filter_map(|it| it.arguments.as_ref().err());
    let unknowns = unknowns.chain(
        [&cluster.is_managed, &cluster.load_balancer]
            .into_iter()
            .filter_map(|it| it.as_ref().err()),
    );
    let errors: IndexSet<_> =
        cluster.errors.iter().cloned().chain(unknowns.filter_map(Unknown::error)).collect();
    let ccm = topic.ccms().next().map(|workload| workload.ccm.clone());
    Assessment {
        gates: evaluator.decide_all(&facts),
        ccm,
        has_own_ccm: judged.has_own_ccm || surroundings.is_stub_on,
        findings,
        errors: errors.into_iter().collect(),
        components: judged.components,
    }
}

pub(crate) fn explain<'r>(
    rules: &'r Rules,
    cluster: &Cluster,
    target: Option<&Version>,
) -> Explanation<'r> {
    let judged = Judged::new(&rules.history, cluster, target);
    let topic = ClusterTopic::new(rules, cluster, &judged, target);
    let facts = topic.gate_facts();
    let flag = |fact, known: &SourcedFlag| match known {
        Ok((flag, source)) => SourcedFact::new(fact, Some(flag), source),
        Err(why) => SourcedFact::new(fact, None::<bool>, why.reason()),
    };
    let mut sourced = vec![
        SourcedFact::new(
            "provider",
            cluster.provider,
            "the kind of its control plane or infrastructure",
        ),
        flag("managedControlPlane", &cluster.is_managed),
        flag("loadBalancerFlag", &cluster.load_balancer),
    ];
    for (machines, contents) in
        cluster.machines.iter().zip(&judged.contents).filter(|(_, it)| !it.patches.is_empty())
    {
        let name =
            format!("patches of {}", machines.name.as_deref().unwrap_or("the control plane"));
        sourced.push(SourcedFact::new(
            name,
            Some(contents.patches.join(", ")),
            "those of its ClusterClass that could reach a cloud setting",
        ));
    }
    sourced.extend(judged.components.iter().map(Component::explain));
    sourced.extend(topic.ccms().map(|Workload { ccm, name, .. }| {
        let version = ccm.version.as_deref().unwrap_or("of an unknown version");
        SourcedFact::new(
            "ccm",
            Some(format!("{} {version}", ccm.provider)),
            format!("{name} at {}", ccm.location),
        )
    }));
    sourced.push(SourcedFact::new(
        "componentFails",
        facts.component_fails,
        "the components, against Kubernetes' history",
    ));
    Explanation { facts: sourced, traces: rules.evaluator(cluster.provider).trace_all(&facts) }
}
