//! The classes of values that a table cannot tell apart.

use std::cell::Cell;
use std::collections::BTreeSet;

use serde::ser::{Serialize, Serializer};
use serde_json::json;

use super::facts::{OwnedValue, Value};
use super::schema::{Fact, Type};
use super::table::Check;
use crate::{Fault, FaultKind, Faults, VersionSet};

/// The rules are too many, or too intricate, to be analysed exactly in good time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("too large to analyse: merge rules or entries, or use fewer distinct version ranges")]
#[non_exhaustive]
pub struct TooLarge;

impl From<TooLarge> for Faults {
    fn from(error: TooLarge) -> Self {
        Fault::new(FaultKind::Limit, error).into()
    }
}

/// The steps left to one analysis; all of them take well under a second.
pub(crate) struct Budget(Cell<usize>);

impl Budget {
    pub fn new() -> Self {
        Self(Cell::new(30_000_000))
    }

    pub fn spend(&self, steps: usize) {
        self.0.set(self.0.get().saturating_sub(steps));
    }

    pub fn check(&self) -> Result<(), TooLarge> {
        if self.0.get() == 0 { Err(TooLarge) } else { Ok(()) }
    }
}

/// Some of the values that a fact can take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Values {
    /// True, or false.
    Flag(bool),
    /// These versions.
    Versions(VersionSet),
    /// These texts.
    Texts(BTreeSet<String>),
    /// Every text but these.
    OtherTexts(BTreeSet<String>),
}

impl Values {
    /// Joins some classes of one fact.
    pub(super) fn union(classes: &[&Self]) -> Self {
        let mut versions = Vec::new();
        let mut texts = BTreeSet::new();
        let mut other = None;
        for class in classes {
            match class {
                Self::Flag(flag) => return Self::Flag(*flag),
                Self::Versions(set) => versions.push(set),
                Self::Texts(listed) => texts.extend(listed.iter().cloned()),
                Self::OtherTexts(excluded) => other = Some(excluded),
            }
        }
        match other {
            Some(excluded) => Self::OtherTexts(excluded - &texts),
            None if versions.is_empty() => Self::Texts(texts),
            None => Self::Versions(VersionSet::union_of(&versions)),
        }
    }

    pub(super) fn is_disjoint(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flag(a), Self::Flag(b)) => a != b,
            (Self::Versions(a), Self::Versions(b)) => a.is_disjoint(b),
            (Self::Texts(a), Self::Texts(b)) => a.is_disjoint(b),
            (Self::Texts(texts), Self::OtherTexts(excluded))
            | (Self::OtherTexts(excluded), Self::Texts(texts)) => texts.is_subset(excluded),
            _ => false,
        }
    }

    fn contains(&self, value: Value) -> bool {
        match (self, value) {
            (Self::Flag(own), Value::Flag(flag)) => *own == flag,
            (Self::Versions(set), Value::Version(version)) => set.contains(version),
            (Self::Texts(texts), Value::Text(text)) => texts.contains(text),
            (Self::OtherTexts(excluded), Value::Text(text)) => !excluded.contains(text),
            _ => false,
        }
    }

    fn example(&self) -> Option<OwnedValue> {
        match self {
            Self::Flag(flag) => Some(OwnedValue::Flag(*flag)),
            Self::Versions(set) => set.example().map(OwnedValue::Version),
            Self::Texts(texts) => texts.first().cloned().map(OwnedValue::Text),
            Self::OtherTexts(excluded) => (1..)
                .map(|number| format!("other{number}"))
                .find(|text| !excluded.contains(text))
                .map(OwnedValue::Text),
        }
    }

    pub(super) fn example_text(&self) -> Option<String> {
        Some(match self.example()? {
            OwnedValue::Flag(flag) => flag.to_string(),
            OwnedValue::Version(version) => version.to_string(),
            OwnedValue::Text(text) => text,
        })
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = match self {
            Self::Flag(flag) => json!(flag),
            Self::Texts(texts) => json!({ "in": texts }),
            Self::OtherTexts(texts) => json!({ "notIn": texts }),
            Self::Versions(set) => {
                let spelling = set.spelling();
                json!({ "matches": spelling.constraint, "prereleases": spelling.prereleases })
            }
        };
        value.serialize(serializer)
    }
}

/// Values that every rule treats alike, with one that stands for them all.
#[derive(Clone, Debug)]
pub(super) struct ValueClass {
    pub values: Values,
    pub example: OwnedValue,
}

/// The classes of each fact that a gate may ask about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Classes(Vec<Vec<ValueClass>>);

impl Classes {
    /// `checks` are all that rules make, each with the place of its fact.
    pub(super) fn new<'a>(
        facts: &[Fact],
        checks: impl Iterator<Item = (usize, &'a Check)>,
        budget: &Budget,
    ) -> Result<Self, TooLarge> {
        let mut named = vec![(Vec::new(), BTreeSet::new()); facts.len()];
        for (place, check) in checks {
            match (check, named.get_mut(place)) {
                (Check::Versions(constraint), Some((sets, _))) => sets.push(constraint.set()),
                (Check::OneOf(listed), Some((_, texts))) => texts.extend(listed.iter().cloned()),
                _ => {}
            }
        }
        let classes = facts.iter().zip(named).map(|(fact, (sets, texts))| {
            Ok(match fact.kind {
                Type::Flag | Type::Outside(_) => classes([false, true].map(Values::Flag)),
                Type::Version => version_classes(vec![VersionSet::all()], sets, budget)?,
                Type::Text(_) | Type::Ending(_) => {
                    let listed = texts.iter().map(|text| Values::Texts([text.clone()].into()));
                    classes(listed.chain([Values::OtherTexts(texts.clone())]))
                }
            })
        });
        classes.collect::<Result<_, _>>().map(Self)
    }

    /// The classes under which membership of `sets` matters too.
    pub fn refined(&self, sets: &[&VersionSet], budget: &Budget) -> Result<Self, TooLarge> {
        let refine = |(fact, classes): (usize, &Vec<ValueClass>)| {
            let parts: Vec<_> = self.version_sets(fact).cloned().collect();
            if parts.is_empty() {
                return Ok(classes.clone());
            }
            version_classes(parts, sets.to_vec(), budget)
        };
        self.0.iter().enumerate().map(refine).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn of(&self, fact: usize) -> &[ValueClass] {
        &self.0[fact]
    }

    /// The example of the class that holds `value`.
    pub(super) fn stand_in(&self, fact: usize, value: Value) -> Value<'_> {
        let class = self.of(fact).iter().find(|class| class.values.contains(value));
        class.map_or(Value::Missing, |class| class.example.borrowed())
    }

    /// One value from each class of the fact.
    pub fn examples(&self, fact: usize) -> impl Iterator<Item = Value<'_>> {
        self.of(fact).iter().map(|class| class.example.borrowed())
    }

    /// The classes of the fact, if it is a version.
    pub fn version_sets(&self, fact: usize) -> impl Iterator<Item = &VersionSet> {
        self.of(fact).iter().filter_map(|class| match &class.values {
            Values::Versions(set) => Some(set),
            _ => None,
        })
    }
}

fn classes(parts: impl IntoIterator<Item = Values>) -> Vec<ValueClass> {
    parts
        .into_iter()
        .filter_map(|values| Some(ValueClass { example: values.example()?, values }))
        .collect()
}

fn version_classes(
    parts: Vec<VersionSet>,
    sets: Vec<&VersionSet>,
    budget: &Budget,
) -> Result<Vec<ValueClass>, TooLarge> {
    Ok(classes(partition(parts, sets, budget)?.into_iter().map(Values::Versions)))
}

/// Splits `parts` until each lies wholly inside or outside every one of `sets`.
pub(crate) fn partition<'a>(
    mut parts: Vec<VersionSet>,
    sets: impl IntoIterator<Item = &'a VersionSet>,
    budget: &Budget,
) -> Result<Vec<VersionSet>, TooLarge> {
    for set in sets {
        let cost = set.interval_count();
        let mut outside = Vec::new();
        for part in &mut parts {
            budget.spend(cost + part.interval_count());
            budget.check()?;
            if !part.is_disjoint(set) && !part.is_subset(set) {
                outside.push(part.without(set));
                *part = part.intersection(set);
            }
        }
        parts.append(&mut outside);
    }
    Ok(parts)
}
