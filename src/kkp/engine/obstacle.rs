//! What keeps an existing cluster from switching to the external CCM now.

use super::{Blocker, Engine, Gate, Situation};

/// KKP's dashboard refuses, or the switch is unsafe.
pub(super) fn obstacle(engine: &Engine, cluster: &Situation) -> Option<Blocker> {
    let blocker =
        |cause: &str, way_out: &str| Some(Blocker { cause: cause.into(), way_out: way_out.into() });
    let migration = engine.rules.migrates(cluster.provider).then_some(Gate::Migration);
    let gates = [Gate::ExternalCcm].into_iter().chain(migration);
    let mut decisions = gates.map(|gate| engine.gate(gate, &cluster.facts));
    if cluster.is_being_deleted {
        blocker("it is being deleted", "let the deletion end")
    } else if let Some(no) = decisions.find(|decision| !decision.is_yes()) {
        blocker(&format!("{} is {no}", no.gate()), no.remedy().unwrap_or_default())
    } else if let Some(dead) = engine.dead_ccm(cluster.provider) {
        blocker(&dead.describe(&engine.release), &dead.remedy)
    } else if cluster.is_paused {
        blocker(
            "it is paused, so KKP would store the switch and not act on it",
            "turn spec.pause off",
        )
    } else if cluster.has_worker_name {
        blocker(
            "it has a worker-name label, so KKP would store the switch and not act on it",
            "remove that label",
        )
    } else {
        None
    }
}
