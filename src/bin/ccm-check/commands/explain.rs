//! `explain`.

use std::io::{self, Write};

use ccm_gates::audit::{Answers, Audit, ClusterReport, Options, Report};
use ccm_gates::{Explanation, Fault, Location, Trace, Tried, kkp};

use crate::args::Explain;
use crate::output::groups::describe_route;
use crate::output::text::{BOLD, Palette, describe_release, inert, label, paragraph, style_of};
use crate::output::{self, emit};
use crate::{Failure, Status, input};

pub fn run(args: &Explain, mut options: Options) -> Result<Status, Failure> {
    options.target = args.target_version.as_ref().map(|target| target.version.clone());
    let target = args.target_version.as_ref().map(|target| target.text.as_str());
    let documents = input::documents(&args.inputs, &options);
    let audit = Audit::new(&documents, &options);
    let report = audit.report();

    let mut found =
        Vec::from_iter(report.clusters.iter().filter(|it| it.subject.is_called(&args.name)));
    if found.iter().any(|it| it.subject.name == args.name) {
        found.retain(|it| it.subject.name == args.name);
    }
    let mut errors = report.errors.to_vec();
    if found.is_empty() {
        let problem =
            format!("no cluster that could be judged has the name or display name `{}`", args.name);
        errors.push(Location::default().error(Fault::new(ccm_gates::FaultKind::Invalid, problem)));
    }
    let status = emit(Status::new(false, &errors), |out, palette| {
        found.iter().enumerate().try_for_each(|(index, cluster)| {
            write!(out, "{}", if index == 0 { "" } else { "\n" })?;
            let Some(explanation) = audit.explain(cluster) else { return Ok(()) };
            write(out, palette, &report, cluster, &explanation, target)
        })
    });
    output::complain(&errors);
    status
}

fn write(
    out: &mut impl Write,
    palette: Palette,
    report: &Report,
    ClusterReport { subject, answers, .. }: &ClusterReport,
    Explanation { facts, traces, .. }: &Explanation,
    target: Option<&str>,
) -> io::Result<()> {
    let heading = |text: &str| format!("\n{}", palette.paint(BOLD, text));
    let title = format!("{} {} at {}", subject.kind, label(*subject), subject.location);
    writeln!(out, "{}", palette.paint(BOLD, &inert(&title)))?;
    if let (Answers::Kkp { .. }, Some(release)) = (answers, report.release) {
        writeln!(out, "{}", describe_release(release))?;
    }

    writeln!(out, "{}", heading("Facts"))?;
    for fact in facts {
        paragraph(
            out,
            "  ",
            "    ",
            &format!("{} = {}", fact.name, fact.value.as_deref().unwrap_or("unknown")),
        )?;
        paragraph(out, "      ", "      ", &fact.source)?;
    }
    for trace in traces {
        writeln!(
            out,
            "{}",
            heading(&format!("Gate {}: {}", trace.decision.gate(), trace.decision.answer()))
        )?;
        write_trace(out, trace)?;
    }
    if let Answers::Kkp { assessment, .. } = answers {
        writeln!(out, "{}", heading("Upgrades"))?;
        upgrade_lines(assessment, target)
            .iter()
            .try_for_each(|line| paragraph(out, "  ", "    ", line))?;
    }
    for reported in report.findings.iter().filter(|it| it.subject == *subject) {
        let finding = &reported.finding;
        let title = format!("{}[{}]", finding.severity, inert(finding.code));
        writeln!(out, "\n{}", palette.paint(style_of(finding.severity), &title))?;
        paragraph(out, "  ", "  ", &finding.message)?;
        paragraph(out, "  remedy: ", "          ", &finding.remedy)?;
    }
    Ok(())
}

fn write_trace(out: &mut impl Write, Trace { decision, tried, .. }: &Trace) -> io::Result<()> {
    let mut line = |text: String| paragraph(out, "  ", "    ", &text);
    for (rule, outcome) in tried {
        match outcome {
            Tried::Failed(test) => line(format!("tried {rule}: it needs `{test}`"))?,
            Tried::Lacks(fact) => {
                line(format!("tried {rule}: `{fact}` is missing, so every value of it was tried"))?
            }
            Tried::Matched => {}
        }
    }
    line(match decision.rule().zip(decision.reason()) {
        Some((rule, reason)) => format!("decided by {rule}: {reason}"),
        None => decision.to_string(),
    })?;
    decision.remedy().map_or(Ok(()), |remedy| line(format!("remedy: {remedy}")))
}

fn upgrade_lines(assessment: &kkp::Assessment, target: Option<&str>) -> Vec<String> {
    let updates = match assessment.updates.as_deref() {
        None => "unknown".into(),
        Some([]) => "none".into(),
        Some(updates) => Vec::from_iter(updates.iter().map(ToString::to_string)).join(", "),
    };
    let route = match (target, &assessment.route) {
        (None, _) => "route: give --target-version to see one".into(),
        (Some(target), None) => format!("route to {target}: unknown"),
        (Some(target), Some(route)) => {
            let way = match &route.blocker {
                Some(blocker) => blocker.cause.clone(),
                None if route.steps.is_empty() => "it is already there".into(),
                None => describe_route(&route.steps),
            };
            format!("route to {target}: {}: {way}", route.verdict)
        }
    };
    let status = assessment.migration_status.map_or("unknown", kkp::MigrationStatus::name);
    vec![format!("migration status: {status}"), format!("updates: {updates}"), route]
}
