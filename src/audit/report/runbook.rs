//! The way across KKP releases, for a fleet.

use std::sync::Arc;

use serde::Serialize;

use super::about::About;
use super::audit::Audit;
use super::report::SCHEMA;
use crate::audit::object::{Reported, Subject};
use crate::kkp::{Blocker, Itinerary, Leg, Release, Runbook, RunbookError};
use crate::{InputError, Version};

/// The phases that take KKP and all its clusters to a later release.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FleetRunbook {
    schema: u32,
    /// The rules files that were in force, besides the built-in ones.
    pub rules: Vec<String>,
    /// What was checked, and what was not.
    pub scope: String,
    /// What must be true before the first step.
    pub preconditions: Vec<String>,
    /// The clusters that have an update under way, which must end first.
    pub updating: Vec<Arc<Subject>>,
    /// The present patch, then the newest of each later minor. KKP is upgraded between two.
    pub phases: Vec<Phase>,
    /// Whether the configuration has version lists, which are taken to be dropped after the first phase.
    pub has_own_lists: bool,
    /// Whether some cluster's way is unknown, or some were not read.
    pub is_incomplete: bool,
    /// What bears on the steps, such as one at which a cluster would not run, and what could not be checked.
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
    /// The address of KKP's guide to the upgrade that ends the phase, unless it is the last.
    pub guide: Option<String>,
}

/// An [`Itinerary`] in parts that many clusters can hold.
struct SharedItinerary {
    legs: Vec<Arc<Leg>>,
    blocker: Option<Arc<Blocker>>,
    findings: Vec<Arc<crate::Finding>>,
}

impl From<Itinerary> for SharedItinerary {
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
            rules: self.options.rules_files.clone(),
            is_incomplete: !errors.is_empty(),
            errors,
            ..FleetRunbook::default()
        };
        let Some(kkp) = &self.kkp else { return Ok(fleet) };
        let runbook = Runbook::new(&kkp.engine, goal, self.options.target_version())?;
        let guidance = &kkp.engine.rules().guidance;
        fleet.scope = runbook.scope().into();
        fleet.preconditions = runbook.preconditions().into();
        fleet.has_own_lists = kkp.has_own_lists;

        let phase = |(index, release): (usize, &Release)| Phase {
            release: release.as_of().clone(),
            clusters: Vec::new(),
            blockers: Vec::new(),
            guide: runbook.guide(index),
        };
        fleet.phases = runbook.releases().enumerate().map(phase).collect();
        for (member, way) in kkp.by_situation(|situation| {
            Arc::new(SharedItinerary::from(runbook.itinerary_of(situation)))
        }) {
            fleet.add(&member.subject, &way);
            fleet.updating.extend(member.situation.is_updating().then(|| member.subject.clone()));
        }

        fleet.findings.extend(kkp.removed_datacenters(runbook.goal()));
        fleet.findings.extend(
            kkp.findings().into_iter().filter(|found| guidance.keeps(&found.finding, None)),
        );
        let unread = [kkp.seed_findings(), self.not_rendered()].concat();
        fleet.is_incomplete |= !unread.is_empty();
        fleet.findings.extend(unread);
        Ok(fleet)
    }
}

impl FleetRunbook {
    fn add(&mut self, cluster: &Arc<Subject>, way: &SharedItinerary) {
        for (phase, leg) in self.phases.iter_mut().zip(&way.legs) {
            if !leg.steps.is_empty() {
                phase.clusters.push(About::new(cluster, leg.clone()));
            }
        }
        if let Some((last, blocker)) = way.legs.len().checked_sub(1).zip(way.blocker.clone()) {
            self.phases[last].blockers.push(About::new(cluster, blocker));
        }
        self.findings.extend(cluster.report(way.findings.iter().cloned()));
        self.is_incomplete |= way.legs.is_empty();
    }
}
