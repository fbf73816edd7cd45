//! `explain`.

use std::collections::HashMap;
use std::io::{self, Write};

use ccm_gates::analysis::{Explanation, Trace, Tried};
use ccm_gates::audit::{Audit, Migration, Options, Report, Row};
use ccm_gates::{Location, kkp};

use crate::args::ExplainArgs;
use crate::output::groups::describe_route;
use crate::output::text::{BOLD, Palette, describe_release, inert, join, paragraph, style_of};
use crate::output::{self, emit};
use crate::{Failure, Status, input, problem};

pub fn run(args: &ExplainArgs, mut options: Options) -> Result<Status, Failure> {
    options.target.clone_from(&args.target_version);
    let audit = Audit::new(input::manifests(&args.inputs, &options)?, &options);
    let mut report = audit.report();
    let found = audit.explain(&args.name);
    if found.is_empty() {
        let absent =
            format!("no cluster that could be judged has the name or display name `{}`", args.name);
        report.errors.push(problem(&Location::default(), absent));
    }
    let mut findings = HashMap::<_, Vec<_>>::new();
    report
        .findings
        .iter()
        .for_each(|found| findings.entry(&found.subject).or_default().push(&*found.finding));
    let status = emit(Status::new(false, &report.errors), |out, palette| {
        found.iter().enumerate().try_for_each(|(index, (row, explanation))| {
            write!(out, "{}", if index == 0 { "" } else { "\n" })?;
            write(out, palette, &report, row, explanation)?;
            findings
                .get(&row.subject)
                .into_iter()
                .flatten()
                .try_for_each(|finding| write_finding(out, palette, finding))
        })
    });
    output::complain(&report.errors);
    status
}

fn write(
    out: &mut impl Write,
    palette: Palette,
    report: &Report,
    Row { subject, answers, .. }: &Row,
    Explanation { facts, traces, .. }: &Explanation,
) -> io::Result<()> {
    let heading = |text: &str| format!("\n{}", palette.paint(BOLD, &inert(text)));
    let title = format!("{} {subject} at {}", subject.kind, subject.location);
    writeln!(out, "{}", palette.paint(BOLD, &inert(&title)))?;
    if let (Some(_), Some(release)) = (&answers.migration, &report.release) {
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
    if let Some(migration) = &answers.migration {
        writeln!(out, "{}", heading("Upgrades"))?;
        upgrade_lines(migration).iter().try_for_each(|line| paragraph(out, "  ", "    ", line))?;
    }
    Ok(())
}

fn write_finding(
    out: &mut impl Write,
    palette: Palette,
    finding: &ccm_gates::Finding,
) -> io::Result<()> {
    let title = format!("{}[{}]", finding.severity, inert(&finding.code));
    writeln!(out, "\n{}", palette.paint(style_of(finding.severity), &title))?;
    paragraph(out, "  ", "  ", &finding.message)?;
    paragraph(out, "  remedy: ", "          ", &finding.remedy)
}

pub fn write_trace(out: &mut impl Write, Trace { decision, tried, .. }: &Trace) -> io::Result<()> {
    let mut line = |text: String| paragraph(out, "  ", "    ", &text);
    for (rule, outcome) in tried {
        match outcome {
            Tried::Failed(test) => line(format!("tried {rule}: it needs `{test}`"))?,
            Tried::Lacks(fact) => {
                line(format!("tried {rule}: `{fact}` is missing, so every value of it was tried"))?
            }
            _ => {}
        }
    }
    line(match decision.rule().zip(decision.reason()) {
        Some((rule, reason)) => format!("decided by {rule}: {reason}"),
        None => decision.to_string(),
    })?;
    decision.remedy().map_or(Ok(()), |remedy| line(format!("remedy: {remedy}")))
}

fn upgrade_lines(migration: &Migration) -> [String; 3] {
    let updates = match &migration.updates {
        None => "unknown".into(),
        Some(updates) if updates.is_empty() => "none".into(),
        Some(updates) => join(updates.iter(), ", "),
    };
    let route = migration.upgrade.as_ref().map_or(
        "route: give --target-version to see one".into(),
        |upgrade| {
            let way = match &upgrade.blocker {
                Some(blocker) => blocker.clone(),
                None if upgrade.steps.is_empty() => "it is already there".into(),
                None => describe_route(&upgrade.steps),
            };
            format!(
                "route to {}: {}",
                upgrade.target,
                upgrade.verdict.map_or("unknown".into(), |verdict| format!("{verdict}: {way}"))
            )
        },
    );
    let status = migration.status.map_or("unknown", kkp::MigrationStatus::name);
    [
        format!("migration status: {status}"),
        format!("updates that KKP accepts, lower patches included: {updates}"),
        route,
    ]
}
