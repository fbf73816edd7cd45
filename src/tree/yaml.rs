//! From the events of granit-parser to a [`Node`], as Kubernetes reads YAML.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use compact_str::CompactString;
use granit_parser::{Event, Options, Parser, ScalarStyle, StrInput, Tag};

use super::node::{Entry, Node, Value};
use super::shape::{KeyFilter, Shape};
use super::span::Span;
use crate::{Fault, FaultKind};

/// Equal to serde_json's own limit.
const MAX_DEPTH: usize = 128;

/// Which wins where a mapping has a key, and a `<<` after it brings the same key.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LateMerge {
    /// The mapping's own key, as the standard says.
    Yields,
    /// The merged one, as in kubectl and all else that reads YAML with Kubernetes' library.
    Wins,
}

/// How the aliases of one input are treated.
pub(super) struct Aliases {
    /// How many more nodes they may stand for. It bounds every later walk.
    budget: AtomicIsize,
    late_merge: LateMerge,
}

impl Aliases {
    pub fn new(input_size: usize, late_merge: LateMerge) -> Self {
        let nodes = input_size.saturating_mul(32).min(input_size.max(10_000_000)) + 10_000;
        Self { budget: AtomicIsize::new(nodes as isize), late_merge }
    }

    pub fn check(&self) -> Result<(), Fault> {
        if self.budget.load(Relaxed) >= 0 {
            return Ok(());
        }
        Err(Fault::new(FaultKind::Limit, "its aliases expand too far; write them out"))
    }
}

/// Reads one document.
pub(super) fn read(span: Span, shape: &Shape, aliases: &Aliases) -> Result<Node, Fault> {
    match Builder::new(span, aliases, false).document(shape) {
        // clusterctl substitutes before it parses, so `[${A}]` is no fault in a template.
        Err(fault) if fault.kind == FaultKind::Syntax && span.text.contains("${") => {
            let masked = Span { text: &mask_variables(span.text), ..span };
            Builder::new(masked, aliases, true).document(shape).or(Err(fault))
        }
        result => result,
    }
}

/// The value of a `<<` key.
struct Merge {
    source: Node,
    /// How many of the mapping's first entries it overrides.
    beats: usize,
}

struct Anchored {
    node: Node,
    weight: usize,
    height: usize,
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    first_line: u32,
    /// That of the latest event.
    line: u32,
    is_masked: bool,
    aliases: &'a Aliases,
    anchors: HashMap<usize, Anchored>,
    /// Those of all open mappings, so that each is allocated once, at its final size.
    entries: Vec<Entry>,
}

impl<'a> Builder<'a> {
    fn new(Span { text, first_line }: Span<'a>, aliases: &'a Aliases, is_masked: bool) -> Self {
        let mut options = Options::default();
        options.emit_comments = false;
        let parser = Parser::new_from_str_with_options(text, options);
        Self {
            parser,
            first_line,
            line: first_line,
            is_masked,
            aliases,
            anchors: Default::default(),
            entries: Default::default(),
        }
    }

    fn document(mut self, shape: &Shape) -> Result<Node, Fault> {
        self.aliases.check()?;
        let mut root = Node::default();
        loop {
            match self.next()? {
                Event::StreamEnd { .. } => return Ok(root),
                event if event.is_node() => root = self.node(event, shape, 0)?,
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn next(&mut self) -> Result<Event<'a>, Fault> {
        match self.parser.next() {
            Some(Ok((event, span))) => {
                self.line = self.first_line + span.start.line().saturating_sub(1) as u32;
                Ok(event)
            }
            Some(Err(error)) => Err(self.scan_fault(&error)),
            None => Err(self.syntax("it is cut short")),
        }
    }

    #[cold]
    fn scan_fault(&mut self, error: &granit_parser::ScanError) -> Fault {
        self.line = self.first_line + error.marker().line().saturating_sub(1) as u32;
        match error.kind() {
            granit_parser::ErrorKind::RecursionLimitExceeded => self.too_deep(),
            _ => self.syntax(&error.info()),
        }
    }

    fn syntax(&self, problem: &str) -> Fault {
        Fault::new(FaultKind::Syntax, format!("not valid YAML: {problem}")).at(self.line)
    }

    fn too_deep(&self) -> Fault {
        Fault::new(FaultKind::Limit, format!("nested deeper than {MAX_DEPTH} levels")).at(self.line)
    }

    fn node(&mut self, event: Event<'a>, shape: &Shape, depth: usize) -> Result<Node, Fault> {
        if depth > MAX_DEPTH {
            return Err(self.too_deep());
        }
        let line = self.line;
        let anchor = event.anchor_id();
        // An alias may want any part of it.
        let shape = if anchor.is_some() { &Shape::All } else { shape };
        let value = match event {
            Event::Scalar { value, style, tag, .. } => scalar(&value, style, tag.as_deref())
                .unwrap_or_else(|| Value::of_text(&self.text(&value))),
            Event::SequenceStart { .. } => self.list(shape, depth)?,
            Event::MappingStart { .. } => self.map(shape, depth)?,
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, depth)?,
            _ => return Err(self.syntax("a value is missing")),
        };
        let node = Node::new(line, value);
        if let Some(anchor) = anchor {
            let (weight, height) = measure(&node);
            self.anchors.insert(anchor, Anchored { node: node.clone(), weight, height });
        }
        Ok(node)
    }

    fn alias(&self, anchor: usize, depth: usize) -> Result<Value, Fault> {
        let anchored = self.anchors.get(&anchor);
        let Anchored { node, weight, height } =
            anchored.ok_or_else(|| self.syntax("an alias lies within its own anchor"))?;
        self.aliases.budget.fetch_sub(*weight as isize, Relaxed);
        self.aliases.check()?;
        if depth + height > MAX_DEPTH { Err(self.too_deep()) } else { Ok(node.value.clone()) }
    }

    fn list(&mut self, shape: &Shape, depth: usize) -> Result<Value, Fault> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd { .. } => return Ok(Value::List(items.into())),
                event => items.push(self.node(event, shape, depth + 1)?),
            }
        }
    }

    fn map(&mut self, shape: &Shape, depth: usize) -> Result<Value, Fault> {
        let mut filter = KeyFilter::new(shape);
        let start = self.entries.len();
        let mut merges = Vec::new();
        loop {
            let (key, is_plain) = match self.next()? {
                Event::MappingEnd { .. } => break,
                Event::Scalar { value, style, anchor_id: 0, .. } => (value, is_plain(style)),
                event => match self.node(event, &Shape::All, depth + 1)?.text() {
                    Some(key) => (key.to_owned().into(), false),
                    None => return Err(self.syntax("a key must be text")),
                },
            };
            let line = self.line;
            let event = self.next()?;
            if key == "<<" && is_plain {
                let source = self.node(event, &Shape::All, depth + 1)?;
                let beats = match self.aliases.late_merge {
                    LateMerge::Wins => self.entries.len() - start,
                    LateMerge::Yields => 0,
                };
                merges.push(Merge { source, beats });
            } else if let Some(shape) = filter.shape_of(&key) {
                let node = Node { line, ..self.node(event, shape, depth + 1)? };
                filter.note(&key, &node);
                self.entries.push((CompactString::new(self.text(&key)), node));
            } else {
                self.skip(event, depth + 1)?;
            }
        }
        if !merges.is_empty() {
            let own = self.entries.split_off(start);
            return Ok(Value::Map(self.merged(own, merges)?.into()));
        }
        Ok(Value::Map(self.entries.drain(start..).collect()))
    }

    /// A mapping's `own` entries with all that its `<<` keys bring. Of each key, the strongest stays.
    fn merged(&self, mut own: Vec<Entry>, mut merges: Vec<Merge>) -> Result<Vec<Entry>, Fault> {
        if self.aliases.late_merge == LateMerge::Wins {
            merges.reverse();
        }
        let mut strongest_first = Vec::new();
        for Merge { source, beats } in &merges {
            strongest_first.push(own.split_off(*beats));
            self.push_mappings(source, &mut strongest_first)?;
        }
        strongest_first.push(own);

        let mut taken = HashSet::new();
        let mut merged = Vec::new();
        for mut entries in strongest_first {
            entries.retain(|(key, _)| !taken.contains(key));
            taken.extend(entries.iter().map(|(key, _)| key.clone()));
            merged.append(&mut entries);
        }
        Ok(merged)
    }

    fn push_mappings(&self, source: &Node, mappings: &mut Vec<Vec<Entry>>) -> Result<(), Fault> {
        if !matches!(source.value, Value::Map(_) | Value::List(_) | Value::Null) {
            return Err(self.syntax("`<<` takes mappings"));
        }
        mappings.push(source.entries().to_vec());
        source.items().iter().try_for_each(|item| self.push_mappings(item, mappings))
    }

    /// Passes over a node, but for the anchors in it.
    #[inline]
    fn skip(&mut self, mut event: Event<'a>, depth: usize) -> Result<(), Fault> {
        let mut open = 0_usize;
        loop {
            match event {
                _ if event.anchor_id().is_some() => drop(self.node(event, &Shape::All, depth)?),
                Event::SequenceStart { .. } | Event::MappingStart { .. } => open += 1,
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    open = open.saturating_sub(1)
                }
                _ => {}
            }
            if open == 0 {
                return Ok(());
            }
            event = self.next()?;
        }
    }

    /// Undoes [`mask_variables`].
    #[inline]
    fn text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let plain = |c| MASKS.iter().find(|(_, mask)| *mask == c).map_or(c, |(plain, _)| *plain);
        if self.is_masked { text.chars().map(plain).collect() } else { text.into() }
    }
}

/// What an alias of the node costs, and how deep it is.
fn measure(node: &Node) -> (usize, usize) {
    let keys = node.entries().iter().map(|(key, _)| key.len());
    let bytes = keys.sum::<usize>() + node.text().map_or(0, str::len);
    let below = node.children().map(measure);
    below.fold((1 + bytes / 16, 0), |all, one| (all.0 + one.0, all.1.max(one.1 + 1)))
}

fn is_plain(style: ScalarStyle) -> bool {
    matches!(style, ScalarStyle::Plain { .. })
}

/// The value of a scalar that is not text. The booleans are those of YAML 1.1.
fn scalar(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Option<Value> {
    let is_typed = match tag.map(Tag::core_suffix) {
        Some(Some("bool" | "int" | "float" | "null")) => true,
        Some(Some("str")) => false,
        _ => is_plain(style) && tag.is_none_or(|tag| !["binary", "!"].contains(&tag.suffix())),
    };
    let is_any = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    match text.bytes().next() {
        _ if !is_typed => None,
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => number(text).map(Value::Number),
        _ if text.len() > "false".len() => None,
        _ if ["", "~", "null", "Null", "NULL"].contains(&text) => Some(Value::Null),
        _ if is_any(&["true", "yes", "y", "on"]) => Some(Value::Flag(true)),
        _ if is_any(&["false", "no", "n", "off"]) => Some(Value::Flag(false)),
        _ => None,
    }
}

fn number(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let is_group = |group: &str| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit());
    let is_grouped = !unsigned.starts_with('0') && unsigned.split(['_']).all(is_group);
    let digits: CompactString =
        if is_grouped { unsigned.split(['_']).collect() } else { unsigned.into() };
    let whole = |radix| Some(u128::from_str_radix(&digits[2..], radix).ok()? as f64);
    let magnitude = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => whole(16),
        [b'0', b'o' | b'O', ..] => whole(8),
        [b'0', b'b' | b'B', ..] => whole(2),
        b".inf" | b".Inf" | b".INF" | b".nan" | b".NaN" | b".NAN" => digits[1..].parse().ok(),
        // KKP's random names include the likes of `4e12345678`, which is text to kubectl.
        _ => digits.parse().ok().filter(|number: &f64| number.is_finite()),
    }?;
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

/// YAML's punctuation, and the full-width twins that stand in for it inside `${...}`.
const MASKS: [(char, char); 6] =
    [('{', '｛'), ('}', '｝'), ('[', '［'), (']', '］'), (',', '，'), (':', '：')];

fn mask_variables(text: &str) -> String {
    let mut depth = 0;
    let mut previous = ' ';
    let mask = |c| {
        depth += usize::from(c == '{' && (depth > 0 || previous == '$'));
        let mask = MASKS.iter().find(|(plain, _)| depth > 0 && *plain == c);
        depth = if c == '\n' { 0 } else { depth.saturating_sub(usize::from(c == '}')) };
        previous = c;
        mask.map_or(c, |(_, mask)| *mask)
    };
    text.chars().map(mask).collect()
}
