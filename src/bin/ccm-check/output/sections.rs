//! The tables of clusters, for the terminal and for Markdown.

use std::collections::HashSet;

use ccm_gates::audit::{Report, Row};
use ccm_gates::cluster_api::{Ccm, OwnCcm};
use ccm_gates::kkp::Verdict;
use ccm_gates::{Answer, Platform};
use indexmap::IndexMap;

use super::grid::{Cell, Grid};
use super::text::{BAD, DIM, DOUBTFUL, GOOD, describe_release, join};

/// A table of one platform's clusters.
pub struct Section<'a> {
    pub title: String,
    pub grid: Grid<'a>,
    pub legend: String,
}

/// A heading, and a cell for each row that has the part.
type Column<'a> = (String, Box<dyn Fn(&'a Row) -> Option<Cell<'a>> + 'a>);

pub fn by_platform(report: &Report) -> IndexMap<Platform, Vec<&Row>> {
    let mut platforms = IndexMap::<_, Vec<_>>::new();
    report.clusters.iter().for_each(|row| platforms.entry(row.platform).or_default().push(row));
    platforms.sort_keys();
    platforms
}

pub fn sections(report: &Report) -> Vec<Section<'_>> {
    by_platform(report)
        .into_iter()
        .map(|(platform, rows)| section(report, platform, &rows))
        .chain(ccms(report))
        .collect()
}

/// Left out if the clusters' own rows show them all.
fn ccms(report: &Report) -> Option<Section<'_>> {
    let in_rows: HashSet<_> = report
        .clusters
        .iter()
        .filter_map(|row| row.answers.components.as_ref()?.ccm.as_ref())
        .collect();
    let mut grid = Grid::new(["PROVIDER", "VERSION", "FOUND AT"]);
    for ccm in &report.ccms {
        let version = ccm.version.as_deref().map_or_else(Cell::blank, Cell::plain);
        grid.rows.push(vec![
            Cell::plain(&ccm.provider),
            version,
            Cell::plain(ccm.location.to_string()),
        ]);
    }
    let has_more = report.ccms.iter().any(|ccm| !in_rows.contains(ccm));
    has_more.then(|| Section { title: "CCMs".into(), grid, legend: String::new() })
}

fn section<'a>(report: &'a Report, platform: Platform, rows: &[&'a Row]) -> Section<'a> {
    let mut columns = columns(report, rows[0]);
    // A column with nothing to say of any cluster is left out.
    let is_quiet = |cell: Cell| cell.text.is_empty() || cell == Cell::blank();
    columns.retain(|(_, cell)| !rows.iter().all(|row| cell(row).is_none_or(is_quiet)));
    let mut grid = Grid::new(columns.iter().map(|(heading, _)| heading.clone()));
    grid.elastic =
        columns.iter().position(|(heading, _)| ["DISPLAY", "SOURCE"].contains(&&**heading));
    for row in rows {
        grid.rows
            .push(columns.iter().map(|(_, cell)| cell(row).unwrap_or_else(Cell::blank)).collect());
    }
    let has_unknown = grid.rows.iter().flatten().any(|cell| cell.text == "?");
    let mut marks = indexmap::IndexSet::<_>::from_iter(rows.iter().filter_map(|row| mark(row)));
    marks.extend(has_unknown.then_some("? is unknown; a finding says what is missing."));
    let title = match (
        report.release.as_ref().filter(|_| rows[0].answers.migration.is_some()),
        &report.target,
    ) {
        (Some(release), _) => describe_release(release),
        (None, Some(target)) => format!("{} clusters, at {target}", platform.title()),
        (None, None) => format!("{} clusters", platform.title()),
    };
    Section { title, grid, legend: join(marks, " ") }
}

/// What a `*` after the name means.
fn mark(row: &Row) -> Option<&'static str> {
    let is_new = row.answers.migration.as_ref().is_some_and(|migration| migration.is_new);
    is_new
        .then_some("* is judged as a new cluster.")
        .or((row.subject.kind == "ClusterClass").then_some("* is a ClusterClass."))
}

fn columns<'a>(report: &'a Report, first: &'a Row) -> Vec<Column<'a>> {
    let column = |heading: &str, cell: fn(&'a Row) -> Option<Cell<'a>>| -> Column<'a> {
        (heading.into(), Box::new(cell))
    };
    let mut columns = vec![
        column("NAME", name),
        column("DISPLAY", |row| Some(Cell::plain(&row.subject.display_name))),
        column("SOURCE", source),
        column("PROVIDER", |row| row.answers.provider.as_deref().map(Cell::plain)),
        column("VERSION", |row| {
            Some(
                row.answers
                    .version
                    .as_ref()
                    .map_or_else(Cell::unknown, |version| Cell::plain(version.to_string())),
            )
        }),
    ];
    for (place, decision) in first.answers.gates.iter().enumerate() {
        let answer = move |row: &'a Row| {
            let decision =
                row.answers.gates.get(place).filter(|decision| decision.is_worth_showing)?;
            Some(decision.answer.map_or(Answer::Unknown, Answer::from).into())
        };
        columns.push((decision.gate.to_uppercase(), Box::new(answer)));
    }
    columns.extend([
        column("MIGRATION", |row| {
            Some(
                row.answers
                    .migration
                    .as_ref()?
                    .status
                    .map_or_else(Cell::unknown, |status| Cell::plain(status.name())),
            )
        }),
        column("CCM", ccm),
        column("CLOUD FLAGS", flags),
        column("FATAL FROM", fatal_from),
    ]);
    columns.extend(report.target.as_ref().map(|target| column(&format!("TO {target}"), verdict)));
    columns
}

fn name(row: &Row) -> Option<Cell<'_>> {
    let name = &row.subject.name;
    let mark = if mark(row).is_some() { "*" } else { "" };
    Some(match row.subject.display_name.is_empty() {
        true => Cell::plain(format!("{}{mark}", row.subject)),
        false if mark.is_empty() => Cell::plain(name),
        false => Cell::plain(format!("{name}{mark}")),
    })
}

/// Raw templates all have the same name, so the file tells them apart.
fn source(row: &Row) -> Option<Cell<'_>> {
    let source = row.answers.components.as_ref().and(Some(&row.subject.location.source))?;
    let name = source.unit().or(source.file()).and_then(|path| path.rsplit(['/', '\\']).next());
    name.or(source.context().filter(|context| *context != row.subject.name)).map(Cell::plain)
}

fn ccm(row: &Row) -> Option<Cell<'_>> {
    let components = row.answers.components.as_ref()?;
    Some(match (&components.ccm, components.own_ccm) {
        (Some(Ccm { provider, version: Some(version), .. }), _) => {
            Cell::plain(format!("{provider} {version}"))
        }
        (Some(ccm), _) => Cell::plain(&ccm.provider),
        (None, Some(OwnCcm::Managed)) => Cell::plain("run by the cloud"),
        (None, Some(OwnCcm::Stub)) => Cell::plain("built in, no cloud"),
        (None, Some(_)) => Cell::plain("bundled"),
        (None, None) => Cell::new("not seen", DIM),
    })
}

fn flags(row: &Row) -> Option<Cell<'_>> {
    Some(match row.answers.components.as_ref()?.start {
        Answer::Yes => Cell::plain("ok"),
        Answer::No => Cell::new("fatal", BAD),
        Answer::Unknown => Cell::unknown(),
    })
}

fn fatal_from(row: &Row) -> Option<Cell<'_>> {
    Some(Cell::new(row.answers.components.as_ref()?.fails_from?.to_string(), DOUBTFUL))
}

fn verdict(row: &Row) -> Option<Cell<'_>> {
    Some(match row.answers.upgrade()?.verdict {
        Some(verdict @ Verdict::Ready) => Cell::new(verdict.name(), GOOD),
        Some(verdict @ Verdict::MigrateFirst) => Cell::new(verdict.name(), DOUBTFUL),
        Some(verdict @ Verdict::Blocked) => Cell::new(verdict.name(), BAD),
        None => Cell::unknown(),
    })
}
