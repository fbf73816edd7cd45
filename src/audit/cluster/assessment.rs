//! The gates and findings of a cluster, whatever it was read from.

use std::sync::Arc;

use indexmap::IndexSet;

use super::kind::Form;
use super::model::{Cluster, Platform};
use super::rules::Rules;
use super::topics::{ClusterTopic, Gate};
use crate::audit::ccm::{Ccm, CcmTopic, Machine, Surroundings};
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
    /// Whether its distribution, or its cloud, runs a CCM of its own.
    pub has_own_ccm: bool,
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
    pub nodes: &'a [&'a Machine],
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
            findings.extend(subject.report_at(
                &component.locations()[0],
                evaluator.findings(&facts, &ComponentTopic::of(component)),
            ));
        }
        findings.extend(self.ccm_findings(&subject, &topic, seen));
        findings.extend(subject.report(evaluator.findings(&facts, &topic)));

        let ccm = topic.ccms().next().map(|workload| workload.ccm.clone());
        Assessment {
            subject,
            gates: evaluator.decide_all(&facts),
            ccm,
            has_own_ccm: topic.judged.has_own_ccm || seen.is_some_and(|seen| seen.has_stub),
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
        let kubeadm = self.kinds.form(Form::KubeadmControlPlane);
        let groups = || cluster.groups.iter();
        let surroundings = Surroundings {
            components: &judged.components,
            nodes: seen.map(|seen| seen.nodes),
            minor: Versions { own: cluster.version.as_ref(), target: *target }
                .judged()
                .map(Version::minor),
            is_lower_bound: seen.is_some_and(|seen| seen.is_version_lower_bound)
                && target.is_none(),
            is_stub_on: judged.is_stub_on || seen.is_some_and(|seen| seen.has_stub),
            has_kubeadm_control_plane: groups()
                .any(|group| group.is_control_plane && group.shares_distribution_with(kubeadm)),
            has_only_kubeadm_workers: cluster.platform == Platform::ClusterApi
                && judged.has_hosted_control_plane
                && groups()
                    .all(|group| group.is_control_plane || group.shares_distribution_with(kubeadm)),
        };
        let mut told = IndexSet::new();
        let mut findings = Vec::new();
        for workload in topic.ccms() {
            let mut found = self.findings(
                Some(&workload.ccm.provider),
                &CcmTopic { workload, cluster: surroundings },
            );
            found.retain(|finding| told.insert(finding.message.clone()));
            findings.extend(subject.report_at(&workload.ccm.location, found));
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
