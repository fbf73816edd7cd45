//! From a file's bytes to the Kubernetes objects in it: documents, Lists, and pieces of Lists.

use super::cut::CutList;
use super::node::{Node, Value};
use super::parse::parse;
use super::shape::Shape;
use super::span::{Span, decode, documents};
use super::yaml::{Aliases, LateMerge};
use crate::{Fault, parallel};

/// Small enough to keep a piece's tree in cache, large enough to make setting up a parser cheap.
pub(crate) const PIECE_SIZE: usize = 128 * 1024;

/// One thing in a file.
pub(crate) enum Found<'a> {
    Object(&'a Node),
    /// A List, once its items have been found.
    List(&'a Node),
    Fault(Fault),
}

/// Gives `convert` all that the file holds, in order. Large input is read in pieces, on all cores
/// with the feature `parallel`.
pub(crate) fn read<T: Send>(
    bytes: &[u8],
    shape: &Shape,
    piece_size: usize,
    convert: impl Fn(Found) -> Option<T> + Sync,
) -> Vec<T> {
    let aliases = &Aliases::new(bytes.len(), LateMerge::Wins);
    let reader = ObjectReader { shape, aliases, piece_size, convert };
    let found = decode(bytes).and_then(|text| {
        let found = parallel::map(&documents(&text), bytes.len() > piece_size, |span| {
            reader.document(*span)
        });
        aliases.check().map(|()| join(found))
    });
    found.unwrap_or_else(|fault| (reader.convert)(Found::Fault(fault)).into_iter().collect())
}

/// Two objects with no `---` between them must not read as the second alone.
fn repeated_key(object: &Node) -> Option<Fault> {
    ["apiVersion", "kind", "items"].into_iter().find_map(|key| {
        let (_, again) = object.entries().iter().filter(|(name, _)| name == key).nth(1)?;
        let problem = format!("the key `{key}` is given twice: is a `---` missing?");
        Some(Fault::new(crate::FaultKind::Syntax, problem).at(again.line))
    })
}

fn join<T>(parts: Vec<Vec<T>>) -> Vec<T> {
    let join = |mut all: Vec<T>, part| {
        all.extend(part);
        all
    };
    parts.into_iter().reduce(join).unwrap_or_default()
}

struct ObjectReader<'a, F> {
    shape: &'a Shape,
    aliases: &'a Aliases,
    piece_size: usize,
    convert: F,
}

impl<T: Send, F: Fn(Found) -> Option<T> + Sync> ObjectReader<'_, F> {
    fn document(&self, span: Span) -> Vec<T> {
        if let Some(found) = (span.text.len() > self.piece_size).then(|| self.cut(span)).flatten() {
            return found;
        }
        let mut found = Vec::new();
        for node in parse(span, self.shape, self.aliases) {
            match node {
                Ok(node) => self.visit(&node, None, &mut found),
                Err(fault) => found.extend((self.convert)(Found::Fault(fault))),
            }
        }
        found
    }

    /// `None` if the text does not cut cleanly.
    fn cut(&self, span: Span) -> Option<Vec<T>> {
        let cut = CutList::new(span, self.shape, self.aliases, self.piece_size)?;
        let list = &cut.rest;
        let ends = cut.rest.at("items").items();
        let visit_all = |items: &[Node]| {
            let mut found = Vec::with_capacity(items.len());
            items.iter().for_each(|item| self.visit(item, Some(list), &mut found));
            found
        };
        let inner =
            parallel::map(&cut.pieces, true, |piece| Some(visit_all(cut.items(*piece)?.items())));
        let parts = [Some(visit_all(&ends[..1]))].into_iter().chain(inner);
        let mut found = join(parts.chain([Some(visit_all(&ends[2..]))]).collect::<Option<_>>()?);
        self.finish(list, &mut found);
        Some(found)
    }

    fn visit(&self, node: &Node, list: Option<&Node>, found: &mut Vec<T>) {
        if let Value::List(items) = &node.value {
            items.iter().for_each(|item| self.visit(item, None, found));
        } else if let Value::List(items) = &node.at("items").value {
            items.iter().for_each(|item| self.visit(item, Some(node), found));
            self.finish(node, found);
        } else {
            let typed = list.and_then(|list| with_type_of(list, node));
            let object = Found::Object(typed.as_ref().unwrap_or(node));
            found.extend((self.convert)(repeated_key(node).map_or(object, Found::Fault)));
        }
    }

    fn finish(&self, list: &Node, found: &mut Vec<T>) {
        // kubectl prints a List's `kind` last.
        let has_type = |node: &Node| node.child("apiVersion").is_some();
        let is_cut_short = list.child("kind").is_none()
            && (has_type(list) || list.at("items").items().first().is_some_and(has_type));
        let problem = "a List with no `kind`: is the input cut short?";
        let cut_short = is_cut_short.then(|| Fault::invalid(problem).at(list.line));
        let fault = repeated_key(list).or(cut_short);
        found.extend((self.convert)(fault.map_or(Found::List(list), Found::Fault)));
    }
}

/// As in kubectl, an item of a `ClusterList` need not say that it is a Cluster.
fn with_type_of(list: &Node, item: &Node) -> Option<Node> {
    let kind = list.text_at("kind").strip_suffix("List").filter(|kind| !kind.is_empty())?;
    let Value::Map(entries) = &item.value else { return None };
    let inherited = [("apiVersion", list.text_at("apiVersion")), ("kind", kind)]
        .map(|(key, text)| (key.into(), Node::new(item.line, Value::Text(text.into()))));
    (item.child("kind").is_none() && item.child("apiVersion").is_none()).then(|| {
        Node::new(item.line, Value::Map(entries.iter().cloned().chain(inherited).collect()))
    })
}
