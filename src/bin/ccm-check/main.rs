//! `ccm-check`: arguments, files, printing and exit codes. Every answer comes from the library.

mod args;
mod commands;
mod input;
mod output;

use std::process::ExitCode;

use ccm_gates::{Fault, FaultKind, InputError, Location};
use clap::Parser;

/// How a command ended; the number is its exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    /// Yes, clean, or no difference.
    Fine = 0,
    /// No, a finding, a refusal or a difference.
    Found = 1,
    /// A wrong call, an unknown answer, or input that could not be read.
    Trouble = 2,
}

impl Status {
    fn new(has_found: bool, errors: &[InputError]) -> Self {
        match (errors.is_empty(), has_found) {
            (false, _) => Self::Trouble,
            (true, true) => Self::Found,
            (true, false) => Self::Fine,
        }
    }
}

/// What keeps a command from doing its work at all.
struct Failure(Vec<InputError>);

impl Failure {
    fn new(problem: impl ToString) -> Self {
        Self(vec![self::problem(&Location::default(), problem)])
    }

    fn within(location: &Location, faults: impl IntoIterator<Item = Fault>) -> Self {
        Self(faults.into_iter().map(|fault| location.error(fault)).collect())
    }
}

fn problem(location: &Location, problem: impl ToString) -> InputError {
    location.error(Fault::new(FaultKind::Invalid, problem.to_string()))
}

fn main() -> ExitCode {
    let status = commands::run(args::Cli::parse()).unwrap_or_else(|Failure(errors)| {
        output::complain(&errors);
        Status::Trouble
    });
    ExitCode::from(status as u8)
}
