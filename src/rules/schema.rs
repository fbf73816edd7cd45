//! What a platform declares: the words that its tables may use.

use std::sync::Arc;

use super::facts::{Declared, Topic};
use crate::name::named;
use crate::version::Dialect;

named! {
    /// What sort of value a fact takes.
    #[strum(serialize_all = "lowercase")]
    pub enum FactKind as "type" {
        /// True or false.
        Flag,
        /// A version.
        Version,
        /// Any text.
        Text,
    }
}

/// How a rule tests a fact.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Type {
    /// By `true` or `false`.
    Flag,
    /// By a constraint.
    Version,
    /// By a list of texts, each of which must pass the check.
    Text(TextCheck),
    /// By a list of endings.
    Ending(TextCheck),
    /// As a flag. Where an evaluator has a set of excluded versions, it is true if the version
    /// fact of this name lies outside that set.
    Outside(&'static str),
}

/// Says what is wrong with a text, if anything is.
pub(crate) type TextCheck = fn(&str) -> Result<(), &'static str>;

impl Type {
    pub const ANY_TEXT: Self = Self::Text(|_| Ok(()));

    pub(super) fn kind(self) -> FactKind {
        match self {
            Self::Flag | Self::Outside(_) => FactKind::Flag,
            Self::Version => FactKind::Version,
            Self::Text(_) | Self::Ending(_) => FactKind::Text,
        }
    }
}

impl From<FactKind> for Type {
    fn from(kind: FactKind) -> Self {
        match kind {
            FactKind::Flag => Self::Flag,
            FactKind::Version => Self::Version,
            FactKind::Text => Self::ANY_TEXT,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Fact {
    pub name: Arc<str>,
    pub kind: Type,
}

/// The same name, tested in the same way.
impl PartialEq for Fact {
    fn eq(&self, other: &Self) -> bool {
        use std::mem::discriminant;
        self.name == other.name && discriminant(&self.kind) == discriminant(&other.kind)
    }
}

/// What the rules about one [`Topic`] may name.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub name: &'static str,
    pub sees_gates: bool,
    /// Numbered on from the gates' facts.
    pub facts: Vec<Fact>,
    pub placeholders: &'static [&'static str],
}

impl Scope {
    pub(super) const GATE: Self =
        Self { name: "gate", sees_gates: true, facts: Vec::new(), placeholders: &[] };

    pub fn of<T: Topic>() -> Self {
        let facts = Schema::facts_of::<T>();
        Self { name: T::NAME, sees_gates: T::SEES_GATES, facts, placeholders: T::PLACEHOLDERS }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Schema {
    pub providers: Vec<String>,
    /// Whether a cluster may be on a provider that is not listed.
    pub has_other_providers: bool,
    /// The gates that the platform's own code asks. A table may add others.
    pub gates: &'static [&'static str],
    /// What gates may ask about.
    pub facts: Vec<Fact>,
    pub dialect: Dialect,
    /// What findings may be about.
    pub scopes: Vec<Scope>,
    /// What advice may ask about, if the platform gives any.
    pub advice: Option<Scope>,
    /// The findings that say "this went unchecked". A table may reword them, but not silence them.
    pub unchecked: &'static [&'static str],
    /// The keys of a table that the platform reads itself.
    pub sections: &'static [&'static str],
}

impl Schema {
    pub fn facts_of<T: Declared>() -> Vec<Fact> {
        T::FACTS.iter().map(|&(name, kind)| Fact { name: name.into(), kind }).collect()
    }

    pub fn provider(&self, name: &str) -> Option<usize> {
        self.providers.iter().position(|listed| listed == name)
    }

    pub(super) fn provider_names(&self) -> impl Iterator<Item = &str> {
        self.providers.iter().map(String::as_str).chain(self.has_other_providers.then_some("other"))
    }
}
