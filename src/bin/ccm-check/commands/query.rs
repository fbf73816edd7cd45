//! `query`.

use std::io::Write;

use ccm_gates::audit::Options;
use ccm_gates::kkp::Engine;
use ccm_gates::{Answer, AuthUrl, Inquiry, Table};

use super::explain::write_trace;
use super::source::GateSource;
use crate::args::QueryArgs;
use crate::output::emit;
use crate::output::text::{describe_release, inert};
use crate::{Failure, Status, input};

/// Asks the custom table if there is one, else the table that has the gate.
pub fn run(
    args: &QueryArgs,
    options: &Options,
    custom: Option<&Table>,
    has_own_cluster_api: bool,
) -> Result<Status, Failure> {
    let has_gate = |table: &Table| table.gates().any(|gate| gate == args.gate);
    let is_kkps = custom.is_none() && has_gate(options.kkp_rules().table());
    let cluster_api = || {
        Some(options.cluster_api_rules().table())
            .filter(|table| has_own_cluster_api || has_gate(table))
    };
    if !is_kkps && let Some(table) = custom.or_else(cluster_api) {
        return answer(table.ask(&args.provider).map_err(Failure::new)?, args, None);
    }
    let source = match &args.config {
        None => GateSource::Rules(None),
        Some(path) => match GateSource::read(path)? {
            configuration @ GateSource::Configuration(_) => configuration,
            _ => {
                return Err(input::failure(
                    path,
                    "--config takes a KubermaticConfiguration, not a rules table",
                ));
            }
        },
    };
    let engine = source.engine(options, None)?;
    answer(engine.ask(args.provider.parse().map_err(Failure::new)?), args, Some(&engine))
}

/// The arguments that put this question.
pub fn arguments(gate: &str, provider: &str, facts: &[(String, String)]) -> Vec<String> {
    let facts = facts.iter().flat_map(|(fact, value)| ["--fact".into(), format!("{fact}={value}")]);
    [gate, "--provider", provider].map(String::from).into_iter().chain(facts).collect()
}

/// The facts that the options give. KKP's defaults hold only where no `--fact` is given.
fn facts(args: &QueryArgs, has_defaults: bool) -> impl Iterator<Item = (&str, String)> {
    let is_set = |network: &Option<String>| {
        network.as_ref().map(|name| !name.is_empty()).or(has_defaults.then_some(false))
    };
    let running =
        args.control_plane_version.as_ref().or(args.version.as_ref().filter(|_| has_defaults));
    let named = [
        ("version", args.version.as_ref().map(ToString::to_string)),
        ("controlPlaneVersion", running.map(ToString::to_string)),
        ("authHost", args.auth_url.as_deref().map(|url| AuthUrl::from(url).host().into())),
        ("clusterNetwork", is_set(&args.cluster_network).map(|flag| flag.to_string())),
        ("datacenterNetwork", is_set(&args.datacenter_network).map(|flag| flag.to_string())),
    ];
    let named = named.into_iter().filter_map(|(fact, value)| Some((fact, value?)));
    named.chain(args.facts.iter().map(|(fact, value)| (fact.as_str(), value.clone())))
}

fn answer(inquiry: Inquiry, args: &QueryArgs, engine: Option<&Engine>) -> Result<Status, Failure> {
    let has_defaults = engine.is_some() && args.facts.is_empty();
    let inquiry = facts(args, has_defaults)
        .try_fold(inquiry, |inquiry, (fact, value)| inquiry.with(fact, &value))
        .map_err(Failure::new)?;
    let decision = inquiry.decide(&args.gate).map_err(Failure::new)?;
    let status = match decision.answer() {
        Answer::Yes => Status::Fine,
        Answer::No => Status::Found,
        Answer::Unknown => Status::Trouble,
    };
    emit(status, |out, _| {
        writeln!(out, "{}", decision.answer())?;
        if let Some((reason, rule)) = decision.reason().zip(decision.rule()) {
            writeln!(out, "{} (rule {})", inert(reason), inert(rule))?;
        }
        if let Some(fact) = decision.missing().map(inert) {
            let option = match &*fact {
                _ if !has_defaults => format!("--fact {fact}=VALUE"),
                "authHost" => "--auth-url".into(),
                _ => "--version".into(),
            };
            writeln!(out, "it turns on `{fact}`; supply that with {option}")?;
        }
        if let Some(remedy) = decision.remedy() {
            writeln!(out, "remedy: {}", inert(remedy))?;
        }
        if args.explain {
            inquiry
                .explain()
                .iter()
                .filter(|trace| trace.decision == decision)
                .try_for_each(|trace| write_trace(out, trace))?;
        }
        engine.map_or(Ok(()), |engine| writeln!(out, "{}", describe_release(engine.release())))
    })
}
