//! Routes and findings, grouped so that each is told once.

use std::cmp::Reverse;

use ccm_gates::audit::{Report, Reported, Subject};
use ccm_gates::kkp::{self, Step};
use ccm_gates::{Decision, Location, Severity};
use indexmap::IndexMap;

/// One explanation, and all the objects that it is about.
pub struct Group<'a> {
    pub severity: Option<Severity>,
    pub title: String,
    pub messages: IndexMap<&'a str, Vec<(Subject<'a>, &'a Location)>>,
    pub remedy: &'a str,
}

/// The clusters that share each route.
pub fn routes<'a>(report: &'a Report) -> Vec<(String, Vec<Subject<'a>>)> {
    let mut routes = IndexMap::<&[Step], Vec<_>>::new();
    for (subject, _, assessment) in report.kkp_clusters() {
        if let Some(route) = assessment.route.as_ref().filter(|route| !route.steps.is_empty()) {
            routes.entry(&route.steps).or_default().push(subject);
        }
    }
    routes.into_iter().map(|(steps, subjects)| (describe_route(steps), subjects)).collect()
}

pub fn describe_route(steps: &[Step]) -> String {
    let upgrades = steps.iter().filter(|step| matches!(step, Step::Upgrade { .. })).count();
    let reminder =
        if upgrades > 1 { "; update the nodes along the way, or KKP waits for them" } else { "" };
    Vec::from_iter(steps.iter().map(Step::to_string)).join(", then ") + reminder
}

/// The findings, worst first, then each "no" that keeps a cluster in-tree and that none explains.
pub fn groups<'a>(report: &'a Report, rules: impl Fn() -> &'a kkp::Rules) -> Vec<Group<'a>> {
    let mut groups = IndexMap::<_, Group>::new();
    let mut add = |severity, title: &'a str, message, remedy, member| {
        let new = || Group { severity, title: title.into(), messages: IndexMap::new(), remedy };
        groups
            .entry((title, remedy))
            .or_insert_with(new)
            .messages
            .entry(message)
            .or_default()
            .push(member);
    };
    for Reported { subject, location, finding, .. } in &report.findings {
        add(
            Some(finding.severity),
            finding.code,
            &*finding.message,
            &*finding.remedy,
            (*subject, location),
        );
    }
    for (subject, cluster, assessment) in report.kkp_clusters() {
        if let Some(no) = unexplained_no(cluster, assessment, rules()) {
            let (reason, remedy) =
                (no.reason().unwrap_or_default(), no.remedy().unwrap_or_default());
            add(None, no.gate(), reason, remedy, (subject, subject.location));
        }
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by(|a, b| (Reverse(a.severity), &a.title).cmp(&(Reverse(b.severity), &b.title)));
    for group in &mut groups {
        group.title = match group.severity {
            Some(severity) => format!("{severity}[{}]", group.title),
            None => format!("why {} is no", group.title),
        };
    }
    groups
}

fn unexplained_no<'a>(
    cluster: &kkp::Cluster,
    assessment: &kkp::Assessment<'a>,
    rules: &kkp::Rules,
) -> Option<Decision<'a>> {
    let provider = cluster.spec.cloud.provider;
    let is_in_tree = rules.is_in_tree(provider, assessment.features);
    let gates = [
        (kkp::Gate::ExternalCcm, is_in_tree),
        (kkp::Gate::Migration, is_in_tree && rules.migrates(provider)),
    ];
    let no = gates
        .into_iter()
        .filter(|(_, matters)| *matters)
        .map(|(gate, _)| assessment.gate(gate))
        .find(Decision::is_no)?;
    let reason = no.reason()?;
    assessment.findings.iter().all(|finding| !finding.message.contains(reason)).then_some(no)
}
