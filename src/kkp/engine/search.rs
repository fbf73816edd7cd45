//! The shortest way up: within one release for a route, and across several for a runbook.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::facts::GateFacts;
use super::{Engine, Gate, Situation, hazards};
use crate::{Finding, Version};

/// One step of a route.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
#[non_exhaustive]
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

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Upgrade { to } => write!(f, "upgrade to {to}"),
            Self::EnableExternalCcm => f.write_str("enable the external CCM"),
            Self::ReplaceMachines => f.write_str("replace every machine"),
        }
    }
}

/// The versions on offer in `engine` that a shortest way may need.
///
/// Neighbours that no list or rule of it or of a `later` release tells apart lead to the same
/// places, so the newest stands for them all. That keeps long lists from costing quadratic time.
pub(super) fn stops(engine: &Engine, later: &[Engine]) -> Vec<Version> {
    let mut sets = Vec::new();
    for Engine { lists, release, rules, .. } in [engine].into_iter().chain(later) {
        sets.extend(lists.updates.iter().flat_map(|update| [update.from.set(), update.to.set()]));
        sets.extend(lists.incompatibilities.iter().map(|entry| entry.version.set()));
        sets.extend(release.ccm_images().iter().map(|(_, range)| range.set()));
        let facts = ["version", "controlPlaneVersion"].map(GateFacts::place_of);
        sets.extend(facts.into_iter().flat_map(|fact| rules.table.classes.version_sets(fact)));
    }
    let are_alike = |a: &Version, b: &Version| {
        a.minor() == b.minor()
            && sets.iter().all(|set| set.contains(a) == set.contains(b))
            && later.iter().all(|next| next.lists.offers(a) == next.lists.offers(b))
    };
    engine.lists.versions.chunk_by(are_alike).filter_map(<[_]>::last).cloned().collect()
}

/// One release, and where a cluster may stop in it.
#[derive(Clone, Copy)]
pub(super) struct ReleaseStops<'e> {
    pub engine: &'e Engine,
    pub stops: &'e [Version],
}

/// Where a cluster is. A later phase or a higher version is further.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct State<'a> {
    pub phase: usize,
    pub version: &'a Version,
    pub is_external: bool,
}

/// What a way costs, the weightiest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    hazards: usize,
    steps: usize,
    /// Of two equal ways, the one that switches earlier is the safer.
    in_tree_upgrades: usize,
}

/// The states from the start to the goal, or else to the last phase that can be reached.
pub(super) struct Way<'a> {
    pub states: Vec<State<'a>>,
    /// The furthest state of all, if the goal cannot be reached.
    pub stuck_at: Option<State<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a, 'e> {
    pub phases: &'a [ReleaseStops<'e>],
    pub cluster: &'a Situation<'a>,
    pub is_external: bool,
    /// What the last phase must reach.
    pub target: Option<&'a Version>,
    pub may_switch: bool,
    /// A runbook avoids hazards and never switches to a dead CCM, where a route is KKP's own.
    pub is_runbook: bool,
}

impl<'a, 'e: 'a> Search<'a, 'e> {
    /// Dijkstra's. Of equal ways, the one found first wins: by the newest patch, and as late as can be.
    pub fn run(self) -> Way<'a> {
        let start =
            State { phase: 0, version: self.cluster.version, is_external: self.is_external };
        // Each state with its cost, and the index of the state before it.
        let mut seen = IndexMap::from([(start, (Cost::default(), 0))]);
        let mut queue = BinaryHeap::from([Reverse((Cost::default(), 0))]);
        let mut end = 0;
        let mut is_reached = false;
        while let Some(Reverse((cost, index))) = queue.pop() {
            let state = seen.keys()[index];
            is_reached = state.phase + 1 == self.phases.len()
                && self.target.is_none_or(|target| state.version >= target);
            if is_reached || state.phase > seen.keys()[end].phase {
                end = index;
            }
            if is_reached {
                break;
            }
            for next in self.successors(state) {
                let cost = self.cost_after(cost, state, next);
                let entry = seen.entry(next);
                if !matches!(&entry, Entry::Occupied(best) if best.get().0 <= cost) {
                    queue.push(Reverse((cost, entry.insert_entry((cost, index)).index())));
                }
            }
        }
        let back = std::iter::successors(Some(end), |&index| (index > 0).then(|| seen[index].1));
        let mut states: Vec<_> = back.map(|index| seen.keys()[index]).collect();
        states.reverse();
        Way { states, stuck_at: seen.into_keys().max().filter(|_| !is_reached) }
    }

    fn successors(self, state: State<'a>) -> Vec<State<'a>> {
        let ReleaseStops { engine, stops } = self.phases[state.phase];
        let allows_ccm =
            |version| engine.gate(Gate::ExternalCcm, &self.cluster.facts.at(version)).is_yes();
        let updates = engine.updates(self.cluster.provider, state.version, state.is_external);
        let higher = &stops[stops.partition_point(|stop| stop <= state.version)..];
        let mut versions: Vec<_> = higher.iter().filter(|to| updates.contains(to)).collect();
        versions.retain(|to| !state.is_external || allows_ccm(to));
        versions.sort_by_key(|&to| (to.minor(), Reverse(to)));

        let next_phase = self.phases.get(state.phase + 1);
        let may_move_on = next_phase.is_some_and(|ReleaseStops { engine: next, .. }| {
            next.lists.passes_installer(state.version)
                && next.rules.defects.removal(self.cluster.provider, &next.release).is_none()
        });
        let is_ccm_dead = self.is_runbook && engine.dead_ccm(self.cluster.provider).is_some();
        let may_switch =
            self.may_switch && !state.is_external && !is_ccm_dead && allows_ccm(state.version);
        let moved_on = may_move_on.then_some(State { phase: state.phase + 1, ..state });
        let switched = may_switch.then_some(State { is_external: true, ..state });
        let upgraded = versions.into_iter().map(|version| State { version, ..state });
        moved_on.into_iter().chain(switched).chain(upgraded).collect()
    }

    fn cost_after(self, mut cost: Cost, from: State, to: State) -> Cost {
        if from.phase == to.phase {
            cost.hazards += usize::from(self.is_runbook && !self.hazards(to).is_empty());
            cost.steps += if from.is_external == to.is_external { 1 } else { 2 };
            cost.in_tree_upgrades += usize::from(!to.is_external);
        }
        cost
    }

    fn hazards(self, State { phase, version, is_external }: State) -> Vec<Finding> {
        hazards::after_step(
            self.phases[phase].engine,
            self.cluster,
            version,
            [self.is_external, is_external],
            !self.is_runbook,
        )
    }

    /// The steps of each phase that the way enters. Hazards on it are added to `findings`.
    pub fn steps(self, way: &Way, findings: &mut Vec<Finding>) -> Vec<Vec<Step>> {
        let mut must_replace = self.is_external && self.cluster.is_migrating();
        let mut done = Vec::new();
        let mut steps = Vec::new();
        for &[from, to] in way.states.array_windows() {
            if from.phase != to.phase {
                done.push(std::mem::take(&mut steps));
                continue;
            }
            steps.extend(std::mem::take(&mut must_replace).then_some(Step::ReplaceMachines));
            if from.is_external == to.is_external {
                steps.push(Step::Upgrade { to: to.version.clone() });
            } else {
                steps.extend([Step::EnableExternalCcm, Step::ReplaceMachines]);
            }
            hazards::add_new(findings, self.hazards(to));
        }
        done.push(steps);
        done
    }
}
