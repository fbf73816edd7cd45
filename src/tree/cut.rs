//! Cuts text at document and list-item boundaries, so that the pieces can be read side by side.

use memchr::memmem;

use super::text::count_lines;
use super::{Node, Shape, Span, Value};

/// Splits a stream at its `---` and `...` lines, which YAML allows nowhere else.
pub(crate) fn documents(text: &str) -> Vec<Span<'_>> {
    let markers = |marker| memmem::find_iter(text.as_bytes(), marker);
    let mut cuts = Vec::from_iter(markers("---").chain(markers("...")).filter_map(|at| {
        let (before, after) = (&text[..at], &text[at + 3..]);
        let ends_marker = after.is_empty() || after.starts_with([' ', '\t', '\r', '\n']);
        let is_start = text[at..].starts_with('-');
        (before.ends_with(['\n', '\r']) && ends_marker).then_some(if is_start {
            at
        } else {
            at + 3
        })
    }));
    cuts.sort_unstable();

    let (mut spans, mut start, mut first_line) = (Vec::new(), 0, 1);
    let mut in_directives = false;
    for cut in cuts {
        let text = &text[start..cut];
        // Directives belong to the document after them.
        let content = text.lines().find(|it| !it.is_empty() && !it.starts_with('#'));
        in_directives = !in_directives && content.is_some_and(|it| it.starts_with('%'));
        if !in_directives {
            spans.push(Span { text, first_line });
            (start, first_line) = (cut, first_line + count_lines(text));
        }
    }
    spans.push(Span { text: &text[start..], first_line });
    spans
}

/// A List whose inner items were cut out, guessing their boundaries from the indentation.
///
/// The guess is then proved: the rest must parse with a marker just where the cut was, and each
/// piece must parse as whole items and nothing else.
pub(crate) struct CutList<'a> {
    /// The List with only its first and last items.
    pub rest: Node,
    pub pieces: Vec<Span<'a>>,
    is_json: bool,
}

const MARKER: &str = "ccm-gates-cut";

impl<'a> CutList<'a> {
    pub fn new(document: Span<'a>, shape: Shape, piece_size: usize) -> Option<Self> {
        let (text, is_json) = (document.text, document.looks_like_json());
        let (start, separator) = find_separator(text, is_json)?;
        let next = |from: usize| {
            let found = memmem::find(text.as_bytes().get(from..)?, separator.as_bytes())?;
            Some(from + found + 1)
        };
        let (first, last) =
            (next(start)?, memmem::rfind(text.as_bytes(), separator.as_bytes())? + 1);

        let (mut pieces, mut from) = (Vec::new(), first);
        let mut first_line = document.first_line + count_lines(&text[..first]);
        while from < last {
            let to = next(from + piece_size).unwrap_or(last);
            pieces.push(Span { text: &text[from..to], first_line });
            (from, first_line) = (to, first_line + count_lines(&text[from..to]));
        }

        let (head, tail) = (&text[..first], &text[last..]);
        // An alias after the cut could mean an anchor that was redefined within it.
        if !is_json && head.contains('&') && tail.contains('*') {
            return None;
        }
        let marker = if is_json { ",".into() } else { separator[1..].to_owned() + " " };
        let head = format!("{head}{marker}\"{MARKER}\"\n");
        let mut rest = parse(Span { text: &(head.clone() + tail), ..document }, shape, is_json)?;
        let items = rest.items_mut().filter(|items| items.len() == 3)?;
        if items.remove(1).text() != Some(MARKER) {
            return None;
        }
        let tail_line = document.first_line + count_lines(&head);
        move_lines(&mut rest, tail_line, first_line);
        Some(Self { rest, pieces, is_json })
    }

    /// The items of a piece, read as a List of their own.
    pub fn items(&self, piece: Span, shape: Shape) -> Option<Vec<Node>> {
        let (text, first_line) = if self.is_json {
            (["{\"items\":[", piece.text.strip_prefix(',')?, "]}"].concat(), piece.first_line)
        } else {
            (["items:\n", piece.text].concat(), piece.first_line - 1)
        };
        let mut list = parse(Span { text: &text, first_line }, shape, self.is_json)?;
        (list.entries().len() == 1).then(|| list.items_mut().map(std::mem::take))?
    }
}

/// Where the items start, and the text between two of them. Its first byte ends an item.
fn find_separator(text: &str, is_json: bool) -> Option<(usize, String)> {
    let opening = if is_json { "\"items\": [" } else { "\nitems:" };
    let start = text.find(opening)? + opening.len();
    let rest = &text[start..];
    let gap = &rest[..rest.len() - rest.trim_ascii_start().len()];
    let indent = &gap[gap.rfind('\n')? + 1..];
    let separator = if is_json { format!("}},{gap}{{") } else { format!("\n{indent}-") };
    Some((start + gap.len(), separator))
}

fn parse(span: Span, shape: Shape, is_json: bool) -> Option<Node> {
    if !is_json {
        return span.yaml_once(shape, false).ok();
    }
    let mut nodes = Vec::new();
    span.json(shape, &mut nodes).ok()?;
    nodes.pop().filter(|_| nodes.is_empty())
}

/// Renumbers the lines from `old` on, so that `old` becomes `new`.
fn move_lines(node: &mut Node, old: usize, new: usize) {
    if node.line >= old {
        node.line = node.line - old + new;
    }
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|it| move_lines(it, old, new)),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, it)| move_lines(it, old, new)),
        _ => {}
    }
}
