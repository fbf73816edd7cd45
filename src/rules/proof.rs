//! A table's own tests, each proved over every input that fits it.

use std::fmt;

use super::cases::{Analysis, Case};
use super::classes::{Budget, Classes, TooLarge};
use super::decision::Answer;
use super::evaluate::{Evaluate, Evaluator};
use super::table::{Claim, Table};

/// What came of one of a table's `tests`. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// The line of the test.
    pub line: u32,
    /// The gate that it is about.
    pub gate: String,
    /// The answer that it claims.
    pub answer: bool,
    /// Whether any input fits it. A test that none fits proves nothing, and fails.
    pub fits_some_input: bool,
    /// An input that fits it, and gets the other answer.
    pub counterexample: Option<Counterexample>,
}

/// An input on which a test fails.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counterexample {
    /// The provider.
    pub provider: String,
    /// The facts that matter, each with its value.
    pub facts: Vec<(String, String)>,
    /// The id of the rule that decided.
    pub rule: String,
}

/// How a claim fares on one class of inputs.
#[derive(PartialEq)]
enum Fate<'t> {
    DoesNotFit,
    Holds,
    FailsBy(&'t str),
}

impl Table {
    /// Proves or refutes each of its `tests`, for all inputs at once. Nothing is sampled.
    ///
    /// ```
    /// let table = ccm_gates::Table::parse(b"
    /// format: ccm-gates/v1
    /// platform: custom
    /// providers: [metal]
    /// facts: { version: version }
    /// gates:
    ///   external-ccm:
    ///     - { id: too-old, when: { version: '< 1.28' }, answer: false, reason: no CCM fits }
    ///     - { id: ready, answer: true, reason: all is in place }
    /// tests:
    ///   - { gate: external-ccm, when: { version: '1.20 - 1.27' }, answer: false }
    /// ")?;
    /// for proof in table.prove()? {
    ///     assert!(proof.holds(), "{proof}");
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the rules are too large to analyse.
    pub fn prove(&self) -> Result<Vec<Proof>, TooLarge> {
        self.claims.iter().map(|claim| self.prove_claim(claim)).collect()
    }

    fn prove_claim(&self, claim: &Claim) -> Result<Proof, TooLarge> {
        let budget = &Budget::new();
        let tests = self.gate_rules().chain([&claim.rule]).flat_map(|rule| &rule.tests);
        let checks = tests.map(|test| (test.place, &test.check));
        let classes = &Classes::new(&self.schema.facts, checks, budget)?;

        let mut proof = Proof {
            line: claim.rule.line.unwrap_or_default(),
            gate: self.gates[claim.gate].name.to_string(),
            answer: claim.rule.answer,
            fits_some_input: false,
            counterexample: None,
        };
        let providers = self.schema.provider_names().enumerate();
        for (place, provider) in providers.filter(|(place, _)| claim.rule.is_for(*place)) {
            let cases = Evaluator { classes, ..self.evaluator(place) }.fates(claim, budget)?;
            proof.fits_some_input |= cases.iter().any(|case| case.then != Fate::DoesNotFit);
            proof.counterexample = cases.iter().find_map(|case| {
                let Fate::FailsBy(rule) = case.then else { return None };
                let facts = case.when.example();
                Some(Counterexample { provider: provider.into(), facts, rule: rule.into() })
            });
            if proof.counterexample.is_some() {
                break;
            }
        }
        Ok(proof)
    }
}

impl<'t> Evaluator<'t> {
    fn fates(&self, claim: &'t Claim, budget: &Budget) -> Result<Vec<Case<Fate<'t>>>, TooLarge> {
        let analysis = Analysis { facts: &self.table.schema.facts, classes: self.classes, budget };
        analysis.cases(&(), &mut |facts| {
            if !self.probe_rule(&claim.rule, facts, budget)? {
                return Ok(Fate::DoesNotFit);
            }
            let rule = self.probe(claim.gate, facts, budget)?;
            Ok(if rule.answer == claim.rule.answer { Fate::Holds } else { Fate::FailsBy(&rule.id) })
        })
    }
}

impl Proof {
    /// Whether the test is proved.
    pub fn holds(&self) -> bool {
        self.fits_some_input && self.counterexample.is_none()
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` should be {}", self.gate, Answer::from(self.answer))?;
        let Some(Counterexample { provider, facts, rule }) = &self.counterexample else {
            return f.write_str(if self.holds() {
                ", and is"
            } else {
                ", but no input fits the test"
            });
        };
        write!(f, ", but rule `{rule}` says {} for {provider}", Answer::from(!self.answer))?;
        facts.iter().try_for_each(|(fact, value)| write!(f, ", {fact}={value}"))
    }
}
