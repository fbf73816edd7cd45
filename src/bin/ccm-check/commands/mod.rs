//! One module for each command.

mod check;
mod diff;
mod explain;
mod matrix;
mod plan;
mod query;
mod rules;
mod source;

use std::collections::BTreeMap;
use std::io::Write;

use ccm_gates::Platform;
use ccm_gates::audit::Options;
use ccm_gates::kkp::Release;
use ccm_gates::manifest::Policy;
use clap::CommandFactory;

use crate::args::{Cli, Command, Rules};
use crate::output::emit;
use crate::{Failure, Status, input};

pub fn run(cli: Cli) -> Result<Status, Failure> {
    let (mut options, mut own_tables) = (Options::default(), BTreeMap::new());
    options.release = cli.kkp_release;
    for path in &cli.rules {
        let (policy, bytes) = input::policy(path)?;
        let platform = match policy {
            Policy::KkpRules(rules) => {
                options.set_kkp_rules(rules);
                Platform::Kkp
            }
            Policy::ClusterApiRules(rules) => {
                options.set_cluster_api_rules(rules);
                Platform::ClusterApi
            }
            Policy::Configuration(_) => {
                return Err(input::failure(
                    path,
                    "--rules takes a rules table, not a KubermaticConfiguration",
                ));
            }
        };
        if own_tables.insert(platform, bytes).is_some() {
            return Err(input::failure(
                path,
                format!("--rules names a second table for {platform}"),
            ));
        }
    }
    match cli.command {
        _ if cli.version => version(),
        Some(Command::Check(args)) => check::run(&args, options),
        Some(Command::Query(args)) => query::run(&args, &options),
        Some(Command::Explain(args)) => explain::run(&args, options),
        Some(Command::Plan(args)) => plan::run(&args, &options),
        Some(Command::Rules(Rules::Show { name })) => {
            rules::show(name, own_tables.get(&name).map(Vec::as_slice))
        }
        Some(Command::Rules(Rules::Lint { files })) => rules::lint(&files, &options),
        Some(Command::Rules(Rules::Matrix { source, output })) => {
            matrix::run(source.as_deref(), output, &options)
        }
        Some(Command::Rules(Rules::Diff { old, new, output })) => {
            diff::run([&old, &new], output, &options)
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "ccm-check", &mut script);
            emit(Status::Fine, |out, _| out.write_all(&script))
        }
        None => Err(Failure::new("a command is required; see --help")),
    }
}

fn version() -> Result<Status, Failure> {
    let releases = Vec::from_iter(Release::all().map(|release| release.minor().to_string()));
    emit(Status::Fine, |out, _| {
        writeln!(out, "ccm-check {}", env!("CARGO_PKG_VERSION"))?;
        writeln!(out, "KKP releases: {}", releases.join(", "))?;
        let minors = ccm_gates::known_minors();
        writeln!(out, "Kubernetes cloud flags: {} to {}", minors.start(), minors.end())
    })
}
