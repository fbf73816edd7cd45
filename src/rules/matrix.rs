//! Every gate's answer for every provider, over all inputs.

use std::fmt;

use super::cases::{Analysis, Case};
use super::classes::{Budget, TooLarge, Values};
use super::decision::Answer;
use super::evaluate::{Evaluate, Evaluator};
use super::table::Table;

/// One gate's answers for one provider. It prints as `yes`, `no`, or `no if ...; otherwise yes`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cell<'t> {
    /// The provider.
    pub provider: &'t str,
    /// The gate.
    pub gate: &'t str,
    /// Every input meets some case, and all cases that it meets have its answer.
    pub cases: Vec<Case<bool>>,
}

impl Table {
    /// A cell for each provider and gate, provider by provider. Nothing is sampled.
    ///
    /// # Errors
    /// If the rules are too large to analyse.
    pub fn matrix(&self) -> Result<Vec<Cell<'_>>, TooLarge> {
        matrix(self)
    }
}

pub(crate) fn matrix(rules: &impl Evaluate) -> Result<Vec<Cell<'_>>, TooLarge> {
    let budget = &Budget::new();
    let table = rules.table();
    let mut cells = Vec::new();
    for (place, provider) in table.schema.provider_names().enumerate() {
        let evaluator = rules.evaluator(place);
        for (place, gate) in table.gates().enumerate() {
            let cases = evaluator.analysis(budget).widen(&evaluator.answers(place, budget)?)?;
            cells.push(Cell { provider, gate, cases });
        }
    }
    Ok(cells)
}

impl<'t> Evaluator<'t> {
    fn analysis(&self, budget: &'t Budget) -> Analysis<'t> {
        Analysis { facts: &self.table.schema.facts, classes: self.classes, budget }
    }

    /// The gate's answer to every input, in disjoint cases.
    pub fn answers(&self, gate: usize, budget: &Budget) -> Result<Vec<Case<bool>>, TooLarge> {
        self.analysis(budget).cases(&(), &mut |facts| Ok(self.probe(gate, facts, budget)?.answer))
    }
}

impl Cell<'_> {
    /// The answer, if it is the same for every input.
    pub fn constant(&self) -> Option<bool> {
        self.cases.iter().find(|case| case.when.is_empty()).map(|case| case.then)
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(answer) = self.constant() {
            return Answer::from(answer).fmt(f);
        }
        let side = |answer: bool| {
            self.cases.iter().filter(move |case| case.then == answer).map(|case| &case.when)
        };
        // Spell out the side that reads more plainly, and leave the other as "otherwise".
        let awkwardness = |(_, values): (_, &Values)| match values {
            Values::Versions(set) if set.spelling().prereleases.is_some() => 4,
            Values::OtherTexts(_) => 2,
            _ => 1,
        };
        let length =
            |answer| side(answer).flat_map(|when| when.iter()).map(awkwardness).sum::<usize>();
        let answer = length(true) <= length(false);
        let conditions = side(answer).map(ToString::to_string).collect::<Vec<_>>().join(", or if ");
        write!(f, "{} if {conditions}; otherwise {}", Answer::from(answer), Answer::from(!answer))
    }
}
