//! The evaluator. Decisions, findings, traces and every analysis go through it.

use super::table::{GAP, Rule, Table, Test};
use super::{Budget, Decision, Fact, Facts, Space, Trace, Tried};
use crate::VersionSet;

/// A table, as it applies to one provider under one configuration.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'t> {
    pub table: &'t Table,
    /// Where `SUPPORT` entries hit. Without it, `supported` is a free fact like any other.
    pub unsupported: Option<&'t VersionSet>,
    pub space: &'t Space,
}

/// How a rule fared: it matched, or this test failed, or this fact is missing.
type Outcome<'t> = Result<Option<&'t Test>, Fact>;

impl<'t> Evaluator<'t> {
    pub fn new(table: &'t Table) -> Self {
        Self { table, unsupported: None, space: &table.space }
    }

    #[inline]
    pub fn decide(&self, gate: usize, facts: &Facts) -> Decision<'t> {
        let outcome = match self.first_match(gate, facts, &mut |_, _, _| {}) {
            Err(missing) => self.try_every_value(gate, facts, missing),
            decided => decided,
        };
        Decision { gate: self.table.gate_name(gate), outcome }
    }

    /// An answer is unknown only if it turns on the missing fact.
    #[cold]
    fn try_every_value(&self, gate: usize, facts: &Facts, missing: Fact) -> Result<&'t Rule, Fact> {
        let answer = |outcome: Result<&Rule, Fact>| outcome.map(|rule| rule.answer);
        let classes = self.space.classes(missing).iter();
        let mut outcomes = classes.map(|it| self.decide(gate, &it.assume(missing, facts)).outcome);
        let first = outcomes.next().ok_or(missing)?;
        let agreed = outcomes.try_fold(first, |best, next| match (best, next) {
            _ if answer(best) != answer(next) => Err(missing),
            // A later rule is the better witness: it matches where the earlier ones do not.
            (Ok(earlier), Ok(later)) if later.address() > earlier.address() => Ok(next),
            _ => Ok(best),
        });
        agreed?
    }

    /// Decides, and records each of the gate's rules as it is tried.
    pub fn trace(&self, gate: usize, facts: &Facts) -> Trace<'t> {
        let mut tried = Vec::new();
        let _ = self.first_match(gate, facts, &mut |asked, rule, outcome| {
            let outcome = match outcome {
                Ok(None) => Tried::Matched,
                Ok(Some(test)) => Tried::Failed(test.to_string()),
                Err(missing) => Tried::Lacks(missing),
            };
            tried.extend((asked == gate).then_some((rule.id.as_str(), outcome)));
        });
        Trace { decision: self.decide(gate, facts), tried }
    }

    /// The deciding rule, or the first fact that is needed to find it.
    pub fn probe(&self, gate: usize, facts: &Facts, budget: &Budget) -> Result<&'t Rule, Fact> {
        self.first_match(gate, facts, &mut |_, _, _| budget.spend(1))
    }

    /// Whether the rule matches on what is known.
    pub fn matches(&self, rule: &'t Rule, facts: &Facts) -> bool {
        rule.providers.contains(facts.provider)
            && rule.tests.iter().all(|test| match *test {
                Test::Gate { gate, expected, .. } => {
                    self.decide(gate, facts).answer().known() == Some(expected)
                }
                _ => self.holds(test, facts, &mut |_, _, _| {}) == Ok(true),
            })
    }

    #[inline(always)]
    fn first_match(
        &self,
        gate: usize,
        facts: &Facts,
        observe: &mut impl FnMut(usize, &'t Rule, Outcome<'t>),
    ) -> Result<&'t Rule, Fact> {
        for rule in self.table.gates[gate].iter().filter(|it| it.providers.contains(facts.provider))
        {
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
        facts: &Facts,
        observe: &mut impl FnMut(usize, &'t Rule, Outcome<'t>),
    ) -> Result<bool, Fact> {
        Ok(self.first_match(gate, facts, observe)?.answer)
    }

    #[inline(always)]
    fn failing_test(
        &self,
        rule: &'t Rule,
        facts: &Facts,
        observe: &mut impl FnMut(usize, &'t Rule, Outcome<'t>),
    ) -> Outcome<'t> {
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
        facts: &Facts,
        observe: &mut impl FnMut(usize, &'t Rule, Outcome<'t>),
    ) -> Result<bool, Fact> {
        Ok(match test {
            Test::Flag(fact, expected) => facts.flag(*fact)? == *expected,
            Test::Supported { flag, version, expected } => match self.unsupported {
                Some(unsupported) => unsupported.contains(facts.version(*version)?) != *expected,
                None => facts.flag(*flag)? == *expected,
            },
            Test::Versions(fact, constraint) => constraint.matches(facts.version(*fact)?),
            Test::Host(hosts) => {
                let host = facts.auth_host.ok_or(Fact::AuthHost)?;
                hosts.iter().any(|listed| listed == host)
            }
            Test::HostEndsWith(endings) => {
                let host = facts.normal_auth_host.ok_or(Fact::AuthHostEndsWith)?;
                endings.iter().any(|ending| host.ends_with(ending))
            }
            Test::Gate { gate, expected, .. } => self.ask(*gate, facts, observe)? == *expected,
        })
    }
}
