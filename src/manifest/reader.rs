//! From text to the objects in it: documents, Lists, and pieces of Lists.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

use super::content::{SHAPE, repeated_key};
use super::{Content, Document};
use crate::tree::cut::{self, CutList};
use crate::tree::{self, Node, Span, Value};
use crate::{Fault, Location, Source};

/// Small enough to keep a piece's tree in cache, large enough to make setting up a parser cheap.
const PIECE_SIZE: usize = 256 * 1024;

/// Reads every object in `bytes`, in order. With the `parallel` feature, large input is read on
/// all cores.
pub fn read(source: Source, bytes: &[u8]) -> Vec<Document> {
    read_in_pieces(source, bytes, PIECE_SIZE)
}

/// The same, cutting Lists into pieces of about this many bytes. The size changes only the speed.
pub fn read_in_pieces(source: Source, bytes: &[u8], piece_size: usize) -> Vec<Document> {
    let text = match tree::decode(bytes) {
        Ok(text) => text,
        Err(fault) => return vec![Document::unreadable(source, fault)],
    };
    let reader = Reader {
        file: source.into(),
        piece_size: piece_size.max(1),
        is_large: text.len() > piece_size,
    };
    reader.map(cut::documents(&text), |span| reader.document(span)).into_iter().flatten().collect()
}

struct Reader {
    file: Location,
    piece_size: usize,
    is_large: bool,
}

impl Reader {
    fn map<T: Send, U: Send>(&self, parts: Vec<T>, read: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
        if self.is_large {
            #[cfg(feature = "parallel")]
            return parts.into_par_iter().map(read).collect();
        }
        parts.into_iter().map(read).collect()
    }

    fn document(&self, span: Span) -> Vec<Document> {
        if let Some(documents) =
            (span.text.len() > self.piece_size).then(|| self.cut(span)).flatten()
        {
            return documents;
        }
        let read = |node: Result<_, _>| match node {
            Ok(node) => self.objects(node, None, Vec::new()),
            Err(fault) => vec![Document::unreadable(self.file.source.clone(), fault)],
        };
        span.parse(SHAPE).into_iter().flat_map(read).collect()
    }

    /// `None` if the text does not cut cleanly.
    fn cut(&self, span: Span) -> Option<Vec<Document>> {
        let list = CutList::new(span, SHAPE, self.piece_size)?;
        let pieces = self.map(list.pieces.clone(), |piece| {
            let items = list.items(piece, SHAPE)?.into_iter();
            Some(Vec::from_iter(
                items.flat_map(|item| self.objects(item, Some(&list.rest), Vec::new())),
            ))
        });
        let inner = pieces.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
        Some(self.objects(list.rest, None, inner))
    }

    /// The objects of a node, which may be a List. `inner` are those cut out after its first item.
    fn objects(
        &self,
        mut node: Node,
        list: Option<&Node>,
        mut inner: Vec<Document>,
    ) -> Vec<Document> {
        let location = self.file.at(node.line);
        let Some(items) = node.items_mut().map(std::mem::take) else {
            inherit_type(&mut node, list);
            return vec![Document { content: Content::read(node, &location), location }];
        };
        let mut documents = Vec::new();
        for item in items {
            documents.extend(self.objects(item, Some(&node), Vec::new()));
            documents.append(&mut inner);
        }
        // kubectl prints a List's `kind` last.
        let is_manifest = node.child("apiVersion").is_some()
            || documents.iter().any(|it| !matches!(it.content, Content::Skipped));
        let is_cut_short =
            node.child("items").is_some() && node.child("kind").is_none() && is_manifest;
        let fault =
            is_cut_short.then(|| Fault::new("a List with no `kind`: is the input cut short?"));
        let fault = repeated_key(&node).or(fault);
        documents.extend(
            fault.map(|fault| Document { location, content: Content::Faulty(fault.into()) }),
        );
        documents
    }
}

/// As in kubectl, an item of a `ClusterList` need not say that it is a Cluster.
fn inherit_type(item: &mut Node, list: Option<&Node>) {
    let text = |key| list?.child(key)?.text();
    if item.child("kind").is_none()
        && item.child("apiVersion").is_none()
        && let (Some(api_version), Some(kind)) =
            (text("apiVersion"), text("kind").and_then(|it| it.strip_suffix("List")))
        && let Value::Map(entries) = &mut item.value
    {
        let entry = |key: &str, text: &str| {
            (key.into(), Node { line: item.line, value: Value::Text(text.into()) })
        };
        entries.extend([entry("apiVersion", api_version), entry("kind", kind)]);
    }
}
