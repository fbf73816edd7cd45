//! `rules show` and `rules lint`.

use std::io::Write;
use std::path::{Path, PathBuf};

use ccm_gates::audit::Options;
use ccm_gates::manifest::RulesFile;
use ccm_gates::{Fault, Severity, kkp};

use crate::output::text::{count, describe_release, inert};
use crate::output::{self, diagnostic, emit};
use crate::{Failure, Status, input};

/// Prints the file in force: the user's `own`, or else the built-in one.
pub fn show(platform: &str, own: Option<&[u8]>) -> Result<Status, Failure> {
    let built_in = RulesFile::BUILT_IN
        .iter()
        .find(|(name, _)| *name == platform)
        .map(|(_, text)| text.as_bytes());
    let text = encoding_rs::UTF_8.decode(own.or(built_in).unwrap_or_default()).0;
    super::print(text.as_bytes())
}

pub fn lint(files: &[PathBuf], options: &Options) -> Result<Status, Failure> {
    let mut results = Vec::new();
    let mut errors = Vec::new();
    for path in files {
        match lint_file(path, options) {
            Ok(result) => results.push((input::location(path), result)),
            Err(Failure(more)) => errors.extend(more),
        }
    }
    let has_found = results.iter().any(|(_, (lints, _))| !lints.is_empty());
    let status = emit(Status::new(has_found, &errors), |out, palette| {
        for (location, (lints, release)) in results {
            let verdict =
                if lints.is_empty() { "clean".into() } else { count(lints.len(), "warning") };
            for lint in lints {
                write!(out, "{}", diagnostic(palette, Severity::Warning, &location.error(lint)))?;
            }
            let release =
                release.map_or_default(|release| format!(", under {}", describe_release(&release)));
            writeln!(out, "{}: {verdict}{release}", inert(&location.to_string()))?;
        }
        Ok(())
    });
    output::complain(&errors);
    status
}

/// The lints, and for a configuration the release that they hold for.
fn lint_file(
    path: &Path,
    options: &Options,
) -> Result<(Vec<Fault>, Option<kkp::Release>), Failure> {
    Ok(match input::rules_file(path)?.0 {
        RulesFile::Configuration(configuration) => {
            let release = options.release_for(configuration.kkp_version.as_ref());
            let release = release.map_err(|error| input::failure(path, error))?;
            let lints = configuration.lint(options.kkp_rules().clone(), release.clone());
            (lints.map_err(|error| input::failure(path, error))?, Some(release))
        }
        rules => (rules.table().map_or_default(|table| table.lint().to_vec()), None),
    })
}
