//! `runbook`.

use ccm_gates::Severity;
use ccm_gates::audit::{Audit, Options};
use ccm_gates::kkp::RunbookError;

use crate::args::{DocumentFormat, RunbookArgs};
use crate::output::{self, emit, json, runbook};
use crate::{Failure, Status, input};

pub fn run(args: &RunbookArgs, mut options: Options) -> Result<Status, Failure> {
    options.target.clone_from(&args.target_version);
    let goal = options
        .known_releases()
        .find(Some(&args.to_kkp))
        .map_err(|error| Failure::new(format!("--to-kkp: {error}")))?;
    let audit = Audit::new(input::manifests(&args.inputs, &options)?, &options);
    let runbook = audit.runbook(&goal).map_err(|error| {
        output::complain(audit.errors());
        match error {
            RunbookError::PresentUnknown => {
                Failure::new(format!("{error}; name it with --kkp-release"))
            }
            _ => Failure::new(format!("--to-kkp: {error}")),
        }
    })?;
    let has_found = runbook.phases.iter().any(|phase| !phase.blockers.is_empty())
        || runbook.findings.iter().any(|found| found.finding.severity == Severity::Error);
    let status = emit(Status::new(has_found, &runbook.errors), |out, palette| match args.output {
        DocumentFormat::Table => runbook::write_table(out, palette, &runbook),
        DocumentFormat::Markdown => runbook::write_markdown(out, &runbook),
        DocumentFormat::Json => json::write(out, &runbook),
    });
    output::complain(&runbook.errors);
    status
}
