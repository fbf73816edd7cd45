//! The gates and findings of a cluster, whatever it was read from.

use std::sync::Arc;

use indexmap::IndexSet;

use super::judged::OwnCcm;
use super::model::Cluster;
use super::rules::Rules;
use super::topics::{ClusterTopic, Gate};
use crate::audit::ccm::{Ccm, CcmTopic, Host, Surroundings};
use crate::audit::flags::{Component, ComponentTopic, Versions};
use crate::audit::object::{InputError, Reported, Subject, Unknown};
use crate::{Decision, Minor, Version};

/// The answers for one cluster.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assessment<'r> {
    /// The cluster.
    pub subject: Arc<Subject>,
    /// A decision for each gate: those of [`Gate::ALL`], then the table's own.
    pub gates: Vec<Decision<'r>>,
    /// Its components, the control plane's first.
    pub components: Vec<Component>,
    /// Its cloud CCM, if one is in sight.
    pub ccm: Option<Ccm>,
    /// All of them, where it has more than one.
    pub ccms: Vec<Ccm>,
    /// The CCM that its distribution, or its cloud, runs by itself.
    pub own_ccm: Option<OwnCcm>,
    /// What to know or do, each with the place to look.
    pub findings: Vec<Reported>,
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

/// What a running cluster shows, beyond what a manifest could.
#[derive(Clone, Copy)]
pub(crate) struct Seen<'a> {
    pub hosts: &'a [&'a Host],
    pub is_version_lower_bound: bool,
    pub has_stub: bool,
}

impl Rules {
    /// Judges each component at its own version, and at `target` if that is higher.
    pub fn assess(&self, cluster: &Cluster, target: Option<&Version>) -> Assessment<'_> {
        self.assess_seen(cluster, target, None)
    }

    pub(crate) fn assess_seen(
        &self,
        cluster: &Cluster,
        target: Option<&Version>,
        seen: Option<Seen>,
    ) -> Assessment<'_> {
        let topic = ClusterTopic::new(&self.history, cluster, target);
        let facts = topic.gate_facts();
        let evaluator = self.evaluator(cluster.provider);
        let subject = Arc::new(Subject::from(&*cluster.object));

        let mut findings = Vec::new();
        for component in &topic.judged.components {
            let [first, others @ ..] = component.locations() else { continue };
            let found = subject
                .report_at(first, evaluator.findings(&facts, &ComponentTopic::of(component)));
            findings.extend(
                found.into_iter().map(|found| Reported { also_at: others.into(), ..found }),
            );
        }
        let ccms: Vec<_> = topic.ccms().map(|install| install.ccm.clone()).collect();
        if !ccms.is_empty() {
            findings.extend(self.ccm_findings(&subject, &topic, seen));
        }
        findings.extend(subject.report(evaluator.findings(&facts, &topic)));

        Assessment {
            subject,
            gates: evaluator.decide_all(&facts),
            ccm: ccms.first().cloned(),
            ccms,
            own_ccm: topic
                .judged
                .own_ccm
                .or(seen.filter(|seen| seen.has_stub).map(|_| OwnCcm::Stub)),
            findings,
            errors: errors_of(&topic),
            components: topic.judged.components,
        }
    }

    fn ccm_findings(
        &self,
        subject: &Arc<Subject>,
        topic: &ClusterTopic,
        seen: Option<Seen>,
    ) -> Vec<Reported> {
        let ClusterTopic { cluster, judged, target, .. } = topic;
        let own = cluster.version.as_ref();
        let reached =
            Versions { own, target: *target }.judged().filter(|&judged| Some(judged) != own);
        let mut told = IndexSet::new();
        let mut findings = Vec::new();
        for (version, is_at_target) in
            [(own, false)].into_iter().chain(reached.map(|reached| (Some(reached), true)))
        {
            let planned =
                if seen.is_some() { Vec::new() } else { self.hosts(cluster, judged, version) };
            let hosts: Vec<_> = planned.iter().collect();
            let surroundings = Surroundings {
                components: &judged.components,
                hosts: seen.map_or(&hosts, |seen| seen.hosts),
                is_running: seen.is_some(),
                minor: version.map(Version::minor),
                is_at_target,
                is_lower_bound: seen.is_some_and(|seen| seen.is_version_lower_bound)
                    && !is_at_target,
                is_stub_on: judged.is_stub_on || seen.is_some_and(|seen| seen.has_stub),
            };
            for install in topic.ccms() {
                let mut found = self
                    .findings(Some(&install.ccm.provider), &CcmTopic::new(install, surroundings));
                // What is wrong today is not told again for the target.
                found.retain(|finding| told.insert((finding.code.clone(), install.to_string())));
                findings.extend(subject.report_at(&install.ccm.location, found));
            }
        }
        findings
    }
}

/// Each fault behind something that is unknown, once.
fn errors_of(ClusterTopic { cluster, judged, .. }: &ClusterTopic) -> Vec<InputError> {
    let arguments = judged.components.iter().map(|component| component.arguments.as_ref().err());
    let flags = [&cluster.is_managed, &cluster.load_balancer].map(|flag| flag.as_ref().err());
    let faults = arguments.chain(flags).flatten().filter_map(Unknown::error);
    let errors: IndexSet<_> = cluster.errors.iter().cloned().chain(faults).collect();
    errors.into_iter().collect()
}
