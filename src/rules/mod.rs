//! Rules tables: what they may say, how they decide, and what can be proved about them.
//!
//! Nothing here knows a platform. Each hands in a [`Schema`] of its providers, facts and gates.
//!
//! Rules are ordered and the first match wins. Conditions are closed, so the inputs fall into
//! finitely many classes that no rule tells apart. One evaluator, run once for each class, gives
//! exact answers for missing facts and for all versions at once.

mod facts;
mod schema;
mod table;

mod classes;
mod decision;
mod evaluate;
mod findings;
mod inquiry;

mod cases;
mod diff;
mod matrix;
mod proof;
mod validate;

mod custom;
mod load;
mod syntax;

pub use cases::{Case, Conditions};
pub use classes::{TooLarge, Values};
pub use decision::{Answer, Decision, Explanation, SourcedFact, Trace, Tried};
pub use diff::Difference;
pub use facts::Value;
pub use findings::{Finding, FindingKind, Severity};
pub use inquiry::{GateHandle, Inquiry, InquiryError};
pub use matrix::Cell;
pub use proof::{Counterexample, Proof};
pub use schema::FactKind;
pub use table::Table;

pub(crate) use classes::{Budget, Classes, partition};
pub(crate) use decision::serialize_by_gate;
pub(crate) use diff::diff;
pub(crate) use evaluate::{Evaluate, Evaluator};
pub(crate) use facts::{Declared, Facts, Topic, facts, topic};
pub(crate) use load::{expect_platform, is_extension};
pub(crate) use matrix::matrix;
pub(crate) use schema::{Schema, Scope, Type};

#[cfg(feature = "audit")]
pub(crate) use {custom::CUSTOM, load::platform_of};
