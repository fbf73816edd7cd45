//! Rules tables: what they may say, how they decide, and what can be proved about them.
//!
//! Rules are ordered and the first match wins. Conditions come from a closed vocabulary, so the
//! inputs fall into finitely many classes that no rule tells apart. One evaluator, run once for
//! each class, gives exact answers for missing facts and for all versions at once.

mod cases;
mod decision;
mod evaluate;
mod facts;
mod findings;
mod load;
mod space;
mod table;
mod validate;
mod vocabulary;

pub use cases::{Case, Conditions};
pub use decision::{Answer, Decision, Explanation, SourcedFact, Trace, Tried};
pub use findings::{Finding, FindingKind, Severity};
pub use space::{TooLarge, Values};
pub use table::Table;
pub use vocabulary::{Fact, Platform};

pub(crate) use cases::{cases, widen};
pub(crate) use evaluate::Evaluator;
pub(crate) use facts::Facts;
pub(crate) use load::read_advice;
pub(crate) use space::{Budget, Space, partition};
pub(crate) use table::Rule;
pub(crate) use vocabulary::Scope;

/// The gates of each platform, which the platform's module exports as `Gate`.
pub(crate) mod gates {
    pub use super::vocabulary::{ClusterApiGate, KkpGate};
}
