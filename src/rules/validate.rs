//! What is proved of a table when it loads: no circle, no gap, and which rules are idle.

use std::collections::HashSet;

use super::table::{GAP, Rule, Table, Test};
use super::{Budget, Evaluator, Facts, Platform, Space, TooLarge, cases};
use crate::{Fault, Faults, Provider};

/// The most rules that one pass over a gate may try, those of the gates it asks included.
const MAX_TRIES: usize = 100_000;

impl Table {
    /// `lines` has each gate's line, or `None` if some rule of it was faulty and is left out.
    pub(super) fn validate(&mut self, lines: &[Option<u32>]) -> Result<(), Faults> {
        let budget = &Budget::new();
        let all_rules = || self.gate_rules().chain(self.cases());
        let space = Space::of(all_rules(), budget)?;
        let mut lints = Vec::from_iter(all_rules().flat_map(Rule::empty_ranges));
        self.space = space;

        let (mut faults, mut deciding) = (Faults::default(), HashSet::new());
        for (gate, line) in lines.iter().enumerate() {
            let asked = faults.keep(self.gates_asked(&mut vec![gate])).flatten();
            if asked.is_some_and(|asked| asked.iter().all(|&gate| lines[gate].is_some())) {
                let gap = self.find_gap(gate, budget, &mut deciding)?;
                faults.keep(gap.map_or(Ok(()), |gap| Err(gap.at(line.unwrap_or_default()))));
            }
        }
        let idle = self.gate_rules().filter(|rule| !deciding.contains(&rule.address()));
        lints.extend(idle.filter(|rule| rule.empty_ranges().next().is_none()).map(|rule| {
            let problem = "can never decide: earlier rules shadow it, or its conditions never hold";
            Fault::invalid(format!("rule `{}` {problem}", rule.id)).at(rule.line)
        }));
        lints.sort_by_key(|lint| lint.line);
        self.lints = lints;
        faults.or(Some(()))
    }

    fn cases(&self) -> impl Iterator<Item = &Rule> {
        self.findings.iter().flat_map(|finding| &finding.cases)
    }

    fn references(&self, gate: usize) -> impl Iterator<Item = (usize, &Rule)> {
        self.gates[gate].iter().flat_map(|rule| {
            rule.tests.iter().filter_map(move |test| match test {
                Test::Gate { gate, .. } => Some((*gate, rule)),
                _ => None,
            })
        })
    }

    /// The last gate of `path` and all that it asks. A circle is a fault of its first gate, and
    /// `None` for the others.
    fn gates_asked(&self, path: &mut Vec<usize>) -> Result<Option<Vec<usize>>, Fault> {
        let gate = path[path.len() - 1];
        let mut asked = Some(vec![gate]);
        for next in 0..self.gates.len() {
            let Some((_, rule)) = self.references(gate).find(|(it, _)| *it == next) else {
                continue;
            };
            if next == path[0] && path.iter().all(|&gate| gate >= next) {
                let circle = path.iter().chain([&next]).map(|&gate| self.gate_name(gate));
                let circle = circle.collect::<Vec<_>>().join(" -> ");
                let problem = format!("gates refer to each other in a circle: {circle}");
                return Err(Fault::invalid(problem).at(rule.line));
            } else if path.contains(&next) {
                asked = None;
            } else {
                path.push(next);
                asked = asked.zip(self.gates_asked(path)?).map(|(a, b)| [a, b].concat());
                path.pop();
            }
        }
        Ok(asked)
    }

    fn most_tries(&self, gate: usize) -> usize {
        (0..self.gates.len()).fold(self.gates[gate].len(), |tries, next| {
            match self.references(gate).filter(|(it, _)| *it == next).count() {
                0 => tries,
                times => tries.saturating_add(times.saturating_mul(self.most_tries(next))),
            }
        })
    }

    /// Runs the gate on every input, under any configuration, and notes the rules that decide.
    fn find_gap(
        &self,
        gate: usize,
        budget: &Budget,
        deciding: &mut HashSet<usize>,
    ) -> Result<Option<Fault>, TooLarge> {
        if self.most_tries(gate) > MAX_TRIES {
            return Err(TooLarge);
        }
        let evaluator = Evaluator::new(self);
        let unlisted = (self.platform == Platform::ClusterApi).then_some(None);
        for provider in Provider::ALL.iter().copied().map(Some).chain(unlisted) {
            let cases = cases(&self.space, Facts::about(provider), budget, &mut |facts| {
                let rule = evaluator.probe(gate, facts, budget)?.address();
                deciding.insert(rule);
                Ok(rule == GAP.address())
            })?;
            if let Some(gap) = cases.iter().find(|case| case.then) {
                let (gate, when) = (self.gate_name(gate), &gap.when);
                let provider = provider.map_or("any other provider", Provider::name);
                let when = if when.0.is_empty() { String::new() } else { format!(" when {when}") };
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
    /// Tells rules apart, and grows with a rule's place in its gate.
    pub fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub fn empty_ranges(&self) -> impl Iterator<Item = Fault> {
        self.tests.iter().filter_map(|test| match test {
            Test::Versions(_, range) if range.set().is_empty() => {
                let rule = if self.id.is_empty() { "" } else { &format!("rule `{}`: ", self.id) };
                Some(
                    Fault::invalid(format!("{rule}the range `{range}` holds no version"))
                        .at(self.line),
                )
            }
            _ => None,
        })
    }
}
