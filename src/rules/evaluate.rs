//! The evaluator. Decisions, findings, traces and every analysis go through it.

use super::classes::{Budget, Classes};
use super::decision::{Decision, Trace, Tried};
use super::facts::{Assuming, Facts, Value};
use super::table::{Check, GAP, Rule, Table, Test};
use crate::VersionSet;

/// A table, as it applies to one provider.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Evaluator<'t> {
    pub table: &'t Table,
    pub provider: usize,
    /// Settles the facts of type `Outside`. Without it, they are free flags like any other.
    pub excluded: Option<&'t VersionSet>,
    pub classes: &'t Classes,
}

/// A table, alone or with what a platform binds it to.
pub(crate) trait Evaluate {
    fn evaluator(&self, provider: usize) -> Evaluator<'_>;

    fn table(&self) -> &Table;
}

impl Evaluate for Table {
    fn evaluator(&self, provider: usize) -> Evaluator<'_> {
        Evaluator { table: self, provider, excluded: None, classes: &self.classes }
    }

    fn table(&self) -> &Table {
        self
    }
}

impl Table {
    /// For findings about something that is on no provider, or on none that is listed.
    pub(crate) fn without_provider(&self) -> Evaluator<'_> {
        self.evaluator(self.schema.providers.len())
    }
}

/// The place of a fact that is needed, but missing.
pub(super) type Lacking = usize;

/// How a rule fared: it matched, or this test failed, or this fact is missing.
type Attempt<'t> = Result<Option<&'t Test>, Lacking>;

/// Hears of each rule that is tried, and of the gate that it belongs to.
trait Observer<'t>: FnMut(usize, &'t Rule, Attempt<'t>) {}
impl<'t, F: FnMut(usize, &'t Rule, Attempt<'t>)> Observer<'t> for F {}

impl<'t> Evaluator<'t> {
    #[inline(always)]
    pub fn decide(&self, gate: usize, facts: &impl Facts) -> Decision<'t> {
        let outcome = match self.first_match(gate, facts, &mut |_, _, _| {}) {
            Ok(rule) => Ok(rule),
            Err(missing) => {
                let outcome = self.try_every_value(gate, facts, missing);
                outcome.map_err(|missing| &self.table.schema.facts[missing].name)
            }
        };
        Decision { gate: &self.table.gates[gate].name, outcome }
    }

    pub fn decide_all(&self, facts: &impl Facts) -> Vec<Decision<'t>> {
        (0..self.table.gates.len()).map(|gate| self.decide(gate, facts)).collect()
    }

    /// An answer is unknown only if it turns on the missing fact.
    #[cold]
    fn try_every_value(
        &self,
        gate: usize,
        known: &dyn Facts,
        fact: Lacking,
    ) -> Result<&'t Rule, Lacking> {
        let mut outcomes = self.classes.examples(fact).map(|value| {
            let facts = Assuming { known, fact, value };
            let outcome = self.first_match(gate, &facts, &mut |_, _, _| {});
            outcome.or_else(|missing| self.try_every_value(gate, &facts, missing))
        });
        let answer = |outcome: Result<&Rule, Lacking>| outcome.map(|rule| rule.answer);
        let first = outcomes.next().ok_or(fact)?;
        outcomes.try_fold(first, |best, next| match (best, next) {
            _ if answer(best) != answer(next) => Err(fact),
            // A later rule is the better witness: it matches where the earlier ones do not.
            (Ok(earlier), Ok(later)) if later.index > earlier.index => Ok(next),
            _ => Ok(best),
        })?
    }

    /// Decides every gate, and records each of its rules as it is tried.
    pub fn trace_all(&self, facts: &impl Facts) -> Vec<Trace<'t>> {
        let trace = |gate| {
            let mut tried = Vec::new();
            let _ =
                self.first_match(gate, facts, &mut |asked, rule: &'t Rule, outcome: Attempt| {
                    let outcome = match outcome {
                        Ok(None) => Tried::Matched,
                        Ok(Some(test)) => Tried::Failed(test.to_string()),
                        Err(missing) => {
                            Tried::Lacks(self.table.schema.facts[missing].name.to_string())
                        }
                    };
                    tried.extend((asked == gate).then_some((rule.id.as_str(), outcome)));
                });
            Trace { decision: self.decide(gate, facts), tried }
        };
        (0..self.table.gates.len()).map(trace).collect()
    }

    /// Whether some gate's rule for this provider names the fact.
    pub fn asks(&self, fact: &str) -> bool {
        let rules = self.table.gate_rules().filter(|rule| rule.is_for(self.provider));
        rules.flat_map(|rule| &rule.tests).any(|test| *test.name == *fact)
    }

    /// The deciding rule, or the first fact that is needed to find it.
    pub(super) fn probe(
        &self,
        gate: usize,
        facts: &dyn Facts,
        budget: &Budget,
    ) -> Result<&'t Rule, Lacking> {
        self.first_match(gate, facts, &mut |_, _, _| budget.spend(1))
    }

    /// Whether the rule's conditions hold, or the first fact that is needed to tell.
    pub(super) fn probe_rule(
        &self,
        rule: &'t Rule,
        facts: &dyn Facts,
        budget: &Budget,
    ) -> Result<bool, Lacking> {
        Ok(self.failing_test(rule, facts, &mut |_, _, _| budget.spend(1))?.is_none())
    }

    /// Whether the rule matches on what is known.
    pub(super) fn matches(&self, rule: &'t Rule, facts: &impl Facts) -> bool {
        let holds = |test: &Test| match test.check {
            Check::Gate(expected) => self.decide(test.place, facts).answer() == expected.into(),
            _ => self.holds(test, facts, &mut |_, _, _| {}) == Ok(true),
        };
        rule.is_for(self.provider) && rule.tests.iter().all(holds)
    }

    #[inline(always)]
    fn first_match(
        &self,
        gate: usize,
        facts: &(impl Facts + ?Sized),
        observe: &mut impl Observer<'t>,
    ) -> Result<&'t Rule, Lacking> {
        for rule in self.table.gates[gate].rules.iter().filter(|rule| rule.is_for(self.provider)) {
            let outcome = self.failing_test(rule, facts, observe);
            observe(gate, rule, outcome);
            if outcome?.is_none() {
                return Ok(rule);
            }
        }
        Ok(&GAP)
    }

    /// One gate asks another. The recursion stops here, so that the rest can be inlined.
    #[inline(never)]
    fn ask(
        &self,
        gate: usize,
        facts: &(impl Facts + ?Sized),
        observe: &mut impl Observer<'t>,
    ) -> Result<bool, Lacking> {
        Ok(self.first_match(gate, facts, observe)?.answer)
    }

    #[inline(always)]
    fn failing_test(
        &self,
        rule: &'t Rule,
        facts: &(impl Facts + ?Sized),
        observe: &mut impl Observer<'t>,
    ) -> Attempt<'t> {
        for test in &rule.tests {
            if !self.holds(test, facts, observe)? {
                return Ok(Some(test));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn holds(
        &self,
        test: &Test,
        facts: &(impl Facts + ?Sized),
        observe: &mut impl Observer<'t>,
    ) -> Result<bool, Lacking> {
        match (&test.check, self.excluded) {
            (Check::Gate(expected), _) => Ok(self.ask(test.place, facts, observe)? == *expected),
            (Check::Outside { version, expected }, Some(excluded)) => match facts.get(*version) {
                Value::Version(version) => Ok(excluded.contains(version) != *expected),
                _ => Err(*version),
            },
            (check, _) => check.passes(facts.get(test.place)).ok_or(test.place),
        }
    }
}

impl Check {
    #[inline(always)]
    fn passes(&self, value: Value) -> Option<bool> {
        Some(match (self, value) {
            (Self::Flag(expected) | Self::Outside { expected, .. }, Value::Flag(flag)) => {
                flag == *expected
            }
            (Self::Versions(constraint), Value::Version(version)) => constraint.matches(version),
            (Self::OneOf(texts), Value::Text(text)) => texts.iter().any(|listed| listed == text),
            (Self::EndsWith(ends), Value::Text(text)) => ends.iter().any(|end| text.ends_with(end)),
            _ => return None,
        })
    }
}
