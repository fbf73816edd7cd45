//! A report arranged for people: what the terminal and Markdown forms share.

use std::cmp::Reverse;

use ccm_gates::audit::{Answers, ClusterReport, Report, Reported, Subject};
use ccm_gates::kkp::{self, MigrationStatus, Step, Verdict};
use ccm_gates::{Answer, Decision, Location, Severity, Source, cluster_api};
use indexmap::IndexMap;

use super::text::{BAD, Cell, DIM, DOUBTFUL, GOOD, Grid, count, describe_release};

/// A table of one platform's clusters.
pub struct Section<'a> {
    pub title: String,
    pub grid: Grid<'a>,
    pub legend: String,
}

/// One explanation, and all the objects that it is about.
pub struct Group<'a> {
    pub severity: Option<Severity>,
    pub title: String,
    pub messages: IndexMap<&'a str, Vec<(Subject<'a>, &'a Location)>>,
    pub remedy: &'a str,
}

pub fn sections<'a>(report: &'a Report, target: Option<&str>) -> Vec<Section<'a>> {
    let header = ["NAME", "DISPLAY", "PROVIDER", "VERSION", "CCM", "MIGR", "FLAG", "OTC", "STATUS"];
    let header = header.map(String::from).into_iter().chain(target.map(|it| format!("TO {it}")));
    let mut kkp = Grid::new(header);
    let mut cluster_api =
        Grid::new(["NAME", "SOURCE", "PROVIDER", "VERSION", "MANAGED", "LB", "STARTS", "FAILS"]);
    (kkp.elastic, cluster_api.elastic) = (Some(1), Some(1));
    let mut has_new = false;

    for ClusterReport { subject, answers, .. } in &report.clusters {
        let mut row = Vec::with_capacity(kkp.rows[0].len());
        row.extend([
            Cell::plain(subject.name),
            Cell::plain(subject.display_name),
            answers.provider().map_or(Cell::new("-", DIM), |it| Cell::plain(it.name())),
            answers.version().map_or_else(Cell::unknown, |it| Cell::plain(it.to_string())),
        ]);
        row.extend(answers.gates().iter().map(|gate| Cell::from(gate.answer())));
        match answers {
            Answers::Kkp { cluster, assessment, .. } => {
                if cluster.is_new() {
                    (has_new, row[0]) = (true, Cell::plain(format!("{}*", subject.name)));
                }
                row.push(
                    assessment
                        .migration_status
                        .map_or_else(Cell::unknown, |it| Cell::plain(it.name())),
                );
                row.extend(target.map(|_| verdict_cell(assessment)));
                kkp.rows.push(row);
            }
            Answers::ClusterApi { cluster, assessment } => {
                (row[0], row[1]) = identify(cluster.object);
                if let Some(starts) = row.last_mut()
                    && assessment.gate(cluster_api::Gate::Starts).is_no()
                {
                    starts.style = BAD;
                }
                row.push(match cluster.fails_from() {
                    Some(minor) => Cell::new(minor.to_string(), DOUBTFUL),
                    None if cluster.components.iter().any(|it| it.unknown().is_some()) => {
                        Cell::unknown()
                    }
                    None => Cell::new("-", DIM),
                });
                cluster_api.rows.push(row);
            }
        }
    }

    let new = if has_new { " *: judged as a new cluster." } else { "" };
    let legend =
        format!("CCM: external-ccm. MIGR: migration. FLAG: cluster-name. ?: unknown.{new}");
    let kkp = report.release.map(|release| Section {
        title: describe_release(release),
        grid: kkp,
        legend,
    });
    let cluster_api = (cluster_api.rows.len() > 1).then(|| Section {
        title: target.map_or("Cluster API".into(), |target| format!("Cluster API, at {target}")),
        grid: cluster_api,
        legend:
            "LB: load-balancer-service. FAILS: from this minor on. ?: unknown. *: a ClusterClass."
                .into(),
    });
    kkp.into_iter().chain(cluster_api).collect()
}

/// Raw templates all have the same name, so the file tells them apart.
fn identify(object: &cluster_api::Object) -> (Cell<'_>, Cell<'_>) {
    let cluster_api::Object { kind, name, namespace, location, .. } = object;
    let namespace = if namespace.is_empty() || name.contains('$') {
        String::new()
    } else {
        format!("{namespace}/")
    };
    let source = match &location.source {
        Source::File(file) => file.rsplit(['/', '\\']).next().unwrap_or_default(),
        Source::Context(context) => context,
        Source::None => "",
    };
    let mark = if kind == "Cluster" { "" } else { "*" };
    (Cell::plain(format!("{namespace}{name}{mark}")), Cell::plain(source))
}

fn verdict(assessment: &kkp::Assessment) -> Option<Verdict> {
    Some(assessment.route.as_ref()?.verdict)
}

fn verdict_cell(assessment: &kkp::Assessment) -> Cell<'static> {
    match verdict(assessment) {
        Some(verdict @ Verdict::Ready) => Cell::new(verdict.name(), GOOD),
        Some(verdict @ Verdict::MigrateFirst) => Cell::new(verdict.name(), DOUBTFUL),
        Some(verdict @ Verdict::Blocked) => Cell::new(verdict.name(), BAD),
        None => Cell::unknown(),
    }
}

fn kkp_clusters<'a>(
    report: &'a Report,
) -> impl Iterator<Item = (Subject<'a>, &'a kkp::Cluster, &'a kkp::Assessment<'a>)> {
    report.clusters.iter().filter_map(|it| match &it.answers {
        Answers::Kkp { cluster, assessment, .. } => Some((it.subject, *cluster, &**assessment)),
        Answers::ClusterApi { .. } => None,
    })
}

/// The clusters that share each route.
pub fn routes<'a>(report: &'a Report) -> Vec<(String, Vec<Subject<'a>>)> {
    let mut routes = IndexMap::<&[Step], Vec<_>>::new();
    for (subject, _, assessment) in kkp_clusters(report) {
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
    for (subject, cluster, assessment) in kkp_clusters(report) {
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
    let is_in_tree = rules.has_ccm(provider) && !assessment.features.is_external();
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

/// How many KKP clusters have this verdict, or none.
pub fn count_verdict(report: &Report, wanted: Option<Verdict>) -> usize {
    kkp_clusters(report).filter(|(_, _, assessment)| verdict(assessment) == wanted).count()
}

pub fn summary(report: &Report, target: Option<&str>) -> Vec<String> {
    let tally = |counts: &[(usize, &str)]| {
        let counts = counts.iter().filter(|(number, what)| *number > 0 || *what != "unknown");
        Vec::from_iter(counts.map(|(number, what)| format!("{number} {what}"))).join(", ")
    };
    let mut lines = Vec::new();

    let total = kkp_clusters(report).count();
    let with_status = |wanted: &[Option<MigrationStatus>]| {
        kkp_clusters(report).filter(|(_, _, it)| wanted.contains(&it.migration_status)).count()
    };
    match target {
        _ if total == 0 => {}
        Some(target) => {
            let verdicts =
                Verdict::ALL.iter().map(|&it| (count_verdict(report, Some(it)), it.name()));
            let counts = Vec::from_iter(verdicts.chain([(count_verdict(report, None), "unknown")]));
            lines.push(format!("{}, to {target}: {}", count(total, "KKP cluster"), tally(&counts)));
        }
        None => lines.push(format!(
            "{}: {}",
            count(total, "KKP cluster"),
            tally(&[
                (with_status(&[Some(MigrationStatus::NotNeeded)]), "on the external CCM"),
                (with_status(&[Some(MigrationStatus::InProgress)]), "migrating"),
                (with_status(&[Some(MigrationStatus::Supported)]), "can migrate"),
                (with_status(&[Some(MigrationStatus::Unsupported)]), "cannot"),
                (with_status(&[None]), "unknown"),
            ])
        )),
    }

    let starts = Vec::from_iter(report.clusters.iter().filter_map(|it| match &it.answers {
        Answers::ClusterApi { assessment, .. } => {
            Some(assessment.gate(cluster_api::Gate::Starts).answer())
        }
        Answers::Kkp { .. } => None,
    }));
    if !starts.is_empty() {
        let counts =
            [(Answer::Yes, "will start"), (Answer::No, "will not"), (Answer::Unknown, "unknown")];
        let counts =
            counts.map(|(answer, what)| (starts.iter().filter(|&&it| it == answer).count(), what));
        lines.push(format!("{}: {}", count(starts.len(), "Cluster API cluster"), tally(&counts)));
    } else if total == 0 {
        lines.push("No cluster was checked".into());
    }

    let findings = Severity::ALL.iter().rev().map(|&severity| {
        count(
            report.findings.iter().filter(|it| it.finding.severity == severity).count(),
            severity.name(),
        )
    });
    let ignored = (report.ignored > 0).then(|| format!("{} ignored", report.ignored));
    let skipped = (report.skipped > 0)
        .then(|| format!("; {} skipped", count(report.skipped, "other object")));
    lines.push(format!(
        "Findings: {}{}",
        Vec::from_iter(findings.chain(ignored)).join(", "),
        skipped.unwrap_or_default()
    ));
    lines
}

/// The line that keeps a report with errors from looking complete.
pub fn incomplete(errors: usize) -> Option<String> {
    (errors > 0).then(|| {
        format!("INCOMPLETE: {} kept some of the input from being checked", count(errors, "error"))
    })
}
