//! Updates, and the shortest way to a target version.

use std::cmp::Reverse;
use std::fmt;

use indexmap::IndexMap;

use super::{Condition, Engine, Gate, Operation, Situation};
use crate::name::named;
use crate::{Decision, Provider, Version};

named! {
    /// Whether a cluster can reach a target version.
    #[strum(serialize_all = "kebab-case")]
    pub enum Verdict as "verdict" {
        /// Updates alone get it there.
        Ready,
        /// Every route needs the switch, or the machines replaced.
        MigrateFirst,
        /// No route gets it there.
        Blocked,
    }
}

/// One step of a route.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Step {
    /// Set `spec.version`.
    Upgrade {
        /// The version to set.
        to: Version,
    },
    /// Switch to the external CCM.
    EnableExternalCcm,
    /// Replace every machine.
    ReplaceMachines,
}

/// The way to a target version.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// Whether there is one.
    pub verdict: Verdict,
    /// A shortest one, by way of the newest patch of each minor.
    pub steps: Vec<Step>,
    /// What stops it, if it is blocked.
    pub blocker: Option<Blocker>,
}

/// What stops a cluster at the highest version that it can reach.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blocker {
    /// The entry, gate or missing update.
    pub cause: String,
    /// What would lift it.
    pub way_out: String,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Upgrade { to } => write!(f, "upgrade to {to}"),
            Self::EnableExternalCcm => f.write_str("enable the external CCM"),
            Self::ReplaceMachines => f.write_str("replace every machine"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct State<'a> {
    version: &'a Version,
    is_external: bool,
}

impl Engine {
    /// The versions that KKP lets a cluster go to from `version`, ascending. Lower patches count.
    pub fn updates(
        &self,
        provider: Provider,
        version: &Version,
        is_external: bool,
    ) -> Vec<&Version> {
        let condition = self.rules.condition(provider, is_external);
        let forbidden = self.hits.get((provider, Operation::Upgrade, condition));
        self.reachable(version).filter(|to| !forbidden.contains(to)).collect()
    }

    /// The same, whatever the incompatibilities say.
    fn reachable<'e>(&'e self, from: &Version) -> impl Iterator<Item = &'e Version> {
        let updates = Vec::from_iter(self.lists.updates.iter().filter(|it| it.from.matches(from)));
        let versions = self.lists.versions.iter();
        versions.filter(move |to| *to != from && updates.iter().any(|update| update.to.matches(to)))
    }

    pub(super) fn route(&self, world: &Situation, is_external: bool, target: &Version) -> Route {
        let start = State { version: world.version, is_external };
        let found = self
            .search(world, start, target, false)
            .or_else(|_| self.search(world, start, target, true));
        let mut steps = match found {
            Ok(steps) => steps,
            Err(furthest) => {
                let blocker = Some(self.blocker(world, furthest, target));
                return Route { verdict: Verdict::Blocked, steps: Vec::new(), blocker };
            }
        };
        if is_external && world.is_migrating && !steps.is_empty() {
            steps.insert(0, Step::ReplaceMachines);
        }
        let is_ready = !steps.contains(&Step::ReplaceMachines);
        Route {
            verdict: if is_ready { Verdict::Ready } else { Verdict::MigrateFirst },
            steps,
            blocker: None,
        }
    }

    /// Breadth first. Fails with the furthest state that it reached.
    fn search<'a>(
        &'a self,
        world: &Situation,
        start: State<'a>,
        target: &Version,
        may_switch: bool,
    ) -> Result<Vec<Step>, State<'a>> {
        // Both the queue and the way back: each state, with the index of the one before it.
        let mut seen = IndexMap::from([(start, 0)]);
        let mut index = 0;
        while let Some((&state, _)) = seen.get_index(index) {
            if state.version >= target {
                return Ok(steps_to(&seen, index));
            }
            let allows_ccm = |version| self.ccm_at(world, version).is_yes();
            // The switch goes first, since an early one is the safer of two equal routes.
            if may_switch && allows_ccm(state.version) {
                seen.entry(State { is_external: true, ..state }).or_insert(index);
            }
            let mut updates = self.updates(world.provider, state.version, state.is_external);
            updates.retain(|&to| to > state.version && (!state.is_external || allows_ccm(to)));
            updates.sort_by_key(|&to| (to.minor(), Reverse(to)));
            for version in updates {
                seen.entry(State { version, ..state }).or_insert(index);
            }
            index += 1;
        }
        Err(seen.into_keys().max().unwrap_or(start))
    }

    fn ccm_at(&self, world: &Situation, version: &Version) -> Decision<'_> {
        self.gate(Gate::ExternalCcm, &world.facts.at(version))
    }

    fn blocker(
        &self,
        world: &Situation,
        State { version, is_external }: State,
        target: &Version,
    ) -> Blocker {
        let blocker = |cause: String, way_out: &str| Blocker { cause, way_out: way_out.into() };
        let by_gate = |cause: String, gate: Decision| {
            blocker(format!("{cause}: external-ccm is {gate}"), gate.remedy().unwrap_or_default())
        };
        let Some(next) = self.reachable(version).last().filter(|&next| next > version) else {
            let is_listed = self.lists.versions.last().is_some_and(|newest| newest >= target);
            let more = if is_listed { "" } else { ", and no version on offer is that new" };
            return blocker(
                format!("no update leads on from {version} in KKP {}{more}", self.release.minor()),
                "add the versions and updates to spec.versions in the KubermaticConfiguration, or \
                 go by way of a KKP release that has them (try --kkp-release)",
            );
        };
        let condition = self.rules.condition(world.provider, is_external);
        let Some(entry) = self.entry_hitting((world.provider, Operation::Upgrade, condition), next)
        else {
            return by_gate(format!("KKP refuses the step to {next}"), self.ccm_at(world, next));
        };
        let cause = format!("the incompatibility {entry} forbids the step to {next}");
        if entry.condition == Some(Condition::InTreeProvider) {
            return by_gate(cause + ", and it cannot switch", self.ccm_at(world, version));
        }
        blocker(
            cause,
            "change that entry of spec.versions.providerIncompatibilities, if it is safe to",
        )
    }
}

fn steps_to(seen: &IndexMap<State, usize>, mut index: usize) -> Vec<Step> {
    let mut steps = Vec::new();
    while let Some((state, &before)) = seen.get_index(index).filter(|_| index > 0) {
        if seen.keys()[before].is_external == state.is_external {
            steps.push(Step::Upgrade { to: state.version.clone() });
        } else {
            steps.extend([Step::ReplaceMachines, Step::EnableExternalCcm]);
        }
        index = before;
    }
    steps.reverse();
    steps
}
