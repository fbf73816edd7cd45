//! What is proved of a table when it loads: no circle, no gap, and which rules are idle.

use std::collections::HashSet;

use super::cases::Analysis;
use super::classes::{Budget, Classes, TooLarge};
use super::evaluate::Evaluate;
use super::table::{Check, GAP, Rule, Table};
use crate::{Fault, Faults};

/// The most rules that one pass over a gate may try, those of the gates it asks included.
const MAX_TRIES: usize = 100_000;
/// The most facts, and the most gates. Each may cost the evaluator a level of recursion.
const MAX_NAMES: usize = 256;

/// How far the search for circles has come with a gate.
#[derive(Clone, Copy)]
enum Visit {
    Pending,
    Open,
    /// The most rules that it may try, or `None` if it or a gate that it asks is faulty.
    Done(Option<usize>),
}

impl Table {
    /// `lines` has each gate's line, or `None` if some rule of it was faulty and is left out.
    pub(super) fn validate(&mut self, lines: &[Option<u32>]) -> Result<(), Faults> {
        if self.gates.len().max(self.schema.facts.len()) > MAX_NAMES {
            return Err(TooLarge.into());
        }
        let budget = &Budget::new();
        let tests = self.all_rules().flat_map(|rule| &rule.tests);
        let checks = tests.map(|test| (test.place, &test.check));
        self.classes = Classes::new(&self.schema.facts, checks, budget)?;

        let unread = |line: &Option<u32>| line.map_or(Visit::Done(None), |_| Visit::Pending);
        let mut visits: Vec<_> = lines.iter().map(unread).collect();
        let mut faults = Faults::default();
        let mut lints = Vec::new();
        for (gate, line) in lines.iter().enumerate() {
            match self.count_tries(gate, &mut Vec::new(), &mut visits, &mut faults) {
                None => continue,
                Some(MAX_TRIES..) => return Err(TooLarge.into()),
                Some(_) => {}
            }
            let mut deciding = HashSet::new();
            if let Some(gap) = self.find_gap(gate, budget, &mut deciding)? {
                faults.push(gap.at(line.unwrap_or_default()));
            }
            let idle = self.gates[gate].rules.iter().filter(|rule| !deciding.contains(&rule.index));
            lints.extend(idle.filter(|rule| rule.empty_ranges().next().is_none()).filter_map(
                |rule| {
                    let problem =
                        "can never decide: earlier rules shadow it, or its conditions never hold";
                    Some(Fault::invalid(format!("rule `{}` {problem}", rule.id)).at(rule.line?))
                },
            ));
        }
        lints.extend(self.all_rules().flat_map(Rule::empty_ranges));
        lints.sort_by_key(|lint| lint.line);
        self.lints = lints;
        faults.or(Some(()))
    }

    fn all_rules(&self) -> impl Iterator<Item = &Rule> {
        let cases = self.findings.iter().flat_map(|finding| &finding.cases);
        self.gate_rules().chain(cases).chain(&self.advice)
    }

    /// Follows the gates that `gate` asks, and records each circle among them.
    fn count_tries(
        &self,
        gate: usize,
        path: &mut Vec<usize>,
        visits: &mut [Visit],
        faults: &mut Faults,
    ) -> Option<usize> {
        if let Visit::Done(tries) = visits[gate] {
            return tries;
        }
        visits[gate] = Visit::Open;
        path.push(gate);
        let mut tries = Some(self.gates[gate].rules.len());
        for rule in &self.gates[gate].rules {
            for asked in rule.tests.iter().filter(|test| matches!(test.check, Check::Gate(_))) {
                let below = if let Visit::Open = visits[asked.place] {
                    let circle = path.iter().skip_while(|&&open| open != asked.place);
                    let names = circle.chain([&asked.place]).map(|&gate| &*self.gates[gate].name);
                    let circle = names.collect::<Vec<_>>().join(" -> ");
                    let problem = format!("gates refer to each other in a circle: {circle}");
                    faults.push(Fault::invalid(problem).at(rule.line.unwrap_or_default()));
                    None
                } else {
                    self.count_tries(asked.place, path, visits, faults)
                };
                tries = tries.zip(below).map(|(own, below)| own.saturating_add(below));
            }
        }
        path.pop();
        visits[gate] = Visit::Done(tries);
        tries
    }

    /// Runs the gate on every input, under any configuration, and notes the rules that decide.
    fn find_gap(
        &self,
        gate: usize,
        budget: &Budget,
        deciding: &mut HashSet<usize>,
    ) -> Result<Option<Fault>, TooLarge> {
        let analysis = Analysis { facts: &self.schema.facts, classes: &self.classes, budget };
        for (place, provider) in self.schema.provider_names().enumerate() {
            let cases = analysis.cases(&(), &mut |facts| {
                let rule = self.evaluator(place).probe(gate, facts, budget)?.index;
                deciding.insert(rule);
                Ok(rule == GAP.index)
            })?;
            if let Some(gap) = cases.iter().find(|case| case.then) {
                let gate = &self.gates[gate].name;
                let when = &gap.when;
                let when = if when.is_empty() { String::new() } else { format!(" when {when}") };
                return Ok(Some(Fault::invalid(format!(
                    "gate `{gate}` has no answer for {provider}{when}; end it with a rule that has \
                     no conditions"
                ))));
            }
        }
        Ok(None)
    }
}

impl Rule {
    fn empty_ranges(&self) -> impl Iterator<Item = Fault> {
        self.tests.iter().filter_map(|test| match &test.check {
            Check::Versions(range) if range.set().is_empty() => {
                let rule = if self.id.is_empty() { "" } else { &format!("rule `{}`: ", self.id) };
                let problem = format!("{rule}the range `{range}` holds no version");
                Some(Fault::invalid(problem).at(self.line?))
            }
            _ => None,
        })
    }
}
