//! The way from one KKP release to a later one, on which KKP and its clusters climb in turns.

use super::assessment::{assess, undecided};
use super::route::blocker;
use super::search::{ReleaseStops, Search, State, stops};
use super::situation::agreed;
use super::surroundings::RemovalTopic;
use super::{Blocker, Engine, Plan, Situation, Step, hazards};
use crate::kkp::objects::{Cluster, Release, Site, VersionLists};
use crate::{Fault, Finding, TooLarge, Version};

/// The phases from the present release to a goal: the present patch, then the newest patch of each
/// later minor. A configuration's own lists hold in the first phase only.
///
/// ```
/// use ccm_gates::kkp::{CloudSpec, Cluster, Engine, Runbook, Site};
/// use ccm_gates::{Provider, Version};
///
/// let engine = Engine::for_kkp("2.26.4".parse()?, &Default::default())?;
/// let runbook = Runbook::new(&engine, &"2.28".parse()?, None)?;
/// let cloud = CloudSpec::new(Provider::Nutanix);
/// let cluster = Cluster::new("shop", cloud, Version::new(1, 29, 4)).stored();
///
/// let itinerary = runbook.itinerary(&cluster, Site::default())?;
/// assert_eq!(itinerary.legs[1].steps[0].to_string(), "upgrade to 1.30.12");
/// assert!(itinerary.blocker.is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Runbook {
    engines: Vec<Engine>,
    stops: Vec<Vec<Version>>,
    target: Option<Version>,
}

/// Why there is no runbook.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunbookError {
    /// The present release is only assumed.
    #[error(
        "the present KKP release is not known: the input names none, or one newer than the rules"
    )]
    PresentUnknown,
    /// The goal is newer than the rules.
    #[error("the goal is newer than any KKP release that the rules know")]
    GoalUnknown,
    /// The goal lies behind.
    #[error("the goal is older than the present release, KKP {0}")]
    GoalBehind(Version),
    /// The rules are too intricate.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

/// How far one cluster gets, with the fewest steps.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Itinerary {
    /// One for each phase that it reaches. There is none if the way is unknown.
    pub legs: Vec<Leg>,
    /// What keeps it from getting past its last leg.
    pub blocker: Option<Blocker>,
    /// What bears on its steps, such as one at which it would not run; or why the way is unknown.
    pub findings: Vec<Finding>,
}

/// What one cluster does in one phase.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct Leg {
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// The patch and the cautions of the switch, if that is among them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub switch: Option<Plan>,
    /// How to update its nodes after each upgrade, if there is one among them.
    #[serde(rename = "nodeUpdate", skip_serializing_if = "Option::is_none")]
    pub node_update: Option<String>,
}

impl Runbook {
    /// From the release of `present` to `goal`. With a `target`, the last phase ends there.
    ///
    /// # Errors
    /// If either release is only assumed, or the goal lies behind.
    pub fn new(
        present: &Engine,
        goal: &Release,
        target: Option<&Version>,
    ) -> Result<Self, RunbookError> {
        if present.release.is_assumed() {
            return Err(RunbookError::PresentUnknown);
        } else if goal.is_assumed() {
            return Err(RunbookError::GoalUnknown);
        } else if goal.as_of() < present.release.as_of() {
            return Err(RunbookError::GoalBehind(present.release.as_of().clone()));
        }
        let between = present.release.later().filter(|release| release.minor() < goal.minor());
        let last = (goal.minor() > present.release.minor()).then(|| goal.clone());
        let mut engines = vec![present.clone()];
        for release in between.chain(last) {
            engines.push(Engine::new(present.rules.clone(), release, &VersionLists::default())?);
        }
        let stops = (0..engines.len()).map(|phase| stops(&engines[phase], &engines[phase + 1..]));
        Ok(Self { stops: stops.collect(), engines, target: target.cloned() })
    }

    /// The release of each phase.
    pub fn releases(&self) -> impl ExactSizeIterator<Item = &Release> {
        self.engines.iter().map(Engine::release)
    }

    /// What it checks, and what it does not.
    pub fn scope(&self) -> &str {
        &self.goal().rules.guidance.scope
    }

    /// What must be true before the first step.
    pub fn preconditions(&self) -> &[String] {
        &self.goal().rules.guidance.preconditions
    }

    /// The address of KKP's guide to the upgrade that ends a phase, unless that is the last.
    pub fn guide(&self, phase: usize) -> Option<String> {
        let [from, to, ..] = self.engines.get(phase..)? else { return None };
        Some(from.rules.guidance.guide(from.release.minor(), to.release.minor()))
    }

    /// The way of one cluster. A new cluster or a template blocks nothing, and takes no step.
    ///
    /// # Errors
    /// If neither the cluster nor its default template has a version.
    pub fn itinerary(&self, cluster: &Cluster, site: Site) -> Result<Itinerary, Fault> {
        Ok(self.itinerary_of(&Situation::of(cluster, site)?))
    }

    /// The engine of the last phase.
    pub(crate) fn goal(&self) -> &Engine {
        &self.engines[self.engines.len() - 1]
    }

    pub(crate) fn itinerary_of(&self, cluster: &Situation) -> Itinerary {
        let present = &self.engines[0];
        let removal = RemovalTopic::findings(self.goal(), cluster.provider, None);
        if cluster.is_new {
            let legs = vec![Leg::default(); self.engines.len()];
            return Itinerary { legs, blocker: None, findings: removal };
        }
        let completions = cluster.completions(present, false);
        let ways = completions.iter().map(|complete| self.search(complete));
        let mut itinerary =
            agreed(ways, |way| (way.legs.clone(), way.blocker.is_some())).unwrap_or_else(|| {
                Itinerary { findings: undecided(present, cluster), ..Itinerary::default() }
            });

        let mut findings = assess(present, cluster, None).findings;
        findings.retain(|finding| present.rules.guidance.keeps(finding, Some(cluster.provider)));
        hazards::add_new(&mut findings, [itinerary.findings, removal].concat());
        itinerary.findings = findings;
        itinerary
    }

    fn search(&self, cluster: &Situation) -> Itinerary {
        let phases = self.engines.iter().zip(&self.stops);
        let phases: Vec<_> = phases.map(|(engine, stops)| ReleaseStops { engine, stops }).collect();
        let search = Search {
            phases: &phases,
            cluster,
            is_external: cluster.features.is_external(),
            target: self.target.as_ref(),
            may_switch: true,
            is_runbook: true,
        };
        let way = search.run();
        let mut findings = Vec::new();
        let steps = search.steps(&way, &mut findings);
        let mut legs: Vec<_> = steps.into_iter().map(|steps| self.leg(cluster, steps)).collect();
        if let Some(switched) =
            way.states.iter().find(|state| state.is_external != search.is_external)
        {
            let mut by_then = *cluster;
            by_then.facts = cluster.facts.at(switched.version);
            legs[switched.phase].switch =
                Some(Plan::switch(&self.engines[switched.phase], &by_then));
        }
        let blocker = way.stuck_at.map(|state| self.blocker(cluster, state));
        Itinerary { legs, blocker, findings }
    }

    fn leg(&self, cluster: &Situation, steps: Vec<Step>) -> Leg {
        let upgrades = steps.iter().any(|step| matches!(step, Step::Upgrade { .. }));
        let node_update = self.goal().rules.guidance.node_update(cluster.provider);
        Leg { steps, switch: None, node_update: upgrades.then(|| node_update.into()) }
    }

    fn blocker(&self, cluster: &Situation, furthest: State) -> Blocker {
        let State { phase, version, .. } = furthest;
        let next = self.engines.get(phase + 1);
        let removals = next.map(|next| RemovalTopic::findings(next, cluster.provider, None));
        if let Some(Finding { message, remedy, .. }) = removals.iter().flatten().next() {
            return Blocker { cause: message.to_string(), way_out: remedy.to_string() };
        }

        let engine = &self.engines[phase];
        let Blocker { cause, way_out } =
            blocker(engine, cluster, furthest).unwrap_or_else(|| Blocker {
                cause: format!("no update leads on from there in KKP {}", engine.release.as_of()),
                way_out: "add the versions and updates that it needs to spec.versions in the \
                      KubermaticConfiguration"
                    .into(),
            });
        let lead = match next {
            Some(next) => format!("KKP {} does not accept {version}", next.release.as_of()),
            None => format!("it gets no further than {version}"),
        };
        Blocker { cause: format!("{lead}, and {cause}"), way_out }
    }
}
