//! Everything that is known about one cluster.

use super::findings::{MigrationStatus, Standing};
use super::situation::agreed;
use super::{Engine, Gate, Route, Situation, Updates, Verdict};
use crate::kkp::objects::Features;
use crate::rules::{Evaluate, serialize_by_gate};
use crate::{Decision, Finding, Version};

/// The answers for one cluster. `None` is an answer that turns on something missing.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Assessment<'e> {
    /// Its features; those of a new cluster as KKP would store them, as far as that is known.
    pub features: Features,
    /// A decision for each gate: those of [`Gate::ALL`], then the table's own.
    #[serde(serialize_with = "serialize_by_gate")]
    pub gates: Vec<Decision<'e>>,
    /// How far it is on its way to the external CCM.
    pub migration_status: Option<MigrationStatus>,
    /// The versions that it may be updated to.
    pub updates: Option<Updates>,
    /// The way to the target, if one was given.
    pub route: Option<Route>,
    /// What to know or do.
    pub findings: Vec<Finding>,
}

impl<'e> Assessment<'e> {
    /// The decision of one of KKP's gates.
    pub fn gate(&self, gate: Gate) -> Decision<'e> {
        self.gates[gate as usize]
    }

    /// The verdict on reaching the target, if one was given and the way is known.
    pub fn verdict(&self) -> Option<Verdict> {
        Some(self.route.as_ref()?.verdict)
    }
}

/// An answer is known if every completion of the situation gives it.
pub(crate) fn assess<'e>(
    engine: &'e Engine,
    situation: &Situation,
    target: Option<&Version>,
) -> Assessment<'e> {
    let completions = situation.completions(engine, situation.is_new).into_iter();
    let mut all: Vec<_> =
        completions.map(|complete| Standing::new(engine, complete, target)).collect();
    let gates = engine.evaluator(situation.provider as usize).decide_all(&situation.facts);
    let features = agreed(&all, |standing| standing.features).map(|standing| standing.features);
    let migration_status = agreed(&all, |standing| standing.status).map(|standing| standing.status);
    let updates =
        agreed(&all, |standing| &standing.updates).map(|standing| standing.updates.clone());
    let route = agreed(&all, |standing| standing.route.as_ref().map(|route| route.verdict));
    let route = route.map(|standing| standing.route.clone());

    let is_decided = gates.iter().all(|gate| gate.missing().is_none())
        && migration_status.is_some()
        && updates.is_some()
        && route.is_some();
    let missing = (!is_decided).then(|| situation.describe_missing(engine));
    let findings = all.iter_mut().map(|standing| {
        standing.missing.clone_from(&missing);
        standing.findings()
    });
    let certain = findings.reduce(|mut certain, other| {
        certain.retain(|finding| other.iter().any(|also| also.code == finding.code));
        certain
    });
    Assessment {
        features: features.unwrap_or(situation.features),
        gates,
        migration_status,
        updates,
        route: route.flatten(),
        findings: certain.unwrap_or_default(),
    }
}

/// The finding for an answer, of whatever sort, that turns on what the situation lacks.
pub(super) fn undecided(engine: &Engine, situation: &Situation) -> Vec<Finding> {
    let mut standing = Standing::new(engine, *situation, None);
    standing.missing = Some(situation.describe_missing(engine));
    standing.findings().into_iter().filter(|finding| finding.code == "undecided").collect()
}
