//! The way to a target version under one release, or what stops it.

use super::search::{ReleaseStops, Search, State, Step, stops};
use super::{Engine, Gate, Situation};
use crate::kkp::objects::{Condition, Operation};
use crate::name::named;
use crate::{Decision, Finding, Version};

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

/// The way to a target version.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct Blocker {
    /// The entry, gate or missing update.
    #[serde(rename = "reason")]
    pub cause: String,
    /// What would lift it.
    #[serde(rename = "remedy")]
    pub way_out: String,
}

/// Steps at which the cluster would not run are added to `hazards`.
pub(super) fn route(
    engine: &Engine,
    cluster: &Situation,
    is_external: bool,
    target: &Version,
    hazards: &mut Vec<Finding>,
) -> Route {
    let phases = &[ReleaseStops { engine, stops: own_stops(engine) }];
    let search = Search {
        phases,
        cluster,
        is_external,
        target: Some(target),
        may_switch: false,
        is_runbook: false,
    };
    let mut way = search.run();
    if way.stuck_at.is_some() && !is_external {
        way = Search { may_switch: true, ..search }.run();
    }
    if let Some(furthest) = way.stuck_at {
        let blocker = blocker(engine, cluster, furthest)
            .unwrap_or_else(|| out_of_reach(engine, furthest.version, target));
        return Route { verdict: Verdict::Blocked, steps: Vec::new(), blocker: Some(blocker) };
    }
    let steps = search.steps(&way, hazards).concat();
    let verdict =
        if steps.contains(&Step::ReplaceMachines) { Verdict::MigrateFirst } else { Verdict::Ready };
    Route { verdict, steps, blocker: None }
}

fn out_of_reach(engine: &Engine, version: &Version, target: &Version) -> Blocker {
    let is_listed = engine.lists.versions.last().is_some_and(|newest| newest >= target);
    let more = if is_listed { "" } else { ", and no version on offer is that new" };
    let own_lists = "add the versions and updates to spec.versions in the KubermaticConfiguration";
    let way_out = match engine.release.later().next() {
        Some(_) => {
            format!("upgrade KKP too: `ccm-check runbook` gives the whole way. Or {own_lists}")
        }
        None => own_lists.into(),
    };
    let cause =
        format!("no update leads on from {version} in KKP {}{more}", engine.release.as_of());
    Blocker { cause, way_out }
}

/// The stops when no later release matters, which are worked out once.
fn own_stops(engine: &Engine) -> &[Version] {
    engine.lists.stops.get_or_init(|| stops(engine, &[]))
}

/// What forbids the next update, unless there is none.
pub(super) fn blocker(engine: &Engine, cluster: &Situation, furthest: State) -> Option<Blocker> {
    let version = furthest.version;
    let reach = engine.lists.reach(furthest.version);
    let stops = own_stops(engine);
    let next = stops.iter().rfind(|&next| next > version && reach.contains(next))?;
    let ccm_at = |version| engine.gate(Gate::ExternalCcm, &cluster.facts.at(version));
    let by_gate = |cause: String, gate: Decision| Blocker {
        cause: format!("{cause}: external-ccm is {gate}"),
        way_out: gate.remedy().unwrap_or_default().into(),
    };
    let condition = engine.rules.condition(cluster.provider, furthest.is_external);
    let query = (cluster.provider, Operation::Upgrade, condition);
    let Some(entry) = engine.lists.entry_hitting(query, next) else {
        return Some(by_gate(format!("KKP refuses the step to {next}"), ccm_at(next)));
    };
    let cause = format!("the incompatibility {entry} forbids the step to {next}");
    if entry.condition == Some(Condition::InTreeProvider) {
        let gate = ccm_at(version);
        let Some(dead) = engine.dead_ccm(cluster.provider) else {
            return Some(by_gate(cause + ", and it cannot switch", gate));
        };
        let also = gate.remedy().map_or_default(|remedy| format!(". Besides, {remedy}"));
        let why_not =
            if gate.is_yes() { String::new() } else { format!("; and external-ccm is {gate}") };
        return Some(Blocker {
            cause: format!(
                "{cause}, and it must not switch: {}{why_not}",
                dead.describe(&engine.release)
            ),
            way_out: format!("{}{also}", dead.remedy),
        });
    }
    let way_out = "change that entry of spec.versions.providerIncompatibilities, if it is safe to";
    Some(Blocker { cause, way_out: way_out.into() })
}
