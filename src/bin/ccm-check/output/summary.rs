//! A report in numbers, and what it leaves out.

use ccm_gates::audit::{Report, Row};
use ccm_gates::kkp::{MigrationStatus, Verdict};
use ccm_gates::{Answer, InputError, Severity};

use super::sections::{STARTS, by_platform};
use super::text::{count, join};

const UNKNOWN: &str = "unknown";

pub fn summary(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for (platform, rows) in by_platform(report) {
        let mut counts = indexmap::IndexMap::<_, usize>::from_iter(
            outcomes(rows[0]).1.into_iter().map(|name| (name, 0)),
        );
        rows.iter().for_each(|row| *counts.entry(outcomes(row).0).or_default() += 1);
        let target = rows[0]
            .answers
            .upgrade()
            .map(|upgrade| format!(", to {}", upgrade.target))
            .unwrap_or_default();
        let clusters = count(rows.len(), &format!("{} cluster", platform.title()));
        // Most of what ails a running cluster is no setting.
        if platform == ccm_gates::Platform::Running {
            lines.push(format!("{clusters} examined"));
            continue;
        }
        lines.push(format!(
            "{clusters}{target}: {}",
            join(counts.iter().map(|(what, number)| format!("{number} {what}")), ", ")
        ));
    }
    if lines.is_empty() {
        let ccms =
            (!report.ccms.is_empty()).then(|| format!(", but {}", count(report.ccms.len(), "CCM")));
        lines.push(format!("No cluster was checked{}", ccms.unwrap_or_default()));
    }

    let with = |severity| {
        report.findings.iter().filter(|found| found.finding.severity == severity).count()
    };
    let findings =
        Severity::ALL.iter().rev().map(|&severity| count(with(severity), severity.name()));
    let ignored = (report.ignored > 0).then(|| format!("{} ignored", report.ignored));
    lines.push(format!("Findings: {}", join(findings.chain(ignored), ", ")));
    lines.extend(coverage(report));
    lines
}

/// What a cluster counts as, and all that its like can count as but for "unknown".
fn outcomes(Row { answers, .. }: &Row) -> (&'static str, Vec<&'static str>) {
    fn pick<T: PartialEq>(
        own: Option<T>,
        names: &[(T, &'static str)],
    ) -> (&'static str, Vec<&'static str>) {
        let name = names
            .iter()
            .find(|(value, _)| Some(value) == own.as_ref())
            .map_or(UNKNOWN, |(_, name)| name);
        (name, names.iter().map(|(_, name)| *name).collect())
    }
    match (answers.upgrade(), &answers.migration) {
        (Some(upgrade), _) => pick(
            upgrade.verdict,
            &[Verdict::Ready, Verdict::MigrateFirst, Verdict::Blocked]
                .map(|verdict| (verdict, verdict.name())),
        ),
        (None, Some(migration)) => pick(
            migration.status,
            &[
                (MigrationStatus::NotNeeded, "on the external CCM"),
                (MigrationStatus::InProgress, "migrating"),
                (MigrationStatus::Supported, "can migrate"),
                (MigrationStatus::Unsupported, "cannot"),
            ],
        ),
        (None, None) => pick(
            answers.answer(STARTS),
            &[(Answer::Yes, "that no cloud setting stops"), (Answer::No, "stopped by one")],
        ),
    }
}

/// What was not read, and what could not be seen of each running cluster, under titles.
pub fn unchecked(report: &Report) -> impl Iterator<Item = (String, Vec<String>)> {
    let unread: Vec<_> = report
        .unread
        .iter()
        .map(|unread| format!("{}: {}", unread.location, unread.reason))
        .collect();
    let unread = (!unread.is_empty()).then(|| ("Not read".into(), unread));
    unread.into_iter().chain(report.clusters.iter().filter_map(|row| {
        let sentences = row
            .answers
            .components
            .as_ref()?
            .unchecked
            .as_deref()
            .filter(|lines| !lines.is_empty())?;
        Some((
            if report.clusters.len() > 1 {
                format!("Not checked in {}", row.subject)
            } else {
                "Not checked".into()
            },
            sentences.to_vec(),
        ))
    }))
}

/// The line that keeps a report with errors from looking complete.
pub fn incomplete(errors: &[InputError]) -> Option<String> {
    let faults = errors.iter().filter(|error| !error.is_nothing_to_judge()).count();
    (faults > 0).then(|| {
        format!("INCOMPLETE: {} kept some of the input from being checked", count(faults, "error"))
    })
}

/// What was searched as text, and what was passed over.
fn coverage(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    if report.searched_files > 0 {
        let settings = count(report.loose_settings, "cloud setting");
        lines.push(format!(
            "Searched {} as text, and found {settings} outside any cluster",
            count(report.searched_files, "file")
        ));
    }
    if report.skipped > 0 {
        lines.push(format!(
            "Passed over {} of kinds that are not judged",
            count(report.skipped, "object")
        ));
    }
    if !report.empty_files.is_empty() {
        lines.push(format!("Empty: {}", join(&report.empty_files, ", ")));
    }
    lines
}
