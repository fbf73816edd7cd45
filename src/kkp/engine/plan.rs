//! The "ensure" step that puts a cluster on the external CCM.

use super::assessment::assess;
use super::obstacle::obstacle;
use super::situation::agreed;
use super::{Blocker, Engine, Gate, Refusal, Situation, admission};
use crate::Severity;
use crate::kkp::objects::Patch;
use crate::name::named;
use crate::rules::{Evaluate, topic};

named! {
    /// What it takes to have a cluster on the external CCM.
    #[strum(serialize_all = "lowercase")]
    pub enum Outcome as "outcome" {
        /// A new cluster that KKP accepts. The patch is what KKP will default.
        Created,
        /// An existing cluster that can switch now. The patch is the switch.
        Updated,
        /// An existing cluster whose feature is on, or whose provider has no CCM.
        Unchanged,
        /// A new cluster that KKP refuses, or an in-tree one that cannot safely switch now.
        Refused,
        /// It turns on a fact that the input lacks.
        Unknown,
    }
}

/// What puts one cluster on the external CCM. Planning changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[must_use]
pub struct Plan {
    /// What it takes.
    pub outcome: Outcome,
    /// Why.
    pub reason: String,
    /// The changes, for [`Outcome::Created`] and [`Outcome::Updated`].
    pub patch: Option<Patch>,
    /// Whether the patch starts a migration that KKP documents, and not just a switch it accepts.
    pub is_migration: bool,
    /// The cautions that go with a switch, or the remedies for a refusal or an error.
    pub advice: Vec<String>,
}

/// What advice may turn on.
pub(super) struct Switch {
    is_migration: bool,
    is_csi_disabled: bool,
}

topic!(Switch as "advice", sees_gates: true, |switch| {
    migrates: Flag => switch.is_migration,
    csiDisabled: Flag => switch.is_csi_disabled,
} placeholders {});

impl Plan {
    fn new(outcome: Outcome, reason: impl Into<String>) -> Self {
        Self {
            outcome,
            reason: reason.into(),
            patch: None,
            is_migration: false,
            advice: Vec::new(),
        }
    }

    fn refused(reason: String, remedy: &str) -> Self {
        let advice = (!remedy.is_empty()).then(|| remedy.into());
        Self { advice: advice.into_iter().collect(), ..Self::new(Outcome::Refused, reason) }
    }

    /// A plan that has nothing to switch must not read as "all is well".
    fn with_errors_of(mut self, engine: &Engine, cluster: &Situation) -> Self {
        let findings = assess(engine, cluster, None).findings;
        for error in findings.iter().filter(|finding| finding.severity == Severity::Error) {
            self.reason += &format!("; but it has the error {}: {}", error.code, error.message);
            self.advice.push(format!("{}: {}", error.code, error.remedy));
        }
        self
    }

    pub(super) fn switch(engine: &Engine, cluster: &Situation) -> Self {
        let is_migration = engine.rules.migrates(cluster.provider);
        let switch = Switch { is_migration, is_csi_disabled: cluster.is_csi_disabled };
        let advice = engine.evaluator(cluster.provider as usize).advice(&cluster.facts, &switch);
        let verb = if is_migration { "migrate" } else { "switch" };
        Self {
            outcome: Outcome::Updated,
            reason: format!("it can {verb} to the external CCM now"),
            patch: Some(admission::switch_patch(engine, cluster)),
            is_migration,
            advice: advice.into_iter().map(String::from).collect(),
        }
    }
}

pub(crate) fn plan(engine: &Engine, cluster: &Situation) -> Plan {
    if !cluster.is_new && !engine.rules.is_in_tree(cluster.provider, cluster.features) {
        return unchanged(engine, cluster);
    }
    let plans = cluster.completions(engine, cluster.is_new).into_iter().map(|complete| {
        if complete.is_new {
            return creation(engine, &complete);
        }
        match obstacle(engine, &complete) {
            None => Plan::switch(engine, &complete),
            Some(Blocker { cause, way_out }) => Plan::refused(cause, &way_out),
        }
    });
    agreed(plans, |plan| (plan.outcome, plan.patch.clone())).unwrap_or_else(|| {
        Plan::new(Outcome::Unknown, format!("it turns on {}", cluster.describe_missing(engine)))
    })
}

fn unchanged(engine: &Engine, cluster: &Situation) -> Plan {
    let reason = match cluster.features.is_external() {
        true => "externalCloudProvider is already on",
        false => "KKP has no CCM for this provider",
    };
    Plan::new(Outcome::Unchanged, reason).with_errors_of(engine, cluster)
}

fn creation(engine: &Engine, new: &Situation) -> Plan {
    let ccm = engine.gate(Gate::ExternalCcm, &new.facts);
    let patch = match admission::judge(engine, None, new) {
        Ok(patch) => patch,
        Err(refusals) => {
            let is_by_gate = ccm.is_no() && admission::creation_defaults(engine, new).is_external();
            let remedy = ccm.remedy().filter(|_| is_by_gate);
            return Plan::refused(Refusal::join(&refusals), remedy.unwrap_or_default());
        }
    };
    let reason = match (patch.features.is_external(), ccm.is_yes()) {
        (true, _) => "KKP creates it on the external CCM".into(),
        (false, true) => "KKP creates it without the external CCM, which is turned off".into(),
        (false, false) => format!("KKP creates it without the external CCM: external-ccm is {ccm}"),
    };
    Plan { patch: Some(new.minimal(patch)), ..Plan::new(Outcome::Created, reason) }
        .with_errors_of(engine, new)
}
