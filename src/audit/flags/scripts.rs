//! Commands, files and patches. They are not interpreted, only searched for fatal arguments.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::collector::go_bool;
use super::history::History;
use super::program::Program;
use crate::audit::object::{Unknown, View};

const MAX_UNPACKED_BYTES: u64 = 4 << 20;

/// What text calls each component, in lower case.
const NAMES: [(Program, &[&str]); 4] = [
    (Program::ApiServer, &["apiserver", "api-server"]),
    (Program::ControllerManager, &["controller-manager", "controllermanager"]),
    (Program::Scheduler, &["scheduler"]),
    (Program::Kubelet, &["kubelet"]),
];

/// Manifests of these kinds start programs of their own, whose flags may look like ours.
const OTHER_PROGRAMS: [&str; 4] =
    ["kind: Deployment", "kind: DaemonSet", "kind: StatefulSet", "kind: HelmChart"];

/// A command, or a file with its path.
pub(crate) struct Script<'o> {
    pub text: Cow<'o, str>,
    path: &'o str,
    pub view: View<'o>,
}

/// Every command and file at or below `view`.
pub(crate) fn scripts_in<'o>(view: View<'o>, scripts: &mut Vec<Script<'o>>) {
    let node = view.node();
    let content = ["content", "contents"].into_iter().find_map(|key| node.child(key)?.text());
    if let Some(text) = content.or(node.text()) {
        let text = decode(text, node.text_at("encoding")).map_or(text.into(), Cow::Owned);
        return scripts.push(Script { text, path: node.text_at("path"), view });
    }
    let entries = view.entries().unwrap_or_default().into_iter().map(|(_, field)| field);
    entries.chain(view.items().unwrap_or_default()).for_each(|field| scripts_in(field, scripts));
}

fn decode(text: &str, encoding: &str) -> Option<String> {
    let packed =
        encoding.ends_with("base64").then(|| String::from_iter(text.split_whitespace()))?;
    let mut bytes = BASE64_STANDARD.decode(packed).ok()?;
    if encoding.starts_with("gzip") {
        let packed = std::mem::take(&mut bytes);
        flate2::read::GzDecoder::new(&packed[..])
            .take(MAX_UNPACKED_BYTES)
            .read_to_end(&mut bytes)
            .ok()?;
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

impl Script<'_> {
    /// The components for which it may hold a fatal argument, each with the reason to doubt it.
    /// `is_ccm` tells whether a text installs a CCM, whose own arguments do no harm.
    pub fn doubts(
        &self,
        history: &History,
        is_ccm: impl Fn(&str) -> bool,
    ) -> Vec<(Program, Unknown)> {
        let text = self.text.replace("\\n", "\n");
        let lines = Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with('#')));
        let is_foreign = std::cell::LazyCell::new(|| {
            is_ccm(&text) || OTHER_PROGRAMS.iter().any(|kind| text.contains(kind))
        });
        let in_whole = std::cell::LazyCell::new(|| {
            (named_in(&text), text.to_ascii_lowercase().contains("arg"))
        });

        let mut doubts = Vec::<(Program, Unknown)>::new();
        for (index, line) in lines.iter().enumerate() {
            let in_line = std::cell::LazyCell::new(|| {
                [named_in(line), named_in(self.path)].into_iter().find(|it| !it.is_empty())
            });
            for mention in
                mentions(history, line, lines.get(index + 1).copied().unwrap_or_default())
            {
                let meant = match (&*in_line, &*in_whole) {
                    (Some(named), _) => named.as_slice(),
                    _ if *is_foreign => continue,
                    (_, (named, _)) if !named.is_empty() => named,
                    // Such as the key `cloud-config` of a Secret.
                    (_, (_, false)) if mention.is_plain_word => continue,
                    _ => Program::ALL,
                };
                for &program in meant {
                    let is_new = doubts.iter().all(|(doubted, _)| *doubted != program);
                    if is_new && history.could_be_fatal(program, mention.name, mention.value) {
                        let (field, object) = (self.view.path(), self.view.object);
                        let reason = format_args!("`{field}` of {object} may set {}", mention.name);
                        doubts.push((program, Unknown::because(reason)));
                    }
                }
            }
        }
        doubts
    }
}

fn named_in(text: &str) -> Vec<Program> {
    let text = text.to_ascii_lowercase().replace('_', "-").replace("cloud-controller-manager", "");
    let named = NAMES.iter().filter(|(_, names)| names.iter().any(|name| text.contains(name)));
    named.map(|(program, _)| *program).collect()
}

/// What looks like an argument.
struct Mention<'a> {
    name: &'a str,
    /// `None` if it could be anything.
    value: Option<&'a str>,
    /// It is a flag's name, but has no dashes before it.
    is_plain_word: bool,
}

fn mentions<'a>(
    history: &'a History,
    line: &'a str,
    next_line: &'a str,
) -> impl Iterator<Item = Mention<'a>> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let unquoted = |text: &'a str| text.trim_start_matches([' ', '\t', '"', '\'', '\\']);
    let runs = line.split_inclusive(move |c| !is_in_word(c)).scan(0, move |start, run| {
        let word = (*start, run.trim_end_matches(|c| !is_in_word(c)));
        *start += run.len();
        Some(word)
    });
    runs.filter_map(move |(start, word)| {
        let name = word.trim_start_matches('-');
        let term =
            history.term(name).filter(|term| term.name.bytes().next() == name.bytes().next())?;
        let (before, after) = (&line[..start], unquoted(&line[start + word.len()..]));
        let has_dashes = word.starts_with("--");
        let value = match after.strip_prefix(['=', ':']) {
            _ if !has_dashes && before.ends_with(['/', '.', '#']) => return None,
            Some(value) => value,
            None if has_dashes => after,
            // `name: cloud-provider`, and then `value: aws`.
            None if before.trim_end_matches([' ', '"', '\'', ':']).ends_with("name") => {
                let value =
                    [after, next_line].into_iter().find_map(|text| text.split_once("value"));
                value.map_or("$", |(_, value)| value.trim_start_matches(['"', ':']))
            }
            None => return None,
        };
        let value = unquoted(value);
        let literal =
            value.split(|c| !is_in_word(c)).next().filter(|_| !value.starts_with(['$', '{', '`']));
        let value = match literal {
            _ if term.is_gate => {
                literal.and_then(go_bool).map(|on| if on { "true" } else { "false" })
            }
            Some(first) if !term.items.is_empty() => Some(
                term.items.iter().find(|item| value.contains(*item)).map_or(first, String::as_str),
            ),
            literal => literal,
        };
        Some(Mention { name: &term.name, value, is_plain_word: !has_dashes && !term.is_gate })
    })
}
