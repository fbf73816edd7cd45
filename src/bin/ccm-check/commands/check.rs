//! `check`.

use ccm_gates::audit::{Audit, Ignore, Options};
use ccm_gates::{Fault, Location, Severity, Table};

use crate::args::{Check, ReportFormat};
use crate::output::{self, emit, json, markdown, sarif, terminal};
use crate::{Failure, Status, input};

pub fn run(args: &Check, mut options: Options) -> Result<Status, Failure> {
    args.ignores.iter().try_for_each(|ignore| check_code(ignore, &options))?;
    options.target = args.target_version.as_ref().map(|target| target.version.clone());
    let target = args.target_version.as_ref().map(|target| target.text.as_str());

    let documents = input::documents(&args.inputs, &options);
    let audit = Audit::new(&documents, &options);
    let mut report = audit.report();
    let unused = report.ignore(&args.ignores);

    let has_found = report.findings.iter().any(|it| it.finding.severity >= args.fail_on);
    let status = emit(Status::new(has_found, report.errors), |out, palette| match args.output {
        ReportFormat::Table => terminal::write(out, palette, &report, &options, target),
        ReportFormat::Json => json::write_report(out, &report, target, &unused),
        ReportFormat::Sarif => sarif::write(out, &report, &options),
        ReportFormat::Markdown => markdown::write(out, &report, &options, target),
    });
    let warning = |ignore| {
        Location::default().error(Fault::new(
            ccm_gates::FaultKind::Invalid,
            format!("--ignore {ignore} matches nothing"),
        ))
    };
    output::to_stderr(Severity::Warning, &Vec::from_iter(unused.into_iter().map(warning)));
    output::complain(report.errors);
    status
}

fn check_code(Ignore { code, .. }: &Ignore, options: &Options) -> Result<(), Failure> {
    let codes = |table: &Table| Vec::from_iter(table.findings().iter().map(|it| it.code.clone()));
    let mut known =
        [codes(options.kkp_rules().table()), codes(options.cluster_api_rules().table())].concat();
    if known.contains(code) {
        return Ok(());
    }
    known.sort();
    known.dedup();
    Err(Failure::new(format!(
        "--ignore {code} can match nothing: unknown code; known: {}",
        known.join(", ")
    )))
}
