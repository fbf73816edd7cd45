//! `check` and `doctor`, which make the same report of different objects.

use std::mem::ManuallyDrop;
use std::time::SystemTime;

use ccm_gates::audit::{self, Audit, Options, Report};
use ccm_gates::{Location, Severity};

use super::ignores::Ignores;
use crate::args::{CheckArgs, ReportFormat};
use crate::output::blocks::{self, Block};
use crate::output::{self, emit, json, markdown, sarif, terminal};
use crate::{Failure, Status, input, problem};

pub fn check(args: &CheckArgs, mut options: Options) -> Result<Status, Failure> {
    options.target.clone_from(&args.target_version);
    let ignores = Ignores::new(args, &options)?;
    let audit = ManuallyDrop::new(Audit::new(input::manifests(&args.inputs, &options)?, &options));
    let mut report = audit.report();
    ignores.apply(&mut report);
    conclude(report, args, &options, blocks::of_audit)
}

pub fn doctor(args: &CheckArgs, mut options: Options) -> Result<Status, Failure> {
    options.target.clone_from(&args.target_version);
    options.now = Some(SystemTime::now());
    let ignores = Ignores::new(args, &options)?;
    let mut report = audit::doctor(input::running(&args.inputs, &options)?, &options);
    ignores.apply(&mut report);
    conclude(report, args, &options, blocks::of_diagnosis)
}

fn conclude(
    report: Report,
    args: &CheckArgs,
    options: &Options,
    arrange: fn(&Report) -> Vec<Block<'_>>,
) -> Result<Status, Failure> {
    // Like the documents and the audit, it is left for the end of the process to free.
    let report = &*ManuallyDrop::new(report);
    let has_found = report.findings.iter().any(|found| found.finding.severity >= args.fail_on);
    let status = emit(Status::new(has_found, &report.errors), |out, palette| match args.output {
        ReportFormat::Table => terminal::write(out, palette, arrange(report), &report.errors),
        ReportFormat::Json => json::write(out, report),
        ReportFormat::Sarif => sarif::write(out, report, options),
        ReportFormat::Markdown => markdown::write(out, arrange(report), &report.errors),
    });

    let unused =
        report.unused_ignores.iter().map(|ignore| format!("--ignore {ignore} matches nothing"));
    let cut = sarif::cut_notice(report).filter(|_| matches!(args.output, ReportFormat::Sarif));
    let warnings: Vec<_> =
        unused.chain(cut).map(|text| problem(&Location::default(), text)).collect();
    output::to_stderr(Severity::Warning, &warnings);
    output::complain(&report.errors);
    status
}
