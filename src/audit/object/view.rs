//! The one way to read what a user wrote.
//!
//! A path has a value, is absent, or is unknown. It is unknown where a variable stands in its way,
//! a key has the wrong case, or a value has the wrong type.

use super::location::Location;
use super::resource::{Object, Origin};
use super::unknown::{Known, Unknown};
use crate::tree::{Field, Node, Value, has_variable, keys};
use crate::{Fault, Version};

/// A field of an object.
#[derive(Clone, Copy)]
pub(crate) struct View<'o> {
    pub object: &'o Object,
    field: Field<'o>,
}

impl Object {
    pub(crate) fn view(&self) -> View<'_> {
        View { object: self, field: self.root.field() }
    }
}

/// Finding a field. Null counts as absent.
impl<'o> View<'o> {
    pub fn get(mut self, path: &str) -> Known<Option<Self>> {
        for key in keys(path) {
            let Some(child) = self.key(key)? else { return Ok(None) };
            self = child;
        }
        Ok(Some(self))
    }

    /// The value of one key, which may have dots in it.
    pub fn key(self, key: &str) -> Known<Option<Self>> {
        if let Some(field) = self.typed(|map| map.key(key))? {
            return Ok((!field.is_null()).then_some(Self { field, ..self }));
        }
        let could_be_meant = self.node().entries().iter().any(|(name, _)| has_variable(name));
        if could_be_meant { Err(self.unknown("has a variable for a key")) } else { Ok(None) }
    }

    /// The first of `paths` that is present: API versions differ in their keys.
    pub fn get_any(self, paths: &[impl AsRef<str>]) -> Known<Option<Self>> {
        paths.iter().find_map(|path| self.get(path.as_ref()).transpose()).transpose()
    }

    pub fn items(self) -> Known<Vec<Self>> {
        Ok(self.typed(Field::items)?.map(|field| Self { field, ..self }).collect())
    }

    pub fn items_at(self, path: &str) -> Known<Vec<Self>> {
        self.get(path)?.map_or(Ok(Vec::new()), Self::items)
    }

    /// The items of a list, or else the field itself.
    pub fn one_or_many(self) -> impl Iterator<Item = Self> + use<'o> {
        self.field
            .one_or_many()
            .filter(|item| !item.is_null())
            .map(move |field| Self { field, ..self })
    }

    /// A key that is given twice is listed twice.
    pub fn entries(self) -> Known<Vec<(&'o str, Self)>> {
        Ok(self.typed(Field::entries)?.map(|(key, field)| (key, Self { field, ..self })).collect())
    }

    pub fn entries_at(self, path: &str) -> Known<Vec<(&'o str, Self)>> {
        self.get(path)?.map_or(Ok(Vec::new()), Self::entries)
    }
}

/// Reading a value. A text that is absent is empty, as in Go.
impl<'o> View<'o> {
    /// A text in which a variable is letters like any other, as in a name.
    pub fn written(self) -> Known<&'o str> {
        self.node().text().map_or_else(|| self.text(), Ok)
    }

    pub fn written_at(self, path: &str) -> Known<&'o str> {
        self.get(path)?.map_or(Ok(""), Self::written)
    }

    /// A text with no variable in it.
    pub fn text(self) -> Known<&'o str> {
        self.typed(Field::text)
    }

    pub fn text_at(self, path: &str) -> Known<&'o str> {
        self.get(path)?.map_or(Ok(""), Self::text)
    }

    /// A text or a boolean, as it would stand on a command line.
    pub fn word(self) -> Known<&'o str> {
        match self.node().value {
            Value::Flag(true) => Ok("true"),
            Value::Flag(false) => Ok("false"),
            _ => self.text(),
        }
    }

    pub fn flag(self) -> Known<bool> {
        self.typed(Field::flag)
    }

    /// A flag that is absent is off.
    pub fn flag_at(self, path: &str) -> Known<bool> {
        self.get(path)?.map_or(Ok(false), Self::flag)
    }

    /// Whether the field at `path` holds more than zero values. A variable counts as content.
    pub fn has_content_at(self, path: &str) -> Known<bool> {
        let Some(field) = self.get(path)? else { return Ok(false) };
        match &field.node().value {
            Value::Unknown(reason) => Err(Unknown::NotSaid(reason.clone())),
            _ => Ok(field.node().has_content()),
        }
    }

    /// The version at `path`, unless it is absent or a variable.
    pub fn version_at(self, path: &str) -> Known<Option<Version>> {
        let version = self.get(path).and_then(|field| {
            let given = field.filter(|field| field.node().has_content());
            given.map(|field| field.typed(Field::parse)).transpose()
        });
        match version {
            Err(Unknown::NotSaid(_)) => Ok(None),
            version => version,
        }
    }

    pub fn is_list(self) -> bool {
        matches!(self.node().value, Value::List(_))
    }

    pub fn is_map(self) -> bool {
        matches!(self.node().value, Value::Map(_))
    }

    /// The tree below, to be copied or searched whole.
    pub fn node(self) -> &'o Node {
        self.field.node
    }

    fn typed<T>(self, read: impl FnOnce(Field<'o>) -> Result<T, Fault>) -> Known<T> {
        match &self.node().value {
            Value::Variable(_) => Err(self.variable()),
            Value::Unknown(reason) => Err(Unknown::NotSaid(reason.clone())),
            _ => read(self.field).map_err(|fault| self.reported(fault)),
        }
    }
}

/// Saying where a field is, and what is wrong with it.
impl<'o> View<'o> {
    /// Such as `spec.files[2].content`.
    pub fn path(self) -> String {
        self.field.path()
    }

    pub fn origin(self) -> Option<&'o Origin> {
        self.object.origins.get((self.node().origin as usize).checked_sub(1)?)
    }

    pub fn location(self) -> Location {
        let file = self.origin().map_or(&self.object.location, |origin| &origin.location);
        if self.node().line == 0 { file.clone() } else { file.at(self.node().line) }
    }

    /// `why` goes on from the field's name, as "is a variable" does.
    pub fn unknown(self, why: &str) -> Unknown {
        match self.path() {
            path if path.is_empty() => Unknown::because(format_args!("{} {why}", self.object)),
            path => Unknown::because(format_args!("`{path}` of {} {why}", self.object)),
        }
    }

    pub fn variable(self) -> Unknown {
        self.unknown("is a variable")
    }

    pub fn faulty(self, problem: impl std::fmt::Display) -> Unknown {
        self.reported(self.field.fault(problem))
    }

    fn reported(self, fault: Fault) -> Unknown {
        Unknown::Faulty(self.location().error(fault.within(self.object)).into())
    }
}
