//! The programs that a line names.

use super::super::program::Program;
use super::vocabulary::Vocabulary;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Named {
    Component(Program),
    /// Such as a CCM, whose flags may look like a component's.
    OtherProgram,
}

#[derive(Clone, Copy)]
pub(super) struct Name {
    /// Where its word starts.
    pub at: usize,
    pub named: Named,
}

pub(super) fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// Each word, with where it starts.
pub(super) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty());
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

impl Vocabulary {
    /// In order. Feature gates name nothing, nor do flags and their values: `--kubelet-client-key`
    /// is the API server's. But a flag that holds arguments does, as `--kubelet-arg`.
    pub(super) fn names_in(&self, line: &str) -> Vec<Name> {
        let mut names = Vec::new();
        let mut value_ends_at = 0;
        for (at, word) in words(line) {
            if at < value_ends_at {
                continue;
            }
            let after = &line[at + word.len()..];
            let holds_arguments = word.ends_with("arg") || word.ends_with("args");
            if is_flag(word, after) && !holds_arguments {
                value_ends_at = at + word.len() + value_length(after);
            } else if !is_gate(word, after) {
                names.extend(self.named_by(word).map(|named| Name { at, named }));
            }
        }
        names
    }

    /// Another program outweighs a component, as in `cloud-controller-manager`.
    fn named_by(&self, word: &str) -> Option<Named> {
        let lower = word.to_ascii_lowercase();
        let joined = lower.replace(['-', '_'], "");
        let is_other = self.other_programs.iter().any(|name| joined.contains(name))
            || lower
                .split(['-', '_'])
                .any(|part| self.other_program_words.iter().any(|own| own == part));
        let first_at = |names: &[String]| names.iter().filter_map(|name| joined.find(name)).min();
        let components = self
            .components
            .iter()
            .filter_map(|(program, names)| Some((first_at(names)?, *program)));
        let component = components.min().map(|(_, program)| Named::Component(program));
        if is_other { Some(Named::OtherProgram) } else { component }
    }
}

/// `--name`, or K3s's `some-name=`.
fn is_flag(word: &str, after: &str) -> bool {
    word.starts_with("--") || word.contains('-') && after.starts_with('=')
}

/// How far a flag's `=value`, or its ` /path`, reaches.
fn value_length(after: &str) -> usize {
    let Some(value) = after.strip_prefix('=').or(after.strip_prefix(" /")) else { return 0 };
    let value = value.trim_start_matches(['"', '\'']);
    after.len() - value.len() + value.find([' ', '"', '\'', ',']).unwrap_or(value.len())
}

/// `SomeName=true` or `SomeName: false`.
fn is_gate(word: &str, after: &str) -> bool {
    let state = after.trim_start_matches(['"', '\'', '=', ':', ' ']);
    word.starts_with(char::is_uppercase)
        && (state.starts_with("true") || state.starts_with("false"))
}
