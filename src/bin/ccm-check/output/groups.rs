//! Routes and findings, grouped so that each is told once.

use std::cmp::Reverse;
use std::collections::HashSet;

use ccm_gates::audit::{Report, Reported, Row, Subject};
use ccm_gates::kkp::Step;
use ccm_gates::{Location, Severity};
use indexmap::{IndexMap, IndexSet};

use super::text::join;

/// One explanation, and all the objects that it is about.
pub struct Group<'a> {
    pub severity: Option<Severity>,
    pub title: String,
    pub messages: IndexMap<&'a str, Vec<(&'a Subject, &'a Location)>>,
    pub remedy: &'a str,
    /// The findings that follow from it, and need no remedy of their own.
    pub followers: IndexSet<String>,
}

/// A file, or the cluster that some files are a dump of, has no name but its place.
fn is_nameless(subject: &Subject) -> bool {
    subject.kind == "File"
        || subject.kind == "Cluster"
            && subject.location.line.is_none()
            && subject.location.source.file().is_some()
}

/// An object's name, and after the `gap` its place.
pub fn located((subject, location): &(&Subject, &Location), gap: &str) -> String {
    let kind = if subject.kind == "Cluster" { String::new() } else { format!("{} ", subject.kind) };
    match location.to_string() {
        place if is_nameless(subject) => place,
        place if place.is_empty() => format!("{kind}{subject}"),
        place => format!("{kind}{subject}{gap}{place}"),
    }
}

/// Their names, or their places where they share a name, as raw templates do.
pub fn labels<'a>(
    members: &'a [(&Subject, &Location)],
) -> impl ExactSizeIterator<Item = String> + 'a {
    let mut names = HashSet::new();
    let are_distinct =
        members.iter().all(|(subject, _)| names.insert((&subject.namespace, &subject.name)));
    members.iter().map(move |(subject, location)| {
        if are_distinct && !is_nameless(subject) {
            subject.to_string()
        } else {
            location.to_string()
        }
    })
}

/// The clusters that share each route.
pub fn routes(report: &Report) -> Vec<(String, Vec<&Subject>)> {
    let mut routes = IndexMap::<&[Step], Vec<_>>::new();
    for Row { subject, answers, .. } in &report.clusters {
        if let Some(upgrade) = answers.upgrade().filter(|upgrade| !upgrade.steps.is_empty()) {
            routes.entry(&upgrade.steps).or_default().push(&**subject);
        }
    }
    routes.into_iter().map(|(steps, subjects)| (describe_route(steps), subjects)).collect()
}

pub fn describe_route(steps: &[Step]) -> String {
    let upgrades = steps.iter().filter(|step| matches!(step, Step::Upgrade { .. })).count();
    let reminder =
        if upgrades > 1 { "; update the nodes along the way, or KKP waits for them" } else { "" };
    join(steps, ", then ") + reminder
}

/// The findings, worst first and else in their order; then each "no" that keeps a cluster in-tree.
pub fn groups<'a>(findings: &'a [Reported], clusters: &'a [Row]) -> Vec<Group<'a>> {
    let mut groups = IndexMap::<_, Group>::new();
    let mut add = |severity: Option<Severity>, name: &'a str, message, remedy, member| {
        let title = || {
            severity.map_or_else(
                || format!("why {name} is no"),
                |severity| format!("{severity}[{name}]"),
            )
        };
        let new = || Group {
            severity,
            title: title(),
            messages: IndexMap::new(),
            remedy,
            followers: IndexSet::new(),
        };
        groups
            .entry((name, remedy))
            .or_insert_with(new)
            .messages
            .entry(message)
            .or_default()
            .push(member);
    };
    let root_of = |follower: &Reported| {
        let code = follower.follows.as_ref()?;
        findings.iter().find(|root| root.finding.code == *code && root.subject == follower.subject)
    };
    for Reported { subject, location, finding, .. } in
        findings.iter().filter(|found| root_of(found).is_none())
    {
        add(
            Some(finding.severity),
            &finding.code,
            &*finding.message,
            &*finding.remedy,
            (&**subject, location),
        );
    }
    for Row { subject, answers, .. } in clusters {
        if let Some(no) =
            answers.migration.as_ref().and_then(|migration| migration.kept_in_tree_by.as_ref())
        {
            let [reason, remedy] =
                [&no.reason, &no.remedy].map(|text| text.as_deref().unwrap_or_default());
            add(None, &no.gate, reason, remedy, (&**subject, &subject.location));
        }
    }
    for follower in findings {
        let key = root_of(follower).map(|root| (root.finding.code.as_str(), &*root.finding.remedy));
        if let Some(group) = key.and_then(|key| groups.get_mut(&key)) {
            let found = &follower.finding;
            group
                .followers
                .insert(format!("{}[{}]: {}", found.severity, found.code, found.message));
        }
    }
    let names: IndexSet<_> = groups.keys().map(|(name, _)| *name).collect();
    groups.sort_by_key(|(name, _), group| (Reverse(group.severity), names.get_index_of(name)));
    groups.into_values().collect()
}
