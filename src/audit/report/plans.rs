//! A plan for each KKP cluster of a fleet.

use std::sync::Arc;

use serde::Serialize;

use super::about::About;
use super::audit::Audit;
use super::report::SCHEMA;
use crate::InputError;
use crate::kkp::{Plan, Release, engine};

/// What puts each KKP cluster on the external CCM.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Plans {
    schema: u32,
    /// The KKP release that was modelled.
    #[serde(rename = "kkp")]
    pub release: Option<Release>,
    /// The rules files that were in force, besides the built-in ones.
    pub rules: Vec<String>,
    /// The plans, in the order of the input.
    pub plans: Vec<About<Plan>>,
    /// What could not be read or judged.
    pub errors: Vec<InputError>,
}

impl Audit<'_> {
    /// Plans for the KKP clusters that [are called](crate::audit::Subject::is_called) so, or with no names for all.
    pub fn plans(&self, names: &[String]) -> Plans {
        let mut plans = Vec::new();
        if let Some(kkp) = &self.kkp {
            let all = kkp.by_situation(|situation| Arc::new(engine::plan(&kkp.engine, situation)));
            plans.extend(all.map(|(member, plan)| About::new(&member.subject, plan)));
        }
        plans.retain(|plan| {
            names.is_empty() || names.iter().any(|name| plan.subject.is_called(name))
        });

        let mut errors = self.kkp_errors("plans");
        for name in
            names.iter().filter(|name| !plans.iter().any(|plan| plan.subject.is_called(name)))
        {
            errors.push(InputError::lacking(format!(
                "no KKP cluster that could be judged is called `{name}`"
            )));
        }
        Plans {
            schema: SCHEMA,
            release: self.release().cloned(),
            rules: self.options.rules_files.clone(),
            plans,
            errors,
        }
    }
}
