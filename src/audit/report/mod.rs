//! From documents to a report, to plans, or to a runbook.

mod about;
mod audit;
mod doctor;
mod ignore;
mod installation;
mod installs;
mod kkp_objects;
mod plans;
#[expect(clippy::module_inception, reason = "it holds the type that the folder is named after")]
mod report;
mod row;
mod runbook;
mod texts;

pub use about::About;
pub use audit::Audit;
pub use doctor::doctor;
pub use ignore::Ignore;
pub use plans::Plans;
pub use report::{Report, SCHEMA, Unread};
pub use row::{Answers, Components, Migration, OwnedDecision, Row, Upgrade};
pub use runbook::{FleetRunbook, Phase};
