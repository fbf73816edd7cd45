//! From bytes to text, and from text to trees.

use std::borrow::Cow;
use std::cell::Cell;

use compact_str::CompactString;
use serde::de::DeserializeSeed;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use super::build::{Build, Shape};
use super::{Field, Node, Value, cut};
use crate::{Fault, Faults};

/// Equal to serde_json's own limit.
const MAX_DEPTH: usize = 128;
const MAX_ALIAS_EVENTS: usize = 10_000_000;
const MAX_ANCHORED_EVENTS: usize = 1_000_000;

/// Signs of causes that a parser's message does not name.
const HINTS: [(&str, &str); 2] = [
    ("{{", "; if this is a Helm template, render it first"),
    ("\u{a0}", "; the text has a no-break space (U+00A0), which does not count as a space"),
];

/// UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let bad = if malformed { text.find('\u{FFFD}') } else { memchr::memchr(0, text.as_bytes()) };
    if let Some(offset) = bad {
        let problem = "binary data, or text in another encoding; save it as UTF-8";
        return Err(Fault::new(problem).at(1 + count_lines(&text[..offset])));
    }
    if text.trim_start().is_empty() { Err(Fault::new("the input is empty")) } else { Ok(text) }
}

/// The only document of a file, whole.
pub(crate) fn parse_one(bytes: &[u8]) -> Result<Node, Fault> {
    let text = decode(bytes)?;
    let nodes = cut::documents(&text).into_iter().flat_map(|document| document.parse(Shape::All));
    let mut nodes = nodes.collect::<Result<Vec<_>, _>>()?.into_iter();
    match (nodes.next(), nodes.next()) {
        (Some(node), None) => Ok(node),
        (None, _) => Err(Fault::new("the input holds no document")),
        (_, Some(second)) => Err(Fault::new("expected only one document").at(second.line)),
    }
}

/// Reads a file of `rules/`.
#[expect(clippy::expect_used, reason = "it is compiled in, not input, and the tests load it")]
pub(crate) fn built_in<T>(text: &str, read: impl FnOnce(Field) -> Result<T, Faults>) -> T {
    let root = parse_one(text.as_bytes()).map_err(Faults::from);
    root.and_then(|root| read(root.field())).expect("a built-in table is faulty")
}

pub(super) fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// Part of a file.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub text: &'a str,
    pub first_line: usize,
}

impl Span<'_> {
    pub(super) fn looks_like_json(self) -> bool {
        self.text.trim_start().starts_with(['{', '['])
    }

    /// Reads one YAML document, or JSON values in a row. A syntax error ends the list.
    pub fn parse(self, shape: Shape) -> Vec<Result<Node, Fault>> {
        let mut nodes = Vec::new();
        let json = self.looks_like_json().then(|| self.json(shape, &mut nodes));
        let fault = match json {
            Some(Ok(())) => None,
            Some(Err(error)) if error.is_eof() || !nodes.is_empty() => {
                Some(self.json_fault(&error))
            }
            // YAML's flow style begins as JSON does.
            _ => match (self.yaml(shape), json) {
                (Ok(node), _) => {
                    nodes.push(node);
                    None
                }
                (Err(_), Some(Err(error))) => Some(self.json_fault(&error)),
                (Err(error), _) => Some(self.yaml_fault(&error)),
            },
        };
        let nodes = nodes.into_iter().filter(|node| !matches!(node.value, Value::Null));
        nodes.map(Ok).chain(fault.map(Err)).collect()
    }

    pub(super) fn json(self, shape: Shape, nodes: &mut Vec<Node>) -> serde_json::Result<()> {
        let cursor = &Cursor::new(self, false);
        let mut json = serde_json::Deserializer::from_str(self.text);
        let is_closed = self.text.trim_end().ends_with(['}', ']']);
        loop {
            // `Deserializer::end` would count lines from the top after every value.
            let before = cursor.offset.get();
            match (Build { shape, cursor }).deserialize(&mut json) {
                Ok(node) => nodes.push(node),
                Err(end) if end.is_eof() && is_closed && cursor.offset.get() == before => {
                    return if nodes.is_empty() { Err(end) } else { Ok(()) };
                }
                Err(error) => return Err(error),
            }
        }
    }

    fn yaml(self, shape: Shape) -> Result<Node, serde_saphyr::Error> {
        match self.yaml_once(shape, false) {
            // clusterctl substitutes before it parses, so `[${A}]` is no fault in a template.
            Err(error) if self.text.contains("${") => {
                let masked = Span { text: &mask_variables(self.text), ..self };
                masked.yaml_once(shape, true).or(Err(error))
            }
            result => result,
        }
    }

    pub(super) fn yaml_once(self, shape: Shape, masked: bool) -> Result<Node, serde_saphyr::Error> {
        let build = Build { shape, cursor: &Cursor::new(self, masked) };
        let options = yaml_options(self.text.len());
        serde_saphyr::with_deserializer_from_str_with_options(self.text, options, |yaml| {
            build.deserialize(yaml)
        })
    }

    fn json_fault(self, error: &serde_json::Error) -> Fault {
        let hint = if error.is_eof() { "; the input is cut short" } else { "" };
        self.fault(error.line(), format!("not valid JSON: {}{hint}", without_position(error)))
    }

    /// Only the scanner's messages are passed on: the others may quote a value.
    fn yaml_fault(self, error: &serde_saphyr::Error) -> Fault {
        use serde_saphyr::Error::*;
        let problem = match error.original_error() {
            error @ (ExternalMessage { .. } | UnknownAnchor { .. }) => {
                format!("not valid YAML: {}", without_position(error))
            }
            Budget { .. }
            | AliasReplayLimitExceeded { .. }
            | AliasReplayStackDepthExceeded { .. } => {
                format!("nested deeper than {MAX_DEPTH} levels, or its aliases expand too far")
            }
            _ => "not valid YAML for Kubernetes".into(),
        };
        self.fault(error.location().map_or(1, |it| it.line() as usize), problem)
    }

    fn fault(self, line: usize, mut problem: String) -> Fault {
        for (_, hint) in HINTS.iter().filter(|(sign, _)| self.text.contains(sign)) {
            problem += hint;
        }
        Fault::new(problem).at(self.first_line + line.saturating_sub(1))
    }
}

/// The parsers count lines from the start of the span, not of the file.
fn without_position(error: &dyn std::error::Error) -> String {
    let message = error.to_string();
    message.split(" at line ").next().unwrap_or_default().to_owned()
}

/// Size alone is never a reason to refuse; growth through aliases is bounded by the size.
fn yaml_options(size: usize) -> serde_saphyr::Options {
    let alias_events = size.saturating_mul(32).saturating_add(10_000).min(MAX_ALIAS_EVENTS);
    // Held in memory, and where a bomb grows: it anchors what its own aliases expand to.
    let anchored_events = size.saturating_add(1_000).min(MAX_ANCHORED_EVENTS);
    let bytes = size.saturating_mul(2).saturating_add(alias_events * 32);
    serde_saphyr::options! {
        with_snippet: false,
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: alias_events },
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_aliases: usize::MAX,
            max_anchors: usize::MAX,
            max_merge_keys: usize::MAX,
            enforce_alias_anchor_ratio: false,
            max_recorded_anchor_events: anchored_events,
            max_recorded_anchor_bytes: bytes,
            max_total_scalar_bytes: bytes,
        },
    }
}

/// YAML's punctuation, and the full-width twins that stand in for it inside `${...}`.
const MASKS: [(char, char); 6] =
    [('{', '｛'), ('}', '｝'), ('[', '［'), (']', '］'), (',', '，'), (':', '：')];

fn mask_variables(text: &str) -> String {
    let (mut depth, mut previous) = (0, ' ');
    let mask = |c| {
        depth += usize::from(c == '{' && (depth > 0 || previous == '$'));
        let mask = MASKS.iter().find(|(plain, _)| depth > 0 && *plain == c);
        depth = if c == '\n' { 0 } else { depth.saturating_sub(usize::from(c == '}')) };
        previous = c;
        mask.map_or(c, |(_, mask)| *mask)
    };
    text.chars().map(mask).collect()
}

/// Follows a parser through its input. Both parsers lend out slices of it, whose addresses tell
/// how far they have come.
pub(super) struct Cursor<'a> {
    text: &'a str,
    masked: bool,
    offset: Cell<usize>,
    /// An offset whose line is known, and that line.
    counted: Cell<(usize, usize)>,
}

impl<'a> Cursor<'a> {
    pub fn new(span: Span<'a>, masked: bool) -> Self {
        let counted = Cell::new((0, span.first_line));
        Self { text: span.text, masked, offset: Cell::new(0), counted }
    }

    /// Ignores a copy, which lies outside the input, and an alias, which lies behind.
    pub fn advance_to(&self, slice: &str) {
        let offset = slice.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if (self.offset.get()..self.text.len()).contains(&offset) {
            self.offset.set(offset);
        }
    }

    pub fn line(&self) -> usize {
        let ((from, line), to) = (self.counted.get(), self.offset.get());
        let line = line + self.text.get(from..to).map_or(0, count_lines);
        self.counted.set((to, line));
        line
    }

    /// The source of the plain scalar after the current key, if it is too large for a float.
    pub fn word_after_key(&self) -> Option<&str> {
        let (_, rest) = self.text.get(self.offset.get()..)?.split_once(':')?;
        let word = rest.trim_start().split(|c: char| !c.is_ascii_alphanumeric()).next()?;
        word.parse().is_ok_and(f64::is_infinite).then_some(word)
    }

    /// Undoes [`mask_variables`].
    #[inline]
    pub fn restore(&self, text: &str) -> CompactString {
        let plain = |c| MASKS.iter().find(|(_, mask)| *mask == c).map_or(c, |(plain, _)| *plain);
        if self.masked { text.chars().map(plain).collect() } else { text.into() }
    }
}
