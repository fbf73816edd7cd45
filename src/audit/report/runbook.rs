//! The way across KKP releases, for a fleet.

use std::sync::Arc;

use serde::Serialize;

use super::about::About;
use super::audit::Audit;
use super::report::SCHEMA;
use crate::audit::object::Reported;
use crate::kkp::{Blocker, Itinerary, Leg, Release, Runbook, RunbookError};
use crate::{InputError, Version};

/// The phases that take KKP and all its clusters to a later release.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FleetRunbook {
    schema: u32,
    /// The present patch, then the newest of each later minor. KKP is upgraded between two.
    pub phases: Vec<Phase>,
    /// Whether the configuration has version lists, which are taken to be dropped after the first phase.
    pub has_own_lists: bool,
    /// Whether some cluster's way is unknown, or some were not read.
    pub is_incomplete: bool,
    /// The steps at which a cluster would not run, and what could not be checked.
    pub findings: Vec<Reported>,
    /// What could not be read or judged.
    pub errors: Vec<InputError>,
}

/// What is done under one KKP release.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Phase {
    /// That release.
    pub release: Version,
    /// The clusters that must move.
    pub clusters: Vec<About<Leg>>,
    /// The clusters that get no further.
    pub blockers: Vec<About<Blocker>>,
}

/// An [`Itinerary`] in parts that many clusters can hold.
struct Shared {
    legs: Vec<Arc<Leg>>,
    blocker: Option<Arc<Blocker>>,
    findings: Vec<Arc<crate::Finding>>,
}

impl From<Itinerary> for Shared {
    fn from(Itinerary { legs, blocker, findings }: Itinerary) -> Self {
        let legs = legs.into_iter().map(Arc::new).collect();
        Self {
            legs,
            blocker: blocker.map(Arc::new),
            findings: findings.into_iter().map(Arc::new).collect(),
        }
    }
}

impl Audit<'_> {
    /// The way from the present release to `goal`. With a target, the last phase ends there.
    ///
    /// # Errors
    /// If the goal is not known, or lies behind. An unknown present release is an input error.
    pub fn runbook(&self, goal: &Release) -> Result<FleetRunbook, RunbookError> {
        let errors = self.kkp_errors("runbooks");
        let mut fleet = FleetRunbook {
            schema: SCHEMA,
            is_incomplete: !errors.is_empty(),
            errors,
            ..FleetRunbook::default()
        };
        let Some(kkp) = &self.kkp else { return Ok(fleet) };
        let runbook = Runbook::new(&kkp.engine, goal, self.options.target_version())?;
        let phase = |release: &Release| Phase {
            release: release.as_of().clone(),
            clusters: vec![],
            blockers: vec![],
        };
        fleet.phases = runbook.releases().map(phase).collect();
        fleet.has_own_lists = kkp.has_own_lists;

        for (member, way) in
            kkp.by_situation(|situation| Arc::new(Shared::from(runbook.itinerary_of(situation))))
        {
            for (phase, leg) in
                fleet.phases.iter_mut().zip(&way.legs).filter(|(_, leg)| !leg.steps.is_empty())
            {
                phase.clusters.push(About::new(&member.subject, leg.clone()));
            }
            if let Some((last, blocker)) = way.legs.len().checked_sub(1).zip(way.blocker.clone()) {
                fleet.phases[last].blockers.push(About::new(&member.subject, blocker));
            }
            fleet.findings.extend(member.subject.report(way.findings.iter().cloned()));
            fleet.is_incomplete |= way.legs.is_empty();
        }
        let unread = [kkp.seed_findings(), self.not_rendered()].concat();
        fleet.is_incomplete |= !unread.is_empty();
        fleet.findings.extend(unread);
        Ok(fleet)
    }
}
