//! Cuts a List between its items, so that the pieces can be read side by side.

use std::sync::Arc;

use memchr::memmem;

use super::node::{Node, Value};
use super::shape::Shape;
use super::span::{Span, count_lines};
use super::yaml::Aliases;
use super::{visitor, yaml};
use crate::parallel;

/// A List whose inner items were cut out, guessing their boundaries from the text around them.
///
/// The guess is then proved: the rest must parse with a marker just where the cut was, and each
/// piece must parse as whole items and nothing else.
pub(super) struct CutList<'a> {
    /// The List with only its first and last items, and a marker between them.
    pub rest: Node,
    pub pieces: Vec<Span<'a>>,
    parser: Parser<'a>,
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    is_json: bool,
    shape: &'a Shape,
    aliases: &'a Aliases,
}

const MARKER: &str = "ccm-gates-cut";

impl<'a> CutList<'a> {
    pub fn new(
        document: Span<'a>,
        shape: &'a Shape,
        aliases: &'a Aliases,
        piece_size: usize,
    ) -> Option<Self> {
        let text = document.text;
        let is_json = document.looks_like_json();
        let (start, separator) = find_separator(text, is_json)?;
        let next = |from: usize| {
            let found = memmem::find(text.as_bytes().get(from..)?, separator.as_bytes())?;
            Some(from + found + 1)
        };
        let first = next(start)?;
        let last = memmem::rfind(text.as_bytes(), separator.as_bytes())? + 1;

        let mut texts = Vec::new();
        let mut from = first;
        while from < last {
            let to = next(from + piece_size).unwrap_or(last);
            texts.push(&text[std::mem::replace(&mut from, to)..to]);
        }
        let mut pieces = Vec::new();
        let mut first_line = document.first_line + count_lines(&text[..first]);
        for (text, lines) in texts.iter().zip(parallel::map(&texts, true, |text| count_lines(text)))
        {
            pieces.push(Span { text, first_line });
            first_line += lines;
        }

        let head = &text[..first];
        let tail = &text[last..];
        // An alias after the cut could mean an anchor that was redefined within it.
        if !is_json && head.contains('&') && tail.contains('*') {
            return None;
        }
        let lead = if is_json { ",".into() } else { separator[1..].to_owned() + " " };
        let head = format!("{head}{lead}\"{MARKER}\"\n");
        let parser = Parser { is_json, shape, aliases };
        let mut rest = parser.parse(Span { text: &(head.clone() + tail), ..document })?;
        move_lines(&mut rest, document.first_line + count_lines(&head), first_line);
        let is_marked =
            matches!(rest.at("items").items(), [_, marker, _] if marker.text() == Some(MARKER));
        is_marked.then_some(Self { rest, pieces, parser })
    }

    /// The items of a piece, as a list of their own.
    pub fn items(&self, piece: Span) -> Option<Node> {
        if !self.parser.is_json {
            return self.parser.parse(piece).filter(|list| matches!(list.value, Value::List(_)));
        }
        let text = ["[", piece.text.strip_prefix(',')?, "]"].concat();
        self.parser.parse(Span { text: &text, ..piece })
    }
}

impl Parser<'_> {
    fn parse(self, span: Span) -> Option<Node> {
        if !self.is_json {
            return yaml::read(span, self.shape, self.aliases).ok();
        }
        let mut nodes = Vec::new();
        visitor::json(span, self.shape, &mut nodes).ok()?;
        nodes.pop().filter(|_| nodes.is_empty())
    }
}

/// Where the items start, and the text between two of them. Its first byte ends an item.
fn find_separator(text: &str, is_json: bool) -> Option<(usize, String)> {
    let opening = if is_json { "\"items\":" } else { "\nitems:" };
    let mut list = &text[memmem::find(text.as_bytes(), opening.as_bytes())? + opening.len()..];
    if is_json {
        list = list.trim_ascii_start().strip_prefix('[')?;
    }
    let item = list.trim_ascii_start();
    let gap = &list[..list.len() - item.len()];
    let separator = match (is_json, gap.rsplit_once('\n')) {
        (false, line) => format!("\n{}-", line?.1),
        (true, Some(_)) => format!("}},{gap}{{"),
        // With no indentation to go by, an item is told by its first key.
        (true, None) => format!("}},{}", item.split_inclusive(':').next()?),
    };
    Some((text.len() - item.len(), separator))
}

/// Renumbers the lines from `old` on, so that `old` becomes `new`.
fn move_lines(node: &mut Node, old: u32, new: u32) {
    if node.line >= old {
        node.line = node.line - old + new;
    }
    let renumber = |child: &mut Node| move_lines(child, old, new);
    match &mut node.value {
        Value::List(items) => Arc::make_mut(items).iter_mut().for_each(renumber),
        Value::Map(entries) => {
            Arc::make_mut(entries).iter_mut().map(|(_, child)| child).for_each(renumber);
        }
        _ => {}
    }
}
