//! One cluster of a report. A row has the same parts on every platform; some may be absent.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::audit::object::{Reported, Subject};
use crate::audit::options::Target;
use crate::cluster_api::{self, Ccm, Component, OwnCcm};
use crate::kkp::{self, Features, MigrationStatus, Situation, Step, Updates, Verdict};
use crate::{Answer, Decision, InputError, Minor, Platform, Version};

/// One cluster of a report.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Row {
    /// What it is described by.
    pub platform: Platform,
    /// Its object.
    #[serde(flatten)]
    pub subject: Arc<Subject>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) display_name: Option<String>,
    /// Its datacenter, where the platform has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub datacenter: Option<String>,
    /// Shared by all clusters in the same situation.
    #[serde(flatten)]
    pub answers: Arc<Answers>,
}

/// All that is known of a cluster but its names.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answers {
    /// Its cloud, unless that is unknown or not in the table.
    pub provider: Option<String>,
    /// Its desired version, unless that is absent or a variable.
    pub version: Option<Version>,
    /// A decision for each gate of its table.
    #[serde(serialize_with = "by_gate")]
    pub gates: Vec<OwnedDecision>,
    /// Where the platform moves clusters to the external CCM.
    #[serde(flatten)]
    pub migration: Option<Migration>,
    /// Where the components' arguments are in the user's hands.
    #[serde(flatten)]
    pub components: Option<Components>,
}

/// A [`Decision`] that outlives its table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OwnedDecision {
    /// The gate.
    #[serde(skip)]
    pub gate: String,
    /// Yes or no, unless it is unknown.
    pub answer: Option<bool>,
    /// The id of the rule that decided.
    pub rule: Option<String>,
    /// The reason for a no.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What to do about it.
    #[serde(skip)]
    pub remedy: Option<String>,
    /// The fact that an unknown answer turns on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<String>,
    /// Whether an overview should show it: no finding, and no other part of the row, speaks for it.
    #[serde(skip)]
    pub is_worth_showing: bool,
}

/// How far a cluster is on its way to the external CCM, and where it can go.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Migration {
    /// Whether it is judged as a cluster that is yet to be created.
    #[serde(rename = "new")]
    pub is_new: bool,
    /// Its features, as they are or would be stored.
    pub features: Features,
    /// Its status, unless that is unknown.
    #[serde(rename = "migrationStatus")]
    pub status: Option<MigrationStatus>,
    /// The versions that it may be updated to, unless they are unknown.
    pub updates: Option<Updates>,
    /// The way to the target, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upgrade: Option<Upgrade>,
    /// The "no" that keeps it in-tree, unless a finding tells of that.
    #[serde(skip)]
    pub kept_in_tree_by: Option<OwnedDecision>,
}

/// The way to a target.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Upgrade {
    /// The target.
    pub target: Target,
    /// The verdict, unless it is unknown.
    pub verdict: Option<Verdict>,
    /// The steps.
    pub steps: Vec<Step>,
    /// What is in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocker: Option<String>,
}

/// A cluster's components and its CCM.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Components {
    /// Whether no cloud setting stops any of them.
    #[serde(skip)]
    pub start: Answer,
    /// The first minor at which a setting that can be seen stops one from starting.
    pub fails_from: Option<Minor>,
    /// The components, the control plane's first.
    #[serde(rename = "components")]
    pub all: Vec<Component>,
    /// Its cloud CCM, if one is in sight.
    pub ccm: Option<Ccm>,
    #[serde(skip)]
    pub(super) ccms: Vec<Ccm>,
    /// The CCM that its distribution, or its cloud, runs by itself.
    #[serde(skip)]
    pub own_ccm: Option<OwnCcm>,
    /// For a running cluster, what could not be seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchecked: Option<Vec<String>>,
}

/// A row, with what it adds to the report.
pub(super) struct Assessed {
    /// The place of its object in the input.
    pub position: usize,
    pub row: Row,
    pub findings: Vec<Reported>,
    pub errors: Vec<InputError>,
}

impl Assessed {
    pub fn of_components(
        cluster: &cluster_api::Cluster,
        assessment: cluster_api::Assessment,
        unchecked: Option<Vec<String>>,
    ) -> Self {
        let fails_from = assessment.fails_from();
        let start = assessment.gate(cluster_api::Gate::Starts).answer();
        let cluster_api::Assessment {
            subject,
            gates,
            components,
            ccm,
            ccms,
            own_ccm,
            findings,
            errors,
        } = assessment;
        let answers = Arc::new(Answers {
            provider: cluster.provider.map(String::from),
            version: cluster.version.clone(),
            gates: gates.into_iter().map(OwnedDecision::of_components).collect(),
            migration: None,
            components: Some(Components {
                start,
                fails_from,
                all: components,
                ccm,
                ccms,
                own_ccm,
                unchecked,
            }),
        });
        let row = Row {
            platform: cluster.platform,
            subject,
            display_name: None,
            datacenter: None,
            answers,
        };
        Self { position: cluster.position, row, findings, errors }
    }
}

impl Answers {
    /// The answer of a gate, if the cluster's table has it.
    pub fn answer(&self, gate: &str) -> Option<Answer> {
        let decision = self.gates.iter().find(|decision| decision.gate == gate)?;
        Some(decision.answer.map_or(Answer::Unknown, Answer::from))
    }

    /// The way to the target, where the platform has a say in upgrades and a target was given.
    pub fn upgrade(&self) -> Option<&Upgrade> {
        self.migration.as_ref()?.upgrade.as_ref()
    }

    pub(super) fn of_kkp(
        rules: &kkp::Rules,
        situation: &Situation,
        assessment: &kkp::Assessment,
        target: Option<&Target>,
    ) -> Self {
        let route = assessment.route.as_ref();
        let upgrade = target.map(|target| Upgrade {
            target: target.clone(),
            verdict: assessment.verdict(),
            steps: route.map_or_default(|route| route.steps.clone()),
            blocker: route.and_then(|route| Some(route.blocker.as_ref()?.cause.clone())),
        });
        let migration = Migration {
            is_new: situation.is_new,
            features: assessment.features,
            status: assessment.migration_status,
            updates: assessment.updates.clone(),
            upgrade,
            kept_in_tree_by: untold_no(rules, situation, assessment).map(OwnedDecision::of_kkp),
        };
        Self {
            provider: Some(situation.provider.to_string()),
            version: Some(situation.version.clone()),
            gates: assessment.gates.iter().copied().map(OwnedDecision::of_kkp).collect(),
            migration: Some(migration),
            components: None,
        }
    }
}

fn untold_no<'e>(
    rules: &kkp::Rules,
    situation: &Situation,
    assessment: &kkp::Assessment<'e>,
) -> Option<Decision<'e>> {
    let is_in_tree = rules.is_in_tree(situation.provider, assessment.features);
    let gates = [
        (kkp::Gate::ExternalCcm, true),
        (kkp::Gate::Migration, rules.migrates(situation.provider)),
    ];
    let that_matter = gates.into_iter().filter(|(_, matters)| is_in_tree && *matters);
    let no = that_matter.map(|(gate, _)| assessment.gate(gate)).find(Decision::is_no)?;
    assessment
        .findings
        .iter()
        .all(|finding| !rules.table().rests_on(finding, no.gate()))
        .then_some(no)
}

impl OwnedDecision {
    fn of_kkp(decision: Decision) -> Self {
        let gate = kkp::Gate::ALL.iter().find(|gate| gate.name() == decision.gate());
        Self::new(decision, gate.is_none_or(|gate| *gate == kkp::Gate::ExternalCcm))
    }

    fn of_components(decision: Decision) -> Self {
        let gate = cluster_api::Gate::ALL.iter().find(|gate| gate.name() == decision.gate());
        Self::new(
            decision,
            gate.is_none_or(|gate| *gate == cluster_api::Gate::Managed && !decision.is_no()),
        )
    }

    fn new(decision: Decision, is_worth_showing: bool) -> Self {
        let if_no = |text: Option<&str>| text.filter(|_| decision.is_no()).map(String::from);
        Self {
            gate: decision.gate().into(),
            answer: decision.answer().known(),
            rule: decision.rule().map(String::from),
            reason: if_no(decision.reason()),
            remedy: if_no(decision.remedy()),
            missing: decision.missing().map(String::from),
            is_worth_showing,
        }
    }
}

fn by_gate<S: Serializer>(decisions: &[OwnedDecision], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(decisions.iter().map(|decision| (&decision.gate, decision)))
}
