//! Exhaustive case analysis: every input, in as few cases as a judgement needs.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, Serializer};

use super::classes::{Budget, Classes, TooLarge, Values};
use super::evaluate::Lacking;
use super::facts::{Assuming, Facts};
use super::schema::Fact;
use crate::VersionSet;

/// Facts that must all lie within their values. The others are free.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions(Vec<FactCondition>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct FactCondition {
    place: usize,
    fact: Arc<str>,
    values: Values,
}

/// What comes of every input that meets some conditions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Case<T> {
    /// The conditions.
    pub when: Conditions,
    /// What comes of them.
    pub then: T,
}

impl Conditions {
    /// Each fact that is held, with its values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Values)> {
        self.0.iter().map(|condition| (&*condition.fact, &condition.values))
    }

    /// Whether every input meets them.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The facts and values of one input that meets them.
    pub(super) fn example(&self) -> Vec<(String, String)> {
        self.iter()
            .filter_map(|(fact, values)| Some((fact.into(), values.example_text()?)))
            .collect()
    }

    pub(super) fn take_first_versions(&mut self) -> Option<(Arc<str>, VersionSet)> {
        let index = self.0.iter().position(|held| matches!(held.values, Values::Versions(_)))?;
        let FactCondition { fact, values: Values::Versions(set), .. } = self.0.remove(index) else {
            return None;
        };
        Some((fact, set))
    }

    fn is_disjoint(&self, other: &Self) -> bool {
        let excludes = |a: &FactCondition, b: &FactCondition| {
            a.place == b.place && a.values.is_disjoint(&b.values)
        };
        self.0.iter().any(|own| other.0.iter().any(|theirs| excludes(own, theirs)))
    }
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |texts: &BTreeSet<String>| texts.iter().cloned().collect::<Vec<_>>().join(", ");
        for (index, (fact, values)) in self.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { " and " })?;
            match values {
                Values::Flag(true) => write!(f, "{fact}"),
                Values::Flag(false) => write!(f, "not {fact}"),
                Values::Versions(set) => write!(f, "{fact} in [{set}]"),
                Values::Texts(texts) => write!(f, "{fact} in [{}]", list(texts)),
                Values::OtherTexts(texts) => write!(f, "{fact} not in [{}]", list(texts)),
            }?;
        }
        Ok(())
    }
}

impl Serialize for Conditions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// The inputs to go through, and the steps that are left to do it in.
#[derive(Clone, Copy)]
pub(super) struct Analysis<'a> {
    pub facts: &'a [Fact],
    pub classes: &'a Classes,
    pub budget: &'a Budget,
}

impl Analysis<'_> {
    /// Disjoint cases that cover every way to complete what is `known`.
    ///
    /// `judge` names a fact when it cannot do without it. Classes that fare alike are joined again.
    pub fn cases<T: PartialEq>(
        self,
        known: &dyn Facts,
        judge: &mut impl FnMut(&dyn Facts) -> Result<T, Lacking>,
    ) -> Result<Vec<Case<T>>, TooLarge> {
        const STEPS_PER_CASE: usize = 8;
        self.budget.spend(STEPS_PER_CASE);
        self.budget.check()?;
        let place = match judge(known) {
            Ok(then) => return Ok(vec![Case { when: Conditions::default(), then }]),
            Err(place) => place,
        };
        let mut groups: Vec<(Vec<&Values>, Vec<Case<T>>)> = Vec::new();
        for class in self.classes.of(place) {
            let facts = Assuming { known, fact: place, value: class.example.borrowed() };
            let below = self.cases(&facts, judge)?;
            self.budget.spend(groups.len() + below.len());
            match groups.iter_mut().find(|(_, other)| *other == below) {
                Some((classes, _)) => classes.push(&class.values),
                None => groups.push((vec![&class.values], below)),
            }
        }
        let matters = groups.len() > 1;
        for (classes, below) in groups.iter_mut().filter(|_| matters) {
            let fact = self.facts[place].name.clone();
            let condition = FactCondition { place, fact, values: Values::union(classes) };
            below.iter_mut().for_each(|case| case.when.0.insert(0, condition.clone()));
        }
        Ok(groups.into_iter().flat_map(|(_, below)| below).collect())
    }

    /// Drops each condition that its case's outcome does not need. The cases may then overlap.
    pub fn widen<T: Clone + PartialEq>(self, cases: &[Case<T>]) -> Result<Vec<Case<T>>, TooLarge> {
        let mut widened = Vec::new();
        for mut case in cases.iter().cloned() {
            for index in (0..case.when.0.len()).rev() {
                self.budget.spend(cases.len());
                self.budget.check()?;
                let condition = case.when.0.remove(index);
                if cases
                    .iter()
                    .any(|other| other.then != case.then && !other.when.is_disjoint(&case.when))
                {
                    case.when.0.insert(index, condition);
                }
            }
            case.when.0.sort_by_key(|condition| condition.place);
            if !widened.contains(&case) {
                widened.push(case);
            }
        }
        Ok(widened)
    }
}
