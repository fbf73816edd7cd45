//! What both forms of a runbook say.

use std::hash::Hash;

use ccm_gates::Severity;
use ccm_gates::audit::{About, FleetRunbook, Phase, Subject};
use indexmap::IndexMap;

use crate::output::text::{count, describe_rules, join};

pub const PRECONDITIONS: &str = "What must be true first";
pub const NO_MOVE: &str = "No cluster has to move.";
pub const WHY_NODES: &str = "KKP holds every update while a node is two minors behind";

const INCOMPLETE: &str =
    "INCOMPLETE: some clusters are unknown or were not read, and may stop any phase.";
const OWN_LISTS: &str = "First drop `spec.versions` from the KubermaticConfiguration, or renew it \
                         to the new release's defaults: all later steps assume those.";

/// How far the fleet gets as it is, and by what measure.
pub fn opening(runbook: &FleetRunbook) -> Vec<String> {
    let incomplete = runbook.is_incomplete.then(|| INCOMPLETE.into());
    let reach = reach(runbook).map(|reach| format!("{reach} {}", runbook.scope));
    incomplete.into_iter().chain(reach).chain(describe_rules(&runbook.rules)).collect()
}

fn reach(runbook: &FleetRunbook) -> Option<String> {
    let from = &runbook.phases.first()?.release;
    let to = &runbook.phases.last()?.release;
    let fleet = if runbook.is_incomplete { "the known part of the fleet" } else { "the fleet" };
    let Some(stuck) = runbook.phases.iter().find(|phase| !phase.blockers.is_empty()) else {
        let has_errors =
            runbook.findings.iter().any(|found| found.finding.severity == Severity::Error);
        let proviso = if has_errors { "; but mend the errors below first" } else { "" };
        let phases = count(runbook.phases.len(), "phase");
        return Some(format!(
            "From KKP {from}, the versions of {fleet} allow a way to {to}, in {phases}{proviso}."
        ));
    };
    let reach = match stuck.release == *to {
        true => format!("to {to}, but not all of it to the target"),
        false => format!("no further than {}, short of {to}", stuck.release),
    };
    let blocked = count(runbook.phases.iter().map(|phase| phase.blockers.len()).sum(), "cluster");
    Some(format!(
        "From KKP {from}, {fleet} as it is gets {reach}. In the way: {blocked}. The phases leave each \
         out from where it stops, so run this again once one is freed."
    ))
}

pub fn preconditions(runbook: &FleetRunbook) -> Vec<String> {
    let updating = (!runbook.updating.is_empty()).then(|| {
        format!("The update that is under way has ended in: {}.", join(&runbook.updating, ", "))
    });
    runbook.preconditions.iter().cloned().chain(updating).collect()
}

pub fn title(index: usize, phase: &Phase) -> String {
    format!("Phase {}: on KKP {}", index + 1, phase.release)
}

/// What a blocker of this phase stops.
pub fn goal_after(runbook: &FleetRunbook, index: usize) -> String {
    let next = runbook.phases.get(index + 1);
    next.map_or("short of the target".into(), |next| format!("the move to KKP {}", next.release))
}

/// What ends a phase, unless it is the last.
pub fn kkp_upgrade(runbook: &FleetRunbook, index: usize) -> Vec<String> {
    let Some(next) = runbook.phases.get(index + 1) else { return Vec::new() };
    let blockers =
        join(runbook.phases[index].blockers.iter().map(|blocker| &blocker.subject), ", ");
    let stop =
        (!blockers.is_empty()).then(|| format!("Stop until these are freed or gone: {blockers}."));
    let lists = (index == 0 && runbook.has_own_lists).then(|| OWN_LISTS.into());
    let upgrade = format!(
        "Back up again, upgrade KKP to {} as its guide says, and wait until every Seed reports that version.",
        next.release
    );
    stop.into_iter().chain(lists).chain([upgrade]).collect()
}

/// The clusters, by a `key` of their answers.
pub fn grouped<'a, T, K: Hash + Eq>(
    answers: &'a [About<T>],
    key: fn(&'a T) -> K,
) -> IndexMap<K, Vec<&'a Subject>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for About { subject, answer, .. } in answers {
        groups.entry(key(answer)).or_default().push(&**subject);
    }
    groups
}
