//! The gates and findings of a Cluster API cluster.

use indexmap::{IndexMap, IndexSet};

use super::object::Known;
use super::{Cluster, Component, Gate, Rules};
use crate::flags::Program;
use crate::rules::{Evaluator, Facts, Scope};
use crate::{Decision, Explanation, Fact, Finding, Location, SourcedFact, Version};

/// The answers for one cluster.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment<'r> {
    /// A decision for each gate, in the order of [`Gate::ALL`].
    pub gates: [Decision<'r>; 3],
    /// What to know or do, each with the place to look.
    pub findings: Vec<(Location, Finding<'r>)>,
}

impl<'r> Assessment<'r> {
    /// The decision of one gate.
    pub fn gate(&self, gate: Gate) -> Decision<'r> {
        self.gates[gate as usize]
    }
}

impl Rules {
    /// Judges each component at its own version, or all of them at `target`.
    pub fn assess(&self, cluster: &Cluster, target: Option<&Version>) -> Assessment<'_> {
        let (evaluator, facts) = (Evaluator::new(&self.table), cluster.facts(target));
        let gates = std::array::from_fn(|gate| evaluator.decide(gate, &facts));

        let kubelets = cluster.components.iter().filter(|it| it.program == Program::Kubelet);
        let kubelets =
            group(kubelets, |it| it.arguments().map(|_| it.cloud_provider().unwrap_or_default()));
        let unknown = group(&cluster.components, Component::unknown);
        let facts = facts
            .with(Fact::KubeletsDisagree, kubelets.len() > 1)
            .with(Fact::LoadBalancerUnknown, cluster.load_balancer.is_err())
            .with(Fact::Undecided, !unknown.is_empty());
        let own = evaluator.findings(&Scope::CLUSTER_API_CLUSTER, &facts, |placeholder| {
            let parts = match placeholder {
                "kubelets" => Vec::from_iter(kubelets.iter().map(|(&value, names)| {
                    format!(
                        "{} for {}",
                        if value.is_empty() { "unset" } else { value },
                        names.join(", ")
                    )
                })),
                "missing" => Vec::from_iter(
                    unknown.iter().map(|(why, names)| format!("{}: {why}", names.join(", "))),
                ),
                _ => return cluster.load_balancer.clone().err(),
            };
            Some(parts.join("; "))
        });

        let mut findings = Vec::new();
        for component in &cluster.components {
            let Ok(flags) = &component.flags else { continue };
            let found = self.component_findings(cluster, component, target);
            findings.extend(found.into_iter().map(|finding| (flags.location.clone(), finding)));
        }
        findings.extend(own.into_iter().map(|finding| (cluster.object.location.clone(), finding)));
        Assessment { gates, findings }
    }

    fn component_findings(
        &self,
        cluster: &Cluster,
        component: &Component,
        target: Option<&Version>,
    ) -> Vec<Finding<'_>> {
        let (version, first) = (target.or(component.version.as_ref()), component.fails_from());
        let facts = Facts::about(cluster.provider)
            .with(Fact::FailsNow, component.fails(target) == Some(true))
            .with(Fact::FailsEver, first.is_some());
        // All that is fatal by now, or else all that is at the first minor that anything is.
        let rows = || {
            let horizon = first.max(version.map(Version::minor));
            component.fatal().into_iter().filter(move |row| Some(row.from) <= horizon)
        };
        let list = |texts: IndexSet<String>, between| Vec::from_iter(texts).join(between);
        Evaluator::new(&self.table).findings(&Scope::COMPONENT, &facts, |placeholder| {
            let arguments = component.arguments()?;
            Some(match placeholder {
                "component" => component.name.clone(),
                "version" => version?.to_string(),
                "failsFrom" => first?.to_string(),
                "flags" => list(rows().flat_map(|row| row.culprits(arguments)).collect(), " "),
                _ => list(rows().map(|row| row.edit.clone()).collect(), "; "),
            })
        })
    }

    /// The findings about an object that belongs to no cluster.
    pub fn orphan_findings(&self) -> Vec<Finding<'_>> {
        Evaluator::new(&self.table).findings(&Scope::ORPHAN, &Facts::default(), |_| None)
    }

    /// Each fact with its source, and each rule that the gates tried.
    pub fn explain(&self, cluster: &Cluster, target: Option<&Version>) -> Explanation<'_> {
        let facts = cluster.facts(target);
        let flag = |fact, known: &Known<(bool, String)>| match known {
            Ok((flag, source)) => SourcedFact::new(fact, Some(flag), source),
            Err(why) => SourcedFact::new(fact, None::<bool>, why),
        };
        let mut sourced = vec![
            SourcedFact::new(
                "provider",
                cluster.provider,
                "the kind of its control plane or infrastructure",
            ),
            flag(Fact::ManagedControlPlane, &cluster.is_managed),
            flag(Fact::LoadBalancerFlag, &cluster.load_balancer),
        ];
        sourced.extend(cluster.components.iter().map(|component| {
            let source = component.flags.as_ref().map_or_else(|why| why, |flags| &flags.source);
            SourcedFact::new(&component.name, component.describe(target), source)
        }));
        let fails = facts.flag(Fact::ComponentFails).ok();
        sourced.push(SourcedFact::new(
            Fact::ComponentFails,
            fails,
            "the components, against Kubernetes' flag history",
        ));
        let traces =
            (0..Gate::ALL.len()).map(|gate| Evaluator::new(&self.table).trace(gate, &facts));
        Explanation { facts: sourced, traces: traces.collect() }
    }
}

impl Cluster<'_> {
    fn facts(&self, target: Option<&Version>) -> Facts<'static> {
        let fails = || self.components.iter().map(|component| component.fails(target));
        let any_fails = match fails().any(|fails| fails == Some(true)) {
            true => Some(true),
            false => fails().all(|fails| fails.is_some()).then_some(false),
        };
        let flag = |known: &Known<(bool, String)>| known.as_ref().ok().map(|(flag, _)| *flag);
        Facts::about(self.provider)
            .with(Fact::ManagedControlPlane, flag(&self.is_managed))
            .with(Fact::LoadBalancerFlag, flag(&self.load_balancer))
            .with(Fact::ComponentFails, any_fails)
    }
}

impl Component {
    /// Unknown if its flags are, or if they are ever fatal and its version is.
    fn fails(&self, target: Option<&Version>) -> Option<bool> {
        self.arguments()?;
        let Some(first) = self.fails_from() else { return Some(false) };
        Some(target.or(self.version.as_ref())?.minor() >= first)
    }

    fn describe(&self, target: Option<&Version>) -> Option<String> {
        let version = target
            .or(self.version.as_ref())
            .map_or("an unknown version".into(), Version::to_string);
        let fate =
            self.fails_from().map_or("never fatal".into(), |minor| format!("fatal from {minor}"));
        Some(format!("{} at {version}; {fate}", self.arguments()?))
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
