//! Standard output and standard error, and the forms of a report.

pub mod blocks;
pub mod grid;
pub mod groups;
pub mod json;
pub mod kubectl;
pub mod markdown;
pub mod runbook;
pub mod sarif;
mod sections;
pub mod summary;
pub mod terminal;
pub mod text;

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use anstream::{AutoStream, ColorChoice};
use ccm_gates::{InputError, Severity};

use crate::{Failure, Status};
use text::{Palette, inert};

pub type Out = BufWriter<AutoStream<StdoutLock<'static>>>;

/// Writes a command's result. A reader that has seen enough changes nothing about the status.
pub fn emit(
    status: Status,
    write: impl FnOnce(&mut Out, Palette) -> io::Result<()>,
) -> Result<Status, Failure> {
    let is_coloured = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let stream = AutoStream::always(io::stdout().lock());
    let mut out = BufWriter::with_capacity(64 * 1024, stream);
    match write(&mut out, Palette { is_coloured }).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(status),
    }
}

/// One line as a compiler would write it, so that editors can jump to it.
pub fn diagnostic(
    palette: Palette,
    severity: Severity,
    InputError { location, message, .. }: &InputError,
) -> String {
    let place = inert(&location.to_string()).into_owned();
    let place = if place.is_empty() { place } else { place + ": " };
    format!(
        "{place}{}: {}\n",
        palette.paint(text::style_of(severity), severity.name()),
        inert(message)
    )
}

pub fn complain(errors: &[InputError]) {
    to_stderr(Severity::Error, errors);
}

pub fn to_stderr(severity: Severity, problems: &[InputError]) {
    let palette = Palette { is_coloured: true };
    let lines: String =
        problems.iter().map(|problem| diagnostic(palette, severity, problem)).collect();
    // There is nowhere left to report a failure to.
    let _ = anstream::stderr().write_all(lines.as_bytes());
}
