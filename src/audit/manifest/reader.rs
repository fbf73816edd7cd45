//! From text to typed objects.

use super::content::SHAPE;
use super::{Content, Document, Item, names_our_group};
use crate::audit::sources::running;
use crate::cluster_api::Rules;
use crate::tree::objects::{self, Found, PIECE_SIZE};
use crate::{FaultKind, Location, Source};

/// Reads every manifest in `bytes`, in order. With the `parallel` feature, large input is read on
/// all cores.
pub fn read(source: Source, bytes: &[u8]) -> Vec<Document> {
    Reader::Manifests.read(source, bytes)
}

/// What to read a file for.
#[derive(Clone, Copy, Debug)]
pub enum Reader<'r> {
    /// The objects that describe clusters.
    Manifests,
    /// The Nodes, pods and volumes of a cluster that runs, cut down to what these rules judge.
    Running(&'r Rules),
}

impl Reader<'_> {
    /// Every object in `bytes`, in order.
    pub fn read(self, source: Source, bytes: &[u8]) -> Vec<Document> {
        let file = Location::from(source);
        let shape = if let Self::Running(_) = self { &running::SHAPE } else { &SHAPE };
        objects::read(bytes, shape, PIECE_SIZE, |found| {
            let (location, content) = match (found, self) {
                (Found::Fault(fault), _) => (file.clone(), Content::Faulty(fault.into())),
                (Found::List(_), Self::Manifests) => return None,
                (Found::List(list), Self::Running(_)) => {
                    (file.clone(), Content::Running(Item::of_list(list)?.into()))
                }
                (Found::Object(node), reader) => {
                    let location = file.at(node.line);
                    let content = match reader {
                        Self::Manifests => Content::read(node, &location),
                        Self::Running(rules) => {
                            Content::Running(Item::read(node, &location, rules).into())
                        }
                    };
                    (location, content)
                }
            };
            Some(Document { location, content })
        })
    }

    /// The same, for a file that nobody named and that may be anything. One that is empty, or is
    /// text that does not parse and shows no sign of being ours, is no fault.
    pub fn read_found(self, source: Source, bytes: &[u8]) -> Vec<Document> {
        let mut documents = self.read(source.clone(), bytes);
        let has_fault = |document: &Document, kinds: &[FaultKind]| matches!(&document.content, Content::Faulty(faults) if faults.iter().all(|it| kinds.contains(&it.kind)));
        let is_unparsed =
            |document: &Document| has_fault(document, &[FaultKind::Syntax, FaultKind::Limit]);
        if documents.iter().any(|document| has_fault(document, &[FaultKind::Empty])) {
            return vec![Document::new(source, Content::Empty)];
        } else if documents.iter().any(is_unparsed) && !self.may_be_ours(bytes) {
            documents.retain(|document| !is_unparsed(document));
            documents.push(Document::new(source, Content::Skipped));
        }
        documents
    }

    fn may_be_ours(self, bytes: &[u8]) -> bool {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        text.contains('\0')
            || match self {
                Self::Manifests => names_our_group(&text),
                Self::Running(_) => text.contains("metadata"),
            }
    }
}
