//! Any gate of any table, by name.

use std::sync::Arc;

use smallvec::SmallVec;

use super::decision::{Decision, Trace};
use super::evaluate::{Evaluate, Evaluator};
use super::facts::{Facts, Value};
use super::schema::Type;
use super::table::Table;
use crate::{UnknownName, Version};

/// An inquiry about a table with no more facts than this lives on the stack.
const INLINE_FACTS: usize = 16;

/// A provider and some facts, ready to be put to a table's gates. A fact that is not given is
/// missing. See [`Table`] for an example.
#[derive(Clone, Debug)]
pub struct Inquiry<'t> {
    evaluator: Evaluator<'t>,
    /// For each fact, the table's own stand-in for the value that was given.
    values: SmallVec<Value<'t>, INLINE_FACTS>,
}

/// A gate whose name has been checked, so that asking it cannot fail.
#[derive(Clone, Debug)]
pub struct GateHandle {
    name: Arc<str>,
    place: usize,
}

/// Why a table cannot be asked that.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InquiryError {
    /// The table has no such provider, fact or gate.
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    /// The fact cannot have that value.
    #[error("`{fact}`: {problem}")]
    Value {
        /// Its name.
        fact: String,
        /// What it takes.
        problem: String,
    },
}

impl Table {
    /// Begins an inquiry about a cluster on this provider.
    ///
    /// # Errors
    /// If the table has no such provider.
    pub fn ask(&self, provider: &str) -> Result<Inquiry<'_>, InquiryError> {
        let place = place_of("provider", provider, || self.providers())?;
        Ok(Inquiry::new(self.evaluator(place)))
    }

    /// Looks a gate up once, so that a slip in its name fails at start-up.
    ///
    /// # Errors
    /// If the table has no such gate.
    pub fn gate(&self, name: &str) -> Result<GateHandle, InquiryError> {
        let place = place_of("gate", name, || self.gates())?;
        Ok(GateHandle { name: self.gates[place].name.clone(), place })
    }
}

impl GateHandle {
    /// Decides the gate, without allocating. Of another table, it asks the gate of the same name;
    /// where there is none, the answer is unknown.
    pub fn decide<'a>(&'a self, inquiry: &Inquiry<'a>) -> Decision<'a> {
        match inquiry.evaluator.table.gates.get(self.place) {
            Some(gate) if Arc::ptr_eq(&gate.name, &self.name) => {
                inquiry.evaluator.decide(self.place, inquiry)
            }
            _ => {
                let unknown = Decision { gate: &self.name, outcome: Err(&self.name) };
                inquiry.decide(&self.name).unwrap_or(unknown)
            }
        }
    }
}

impl<'t> Inquiry<'t> {
    pub(crate) fn new(evaluator: Evaluator<'t>) -> Self {
        let facts = evaluator.table.schema.facts.iter();
        Self { evaluator, values: facts.map(|_| Value::Missing).collect() }
    }

    /// Gives a fact its value: a `bool`, a [`&Version`](Version) or a text, or an `Option` of one.
    /// A text is parsed if the fact is a flag or a version. The value is not kept, nor copied.
    ///
    /// # Errors
    /// If there is no such fact, or it cannot have that value.
    pub fn with<'v>(
        mut self,
        fact: &str,
        value: impl Into<Value<'v>>,
    ) -> Result<Self, InquiryError> {
        let table = self.evaluator.table;
        let place = place_of("fact", fact, || table.facts().map(|(name, _)| name))?;
        let faulty = |problem| InquiryError::Value { fact: fact.into(), problem };
        self.values[place] = self.stand_in(place, value.into()).map_err(faulty)?;
        if let Type::Outside(_) = table.schema.facts[place].kind {
            // Whoever says what is supported overrules the release's lists.
            self.evaluator.excluded = None;
        }
        Ok(self)
    }

    /// A value of the table's that no rule tells from this one.
    fn stand_in(&self, fact: usize, value: Value) -> Result<Value<'t>, String> {
        let Evaluator { table, classes, .. } = self.evaluator;
        let of_version = |version: &Version| {
            classes.stand_in(fact, Value::Version(&table.schema.dialect.reading(version)))
        };
        Ok(match (table.schema.facts[fact].kind, value) {
            (_, Value::Missing) => Value::Missing,
            (Type::Flag | Type::Outside(_), Value::Flag(flag)) => Value::Flag(flag),
            (Type::Flag | Type::Outside(_), Value::Text("true")) => Value::Flag(true),
            (Type::Flag | Type::Outside(_), Value::Text("false")) => Value::Flag(false),
            (Type::Flag | Type::Outside(_), _) => return Err("expected true or false".into()),

            (Type::Version, Value::Version(version)) => of_version(version),
            (Type::Version, Value::Text(text)) => {
                of_version(&text.parse::<Version>().map_err(|error| error.to_string())?)
            }
            (Type::Version, _) => return Err("expected a version".into()),

            (Type::Text(check) | Type::Ending(check), Value::Text(text)) => {
                check(text)?;
                classes.stand_in(fact, value)
            }
            (Type::Text(_) | Type::Ending(_), _) => return Err("expected a text".into()),
        })
    }

    /// Decides a gate, without allocating.
    ///
    /// # Errors
    /// If the table has no such gate.
    pub fn decide(&self, gate: &str) -> Result<Decision<'t>, InquiryError> {
        Ok(self.evaluator.decide(place_of("gate", gate, || self.evaluator.table.gates())?, self))
    }

    /// Every gate's decision, with the rules that were tried on the way.
    pub fn explain(&self) -> Vec<Trace<'t>> {
        self.evaluator.trace_all(self)
    }
}

impl Facts for Inquiry<'_> {
    #[inline]
    fn get(&self, fact: usize) -> Value<'_> {
        self.values[fact]
    }
}

fn place_of<'a, I: Iterator<Item = &'a str>>(
    what: &'static str,
    name: &str,
    known: impl Fn() -> I,
) -> Result<usize, UnknownName> {
    let place = known().position(|listed| listed == name);
    place.ok_or_else(|| UnknownName::new(what, name, &known().collect::<Vec<_>>()))
}
