//! `check` and `doctor`, which make the same report of different objects.

use std::collections::BTreeSet;
use std::mem::ManuallyDrop;

use ccm_gates::audit::{self, Audit, Ignore, Options, Report};
use ccm_gates::{Location, Severity};

use crate::args::{CheckArgs, ReportFormat};
use crate::output::blocks::{self, Block};
use crate::output::text::join;
use crate::output::{self, emit, json, markdown, sarif, terminal};
use crate::{Failure, Status, input, problem};

pub fn check(args: &CheckArgs, options: Options) -> Result<Status, Failure> {
    let options = &prepare(args, options)?;
    let audit = ManuallyDrop::new(Audit::new(input::manifests(&args.inputs, options)?, options));
    conclude(audit.report(), args, options, blocks::of_audit)
}

pub fn doctor(args: &CheckArgs, mut options: Options) -> Result<Status, Failure> {
    options.now = Some(std::time::SystemTime::now());
    let options = &prepare(args, options)?;
    let documents = input::running(&args.inputs, options)?;
    conclude(audit::doctor(documents, options), args, options, blocks::of_diagnosis)
}

fn prepare(args: &CheckArgs, mut options: Options) -> Result<Options, Failure> {
    options.target.clone_from(&args.target_version);
    for Ignore { code, .. } in &args.ignores {
        let tables = [options.kkp_rules().table(), options.cluster_api_rules().table()];
        let known: BTreeSet<_> =
            tables.iter().flat_map(|table| table.findings()).map(|kind| &kind.code).collect();
        if !known.contains(code) {
            return Err(Failure::new(format!(
                "--ignore {code} can match nothing: unknown code; known: {}",
                join(known, ", ")
            )));
        }
    }
    Ok(options)
}

fn conclude(
    mut report: Report,
    args: &CheckArgs,
    options: &Options,
    arrange: fn(&Report) -> Vec<Block<'_>>,
) -> Result<Status, Failure> {
    report.ignore(&args.ignores);
    // Like the documents and the audit, it is left for the end of the process to free.
    let report = &*ManuallyDrop::new(report);
    let has_found = report.findings.iter().any(|found| found.finding.severity >= args.fail_on);
    let status = emit(Status::new(has_found, &report.errors), |out, palette| match args.output {
        ReportFormat::Table => terminal::write(out, palette, arrange(report), &report.errors),
        ReportFormat::Json => json::write(out, report),
        ReportFormat::Sarif => sarif::write(out, report, options),
        ReportFormat::Markdown => markdown::write(out, arrange(report), &report.errors),
    });
    let unused = report
        .unused_ignores
        .iter()
        .map(|ignore| problem(&Location::default(), format!("--ignore {ignore} matches nothing")));
    output::to_stderr(Severity::Warning, &unused.collect::<Vec<_>>());
    output::complain(&report.errors);
    status
}
