//! `query`.

use std::io::Write;

use ccm_gates::audit::Options;
use ccm_gates::kkp::{Gate, Question};
use ccm_gates::{Answer, AuthUrl, Fact};

use super::source::Source;
use crate::args::Query;
use crate::output::emit;
use crate::output::text::{describe_release, inert};
use crate::{Failure, Status, input};

pub fn run(args: &Query, options: &Options) -> Result<Status, Failure> {
    let source = match &args.config {
        None => Source::Rules(None),
        Some(path) => match Source::read(path)? {
            configuration @ Source::Configuration(_) => configuration,
            _ => {
                return Err(input::failure(
                    path,
                    "--config takes a KubermaticConfiguration, not a rules table",
                ));
            }
        },
    };
    let engine = source.engine(options, None)?;

    let is_set = |network: &Option<String>| Some(network.as_ref().is_some_and(|it| !it.is_empty()));
    let mut question = Question::new(args.provider);
    question.version = args.version.clone();
    question.control_plane_version = args.control_plane_version.clone();
    question.auth_url = args.auth_url.as_deref().map(AuthUrl::from);
    question.cluster_network = is_set(&args.cluster_network);
    question.datacenter_network = is_set(&args.datacenter_network);

    let decision = engine.decide(args.gate, &question);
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
        if let Some(fact) = decision.missing() {
            let option = if fact == Fact::AuthHost { "--auth-url" } else { "--version" };
            writeln!(out, "it turns on `{fact}`; supply that with {option}")?;
        }
        if let Some(remedy) = decision.remedy() {
            writeln!(out, "remedy: {}", inert(remedy))?;
        }
        writeln!(out, "{}", describe_release(engine.release()))
    })
}

/// The arguments with which `query` asks this question.
pub fn arguments(gate: Gate, question: &Question) -> Vec<String> {
    let network = |is_set: Option<bool>| (is_set == Some(true)).then(|| "some-network".to_owned());
    let options = [
        ("--provider", Some(question.provider.to_string())),
        ("--version", question.version.as_ref().map(ToString::to_string)),
        (
            "--control-plane-version",
            question.control_plane_version.as_ref().map(ToString::to_string),
        ),
        ("--auth-url", question.auth_url.as_ref().map(|url| format!("https://{}/v3", url.host()))),
        ("--cluster-network", network(question.cluster_network)),
        ("--datacenter-network", network(question.datacenter_network)),
    ];
    let given = options.into_iter().filter_map(|(option, value)| Some([option.to_owned(), value?]));
    [gate.to_string()].into_iter().chain(given.flatten()).collect()
}
