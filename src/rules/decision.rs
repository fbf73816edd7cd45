//! What a gate answers, and how it came to.

use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, Serializer};

use super::table::Rule;
use crate::name::named;

named! {
    /// The answer of a gate.
    #[strum(serialize_all = "lowercase")]
    pub enum Answer as "answer" {
        /// Yes.
        Yes,
        /// No.
        No,
        /// It turns on a fact that the input lacks.
        Unknown,
    }
}

impl Answer {
    /// The answer, unless it is unknown.
    #[inline]
    pub fn known(self) -> Option<bool> {
        (self != Self::Unknown).then_some(self == Self::Yes)
    }
}

impl From<bool> for Answer {
    #[inline]
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

/// A gate's answer with its rule, reason and remedy, or with the fact that it lacks.
///
/// It prints as one line, such as `no: the Hetzner CCM needs ... (rule hetzner-needs-network)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Decision<'t> {
    pub(super) gate: &'t Arc<str>,
    pub(super) outcome: Result<&'t Rule, &'t Arc<str>>,
}

impl<'t> Decision<'t> {
    /// The name of the gate that was asked.
    pub fn gate(&self) -> &'t str {
        self.gate
    }

    /// Yes, no or unknown.
    #[inline]
    pub fn answer(&self) -> Answer {
        self.outcome.map_or(Answer::Unknown, |rule| rule.answer.into())
    }

    /// Whether the answer is known to be yes.
    #[inline]
    pub fn is_yes(&self) -> bool {
        self.answer() == Answer::Yes
    }

    /// Whether the answer is known to be no.
    #[inline]
    pub fn is_no(&self) -> bool {
        self.answer() == Answer::No
    }

    /// The id of the rule that decided.
    pub fn rule(&self) -> Option<&'t str> {
        Some(&self.outcome.ok()?.id)
    }

    /// Why that rule answers as it does.
    pub fn reason(&self) -> Option<&'t str> {
        Some(&self.outcome.ok()?.text)
    }

    /// What to do about it, where the rule says.
    pub fn remedy(&self) -> Option<&'t str> {
        Some(self.outcome.ok()?.remedy.as_str()).filter(|remedy| !remedy.is_empty())
    }

    /// The fact that an unknown answer turns on.
    pub fn missing(&self) -> Option<&'t str> {
        Some(self.outcome.err()?)
    }

    /// Grows with the deciding rule's place in its gate.
    pub(crate) fn rank(&self) -> usize {
        self.outcome.map_or(0, |rule| rule.index)
    }
}

impl fmt::Display for Decision<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.outcome {
            Ok(rule) => write!(f, "{}: {} (rule {})", self.answer(), rule.text, rule.id),
            Err(fact) => write!(f, "unknown: it turns on `{fact}`, which the input lacks"),
        }
    }
}

/// As `gate`, `answer`, `rule`, `reason`, `remedy` and `missing`, each `null` where there is none.
impl Serialize for Decision<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let decision = serde_json::json!({
            "gate": self.gate(),
            "answer": self.answer().known(),
            "rule": self.rule(),
            "reason": self.reason(),
            "remedy": self.remedy(),
            "missing": self.missing(),
        });
        decision.serialize(serializer)
    }
}

pub(crate) fn serialize_by_gate<S: Serializer>(
    decisions: &[Decision],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(decisions.iter().map(|decision| (decision.gate(), decision)))
}

/// How a rule fared.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tried {
    /// Every condition held.
    Matched,
    /// This condition did not hold.
    Failed(String),
    /// A condition needs this fact. Every value of it was then tried.
    Lacks(String),
}

/// A decision, and the rules that were tried on the way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace<'t> {
    /// The decision.
    pub decision: Decision<'t>,
    /// The ids of the rules for this provider, in order, each with how it fared.
    pub tried: Vec<(&'t str, Tried)>,
}

/// A fact as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourcedFact {
    /// What it is called.
    pub name: String,
    /// Its value, unless it is missing.
    pub value: Option<String>,
    /// The object and field that it came from, or why it is missing.
    pub source: String,
}

impl SourcedFact {
    pub(crate) fn new(
        name: impl ToString,
        value: Option<impl ToString>,
        source: impl ToString,
    ) -> Self {
        let value = value.map(|value| value.to_string());
        Self { name: name.to_string(), value, source: source.to_string() }
    }
}

/// Everything behind the answers for one cluster.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation<'t> {
    /// The facts.
    pub facts: Vec<SourcedFact>,
    /// A trace for each gate.
    pub traces: Vec<Trace<'t>>,
}
