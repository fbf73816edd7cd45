//! The tree itself.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use compact_str::CompactString;

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    /// The line of the node's key, or else of its first text; 0 if unknown.
    pub line: u32,
    /// The number of what wrote it, such as a patch, or 0 for an object's own text.
    #[cfg_attr(not(feature = "audit"), expect(dead_code))]
    pub origin: u32,
    pub value: Value,
}

pub(crate) type Entry = (CompactString, Node);

/// Lists and maps are shared, so that an alias costs no memory.
#[derive(Clone, Debug, Default)]
pub(crate) enum Value {
    #[default]
    Null,
    Flag(bool),
    Number(f64),
    Text(CompactString),
    /// Text with a `${NAME}` in it, which clusterctl or Flux fills in later.
    Variable(Arc<str>),
    /// What a patch wrote that cannot be worked out, with the reason.
    #[cfg_attr(not(feature = "audit"), expect(dead_code))]
    Unknown(Arc<str>),
    List(Arc<[Node]>),
    /// In the order written, repeated keys included.
    Map(Arc<[Entry]>),
}

/// Whether the text has a `${NAME}`. A `${1}` is a group of a regular expression.
#[inline]
pub(crate) fn has_variable(text: &str) -> bool {
    let opens_name = |dollar: usize| match text.as_bytes()[dollar + 1..] {
        [b'{', first, ..] => !first.is_ascii_digit(),
        _ => false,
    };
    memchr::memchr_iter(b'$', text.as_bytes()).any(opens_name)
}

impl Value {
    #[inline]
    pub fn of_text(text: &str) -> Self {
        if has_variable(text) { Self::Variable(text.into()) } else { Self::Text(text.into()) }
    }
}

impl Node {
    pub fn new(line: u32, value: Value) -> Self {
        Self { line, origin: 0, value }
    }

    pub fn entries(&self) -> &[Entry] {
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

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.entries().iter().map(|(_, node)| node))
    }

    /// The text as it is written, with any variable in it.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            Value::Variable(text) => Some(text),
            _ => None,
        }
    }

    /// The value of exactly this key. Of a repeated key it is the last, as for kubectl.
    pub fn child(&self, key: &str) -> Option<&Self> {
        self.entries().iter().rev().find(|(name, _)| name == key).map(|(_, node)| node)
    }

    /// Whether there is more here than the zero values that Go writes for an empty struct.
    pub fn has_content(&self) -> bool {
        match &self.value {
            Value::Null => false,
            Value::Flag(flag) => *flag,
            Value::Number(number) => *number != 0.0,
            Value::Text(text) => !text.is_empty(),
            Value::Variable(_) | Value::Unknown(_) => true,
            Value::List(_) | Value::Map(_) => self.children().any(Self::has_content),
        }
    }
}

/// Lookups that forgive: what is absent, or of another type, is empty.
#[cfg(feature = "audit")]
impl Node {
    pub fn at(&self, path: &str) -> &Self {
        static NULL: Node = Node { line: 0, origin: 0, value: Value::Null };
        super::shape::keys(path).try_fold(self, Self::child).unwrap_or(&NULL)
    }

    pub fn text_at(&self, path: &str) -> &str {
        self.at(path).text().unwrap_or_default()
    }

    /// A mapping that stands where its first entry does.
    pub fn map_of(entries: impl IntoIterator<Item = Entry>) -> Self {
        let entries: Arc<[Entry]> = entries.into_iter().collect();
        Self::new(entries.first().map_or(0, |(_, node)| node.line), Value::Map(entries))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// A scalar as it would stand on a command line.
    pub fn word(&self) -> Option<std::borrow::Cow<'_, str>> {
        match &self.value {
            Value::Null => Some("".into()),
            Value::Flag(flag) => Some(flag.to_string().into()),
            Value::Number(number) => Some(number.to_string().into()),
            _ => self.text().map(Into::into),
        }
    }

    /// Whether some key or text at or below this node passes the test.
    pub fn mentions(&self, test: &impl Fn(&str) -> bool) -> bool {
        self.text().is_some_and(test)
            || self.entries().iter().any(|(key, _)| test(key))
            || self.children().any(|child| child.mentions(test))
    }
}

/// By content, wherever and in whatever key order it was written.
impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(&self.value).hash(state);
        match &self.value {
            Value::Null => {}
            Value::Flag(flag) => flag.hash(state),
            Value::Number(number) => number.to_bits().hash(state),
            Value::Text(text) => text.hash(state),
            Value::Variable(text) | Value::Unknown(text) => text.hash(state),
            Value::List(items) => items.hash(state),
            Value::Map(entries) => {
                let sorted = entries.iter().map(|(key, node)| (key, node));
                sorted.collect::<std::collections::BTreeMap<_, _>>().hash(state);
            }
        }
    }
}
