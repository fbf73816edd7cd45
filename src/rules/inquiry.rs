//! Any gate of any table, by name.

use super::decision::{Decision, Trace};
use super::evaluate::{Evaluate, Evaluator};
use super::facts::{Facts, OwnedValue, Value};
use super::schema::Type;
use super::table::Table;
use crate::UnknownName;

/// A provider and some facts, ready to be put to a table's gates. A fact that is not given is
/// missing. See [`Table`] for an example.
#[derive(Clone, Debug)]
pub struct Inquiry<'t> {
    evaluator: Evaluator<'t>,
    values: Vec<Option<OwnedValue>>,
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
        let place = place_of("provider", provider, || self.schema.provider_names())?;
        Ok(Inquiry::new(self.evaluator(place)))
    }
}

impl<'t> Inquiry<'t> {
    pub(crate) fn new(evaluator: Evaluator<'t>) -> Self {
        Self { evaluator, values: vec![None; evaluator.table.schema.facts.len()] }
    }

    /// Gives a fact its value: `true` or `false`, a version, or any text, as its type asks.
    ///
    /// # Errors
    /// If there is no such fact, or it cannot have that value.
    pub fn with(mut self, fact: &str, value: &str) -> Result<Self, InquiryError> {
        let facts = &self.evaluator.table.schema.facts;
        let place = place_of("fact", fact, || facts.iter().map(|fact| &*fact.name))?;
        let parsed = match facts[place].kind {
            Type::Outside(version) if self.evaluator.excluded.is_some() => {
                Err(format!("it follows from `{version}`; give that"))
            }
            Type::Flag | Type::Outside(_) => {
                value.parse().map(OwnedValue::Flag).or(Err("expected true or false".into()))
            }
            Type::Version => value.parse().map(OwnedValue::Version).map_err(|why| why.to_string()),
            Type::Text(check) | Type::Ending(check) => {
                check(value).map(|()| OwnedValue::Text(value.into())).map_err(String::from)
            }
        };
        let faulty = |problem| InquiryError::Value { fact: fact.into(), problem };
        self.values[place] = Some(parsed.map_err(faulty)?);
        Ok(self)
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
        self.values[fact].as_ref().map_or(Value::Missing, OwnedValue::borrowed)
    }
}

fn place_of<'a, I: Iterator<Item = &'a str>>(
    what: &'static str,
    name: &str,
    known: impl Fn() -> I,
) -> Result<usize, UnknownName> {
    let place = known().position(|listed| listed == name);
    place.ok_or_else(|| UnknownName::new(what, name, &Vec::from_iter(known())))
}
