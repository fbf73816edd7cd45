//! Everything in which the gates of two tables differ.

use std::fmt;

use indexmap::IndexSet;

use super::cases::{Analysis, Conditions};
use super::classes::{Budget, Classes, TooLarge, Values};
use super::evaluate::Evaluate;
use super::facts::{Facts, Value};
use super::schema::Fact;
use super::table::Table;
use crate::{Constraint, VersionSet};

/// Inputs on which the old side gives one answer and the new side another. It prints as one
/// line, without its provider.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The gate, or whatever else the platform compares.
    pub subject: String,
    /// The provider, unless it makes no difference.
    pub provider: Option<String>,
    /// At which versions: those of the first version fact that matters.
    pub versions: VersionSet,
    /// What else must hold.
    pub when: Conditions,
    /// A further condition, in the platform's own terms.
    pub condition: Option<&'static str>,
    /// The old answer, unless that side lacks the gate or the provider.
    pub old: Option<bool>,
    /// The new answer, likewise.
    pub new: Option<bool>,
    /// For a gate, the facts and values of one such input.
    pub witness: Option<Vec<(String, String)>>,
    /// What false and true are called.
    words: [&'static str; 2],
}

impl Difference {
    /// One for each part of `versions` that a single constraint can say.
    pub(crate) fn at(
        subject: &str,
        words: [&'static str; 2],
        old: bool,
        versions: &VersionSet,
    ) -> impl Iterator<Item = Self> {
        let spelling = versions.spelling();
        let plain = match spelling.prereleases {
            None => versions.clone(),
            Some(_) => {
                let constraint = spelling.constraint.and_then(|text| text.parse().ok());
                constraint.map_or_else(VersionSet::empty, Constraint::into_set)
            }
        };
        let rest = versions.without(&plain);
        [plain, rest].into_iter().filter(|part| !part.is_empty()).map(move |versions| Self {
            subject: subject.into(),
            provider: None,
            versions,
            when: Conditions::default(),
            condition: None,
            old: Some(old),
            new: Some(!old),
            witness: None,
            words,
        })
    }

    pub(crate) fn only_for(self, provider: &str, condition: Option<&'static str>) -> Self {
        Self { provider: Some(provider.into()), condition, ..self }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let word =
            |answer: Option<bool>| answer.map_or("absent", |yes| self.words[usize::from(yes)]);
        write!(f, "{}: {} -> {} at ", self.subject, word(self.old), word(self.new))?;
        if self.versions == VersionSet::all() {
            f.write_str("every version")?;
        } else {
            self.versions.fmt(f)?;
        }
        match self.condition {
            Some(condition) => write!(f, ", if {condition}"),
            None if self.when.is_empty() => Ok(()),
            None => write!(f, ", if {}", self.when),
        }
    }
}

impl Table {
    /// Every difference from `new` in the gates, exactly. Texts are not compared.
    ///
    /// # Errors
    /// If the two are too large to analyse.
    pub fn diff(&self, new: &Self) -> Result<Vec<Difference>, TooLarge> {
        diff([self, new])
    }
}

/// One side's facts, by their places among those of both.
struct Renumbered<'a> {
    places: &'a [usize],
    both: &'a dyn Facts,
}

impl Facts for Renumbered<'_> {
    fn get(&self, fact: usize) -> Value<'_> {
        self.both.get(self.places[fact])
    }
}

pub(crate) fn diff(sides: [&dyn Evaluate; 2]) -> Result<Vec<Difference>, TooLarge> {
    let budget = &Budget::new();
    let tables = sides.map(Evaluate::table);
    let mut facts = Vec::new();
    let places = tables.map(|table| merge_facts(&mut facts, &table.schema.facts));
    let checks = tables.iter().zip(&places).flat_map(|(table, places)| {
        let tests = table.gate_rules().flat_map(|rule| &rule.tests);
        tests.filter_map(|test| Some((*places.get(test.place)?, &test.check)))
    });
    let shared = Classes::new(&facts, checks, budget)?;

    let gates: IndexSet<_> = tables.iter().flat_map(|table| table.gates()).collect();
    let providers: IndexSet<_> =
        tables.iter().flat_map(|table| table.schema.provider_names()).collect();
    let mut by_gate = vec![Vec::new(); gates.len()];
    for provider in providers {
        let evaluators = sides.map(|side| {
            let place = side.table().schema.provider_names().position(|name| name == provider);
            place.map(|place| side.evaluator(place))
        });
        let excluded: Vec<_> =
            evaluators.iter().flatten().filter_map(|evaluator| evaluator.excluded).collect();
        let classes = &shared.refined(&excluded, budget)?;
        let analysis = Analysis { facts: &facts, classes, budget };

        for (gate, differences) in gates.iter().zip(&mut by_gate) {
            let gate_places = tables.map(|table| table.gates().position(|name| name == *gate));
            let answer = |side: usize, both: &dyn Facts| {
                let facts = Renumbered { places: &places[side], both };
                let asked = evaluators[side].zip(gate_places[side]);
                let rule = asked.map(|(evaluator, gate)| evaluator.probe(gate, &facts, budget));
                rule.map(|rule| rule.map(|rule| rule.answer).map_err(|fact| places[side][fact]))
            };
            let cases = analysis.cases(&(), &mut |both| {
                let answers = [answer(0, both).transpose()?, answer(1, both).transpose()?];
                Ok((answers[0] != answers[1]).then_some(answers))
            })?;
            for case in analysis.widen(&cases)? {
                let found = case.then.map(|answers| describe(gate, provider, case.when, answers));
                differences.extend(found.into_iter().flatten());
            }
        }
    }
    Ok(by_gate.concat())
}

/// Adds the facts that `both` lacks, and gives the place there of each of `own`.
fn merge_facts(both: &mut Vec<Fact>, own: &[Fact]) -> Vec<usize> {
    let place = |fact: &Fact| {
        both.iter().position(|other| other == fact).unwrap_or_else(|| {
            both.push(fact.clone());
            both.len() - 1
        })
    };
    own.iter().map(place).collect()
}

fn describe(
    gate: &str,
    provider: &str,
    mut when: Conditions,
    [old, new]: [Option<bool>; 2],
) -> Vec<Difference> {
    let (axis, versions) = when.take_first_versions().unzip();
    let versions = versions.unwrap_or_else(VersionSet::all);
    let parts = Difference::at(gate, ["no", "yes"], true, &versions).map(|part| {
        let version = Values::Versions(part.versions.clone()).example_text();
        let on_axis = axis.as_deref().map(String::from).zip(version);
        let witness = Some(on_axis.into_iter().chain(when.example()).collect());
        Difference {
            provider: Some(provider.into()),
            when: when.clone(),
            old,
            new,
            witness,
            ..part
        }
    });
    parts.collect()
}
