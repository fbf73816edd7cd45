//! A table in its compiled form.

use std::fmt;

use super::{Fact, FindingKind, Platform, Space};
use crate::provider::Providers;
use crate::{Constraint, Fault, Provider};

/// The gates and findings of one platform, validated: every input gets an answer.
#[derive(Debug)]
pub struct Table {
    pub(super) platform: Platform,
    /// In the order of the platform's gates.
    pub(super) gates: Vec<Vec<Rule>>,
    pub(super) findings: Vec<FindingKind>,
    pub(crate) space: Space,
    pub(crate) lints: Vec<Fault>,
}

impl Table {
    /// The findings that the table declares.
    pub fn findings(&self) -> &[FindingKind] {
        &self.findings
    }

    /// What is legal but cannot be meant: rules that never decide, and empty ranges.
    pub fn lint(&self) -> &[Fault] {
        &self.lints
    }

    pub(crate) fn gate_rules(&self) -> impl Iterator<Item = &Rule> {
        self.gates.iter().flatten()
    }

    /// Whether some gate's rule for this provider mentions the fact.
    pub(crate) fn asks(&self, provider: Provider, fact: Fact) -> bool {
        let rules = self.gate_rules().filter(|rule| rule.providers.contains(provider));
        rules.flat_map(|rule| &rule.tests).any(|test| test.name() == fact.name())
    }

    #[inline]
    pub(super) fn gate_name(&self, gate: usize) -> &'static str {
        self.platform.gate_scope().gates[gate]
    }
}

/// A rule of a gate, a case of a finding, or a piece of advice.
#[derive(Debug, PartialEq)]
pub(crate) struct Rule {
    pub id: String,
    pub line: u32,
    pub providers: Providers,
    pub tests: Vec<Test>,
    pub answer: bool,
    pub text: String,
    pub remedy: String,
}

/// Stands in where no rule of a gate matches. Validation proves that it is never reached.
pub(super) static GAP: Rule = Rule {
    id: String::new(),
    line: 0,
    providers: Providers::ANY,
    tests: Vec::new(),
    answer: false,
    text: String::new(),
    remedy: String::new(),
};

/// One entry of a `when`.
#[derive(Debug, PartialEq)]
pub(crate) enum Test {
    Flag(Fact, bool),
    Supported { flag: Fact, version: Fact, expected: bool },
    Versions(Fact, Box<Constraint>),
    Host(Vec<String>),
    HostEndsWith(Vec<String>),
    Gate { gate: usize, name: &'static str, expected: bool },
}

impl Test {
    /// Its key in the `when`.
    fn name(&self) -> &'static str {
        match self {
            Self::Flag(fact, _) | Self::Supported { flag: fact, .. } | Self::Versions(fact, _) => {
                fact.name()
            }
            Self::Host(_) => Fact::AuthHost.name(),
            Self::HostEndsWith(_) => Fact::AuthHostEndsWith.name(),
            Self::Gate { name, .. } => name,
        }
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: ", self.name())?;
        match self {
            Self::Flag(_, expected)
            | Self::Supported { expected, .. }
            | Self::Gate { expected, .. } => expected.fmt(f),
            Self::Versions(_, constraint) => constraint.fmt(f),
            Self::Host(hosts) | Self::HostEndsWith(hosts) => write!(f, "[{}]", hosts.join(", ")),
        }
    }
}
