//! A table in its compiled form.

use std::fmt;
use std::sync::Arc;

use super::classes::Classes;
use super::findings::FindingKind;
use super::schema::{FactKind, Schema};
use crate::{Constraint, Fault};

/// The gates and findings of one platform, validated: every input gets an answer.
///
/// ```
/// let table = ccm_gates::Table::parse(b"
/// format: ccm-gates/v1
/// platform: custom
/// providers: [metal]
/// facts: { version: version }
/// gates:
///   external-ccm:
///     - { id: ready, when: { version: '>= 1.28' }, answer: true, reason: all is in place }
///     - { id: too-old, answer: false, reason: no CCM fits }
/// ")?;
/// let gate = table.gate("external-ccm")?;
///
/// let cluster = table.ask("metal")?.with("version", &ccm_gates::Version::new(1, 27, 4))?;
/// assert_eq!(gate.decide(&cluster).rule(), Some("too-old"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Table {
    pub(crate) schema: Schema,
    /// Those of the schema, then the table's own.
    pub(super) gates: Vec<Gate>,
    pub(super) findings: Vec<FindingKind>,
    pub(super) advice: Vec<Rule>,
    pub(super) claims: Vec<Claim>,
    pub(crate) classes: Classes,
    pub(super) lints: Vec<Fault>,
}

impl Table {
    /// The names of its providers.
    pub fn providers(&self) -> impl Iterator<Item = &str> {
        self.schema.provider_names()
    }

    /// The facts that its gates may ask about.
    pub fn facts(&self) -> impl ExactSizeIterator<Item = (&str, FactKind)> {
        self.schema.facts.iter().map(|fact| (&*fact.name, fact.kind.kind()))
    }

    /// The names of its gates.
    pub fn gates(&self) -> impl ExactSizeIterator<Item = &str> {
        self.gates.iter().map(|gate| &*gate.name)
    }

    /// The findings that it can raise.
    pub fn findings(&self) -> &[FindingKind] {
        &self.findings
    }

    /// What is legal but cannot be meant, such as a rule that never decides.
    pub fn lint(&self) -> &[Fault] {
        &self.lints
    }

    pub(crate) fn add_lints(&mut self, lints: impl IntoIterator<Item = Fault>) {
        self.lints.extend(lints);
        self.lints.sort_by_key(|lint| lint.line);
    }

    /// Whether the finding was raised on the strength of this fact or gate.
    #[cfg(feature = "audit")]
    pub(crate) fn rests_on(&self, finding: &super::findings::Finding, name: &str) -> bool {
        let kinds = self.findings.iter().filter(|kind| kind.code == finding.code);
        let cases = kinds.filter_map(|kind| kind.cases.get(finding.case));
        cases.flat_map(|case| &case.tests).any(|test| *test.name == *name)
    }

    pub(super) fn gate_rules(&self) -> impl Iterator<Item = &Rule> {
        self.gates.iter().flat_map(|gate| &gate.rules)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Gate {
    pub name: Arc<str>,
    pub rules: Vec<Rule>,
}

/// One of a table's `tests`: a gate gives the rule's answer to every input that the rule matches.
#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub gate: usize,
    pub rule: Rule,
}

/// A rule of a gate, a case of a finding, or a piece of advice.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rule {
    pub(super) id: String,
    /// Its place among the rules of its gate.
    pub(super) index: usize,
    /// `None` if it is inherited from the built-in table.
    pub(super) line: Option<u32>,
    /// By their places in the schema. `None` is every provider.
    pub(super) providers: Option<Vec<bool>>,
    pub(super) tests: Vec<Test>,
    pub(super) answer: bool,
    pub(super) text: String,
    pub(super) remedy: String,
    /// A table that replaces this case's finding keeps the case.
    pub(super) stays: bool,
}

impl Rule {
    pub(super) const BLANK: Self = Self {
        id: String::new(),
        index: usize::MAX,
        line: None,
        providers: None,
        tests: Vec::new(),
        answer: false,
        text: String::new(),
        remedy: String::new(),
        stays: false,
    };

    #[inline]
    pub(super) fn is_for(&self, provider: usize) -> bool {
        self.providers.as_ref().is_none_or(|listed| listed.get(provider) == Some(&true))
    }

    pub(super) fn inherited(&self) -> Self {
        Self { line: None, ..self.clone() }
    }
}

/// Stands in where no rule of a gate matches. Validation proves that it is never reached.
pub(super) static GAP: Rule = Rule::BLANK;

/// One entry of a `when`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Test {
    pub name: Arc<str>,
    /// The place of the fact, or of the gate.
    pub place: usize,
    pub check: Check,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Check {
    Flag(bool),
    Outside { version: usize, expected: bool },
    Versions(Box<Constraint>),
    OneOf(Vec<String>),
    EndsWith(Vec<String>),
    Gate(bool),
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: ", self.name)?;
        match &self.check {
            Check::Flag(expected) | Check::Gate(expected) | Check::Outside { expected, .. } => {
                expected.fmt(f)
            }
            Check::Versions(constraint) => constraint.fmt(f),
            Check::OneOf(texts) | Check::EndsWith(texts) => write!(f, "[{}]", texts.join(", ")),
        }
    }
}
