//! YAML and JSON as one small tree that remembers lines and holds only the keys we use.
//!
//! Typing comes later, through [`Field`], so one bad object cannot sink its neighbours and no
//! error has to quote a value.

mod build;
pub(crate) mod cut;
mod field;
mod text;

use compact_str::CompactString;

pub(crate) use build::Shape;
pub(crate) use field::{Field, deserialize_with};
pub(crate) use text::{Span, built_in, decode, parse_one};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// The line of the node's key, or else of its first text; 0 if unknown.
    pub line: usize,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Null,
    Flag(bool),
    /// No rule reads a number, and `1.30` must never become 1.3.
    Number {
        is_zero: bool,
    },
    Text(CompactString),
    List(Vec<Node>),
    /// In the order written, repeated keys included.
    Map(Vec<(CompactString, Node)>),
}

impl Node {
    pub fn field(&self) -> Field<'_> {
        Field::root(self)
    }

    pub fn entries(&self) -> &[(CompactString, Self)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value of exactly this key. Of a repeated key it is the last, as for kubectl.
    pub fn child(&self, key: &str) -> Option<&Self> {
        self.entries().iter().rev().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// The node itself if it is a list, or else the list under its key `items`.
    pub fn items_mut(&mut self) -> Option<&mut Vec<Self>> {
        match &mut self.value {
            Value::List(items) => Some(items),
            Value::Map(entries) => match entries.iter_mut().rfind(|(key, _)| key == "items")? {
                (_, Self { value: Value::List(items), .. }) => Some(items),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether there is more here than the zero values that Go writes for an empty struct.
    pub fn has_content(&self) -> bool {
        match &self.value {
            Value::Null => false,
            Value::Flag(flag) => *flag,
            Value::Number { is_zero } => !is_zero,
            Value::Text(text) => !text.is_empty(),
            Value::List(items) => items.iter().any(Self::has_content),
            Value::Map(entries) => entries.iter().any(|(_, node)| node.has_content()),
        }
    }
}

/// Equal in content, wherever and in whatever key order the two were written.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        fn sorted(node: &Node) -> std::collections::BTreeMap<&str, &Node> {
            node.entries().iter().map(|(key, node)| (key.as_str(), node)).collect()
        }
        match (&self.value, &other.value) {
            (Value::Null, Value::Null) | (Value::Number { .. }, Value::Number { .. }) => true,
            (Value::Flag(a), Value::Flag(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::List(a), Value::List(b)) => a == b,
            (Value::Map(_), Value::Map(_)) => sorted(self) == sorted(other),
            _ => false,
        }
    }
}
