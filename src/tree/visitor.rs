//! The serde visitor that turns JSON, or a caller's deserializer, into a [`Node`].

use std::borrow::Cow;
use std::fmt;

use compact_str::CompactString;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::node::{Entry, Node, Value};
use super::shape::{KeyFilter, Shape};
use super::span::{Span, count_lines};

/// Reads JSON values in a row.
pub(super) fn json(span: Span, shape: &Shape, nodes: &mut Vec<Node>) -> serde_json::Result<()> {
    let cursor = &mut Cursor::new(span);
    let mut json = serde_json::Deserializer::from_str(span.text);
    let is_closed = span.text.trim_end().ends_with(['}', ']']);
    loop {
        // `Deserializer::end` would count lines from the top after every value.
        let before = cursor.offset;
        match (Build { shape, cursor }).deserialize(&mut json) {
            Ok(node) => nodes.push(node),
            Err(end) if end.is_eof() && is_closed && cursor.offset == before => {
                return if nodes.is_empty() { Err(end) } else { Ok(()) };
            }
            Err(error) => return Err(error),
        }
    }
}

/// A tree without lines.
pub(super) fn deserialize<'de, D: Deserializer<'de>>(
    input: D,
    shape: &Shape,
) -> Result<Node, D::Error> {
    Build { shape, cursor: &mut Cursor::new(Span { text: "", first_line: 0 }) }.deserialize(input)
}

/// Follows serde_json through its input. It lends out slices of it, whose addresses tell how far
/// it has come.
struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    /// An offset whose line is known, and that line.
    counted: (usize, u32),
    /// Those of all open mappings, so that each is allocated once, at its final size.
    entries: Vec<Entry>,
}

impl<'a> Cursor<'a> {
    fn new(Span { text, first_line }: Span<'a>) -> Self {
        Self { text, offset: 0, counted: (0, first_line), entries: Vec::new() }
    }

    /// Ignores an unescaped copy, which lies outside the input.
    fn advance_to(&mut self, slice: &str) {
        let offset = slice.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if (self.offset..self.text.len()).contains(&offset) {
            self.offset = offset;
        }
    }

    fn line(&mut self) -> u32 {
        let (from, line) = self.counted;
        if from < self.offset {
            let passed = self.text.get(from..self.offset).map_or(0, count_lines);
            self.counted = (self.offset, line + passed);
        }
        self.counted.1
    }
}

struct Build<'b, 'a> {
    shape: &'b Shape,
    cursor: &'b mut Cursor<'a>,
}

impl Build<'_, '_> {
    fn leaf<E>(self, value: Value) -> Result<Node, E> {
        Ok(Node::new(self.cursor.line(), value))
    }
}

impl<'de> DeserializeSeed<'de> for Build<'_, '_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Build<'_, '_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a YAML or JSON value")
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node, E> {
        self.leaf(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node, E> {
        self.leaf(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        self.leaf(Value::Number(number))
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        self.leaf(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        self.leaf(Value::Flag(flag))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        self.cursor.advance_to(text);
        self.leaf(Value::of_text(text))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let Self { shape, cursor } = self;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(Build { shape, cursor })? {
            items.push(item);
        }
        let line = items.first().map_or_else(|| cursor.line(), |item: &Node| item.line);
        Ok(Node::new(line, Value::List(items.into())))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let Self { shape, cursor } = self;
        let mut filter = KeyFilter::new(shape);
        let start = cursor.entries.len();
        let mut first_line = None;
        while let Some(key) = map.next_key_seed(Key)? {
            cursor.advance_to(&key);
            first_line.get_or_insert_with(|| cursor.line());
            let Some(shape) = filter.shape_of(&key) else {
                map.next_value::<IgnoredAny>()?;
                continue;
            };
            let line = cursor.line();
            let node = Node { line, ..map.next_value_seed(Build { shape, cursor })? };
            filter.note(&key, &node);
            cursor.entries.push((CompactString::new(key), node));
        }
        let entries = cursor.entries.drain(start..).collect();
        Ok(Node::new(first_line.unwrap_or_else(|| cursor.line()), Value::Map(entries)))
    }
}

/// A map key, borrowed where it can be.
struct Key;

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Cow<'de, str>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for Key {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_borrowed_str<E>(self, key: &'de str) -> Result<Self::Value, E> {
        Ok(key.into())
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(key.to_owned().into())
    }
}
