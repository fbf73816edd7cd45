//! A report in numbers.

use ccm_gates::audit::{Answers, Report};
use ccm_gates::kkp::{MigrationStatus, Verdict};
use ccm_gates::{Answer, Severity, cluster_api};

use super::text::count;

/// How many KKP clusters have this verdict, or none.
pub fn count_verdict(report: &Report, wanted: Option<Verdict>) -> usize {
    report.kkp_clusters().filter(|(_, _, assessment)| assessment.verdict() == wanted).count()
}

pub fn summary(report: &Report, target: Option<&str>) -> Vec<String> {
    let tally = |counts: &[(usize, &str)]| {
        let counts = counts.iter().filter(|(number, what)| *number > 0 || *what != "unknown");
        Vec::from_iter(counts.map(|(number, what)| format!("{number} {what}"))).join(", ")
    };
    let mut lines = Vec::new();

    let total = report.kkp_clusters().count();
    let with_status =
        |wanted| report.kkp_clusters().filter(|(_, _, it)| it.migration_status == wanted).count();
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
                (with_status(Some(MigrationStatus::NotNeeded)), "on the external CCM"),
                (with_status(Some(MigrationStatus::InProgress)), "migrating"),
                (with_status(Some(MigrationStatus::Supported)), "can migrate"),
                (with_status(Some(MigrationStatus::Unsupported)), "cannot"),
                (with_status(None), "unknown"),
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
