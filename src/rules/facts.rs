//! What is known about the thing that is judged.
//!
//! A fact is declared where it is worked out, by [`facts!`] or [`topic!`]. From then on a table
//! may name it.

use super::schema::Type;
use crate::Version;

/// The value of a fact. It comes `From` a `bool`, a `&Version`, a text, or an `Option` of one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// It is not known.
    Missing,
    /// True or false.
    Flag(bool),
    /// A version.
    Version(&'a Version),
    /// Any text.
    Text(&'a str),
}

/// Gives the value of each fact, by its place in the declaration.
pub(crate) trait Facts {
    fn get(&self, fact: usize) -> Value<'_>;
}

/// Facts whose names and types are known beforehand.
pub(crate) trait Declared: Facts {
    const FACTS: &'static [(&'static str, Type)];
}

/// What findings can be `about`: more facts, and the words that their messages may hold.
pub(crate) trait Topic: Declared {
    const NAME: &'static str;
    /// Whether its rules may also name the gates and their facts.
    const SEES_GATES: bool;
    const PLACEHOLDERS: &'static [&'static str];

    fn placeholder(&self, name: &str) -> Option<String>;
}

/// Nothing is known.
impl Facts for () {
    fn get(&self, _: usize) -> Value<'_> {
        Value::Missing
    }
}

/// Declares the facts of a type: `name: Type = value`.
macro_rules! facts {
    ($owner:ty, |$this:pat_param| { $($name:ident: $type:expr => $value:expr),* $(,)? }) => {
        impl $crate::rules::Declared for $owner {
            const FACTS: &'static [(&'static str, $crate::rules::Type)] = {
                #[allow(unused_imports, reason = "there may be no fact")]
                use $crate::rules::Type::*;
                &[$((stringify!($name), $type)),*]
            };
        }

        impl $crate::rules::Facts for $owner {
            #[inline(always)]
            #[allow(unused_variables, reason = "there may be no fact")]
            fn get(&self, fact: usize) -> $crate::rules::Value<'_> {
                #[allow(non_camel_case_types, dead_code, reason = "spelled as tables spell them")]
                enum Numbered { $($name),* }
                let $this = self;
                $(if fact == Numbered::$name as usize { return $value.into(); })*
                $crate::rules::Value::Missing
            }
        }
    };
}

/// Declares a [`Topic`]: its facts, then its placeholders, which `?` leaves empty.
macro_rules! topic {
    ($owner:ty as $name:literal, sees_gates: $sees_gates:literal, |$this:pat_param| $facts:tt
        placeholders { $($placeholder:ident => $text:expr),* $(,)? }
    ) => {
        $crate::rules::facts!($owner, |$this| $facts);

        impl $crate::rules::Topic for $owner {
            const NAME: &'static str = $name;
            const SEES_GATES: bool = $sees_gates;
            const PLACEHOLDERS: &'static [&'static str] = &[$(stringify!($placeholder)),*];

            #[allow(unused_variables, reason = "there may be no placeholder")]
            fn placeholder(&self, name: &str) -> Option<String> {
                let $this = self;
                match name {
                    $(stringify!($placeholder) => Some($text.to_string()),)*
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use {facts, topic};

impl From<bool> for Value<'_> {
    #[inline]
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl<'a> From<&'a Version> for Value<'a> {
    #[inline]
    fn from(version: &'a Version) -> Self {
        Self::Version(version)
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Value<'a> {
    #[inline]
    fn from(text: &'a T) -> Self {
        Self::Text(text.as_ref())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value<'_> {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

/// A value that lives on its own.
#[derive(Clone, Debug)]
pub(super) enum OwnedValue {
    Flag(bool),
    Version(Version),
    Text(String),
}

impl OwnedValue {
    #[inline]
    pub fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Flag(flag) => Value::Flag(*flag),
            Self::Version(version) => Value::Version(version),
            Self::Text(text) => Value::Text(text),
        }
    }
}

/// Some facts, with one that they lack supplied.
pub(super) struct Assuming<'a> {
    pub known: &'a dyn Facts,
    pub fact: usize,
    pub value: Value<'a>,
}

impl Facts for Assuming<'_> {
    fn get(&self, fact: usize) -> Value<'_> {
        if fact == self.fact { self.value } else { self.known.get(fact) }
    }
}
