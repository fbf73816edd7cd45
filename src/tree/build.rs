//! The one serde visitor that turns any format into a [`Node`].

use std::fmt;

use compact_str::{CompactString, ToCompactString};
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::text::Cursor;
use super::{Node, Value};

/// Which parts of a value to keep. Scalars are always kept, and a list passes its shape on.
///
/// Keys match in any case, so that a wrong case can be reported.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    All,
    /// Only these keys.
    Keys(&'static [(&'static str, Shape)]),
    /// These keys, and enough of the rest to tell whether it has content.
    Sample(&'static [(&'static str, Shape)]),
    /// Every key, each with this shape.
    Each(&'static Shape),
    /// A Kubernetes object or List, whose shape follows from its `apiVersion`.
    Object(fn(&str) -> Shape),
}

impl Shape {
    pub const SCALAR: Self = Self::Keys(&[]);

    fn of_key(self, key: &str) -> Option<Self> {
        match self {
            Self::All | Self::Object(_) => Some(self),
            Self::Each(shape) => Some(*shape),
            Self::Keys(keys) | Self::Sample(keys) => {
                keys.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, it)| *it)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Build<'a> {
    pub shape: Shape,
    pub cursor: &'a Cursor<'a>,
}

impl Build<'_> {
    fn leaf<E>(self, value: Value) -> Result<Node, E> {
        Ok(Node { line: self.cursor.line(), value })
    }
}

impl<'de> DeserializeSeed<'de> for Build<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_numbers {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, number: $type) -> Result<Node, E> {
            self.leaf(Value::Number { is_zero: number == 0 })
        }
    )*};
}

impl<'de> Visitor<'de> for Build<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a YAML or JSON value")
    }

    visit_numbers!(visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        // KKP's random names include the likes of `4e12345678`, which is text to kubectl.
        let name = (!number.is_finite()).then(|| self.cursor.word_after_key()).flatten();
        let number = Value::Number { is_zero: number == 0.0 };
        self.leaf(name.map_or(number, |name| Value::Text(name.into())))
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        self.leaf(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        self.leaf(Value::Flag(flag))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        self.cursor.advance_to(text);
        self.leaf(Value::Text(self.cursor.restore(text)))
    }

    fn visit_bytes<E>(self, _: &[u8]) -> Result<Node, E> {
        self.leaf(Value::Text("(binary)".into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self)? {
            items.push(item);
        }
        let line = items.first().map_or_else(|| self.cursor.line(), |item: &Node| item.line);
        Ok(Node { line, value: Value::List(items) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let Self { shape, cursor } = self;
        let is_object = matches!(shape, Shape::Object(_));
        let mut sampling = matches!(shape, Shape::Sample(_));
        let mut body = if is_object { Shape::All } else { shape };
        let (mut entries, mut first_line) = (Vec::new(), None);

        while let Some(key) = map.next_key_seed(Key(cursor))? {
            let line = || cursor.line();
            first_line.get_or_insert_with(line);
            let listed = match key.as_str() {
                "items" if is_object => Some(shape),
                key if is_object && is_type_key(key) => Some(Shape::SCALAR),
                key => body.of_key(key),
            };
            let Some(wanted) = listed.or(sampling.then_some(Shape::Sample(&[]))) else {
                map.next_value::<IgnoredAny>()?;
                if is_object {
                    entries.push((key, Node { line: line(), value: Value::Null }));
                }
                continue;
            };
            let line = line();
            let node = Node { line, ..map.next_value_seed(Build { shape: wanted, cursor })? };
            if let (Shape::Object(shape_of), "apiVersion") = (shape, key.as_str()) {
                body = shape_of(node.text().unwrap_or_default());
            }
            sampling = sampling && !node.has_content();
            entries.push((key, node));
        }
        Ok(Node { line: first_line.unwrap_or_else(|| cursor.line()), value: Value::Map(entries) })
    }
}

fn is_type_key(key: &str) -> bool {
    key.eq_ignore_ascii_case("apiVersion") || key.eq_ignore_ascii_case("kind")
}

/// A map key. As in kubectl, any scalar will do.
struct Key<'a>(&'a Cursor<'a>);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = CompactString;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalar_keys {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: Error>(self, key: $type) -> Result<CompactString, E> {
            Ok(key.to_compact_string())
        }
    )*};
}

impl Visitor<'_> for Key<'_> {
    type Value = CompactString;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    visit_scalar_keys!(visit_bool: bool, visit_f64: f64, visit_i64: i64, visit_u64: u64);
    visit_scalar_keys!(visit_i128: i128, visit_u128: u128);

    fn visit_unit<E: Error>(self) -> Result<CompactString, E> {
        Ok("null".into())
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<CompactString, E> {
        self.0.advance_to(key);
        Ok(self.0.restore(key))
    }
}
