//! The tables of clusters, for the terminal and for Markdown.

use ccm_gates::audit::{Answers, ClusterReport, Report};
use ccm_gates::kkp::{self, Verdict};
use ccm_gates::{Source, cluster_api};

use super::grid::{Cell, Grid};
use super::text::{BAD, DIM, DOUBTFUL, GOOD, describe_release};

/// A table of one platform's clusters.
pub struct Section<'a> {
    pub title: String,
    pub grid: Grid<'a>,
    pub legend: String,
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

fn verdict_cell(assessment: &kkp::Assessment) -> Cell<'static> {
    match assessment.verdict() {
        Some(verdict @ Verdict::Ready) => Cell::new(verdict.name(), GOOD),
        Some(verdict @ Verdict::MigrateFirst) => Cell::new(verdict.name(), DOUBTFUL),
        Some(verdict @ Verdict::Blocked) => Cell::new(verdict.name(), BAD),
        None => Cell::unknown(),
    }
}
