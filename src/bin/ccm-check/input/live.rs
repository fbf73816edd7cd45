//! Reads API servers through the user's own kubectl, so that all its authentication works.

use std::io::Write;
use std::process::Command;
use std::time::Duration;

use ccm_gates::Source;
use ccm_gates::audit::Options;
use ccm_gates::manifest::{Content, Document, Reader, is_our_group, names_our_group};
use indexmap::IndexSet;
use rayon::prelude::*;

use super::files::unreadable;
use super::program::{self, Ended};
use crate::args::Inputs;
use crate::output::text::inert;

pub const EVERYWHERE: &str = "--all-namespaces";
const ADDONS: &str = ".addons.cluster.x-k8s.io";

/// A call mostly waits for the server, so more run at once than there are cores.
pub fn side_by_side<T: Send, U: Send>(
    calls: Vec<T>,
    call: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    let all = || calls.into_par_iter().with_max_len(1).map(call).collect();
    match rayon::ThreadPoolBuilder::new().num_threads(8).build() {
        Ok(pool) => pool.install(all),
        Err(_) => all(),
    }
}

pub struct Server<'a> {
    context: &'a str,
    timeout: Duration,
    pub reader: Reader<'a>,
}

/// The objects of each context, or of the current one.
pub fn documents(inputs: &Inputs, reader: Reader, options: &Options) -> Vec<Document> {
    let server = |context| Server { context, timeout: inputs.timeout(), reader };
    // Named, so that a printed command still goes there after the user has moved on.
    let current = || {
        String::from_utf8_lossy(
            &server("").output(&["config", "current-context"]).unwrap_or_default(),
        )
        .trim()
        .into()
    };
    let contexts =
        if inputs.contexts.is_empty() { vec![current()] } else { inputs.contexts.clone() };
    let read = |server: Server| match reader {
        Reader::Running(_) => server.running(options),
        _ => server.manifests(options),
    };
    IndexSet::<_>::from_iter(&contexts)
        .into_iter()
        .flat_map(|context| read(Server { context, ..server("") }))
        .collect()
}

impl Server<'_> {
    pub fn source(&self) -> Source {
        Source::Context(self.context.into())
    }

    fn manifests(&self, options: &Options) -> Vec<Document> {
        let (served, problem) = self.served_resources();
        let wanted: Vec<_> =
            served.lines().filter(|resource| is_wanted(resource, options)).collect();
        let problem = problem.or(wanted
            .is_empty()
            .then(|| "the server has no KKP or Cluster API resource type".into()));
        // One list each, so that a forbidden one is named and hides no other.
        let list = |resource: &str| match self.list(resource, &[EVERYWHERE]) {
            Err(problem) if resource.ends_with(ADDONS) && is_forbidden(&problem) => {
                vec![Document::new(self.source(), Content::AddonsHidden)]
            }
            listed => listed.unwrap_or_else(|problem| vec![unreadable(self.source(), problem)]),
        };
        let mut documents: Vec<_> = side_by_side(wanted, list).into_iter().flatten().collect();
        documents.extend(self.config_maps(&documents));
        documents.extend(problem.map(|problem| unreadable(self.source(), problem)));
        documents
    }

    /// Only those that a ClusterResourceSet names.
    fn config_maps(&self, documents: &[Document]) -> Vec<Document> {
        let mut named = IndexSet::new();
        for document in documents {
            if let Content::ClusterApi(object) = &document.content {
                named.extend(
                    object
                        .config_maps()
                        .filter(|name| *name != "kubeadm-config")
                        .map(|name| (&object.namespace, name)),
                );
            }
        }
        let get = |(namespace, name): (&String, &str)| match self
            .list(&format!("configmaps/{name}"), &["--namespace", namespace])
        {
            Ok(found) => found,
            Err(problem) if problem.contains("(NotFound)") => Vec::new(),
            Err(problem) if is_forbidden(&problem) => {
                vec![Document::new(self.source(), Content::AddonsHidden)]
            }
            Err(problem) => vec![unreadable(self.source(), problem)],
        };
        side_by_side(named.into_iter().collect(), get).into_iter().flatten().collect()
    }

    pub fn list(&self, resource: &str, scope: &[&str]) -> Result<Vec<Document>, String> {
        let bytes = self.output(&[&["get", resource], scope, &["-o", "json"]].concat());
        Ok(self.reader.read(
            self.source(),
            &bytes.map_err(|problem| format!("cannot list {resource}: {problem}"))?,
        ))
    }

    /// Lines such as `seeds.kubermatic.k8c.io`, and why some of ours may be missing.
    fn served_resources(&self) -> (String, Option<String>) {
        let (served, problem) = match self.run(&["api-resources", "-o", "name"]) {
            Err(problem) => (Vec::new(), Some(problem)),
            // A broken metrics server fails discovery too, but takes nothing of ours with it.
            Ok(ended) => {
                let about_ours =
                    ended.stderr.lines().rfind(|line| names_our_group(line)).map(without_user_info);
                let problem = about_ours
                    .or((!ended.is_success && ended.stdout.is_empty()).then(|| verdict(&ended)));
                (ended.stdout, problem)
            }
        };
        let problem = problem
            .map(|problem| format!("cannot ask the server for its resource types: {problem}"));
        (String::from_utf8_lossy(&served).into(), problem)
    }

    pub fn output(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        let ended = self.run(arguments)?;
        if ended.is_success { Ok(ended.stdout) } else { Err(verdict(&ended)) }
    }

    fn run(&self, arguments: &[&str]) -> Result<Ended, String> {
        let mut command = Command::new("kubectl");
        command.args(arguments);
        if !self.context.is_empty() {
            command.args(["--context", self.context]);
        }
        program::run(command, self.timeout, show_prompts)
    }
}

fn is_wanted(resource: &str, options: &Options) -> bool {
    let (plural, group) = resource.split_once('.').unwrap_or_default();
    let is_named = |kind: &String| {
        let kind = kind.to_ascii_lowercase();
        let stem = kind.strip_suffix('y').unwrap_or(&kind);
        matches!(plural.strip_prefix(stem), Some("s" | "es" | "ies" | "ys"))
    };
    is_our_group(group) && options.kinds_in(group).iter().any(is_named)
}

pub fn is_forbidden(problem: &str) -> bool {
    problem.to_ascii_lowercase().contains("forbidden")
}

/// kubectl's last line. Those before it are logs.
fn verdict(ended: &Ended) -> String {
    ended
        .stderr
        .lines()
        .rfind(|line| !line.trim().is_empty())
        .map_or("kubectl failed, and did not say why".into(), without_user_info)
}

/// Passes on all but kubectl's own logs and verdicts, of which the report tells.
fn show_prompts(text: &str) {
    let is_log =
        |line: &str| matches!(line.as_bytes(), [b'E' | b'W' | b'I', b'0' | b'1', b'0'..=b'9', ..]);
    let verdicts =
        ["error:", "Error from server", "The connection to the server", "Unable to connect"];
    let is_verdict = |line: &str| verdicts.iter().any(|start| line.starts_with(start));
    for line in text.split_inclusive('\n').filter(|line| !is_log(line) && !is_verdict(line)) {
        let (words, end) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
        // There is nowhere left to report a failure to.
        let _ = write!(std::io::stderr(), "{}{end}", inert(&without_user_info(words)));
    }
}

/// A kubeconfig's server or proxy URL may carry a password.
fn without_user_info(message: &str) -> String {
    let words =
        message.split(' ').map(|word| match (word.split_once("://"), word.rsplit_once('@')) {
            (Some((scheme, _)), Some((_, host))) => format!("{scheme}://{host}"),
            _ => word.to_owned(),
        });
    words.collect::<Vec<_>>().join(" ")
}
