//! JSON patches and merges, under which every value remembers where it was written.

use std::sync::Arc;

use super::node::{Node, Value};

/// Deeper than any field that we read.
const MAX_POINTER_DEPTH: usize = 32;

/// The keys of a JSON pointer, unless it is none.
pub(crate) fn pointer_keys(pointer: &str) -> Option<Vec<String>> {
    let mut keys = pointer.split('/');
    let starts_at_root = keys.next() == Some("");
    let keys: Vec<_> = keys.map(|key| key.replace("~1", "/").replace("~0", "~")).collect();
    (starts_at_root && keys.len() <= MAX_POINTER_DEPTH).then_some(keys)
}

/// Whether a pointer's key is a place in a list.
pub(crate) fn is_position(key: &str) -> bool {
    key == "-" || key.parse::<usize>().is_ok()
}

impl Node {
    /// Makes whatever reads it unknown, for this reason.
    pub fn unknown(reason: &str) -> Self {
        Self::new(0, Value::Unknown(reason.into()))
    }

    pub fn has_unknown(&self) -> bool {
        matches!(self.value, Value::Unknown(_)) || self.children().any(Self::has_unknown)
    }

    /// A copy of which every part has this origin, and this line if one is given.
    pub fn written_by(&self, origin: u32, line: Option<u32>) -> Self {
        let mark = |node: &Self| node.written_by(origin, line);
        let value = match &self.value {
            Value::List(items) => Value::List(items.iter().map(mark).collect()),
            Value::Map(entries) => {
                Value::Map(entries.iter().map(|(key, node)| (key.clone(), mark(node))).collect())
            }
            scalar => scalar.clone(),
        };
        Self { line: line.unwrap_or(self.line), origin, value }
    }

    /// What a pointer points at.
    pub fn pointed_at(&self, keys: &[String]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| {
            node.child(key).or_else(|| node.items().get(key.parse::<usize>().ok()?))
        })
    }

    /// RFC 6902's `add`, but a missing parent is made, since a server's defaults may have it. A
    /// parent that is not known stays so, and one of the wrong sort becomes `misfit`.
    pub fn insert(&mut self, keys: &[String], value: Self, misfit: &Self) {
        let Some((key, deeper)) = keys.split_first() else { return *self = value };
        if self.is_null() {
            let empty =
                if is_position(key) { Value::List([].into()) } else { Value::Map([].into()) };
            *self = Self { line: value.line, origin: value.origin, value: empty };
        }
        match &mut self.value {
            Value::Variable(_) | Value::Unknown(_) => {}
            Value::Map(_) if !is_position(key) => self.entry(key).insert(deeper, value, misfit),
            Value::List(items) => match if key == "-" { Ok(items.len()) } else { key.parse() } {
                Ok(index) if deeper.is_empty() && index <= items.len() => {
                    *items = [&items[..index], &[value], &items[index..]].concat().into();
                }
                Ok(index) if index < items.len() => {
                    Arc::make_mut(items)[index].insert(deeper, value, misfit);
                }
                _ => *self = misfit.clone(),
            },
            _ => *self = misfit.clone(),
        }
    }

    /// RFC 6902's `remove`. What is not there is gone already.
    pub fn remove(&mut self, keys: &[String]) {
        let Some((key, deeper)) = keys.split_first() else { return };
        if self.pointed_at(keys).is_none() {
            return;
        }
        match (&mut self.value, key.parse::<usize>()) {
            (Value::List(items), Ok(index)) if deeper.is_empty() => {
                *items = [&items[..index], &items[index + 1..]].concat().into();
            }
            (Value::List(items), Ok(index)) => Arc::make_mut(items)[index].remove(deeper),
            (Value::Map(entries), _) if deeper.is_empty() => {
                *entries = entries.iter().filter(|(name, _)| name != key).cloned().collect();
            }
            _ => self.entry(key).remove(deeper),
        }
    }

    /// Talos's strategic merge: maps merge by key, lists are joined, and scalars are replaced.
    pub fn merge(&mut self, patch: &Self) {
        match (&mut self.value, &patch.value) {
            (_, Value::Null) => {}
            (Value::List(items), Value::List(more)) => *items = [&items[..], more].concat().into(),
            (Value::Map(_) | Value::Null, Value::Map(entries)) => {
                for (key, node) in entries.iter() {
                    if node.child("$patch").and_then(Self::text) == Some("delete") {
                        self.remove(&[key.to_string()]);
                    } else if self.child(key).is_some() || !node.is_null() {
                        self.entry(key).merge(node);
                    }
                }
                self.line = patch.line;
                self.origin = patch.origin;
            }
            // A variable may stand for a map, whose other keys stay unknown.
            (Value::Variable(_) | Value::Unknown(_), Value::Map(_) | Value::List(_)) => {}
            _ => *self = patch.clone(),
        }
    }

    /// The value of a map's key, which is added as null if it is missing.
    fn entry(&mut self, key: &str) -> &mut Self {
        let found = self.entries().iter().rposition(|(name, _)| name == key);
        let index = found.unwrap_or(self.entries().len());
        if found.is_none() {
            let added = (key.into(), Self::default());
            self.value = Value::Map(self.entries().iter().cloned().chain([added]).collect());
        }
        let Value::Map(entries) = &mut self.value else { unreachable!("it has the key by now") };
        &mut Arc::make_mut(entries)[index].1
    }
}
