//! From text to trees, whichever of the two formats it is in.

use std::fmt::Display;

use serde::de::{Deserializer, Error};

use super::field::Field;
use super::node::{Node, Value};
use super::shape::Shape;
use super::span::{Span, decode, documents};
use super::yaml::{Aliases, LateMerge};
use super::{visitor, yaml};
use crate::{Fault, FaultKind, Faults};

/// Signs of causes that a parser's message does not name.
const HINTS: [(&str, &str); 2] = [
    ("{{", "; if this is a Helm template, render it first"),
    ("\u{a0}", "; the text has a no-break space (U+00A0), which does not count as a space"),
];

/// Every document of a file, whole.
pub(crate) fn parse_all(bytes: &[u8], late_merge: LateMerge) -> Result<Vec<Node>, Fault> {
    let text = decode(bytes)?;
    let aliases = Aliases::new(bytes.len(), late_merge);
    documents(&text).into_iter().flat_map(|span| parse(span, &Shape::All, &aliases)).collect()
}

/// The only document of a file, whole.
pub(crate) fn parse_one(bytes: &[u8]) -> Result<Node, Fault> {
    only_document(parse_all(bytes, LateMerge::Yields)?)
}

/// The same, as Kubernetes would read it.
#[cfg(feature = "audit")]
pub(crate) fn parse_manifest(text: &str) -> Result<Node, Fault> {
    only_document(parse_all(text.as_bytes(), LateMerge::Wins)?)
}

fn only_document(nodes: Vec<Node>) -> Result<Node, Fault> {
    let mut nodes = nodes.into_iter();
    match (nodes.next(), nodes.next()) {
        (Some(node), None) => Ok(node),
        (None, _) => Err(Fault::new(FaultKind::Empty, "the input holds no document")),
        (_, Some(second)) => Err(Fault::invalid("expected only one document").at(second.line)),
    }
}

/// Reads a file of `rules/`.
#[expect(clippy::expect_used, reason = "it is compiled in, not input, and the tests load it")]
pub(crate) fn built_in<T>(text: &str, read: impl FnOnce(Field) -> Result<T, Faults>) -> T {
    let root = parse_one(text.as_bytes()).map_err(Faults::from);
    root.and_then(|root| read(root.field())).expect("a built-in table is faulty")
}

/// Implements `Deserialize` through the reader that manifests go through.
pub(crate) fn deserialize_with<'de, D: Deserializer<'de>, T, E: Display>(
    input: D,
    shape: &Shape,
    read: impl FnOnce(Field) -> Result<T, E>,
) -> Result<T, D::Error> {
    read(visitor::deserialize(input, shape)?.field()).map_err(Error::custom)
}

/// Reads one YAML document, or JSON values in a row. A syntax error ends the list.
pub(super) fn parse(span: Span, shape: &Shape, aliases: &Aliases) -> Vec<Result<Node, Fault>> {
    let mut nodes = Vec::new();
    let json = span.looks_like_json().then(|| visitor::json(span, shape, &mut nodes));
    let fault = match json {
        Some(Ok(())) => None,
        Some(Err(error)) if error.is_eof() || nodes.len() > 1 => Some(json_fault(span, &error)),
        // YAML's flow style begins as JSON does, and allows a comment after it.
        _ => match (yaml::read(span, shape, aliases), json) {
            (Ok(node), _) => {
                nodes = vec![node];
                None
            }
            (Err(_), Some(Err(error))) => Some(json_fault(span, &error)),
            (Err(fault), _) => Some(fault),
        },
    };
    let fault = fault.map(|mut fault| {
        let hints = HINTS.iter().filter(|(sign, _)| span.text.contains(sign));
        fault.message.extend(hints.map(|(_, hint)| *hint));
        fault
    });
    let nodes = nodes.into_iter().filter(|node| !matches!(node.value, Value::Null));
    nodes.map(Ok).chain(fault.map(Err)).collect()
}

fn json_fault(span: Span, error: &serde_json::Error) -> Fault {
    // serde_json counts lines from the start of the span, not of the file.
    let message = error.to_string();
    let problem = message.split(" at line ").next().unwrap_or_default();
    let hint = if error.is_eof() { "; the input is cut short" } else { "" };
    Fault::new(FaultKind::Syntax, format!("not valid JSON: {problem}{hint}"))
        .at(span.first_line + error.line().saturating_sub(1) as u32)
}
