//! From a file's bytes to documents.

use super::acceptance::acceptances;
use super::document::Document;
use super::dump;
use super::repository::{self, Treatment};
use crate::audit::cluster::Rules;
use crate::audit::object::Source;
use crate::audit::options::Options;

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
        let file = source.clone();
        let documents = match self {
            Self::Manifests => repository::read_named(file, bytes, &Options::default()),
            Self::ManifestsFor(options) => repository::read_named(file, bytes, options),
            Self::Running(rules) => dump::read_named(file, bytes, rules),
        };
        with_acceptances(documents, &source, bytes)
    }

    /// The same for a file in a folder, which may be anything. One that is empty, or does not parse
    /// and shows no sign of being ours, is no fault.
    pub fn read_found(self, source: Source, bytes: &[u8], treatment: Treatment) -> Vec<Document> {
        let file = source.clone();
        let documents = match self {
            Self::Manifests => repository::read_found(file, bytes, treatment, &Options::default()),
            Self::ManifestsFor(options) => repository::read_found(file, bytes, treatment, options),
            Self::Running(rules) => dump::read_found(file, bytes, rules),
        };
        with_acceptances(documents, &source, bytes)
    }
}

fn with_acceptances(mut documents: Vec<Document>, source: &Source, bytes: &[u8]) -> Vec<Document> {
    if documents.iter().any(Document::may_raise_findings) {
        documents.extend(acceptances(source, bytes));
    }
    documents
}
