//! One module for each command.

mod check;
mod diff;
mod explain;
mod ignores;
mod matrix;
mod plan;
mod prove;
mod query;
mod rules;
mod runbook;
mod source;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use ccm_gates::Table;
use ccm_gates::audit::Options;
use ccm_gates::manifest::RulesFile;
use clap::CommandFactory;

use crate::args::{Cli, Command, RulesCommand};
use crate::output::emit;
use crate::output::text::join;
use crate::{Failure, Status, input};

/// What `--rules` has given.
#[derive(Default)]
struct OwnRules {
    options: Options,
    custom: Option<Table>,
    texts: BTreeMap<&'static str, Vec<u8>>,
}

pub fn run(cli: Cli) -> Result<Status, Failure> {
    let OwnRules { mut options, custom, texts } = OwnRules::read(&cli.rules)?;
    let release = cli.kkp_release.map(|version| options.known_releases().find(Some(&version)));
    options.release =
        release.transpose().map_err(|error| Failure::new(format!("--kkp-release: {error}")))?;
    match (cli.command, custom) {
        _ if cli.version => version(&options),
        (Some(Command::Query(args)), custom) => {
            query::run(&args, &options, custom.as_ref(), texts.contains_key("cluster-api"))
        }
        (Some(Command::Rules(RulesCommand::Matrix { source, output })), custom) => {
            matrix::run(source.as_deref(), custom, output, &options)
        }
        (_, Some(_)) => Err(Failure::new(
            "a custom table reads no objects; only `query` and `rules matrix` take one with --rules",
        )),
        (Some(Command::Check(args)), _) => check::check(&args, options),
        (Some(Command::Doctor(args)), _) => check::doctor(&args, options),
        (Some(Command::Explain(args)), _) => explain::run(&args, options),
        (Some(Command::Plan(args)), _) => plan::run(&args, &options),
        (Some(Command::Runbook(args)), _) => runbook::run(&args, options),
        (Some(Command::Policy { action }), _) => {
            print(options.cluster_api_rules().admission_policy(action).as_bytes())
        }
        (Some(Command::Rules(RulesCommand::Show { name })), _) => {
            rules::show(&name, texts.get(&*name).map(Vec::as_slice))
        }
        (Some(Command::Rules(RulesCommand::Lint { files })), _) => rules::lint(&files, &options),
        (Some(Command::Rules(RulesCommand::Test { files })), _) => prove::run(&files),
        (Some(Command::Rules(RulesCommand::Diff { old, new, output })), _) => {
            diff::run([&old, &new], output, &options)
        }
        (Some(Command::Completions { shell }), _) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "ccm-check", &mut script);
            print(&script)
        }
        (None, _) => Err(Failure::new("a command is required; see --help")),
    }
}

impl OwnRules {
    fn read(paths: &[PathBuf]) -> Result<Self, Failure> {
        let mut own = Self::default();
        let mut history = None;
        let mut catalog = None;
        for path in paths {
            let (policy, bytes) = input::rules_file(path)?;
            let platform = policy.platform().ok_or_else(|| {
                input::failure(path, "--rules takes a rules table, not a KubermaticConfiguration")
            })?;
            if own.texts.insert(platform, bytes).is_some() {
                return Err(input::failure(
                    path,
                    format!("--rules names a second table for {platform}"),
                ));
            }
            own.options.rules_files.push(path.to_string_lossy().into());
            match policy {
                RulesFile::KkpRules(rules) => own.options.set_kkp_rules(rules),
                RulesFile::ClusterApiRules(rules) => own.options.set_cluster_api_rules(rules),
                RulesFile::Custom(table) => own.custom = Some(*table),
                RulesFile::Releases(releases) => own.options.releases = Some(releases),
                RulesFile::History(read) => history = Some(read),
                RulesFile::Catalog(read) => catalog = Some(read),
                _ => {}
            }
        }
        if let Some(history) = history {
            own.options.set_cluster_api_rules(
                own.options.cluster_api_rules().clone().with_history(history.into()),
            );
        }
        if let Some(catalog) = catalog {
            own.options.set_cluster_api_rules(
                own.options.cluster_api_rules().clone().with_catalog(catalog.into()),
            );
        }
        Ok(own)
    }
}

fn print(text: &[u8]) -> Result<Status, Failure> {
    emit(Status::Fine, |out, _| out.write_all(text))
}

fn version(options: &Options) -> Result<Status, Failure> {
    let releases = join(options.known_releases().iter().map(|release| release.minor()), ", ");
    let version = env!("CARGO_PKG_VERSION");
    let minors = options.cluster_api_rules().history().known();
    let oldest = minors.start();
    let newest = minors.end();
    print(format!("ccm-check {version}\nKKP releases: {releases}\nKubernetes cloud flags: {oldest} to {newest}\n").as_bytes())
}
