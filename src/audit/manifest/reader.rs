//! From a file's bytes to documents.

use super::document::{Content, Document};
use super::repository::{self, Treatment};
use crate::FaultKind;
use crate::audit::cluster::Rules;
use crate::audit::object::{Location, Source};
use crate::audit::options::Options;
use crate::audit::sources::running::{self, Item};
use crate::tree::objects::{self, Found, PIECE_SIZE};

/// Reads every manifest in `bytes`, in order, and keeps the text of a file for the search. With the
/// `parallel` feature, large input is read on all cores.
pub fn read(source: Source, bytes: &[u8]) -> Vec<Document> {
    Reader::Manifests.read(source, bytes)
}

/// What to read a file for.
#[derive(Clone, Copy, Debug)]
pub enum Reader<'r> {
    /// What describes clusters and installs CCMs, by the built-in rules.
    Manifests,
    /// The same, by the rules of these options.
    ManifestsFor(&'r Options),
    /// The Nodes, pods and volumes of a cluster that runs, cut down to what these rules judge.
    Running(&'r Rules),
}

impl Reader<'_> {
    /// Everything in a file that was named, and so must be sound.
    pub fn read(self, source: Source, bytes: &[u8]) -> Vec<Document> {
        match self {
            Self::Manifests => repository::read_named(source, bytes, &Options::default()),
            Self::ManifestsFor(options) => repository::read_named(source, bytes, options),
            Self::Running(rules) => read_running(source, bytes, rules),
        }
    }

    /// The same for a file in a folder, which may be anything. One that is empty, or does not parse
    /// and shows no sign of being ours, is no fault.
    pub fn read_found(self, source: Source, bytes: &[u8], treatment: Treatment) -> Vec<Document> {
        match self {
            Self::Manifests => {
                repository::read_found(source, bytes, treatment, &Options::default())
            }
            Self::ManifestsFor(options) => {
                repository::read_found(source, bytes, treatment, options)
            }
            Self::Running(rules) => {
                let mut documents = read_running(source, bytes, rules);
                let is_ours = memchr::memmem::find(bytes, b"metadata").is_some();
                documents.retain(|document| {
                    is_ours || !document.has_fault(&[FaultKind::Syntax, FaultKind::Empty])
                });
                documents
            }
        }
    }
}

fn read_running(source: Source, bytes: &[u8], rules: &Rules) -> Vec<Document> {
    let file = Location::from(source);
    objects::read(bytes, &running::SHAPE, PIECE_SIZE, |found| {
        let (location, content) = match found {
            Found::Fault(fault) => (file.clone(), Content::Faulty(fault.into())),
            Found::List(list) => (file.clone(), Content::Running(Item::of_list(list)?.into())),
            Found::Object(node) => (
                file.at(node.line),
                Content::Running(Item::read(node, &file.at(node.line), rules).into()),
            ),
        };
        Some(Document { location, content })
    })
}
