//! From the items of one running cluster to its findings, the likeliest cause first.

use std::cmp::Reverse;
use std::sync::Arc;

use jiff::Timestamp;

use super::inventory::Inventory;
use super::item::Item;
use crate::audit::ccm::{CcmTopic, Diagnosis, NodesTopic};
use crate::audit::cluster::{Assessment, Cluster, Rules, Seen};
use crate::audit::flags::{Component, Program, Versions};
use crate::audit::object::{Location, Reported, Subject};
use crate::rules::Topic;
use crate::{Severity, Version};

pub(crate) struct Examined<'a> {
    pub cluster: Cluster<'a>,
    pub assessment: Assessment<'a>,
    /// What could not be judged, each with what would supply it.
    pub unchecked: Vec<String>,
    /// The Nodes and the CCM were seen and are well, or no CCM is needed.
    pub shows_health: bool,
}

/// `None` if there is neither a Node nor a control-plane pod.
pub(crate) fn examine<'a>(
    rules: &'a Rules,
    items: &'a [(&'a Location, &'a Item)],
    target: Option<&Version>,
    clock: Option<Timestamp>,
) -> Option<Examined<'a>> {
    let all = Inventory::new(&rules.catalog, items, clock);
    if all.nodes.is_empty() && all.plane_pods.is_empty() {
        return None;
    }
    let cluster = all.cluster(rules, &items.first()?.0.source);
    let hosts: Vec<_> = all.nodes.iter().map(|node| &node.host).collect();
    let seen = Seen {
        hosts: &hosts,
        is_version_lower_bound: all.server_version().is_none(),
        has_stub: all.has_stub(),
    };
    let mut assessment = rules.assess_seen(&cluster, target, Some(seen));
    let version = Versions { own: cluster.version.as_ref(), target }.judged();

    let mut examination = Examination {
        rules,
        provider: cluster.provider,
        subject: assessment.subject.clone(),
        findings: Vec::new(),
        root: None,
    };
    examination.take_over(std::mem::take(&mut assessment.findings));
    examination.look_at_ccms(&all);
    examination.look_at_nodes(&all, &assessment);
    examination.look_at_network(&all, &assessment);
    for (location, topic) in
        version.into_iter().flat_map(|version| all.volumes_without_driver(version))
    {
        examination.findings.extend(examination.report(location, &topic, None));
    }
    assessment.findings = examination.into_sorted();

    let unchecked = all.unchecked(version.is_some());
    Some(Examined {
        unchecked,
        shows_health: all.shows_health(assessment.own_ccm.is_some()),
        cluster,
        assessment,
    })
}

struct Examination<'a> {
    rules: &'a Rules,
    provider: Option<&'a str>,
    subject: Arc<Subject>,
    findings: Vec<Reported>,
    /// The first error of a CCM, or the lack of one, from which the other symptoms follow.
    root: Option<Reported>,
}

impl Examination<'_> {
    fn take_over(&mut self, findings: Vec<Reported>) {
        let is_about_ccm =
            |found: &&Reported| self.rules.table().topic_of(&found.finding) == CcmTopic::NAME;
        self.root = findings.iter().filter(is_about_ccm).find(|found| is_error(found)).cloned();
        self.findings = findings;
    }

    fn look_at_ccms(&mut self, all: &Inventory) {
        for ccm in &all.ccms {
            let topic = ccm.topic(all);
            let found = self.report(ccm.head.location, &topic, Some(&topic.diagnosis));
            // One CCM's trouble does not follow from another's, and a known cause speaks for itself.
            if self.root.as_ref().is_none_or(|root| {
                root.location == *ccm.head.location && topic.diagnosis.cause.is_none()
            }) {
                self.add_to_chain(found);
            } else {
                self.findings.extend(found);
            }
        }
    }

    fn look_at_nodes(&mut self, all: &Inventory, assessment: &Assessment) {
        let topic = NodesTopic {
            has_faulty_ccm: self.root.is_some(),
            would_show_ccm: all.is_control_plane_visible()
                && all.has_system_pods()
                && assessment.own_ccm.is_none(),
            ..all.nodes_topic()
        };
        if let Some((location, topic)) = all.tainted_nodes(topic.clone()) {
            self.add_to_chain(self.report(location, &topic, topic.diagnosis()));
        }
        let whole = self.subject.location.clone();
        let (location, topic) = all.misidentified_nodes(topic.clone()).unwrap_or((&whole, topic));
        let mut found = self.report(location, &topic, topic.diagnosis());
        found.retain(|new| self.findings.iter().all(|old| old.finding.code != new.finding.code));
        self.findings.extend(found);
    }

    fn look_at_network(&mut self, all: &Inventory, assessment: &Assessment) {
        let is_external_manager = |component: &Component| {
            component.program == Program::ControllerManager && component.is_external() == Some(true)
        };
        let has_cloud = assessment.ccm.is_some()
            || all.managed_by().is_some()
            || assessment.components.iter().any(is_external_manager);
        for (location, topic) in [all.unrouted_nodes(), all.stuck_balancers().filter(|_| has_cloud)]
            .into_iter()
            .flatten()
        {
            let found = self.report(location, &topic, Some(&topic.diagnosis));
            if self.root.is_some() && topic.diagnosis.cause.is_none() {
                self.add_to_chain(found);
            } else {
                self.findings.extend(found);
            }
        }
    }

    /// The first error becomes the root, and all that comes later follows from it.
    fn add_to_chain(&mut self, findings: Vec<Reported>) {
        for mut found in findings {
            match &self.root {
                Some(root) => found.follows = Some(root.finding.code.clone()),
                None => self.root = is_error(&found).then(|| found.clone()),
            }
            self.findings.push(found);
        }
    }

    /// A finding names the cause only if its case turns on that.
    fn report(
        &self,
        location: &Location,
        topic: &impl Topic,
        diagnosis: Option<&Diagnosis>,
    ) -> Vec<Reported> {
        let mut findings =
            self.subject.report_at(location, self.rules.findings(self.provider, topic));
        for found in &mut findings {
            let cause = diagnosis.and_then(|diagnosis| diagnosis.cause);
            let is_told = self.rules.table().rests_on(&found.finding, "causeKnown");
            found.cause = cause.filter(|_| is_told).map(|cause| cause.name.clone());
        }
        findings
    }

    /// The table lists causes before what they lead to.
    fn into_sorted(mut self) -> Vec<Reported> {
        let place =
            |code: &str| self.rules.table().findings().iter().position(|kind| kind.code == code);
        self.findings
            .sort_by_key(|found| (Reverse(found.finding.severity), place(&found.finding.code)));
        self.findings
    }
}

fn is_error(found: &Reported) -> bool {
    found.finding.severity == Severity::Error
}
