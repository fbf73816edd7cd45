//! Typed access to a tree, with faults that name the field.

use std::collections::HashSet;
use std::fmt::{Display, Write};
use std::str::FromStr;

use super::node::{Entry, Node, Value};
use super::shape::keys;
use crate::fault::is_quotable;
use crate::name::right_case;
use crate::{Fault, FaultKind, Faults, UnknownName};

/// Deeper than any field that we read.
const TRAIL: usize = 12;

/// A node, and the way to it. Paths are dotted, and null counts as absent.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub node: &'a Node,
    root: &'a Node,
    /// Child indices from the root: cheap to carry, and spelled out only for a fault.
    trail: [u32; TRAIL],
    depth: usize,
}

impl Node {
    pub fn field(&self) -> Field<'_> {
        Field { node: self, root: self, trail: [0; TRAIL], depth: 0 }
    }
}

impl<'a> Field<'a> {
    fn step(mut self, index: usize, node: &'a Node) -> Self {
        if let Some(slot) = self.trail.get_mut(self.depth) {
            *slot = index as u32;
            self.depth += 1;
        }
        Self { node, ..self }
    }

    /// The field's path, such as `spec.versions.updates[2].to`.
    pub fn path(self) -> String {
        let mut path = String::new();
        let mut node = self.root;
        for index in self.trail[..self.depth].iter().map(|&index| index as usize) {
            if let Some((key, child)) = node.entries().get(index) {
                let _ = write!(path, "{}{key}", if path.is_empty() { "" } else { "." });
                node = child;
            } else if let Some(item) = node.items().get(index) {
                let _ = write!(path, "[{index}]");
                node = item;
            }
        }
        path
    }

    pub fn fault(self, problem: impl Display) -> Fault {
        let fault = Fault::invalid(problem).at(self.node.line);
        if self.depth == 0 { fault } else { fault.within(format_args!("`{}`", self.path())) }
    }

    fn mistyped(self, expected: &str, fix: &str) -> Fault {
        let found = match self.node.value {
            Value::Null => "null",
            Value::Flag(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::Text(_) | Value::Variable(_) | Value::Unknown(_) => "a string",
            Value::List(_) => "a list",
            Value::Map(_) => "a mapping",
        };
        self.fault(format_args!("expected {expected}, found {found}{fix}"))
    }

    pub fn is_null(self) -> bool {
        matches!(self.node.value, Value::Null)
    }

    /// The value of `key`, even a null one. The key in another case is a fault.
    pub fn key(self, key: &str) -> Result<Option<Self>, Fault> {
        let mut wrong_case = None;
        for (index, (name, node)) in self.map()?.iter().enumerate().rev() {
            if name.eq_ignore_ascii_case(key) {
                if name == key {
                    return Ok(Some(self.step(index, node)));
                }
                wrong_case = Some(self.step(index, node));
            }
        }
        wrong_case.map_or(Ok(None), |field| Err(field.misspelled(key)))
    }

    /// The value of exactly this key, even a null one.
    pub fn exact(self, key: &str) -> Option<Self> {
        let index = self.node.entries().iter().rposition(|(name, _)| name == key)?;
        Some(self.step(index, &self.node.entries()[index].1))
    }

    fn map(self) -> Result<&'a [Entry], Fault> {
        match self.node.value {
            Value::Map(_) | Value::Null => Ok(self.node.entries()),
            _ => Err(self.mistyped("a mapping", "")),
        }
    }

    pub fn get(mut self, path: &str) -> Result<Option<Self>, Fault> {
        for key in keys(path) {
            match self.key(key)? {
                Some(field) if !field.is_null() => self = field,
                _ => return Ok(None),
            }
        }
        Ok(Some(self))
    }

    /// Whether the key at `path` is there, even with a null.
    pub fn has(self, path: &str) -> Result<bool, Fault> {
        let step = |field: Option<Self>, key| field.map_or(Ok(None), |field| field.key(key));
        Ok(keys(path).try_fold(Some(self), step)?.is_some())
    }

    pub fn require(self, path: &str) -> Result<Self, Fault> {
        self.get(path)?.ok_or_else(|| self.missing(path))
    }

    pub fn missing(self, path: &str) -> Fault {
        Fault { kind: FaultKind::Missing, ..self.fault(format_args!("`{path}` is missing")) }
    }

    pub fn text(self) -> Result<&'a str, Fault> {
        match &self.node.value {
            Value::Text(text) => Ok(text),
            Value::Variable(text) => Ok(text),
            Value::Number(_) | Value::Flag(_) => {
                Err(self.mistyped("a string", "; put it in quotes"))
            }
            _ => Err(self.mistyped("a string", "")),
        }
    }

    pub fn flag(self) -> Result<bool, Fault> {
        match self.node.value {
            Value::Flag(flag) => Ok(flag),
            Value::Text(_) => Err(self.mistyped("true or false", "; write it without quotes")),
            _ => Err(self.mistyped("true or false", "")),
        }
    }

    pub fn number(self) -> Result<f64, Fault> {
        match self.node.value {
            Value::Number(number) => Ok(number),
            _ => Err(self.mistyped("a number", "")),
        }
    }

    pub fn parse<T: FromStr<Err: Display>>(self) -> Result<T, Fault> {
        self.text()?.parse().map_err(|error| self.refused(error))
    }

    /// A fault of this text, which is quoted if that is safe.
    pub fn refused(self, problem: impl Display) -> Fault {
        match self.node.text().unwrap_or_default() {
            text if text.contains("{{") || text.contains("${") => {
                self.fault("this is a placeholder; render the template first")
            }
            text if is_quotable(text) => self.fault(format_args!("found `{text}`: {problem}")),
            _ => self.fault(problem),
        }
    }

    /// The items of a list, or else the node itself.
    pub fn one_or_many(self) -> impl Iterator<Item = Self> + use<'a> {
        let is_list = matches!(self.node.value, Value::List(_));
        self.each_item().chain((!is_list).then_some(self))
    }

    /// Nothing, unless it is a list.
    fn each_item(self) -> impl Iterator<Item = Self> + use<'a> {
        self.node.items().iter().enumerate().map(move |(at, node)| self.step(at, node))
    }

    pub fn items(self) -> Result<impl Iterator<Item = Self> + use<'a>, Fault> {
        match self.node.value {
            Value::List(_) | Value::Null => Ok(self.each_item()),
            _ => Err(self.mistyped("a list", "")),
        }
    }

    pub fn entries(self) -> Result<impl Iterator<Item = (&'a str, Self)> + use<'a>, Fault> {
        let entries = self.map()?.iter().enumerate();
        Ok(entries.map(move |(index, (key, node))| (key.as_str(), self.step(index, node))))
    }

    /// The text at `path`, or the empty one: Go does not tell them apart.
    pub fn text_at(self, path: &str) -> Result<&'a str, Fault> {
        self.get(path)?.map_or(Ok(""), Self::text)
    }

    pub fn flag_at(self, path: &str) -> Result<Option<bool>, Fault> {
        self.get(path)?.map(Self::flag).transpose()
    }

    /// The value at `path`, unless it is absent or empty.
    pub fn parse_at<T: FromStr<Err: Display>>(self, path: &str) -> Result<Option<T>, Fault> {
        self.get(path)?.filter(|field| field.node.text() != Some("")).map(Self::parse).transpose()
    }

    pub fn items_at(self, path: &str) -> Result<impl Iterator<Item = Self> + use<'a>, Fault> {
        Ok(self.get(path)?.map(Self::items).transpose()?.into_iter().flatten())
    }

    /// The name of the Kubernetes object that this is, or the empty one.
    pub fn object_name(self) -> Result<&'a str, Fault> {
        match self.text_at("metadata.name")? {
            "" => self.text_at("metadata.generateName"),
            name => Ok(name),
        }
    }

    /// The text, unless it is one of the `known` ones in another case.
    pub fn cased(self, known: &[&str]) -> Result<&'a str, Fault> {
        let text = self.text()?;
        right_case(text, known).map_or(Ok(text), |right| Err(self.misspelled(right)))
    }

    /// A `kind`. One that is nearly a `known` one is a fault, since skipping it would hide an object.
    #[cfg(feature = "audit")]
    pub fn kind(self, known: &[&str]) -> Result<&'a str, Fault> {
        let kind = self.text()?;
        if known.contains(&kind) {
            return Ok(kind);
        }
        let lower = kind.to_lowercase();
        let slips = |name: &str| strsim::osa_distance(&lower, &name.to_lowercase());
        match known.iter().find(|name| slips(name) <= 1) {
            Some(right) => Err(self.misspelled(right)),
            None if kind.bytes().all(|byte| byte.is_ascii_alphanumeric()) => Ok(kind),
            None => Err(self.fault("expected only ASCII letters and digits")),
        }
    }

    pub fn misspelled(self, right: &str) -> Fault {
        self.fault(format_args!("it is spelled `{right}`"))
    }

    /// Reads every item of the list at `path`, and gives all their faults at once.
    pub fn each_at<T, E: Into<Faults>, C: FromIterator<T>>(
        self,
        path: &str,
        read: impl FnMut(Self) -> Result<T, E>,
    ) -> Result<C, Faults> {
        Faults::gather(self.items_at(path)?.map(read))
    }

    /// Reads every entry of the mapping at `path`, and gives all their faults at once. A key that
    /// is repeated is one.
    pub fn each_entry_at<T, E: Into<Faults>, C: FromIterator<T>>(
        self,
        path: &str,
        what: &str,
        mut read: impl FnMut(&'a str, Self) -> Result<T, E>,
    ) -> Result<C, Faults> {
        let map = self.get(path)?;
        let entries = map.map(Self::entries).transpose()?.into_iter().flatten();
        let mut seen = HashSet::new();
        Faults::gather(entries.map(|(key, field)| match seen.insert(key) {
            true => read(key, field).map_err(Into::into),
            false => Err(Faults::from(field.fault(format_args!("duplicate {what}")))),
        }))
    }

    /// The mapping at `path`, with its keys and its values parsed.
    pub fn pairs_at<K, V, C>(self, path: &str, what: &str) -> Result<C, Faults>
    where
        K: FromStr<Err: Display>,
        V: FromStr<Err: Display>,
        C: FromIterator<(K, V)>,
    {
        self.each_entry_at(path, what, |key, value| {
            Ok::<_, Fault>((key.parse().map_err(|error| value.fault(error))?, value.parse()?))
        })
    }

    /// The texts at `path`: a list, a single one, or none.
    #[cfg(feature = "audit")]
    pub fn texts_at(self, path: &str) -> Result<Vec<String>, Faults> {
        Faults::gather(self.get(path)?.into_iter().flat_map(Self::one_or_many).map(Self::parse))
    }

    /// One scalar or a list of them, each as it would stand on a command line.
    #[cfg(feature = "audit")]
    pub fn words(self) -> Result<Vec<String>, Faults> {
        let word =
            |it: Self| it.node.word().map(String::from).ok_or_else(|| it.mistyped("a word", ""));
        Faults::gather(self.one_or_many().map(word))
    }

    /// The same at `path`, which may be absent.
    #[cfg(feature = "audit")]
    pub fn words_at(self, path: &str) -> Result<Vec<String>, Faults> {
        self.get(path)?.map_or(Ok(Vec::new()), Self::words)
    }

    /// Refuses repeated keys, and any but these.
    pub fn only(self, keys: &[&str]) -> Result<(), Faults> {
        self.each_entry_at("", "key", |key, field| match keys.contains(&key) {
            true => Ok(()),
            false => Err(field.fault(UnknownName::new("key", key, keys))),
        })
    }
}
