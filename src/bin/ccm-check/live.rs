//! Reads API servers through the user's own kubectl, so that all its authentication works.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use ccm_gates::audit::Options;
use ccm_gates::manifest::{self, Document};
use ccm_gates::{Fault, Source, cluster_api, kkp};
use rayon::prelude::*;

/// The objects of each context, or of the current one.
pub fn documents(contexts: &[String], options: &Options) -> Vec<Document> {
    // Named, so that a printed command still goes there after the user has moved on.
    let current = || {
        let name = kubectl("", &["config", "current-context"]).unwrap_or_default();
        vec![String::from_utf8_lossy(&name).trim().to_owned()]
    };
    let contexts = if contexts.is_empty() { current() } else { contexts.to_vec() };
    contexts.iter().flat_map(|context| read_context(context, options)).collect()
}

fn read_context(context: &str, options: &Options) -> Vec<Document> {
    let source = Source::Context(context.into());
    let unreadable = |problem: String| {
        vec![Document::unreadable(
            source.clone(),
            Fault::new(ccm_gates::FaultKind::Invalid, problem),
        )]
    };
    let served = match served_resources(context) {
        Ok(served) => served,
        Err(problem) => return unreadable(problem),
    };
    let wanted = Vec::from_iter(served.lines().filter(|resource| is_wanted(resource, options)));
    if wanted.is_empty() {
        return unreadable("the server has no KKP or Cluster API resource type".into());
    }
    // One list each, so that a forbidden one is named and hides no other.
    let list =
        |resource| match kubectl(context, &["get", resource, "--all-namespaces", "-o", "json"]) {
            Ok(bytes) => manifest::read(source.clone(), &bytes),
            Err(failed) => unreadable(format!("cannot list {resource}: {}", failed.message)),
        };
    wanted.into_par_iter().flat_map_iter(list).collect()
}

/// Lines such as `seeds.kubermatic.k8c.io`.
fn served_resources(context: &str) -> Result<String, String> {
    let names = kubectl(context, &["api-resources", "-o", "name"]).or_else(|failed| {
        // A broken metrics server fails discovery too, but takes nothing of ours with it.
        let is_ours = [kkp::GROUP, cluster_api::GROUP].iter().any(|it| failed.message.contains(it));
        if is_ours || failed.stdout.is_empty() {
            return Err(format!(
                "cannot ask the server for its resource types: {}",
                failed.message
            ));
        }
        Ok(failed.stdout)
    })?;
    Ok(String::from_utf8_lossy(&names).into_owned())
}

fn is_wanted(resource: &str, options: &Options) -> bool {
    let (plural, group) = resource.split_once('.').unwrap_or_default();
    let is_named =
        |kind: &str| matches!(plural.strip_prefix(&kind.to_ascii_lowercase()), Some("s" | "es"));
    if group == kkp::GROUP {
        return kkp::KINDS.into_iter().any(is_named);
    }
    cluster_api::is_group(group) && options.cluster_api_rules().kinds().any(|kind| is_named(&kind))
}

#[derive(Default)]
struct Failed {
    message: String,
    stdout: Vec<u8>,
}

fn kubectl(context: &str, arguments: &[&str]) -> Result<Vec<u8>, Failed> {
    let mut command = Command::new("kubectl");
    command.args(arguments).stdin(Stdio::inherit());
    if !context.is_empty() {
        command.args(["--context", context]);
    }
    let output = command.output().map_err(|error| {
        let message = match error.kind() {
            ErrorKind::NotFound => "kubectl is not on the PATH".into(),
            _ => format!("cannot run kubectl: {error}"),
        };
        Failed { message, ..Failed::default() }
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    // The last line is kubectl's verdict. Those before it are logs, an auth plugin's among them.
    let stderr = String::from_utf8_lossy(&output.stderr);
    let verdict = stderr.lines().rfind(|line| !line.trim().is_empty());
    let message =
        verdict.map_or(format!("kubectl ended with {}", output.status), without_user_info);
    Err(Failed { message, stdout: output.stdout })
}

/// A kubeconfig's server or proxy URL may carry a password.
fn without_user_info(message: &str) -> String {
    let words =
        message.split(' ').map(|word| match (word.split_once("://"), word.rsplit_once('@')) {
            (Some((scheme, _)), Some((_, host))) => format!("{scheme}://{host}"),
            _ => word.to_owned(),
        });
    Vec::from_iter(words).join(" ")
}
