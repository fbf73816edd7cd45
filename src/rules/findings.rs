//! Findings and advice: rules whose outcome is a message.

use std::sync::Arc;

use super::evaluate::Evaluator;
use super::facts::{Facts, Topic, Value};
use super::table::Rule;
use crate::name::named;

named! {
    /// How much a finding matters, from least to most.
    #[strum(serialize_all = "lowercase")]
    pub enum Severity as "severity" {
        /// Worth knowing.
        Note,
        /// Will cause trouble.
        Warning,
        /// Is broken, stuck or could not be checked.
        Error,
    }
}

/// A finding as a table declares it.
#[derive(Clone, Debug)]
pub struct FindingKind {
    /// Its stable name.
    pub code: String,
    /// How much it matters.
    pub severity: Severity,
    /// When it is raised, in one line.
    pub summary: String,
    pub(super) about: &'static str,
    pub(super) cases: Vec<Rule>,
}

/// Something to know or do. It does not name its cluster, so one cause gives equal findings.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its stable name.
    pub code: String,
    /// How much it matters.
    pub severity: Severity,
    /// What is the matter.
    pub message: Arc<str>,
    /// What to do.
    pub remedy: Arc<str>,
    /// The place of the case that raised it.
    #[serde(skip)]
    pub(super) case: usize,
}

impl Finding {
    /// Whether the same case of the same finding raised both.
    pub(crate) fn has_same_cause(&self, other: &Self) -> bool {
        self.code == other.code && self.case == other.case
    }
}

impl super::Table {
    /// The name of what a finding of this table is about.
    #[cfg(feature = "audit")]
    pub(crate) fn topic_of(&self, finding: &Finding) -> &'static str {
        self.findings.iter().find(|kind| kind.code == finding.code).map_or("", |kind| kind.about)
    }
}

/// The gates' facts, and after them a topic's.
struct Joined<'a> {
    gates: &'a dyn Facts,
    count: usize,
    topic: &'a dyn Facts,
}

impl Facts for Joined<'_> {
    fn get(&self, fact: usize) -> Value<'_> {
        fact.checked_sub(self.count).map_or_else(|| self.gates.get(fact), |own| self.topic.get(own))
    }
}

impl<'t> Evaluator<'t> {
    /// The findings about `topic` that hold, with their placeholders filled.
    pub fn findings<T: Topic>(&self, gates: &dyn Facts, topic: &T) -> Vec<Finding> {
        let facts = Joined { gates, count: self.table.schema.facts.len(), topic };
        let fill = |template: &str| {
            let mut filled = String::with_capacity(template.len());
            for (text, name) in placeholders(template) {
                filled += text;
                filled.extend(name.and_then(|name| topic.placeholder(name)));
            }
            Arc::from(filled)
        };
        let kinds = self.table.findings.iter().filter(|kind| kind.about == T::NAME);
        let findings = kinds.filter_map(|FindingKind { code, severity, cases, .. }| {
            let case = cases.iter().position(|case| self.matches(case, &facts))?;
            let Rule { text, remedy, .. } = &cases[case];
            Some(Finding {
                code: code.clone(),
                severity: *severity,
                message: fill(text),
                remedy: fill(remedy),
                case,
            })
        });
        findings.collect()
    }

    /// Every piece of advice that holds.
    pub fn advice(&self, gates: &dyn Facts, topic: &impl Topic) -> Vec<&'t str> {
        let facts = Joined { gates, count: self.table.schema.facts.len(), topic };
        let advice = self.table.advice.iter().filter(|advice| self.matches(advice, &facts));
        advice.map(|advice| advice.text.as_str()).collect()
    }
}

/// Splits a template into runs of text, each with the `{name}` that ends it.
pub(crate) fn placeholders(template: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    template.split_inclusive('}').map(|run| {
        let split = run.strip_suffix('}').and_then(|run| run.rsplit_once('{'));
        split
            .filter(|(_, name)| !name.is_empty() && name.chars().all(char::is_alphabetic))
            .map_or((run, None), |(text, name)| (text, Some(name)))
    })
}
