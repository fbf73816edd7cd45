//! A report in numbers, and what it leaves out.

use ccm_gates::audit::{Answers, Report, Row};
use ccm_gates::kkp::MigrationStatus;
use ccm_gates::{InputError, Severity};
use indexmap::IndexMap;

use super::sections::by_platform;
use super::text::{count, join};

const UNKNOWN: &str = "unknown";

pub fn summary(report: &Report) -> Vec<String> {
    let mut lines: Vec<_> =
        by_platform(report).iter().map(|(platform, rows)| tally(platform.title(), rows)).collect();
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

/// Such as "3 KKP clusters, to 1.31: 2 ready, 1 blocked".
fn tally(title: &str, rows: &[&Row]) -> String {
    let clusters = count(rows.len(), &format!("{title} cluster"));
    let first = &rows[0].answers;
    // Most of what ails a running cluster is no setting.
    if first.components.as_ref().is_some_and(|components| components.unchecked.is_some()) {
        return format!("{clusters} examined");
    }
    let mut counts = IndexMap::<_, usize>::new();
    rows.iter().for_each(|row| *counts.entry(outcome(&row.answers)).or_default() += 1);
    counts.sort_by_cached_key(|outcome, _| outcome.map_or(usize::MAX, |(rank, _)| rank));
    let counts = counts.iter().map(|(outcome, number)| {
        format!("{number} {}", outcome.map_or(UNKNOWN, |(_, words)| words))
    });
    let target = first.upgrade().map(|upgrade| format!(", to {}", upgrade.target));
    format!("{clusters}{}: {}", target.unwrap_or_default(), join(counts, ", "))
}

/// What a cluster counts as, after its rank from best to worst. `None` is unknown.
fn outcome(answers: &Answers) -> Option<(usize, &'static str)> {
    if let Some(upgrade) = answers.upgrade() {
        return upgrade.verdict.map(|verdict| (verdict as usize, verdict.name()));
    }
    if let Some(migration) = &answers.migration {
        let status = migration.status?;
        let words = match status {
            MigrationStatus::NotNeeded => "on the external CCM",
            MigrationStatus::InProgress => "migrating",
            MigrationStatus::Supported => "can migrate",
            MigrationStatus::Unsupported => "cannot migrate",
        };
        return Some((status as usize, words));
    }
    let starts = answers.components.as_ref()?.start.known()?;
    Some(if starts { (0, "with sound cloud flags") } else { (1, "with a fatal cloud flag") })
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
            "Passed over {} of other kinds",
            if report.skipped == 1 {
                "1 object or file".into()
            } else {
                format!("{} objects and files", report.skipped)
            }
        ));
    }
    if !report.empty_files.is_empty() {
        lines.push(format!("Empty: {}", join(&report.empty_files, ", ")));
    }
    lines
}
