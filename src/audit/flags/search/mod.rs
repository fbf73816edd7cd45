//! Finds cloud settings in any text, and works out whose they are from what stands around them.
//!
//! No format is parsed. A text is lines with parents by indentation, which fits YAML, Terraform,
//! shell and their templates alike. What the words mean is in `rules/kubernetes.yaml`.

mod comments;
mod conditions;
mod coverage;
mod fatality;
mod lines;
mod names;
mod notation;
mod outline;
mod owner;
mod vocabulary;

pub(crate) use fatality::{Fatality, LooseSetting};
pub(crate) use outline::{Outline, Unpacker};
pub(super) use vocabulary::Vocabulary;

use super::arguments::CLOUD_PROVIDER;
use super::history::{History, Term};
use super::program::Program;
use conditions::Guard;
use lines::Lines;
use names::Named;
use notation::Notation;

/// A cloud setting in a text.
#[derive(Clone, Debug)]
pub(crate) struct Mention<'h> {
    /// Counted from 1.
    pub line: u32,
    /// `None` if nothing says whose it is.
    pub program: Option<Program>,
    term: &'h Term,
    /// `None` if it is a variable.
    value: Option<String>,
    guard: Guard,
    spelling: Notation,
}

impl Mention<'_> {
    /// Whether it shows that the text configures a component's dealings with the cloud.
    pub fn is_of_a_component(&self) -> bool {
        self.term.is_judged && (self.program.is_some() || self.term.is_gate)
    }

    /// It counts only where some path of the input shows that Kubespray is in use.
    pub fn is_kubesprays(&self) -> bool {
        self.spelling == Notation::KubesprayVariable
    }

    pub fn name(&self) -> &str {
        &self.term.name
    }
}

/// The text without its comments. Every line keeps its number.
pub(crate) fn without_comments(text: &str) -> String {
    comments::strip(text)
}

impl History {
    /// Whether the text has the name of a setting at all. It takes a fraction of a search.
    pub(crate) fn is_named_in(&self, text: &str) -> bool {
        self.needles().is_match(text)
    }

    /// Every setting in a text that has no comments, but those of other programs.
    pub(crate) fn search(&self, text: &str, file_name: &str) -> Vec<Mention<'_>> {
        let is_diff = text.starts_with("@@ -") || text.contains("\n@@ -");
        if is_diff || !self.is_named_in(text) {
            return Vec::new();
        }
        let lines = Lines::new(self, text);
        let by_file_name = self.vocabulary.names_in(file_name).last().map(|name| name.named);
        let mut mentions = Vec::new();
        for place in (0..lines.len()).filter(|&place| !lines[place].is_in_metadata) {
            for found in notation::settings_on(self, &lines, place) {
                let named = match found.spelling {
                    Notation::Rke2Name | Notation::KubesprayVariable => {
                        Some(Named::Component(Program::Kubelet))
                    }
                    _ => match owner::of(&lines, place, &found, by_file_name) {
                        Ok(named) => named,
                        Err(owner::NoArgument) => continue,
                    },
                };
                let program = match named {
                    Some(Named::OtherProgram) => continue,
                    Some(Named::Component(program)) => Some(program),
                    None => None,
                };
                mentions.push(Mention {
                    line: place as u32 + 1,
                    program,
                    term: found.term,
                    value: found.value.map(String::from),
                    guard: lines[place].guard,
                    spelling: found.spelling,
                });
            }
        }
        mentions
    }

    fn cloud_provider(&self) -> &Term {
        &self.terms[CLOUD_PROVIDER]
    }
}
