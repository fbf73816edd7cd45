//! Findings: rules whose outcome is a message.

use std::sync::Arc;

use super::{Evaluator, Facts, Rule, Scope};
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
#[derive(Debug)]
pub struct FindingKind {
    /// Its stable name.
    pub code: String,
    /// How much it matters.
    pub severity: Severity,
    /// When it is raised, in one line.
    pub summary: String,
    pub(super) scope: &'static Scope,
    pub(super) cases: Vec<Rule>,
}

/// Something to know or do. It does not name its cluster, so one cause gives equal findings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Finding<'t> {
    /// Its stable name.
    pub code: &'t str,
    /// How much it matters.
    pub severity: Severity,
    /// What is the matter.
    pub message: Arc<str>,
    /// What to do.
    pub remedy: Arc<str>,
}

impl<'t> Evaluator<'t> {
    /// The findings of `scope` that hold, with their placeholders filled by `lookup`.
    pub fn findings(
        &self,
        scope: &Scope,
        facts: &Facts,
        lookup: impl Fn(&str) -> Option<String>,
    ) -> Vec<Finding<'t>> {
        let fill = |template: &str| -> Arc<str> {
            let parts = placeholders(template)
                .map(|(text, name)| text.to_owned() + &name.and_then(&lookup).unwrap_or_default());
            parts.collect::<String>().into()
        };
        let kinds = self.table.findings.iter().filter(|kind| kind.scope.name == scope.name);
        let findings = kinds.filter_map(|FindingKind { code, severity, cases, .. }| {
            let case = cases.iter().find(|case| self.matches(case, facts))?;
            let (message, remedy) = (fill(&case.text), fill(&case.remedy));
            Some(Finding { code, severity: *severity, message, remedy })
        });
        findings.collect()
    }
}

/// Splits a template into runs of text, each with the `{name}` that ends it.
pub(super) fn placeholders(template: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    template.split_inclusive('}').map(|run| {
        let split = run.strip_suffix('}').and_then(|run| run.rsplit_once('{'));
        split
            .filter(|(_, name)| !name.is_empty() && name.chars().all(char::is_alphabetic))
            .map_or((run, None), |(text, name)| (text, Some(name)))
    })
}
