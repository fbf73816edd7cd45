//! Every gate's answer for every provider, over all inputs.

use std::fmt;

use super::{Engine, Gate};
use crate::rules::{Budget, Facts, cases, widen};
use crate::{Answer, Case, Provider, TooLarge, Values};

/// One gate's answers for one provider. It prints as `yes`, `no`, or `no if ...; otherwise yes`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell {
    /// The provider.
    pub provider: Provider,
    /// The gate.
    pub gate: Gate,
    /// Every input meets some case, and all cases that it meets have its answer.
    pub cases: Vec<Case<bool>>,
}

impl Engine {
    /// A cell for each provider and gate, provider by provider. Nothing is sampled.
    ///
    /// # Errors
    /// If the rules are too large to analyse.
    pub fn matrix(&self) -> Result<Vec<Cell>, TooLarge> {
        let (budget, mut cells) = (&Budget::new(), Vec::new());
        for &provider in Provider::ALL {
            let evaluator = self.evaluator(provider);
            for &gate in Gate::ALL {
                let mut judge =
                    |facts: &Facts| Ok(evaluator.probe(gate as usize, facts, budget)?.answer);
                let cases = cases(evaluator.space, Facts::about(provider), budget, &mut judge)?;
                cells.push(Cell { provider, gate, cases: widen(&cases, budget)? });
            }
        }
        Ok(cells)
    }
}

impl Cell {
    /// The answer, if it is the same for every input.
    pub fn constant(&self) -> Option<bool> {
        self.cases.iter().find(|case| case.when.0.is_empty()).map(|case| case.then)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(answer) = self.constant() {
            return Answer::from(answer).fmt(f);
        }
        let side =
            |answer: bool| self.cases.iter().filter(move |it| it.then == answer).map(|it| &it.when);
        // Spell out the side that reads more plainly, and leave the other as "otherwise".
        let awkwardness = |(_, values): &(_, Values)| match values {
            Values::Versions(set) if set.spelling().prereleases.is_some() => 4,
            Values::OtherHosts(_) => 2,
            _ => 1,
        };
        let length = |answer| side(answer).flat_map(|when| &when.0).map(awkwardness).sum::<usize>();
        let answer = length(true) <= length(false);
        let conditions = Vec::from_iter(side(answer).map(ToString::to_string)).join(", or if ");
        write!(f, "{} if {conditions}; otherwise {}", Answer::from(answer), Answer::from(!answer))
    }
}
