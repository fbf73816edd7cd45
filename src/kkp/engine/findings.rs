//! Where a cluster stands, and the facts and placeholders that findings about it draw on.

use super::lists::Updates;
use super::obstacle::obstacle;
use super::route::{Blocker, Route, route};
use super::surroundings::RemovalTopic;
use super::{Engine, Gate, Situation, admission};
use crate::kkp::objects::{ClusterKind, Condition, Feature, Features, Incompatibility, Operation};
use crate::name::named;
use crate::rules::{Evaluate, topic};
use crate::{Decision, Finding, Version, VersionSet};

named! {
    /// How far a cluster is on its way to the external CCM, in the words of KKP's dashboard.
    pub enum MigrationStatus as "migration status" {
        /// The feature is on, and no migration is under way.
        NotNeeded,
        /// The feature is on, and machines are still to be replaced.
        InProgress,
        /// The feature is off, and `migration` is yes.
        Supported,
        /// The feature is off, and `migration` is no.
        Unsupported,
    }
}

/// Where a cluster stands in one completion of its situation, in which nothing is missing.
pub(super) struct Standing<'a, 'e> {
    engine: &'e Engine,
    situation: Situation<'a>,
    target: Option<&'a Version>,
    pub features: Features,
    pub status: MigrationStatus,
    pub updates: Updates,
    pub route: Option<Route>,
    hazards: Vec<Finding>,
    /// What the completions lack, if they disagree.
    pub missing: Option<String>,
}

topic!(Standing<'_, '_> as "cluster", sees_gates: true, |standing| {
    new: Flag => standing.situation.is_new,
    externalCloudProvider: Flag => standing.features.is_external(),
    ccmClusterName: Flag => standing.features.is_on(Feature::CcmClusterName),
    vsphereCSIClusterID: Flag => standing.features.is_on(Feature::VsphereCsiClusterId),
    inTree: Flag => standing.engine.rules.is_in_tree(standing.situation.provider, standing.features),
    migrates: Flag => standing.engine.rules.migrates(standing.situation.provider),
    canSwitch: Flag => obstacle(standing.engine, &standing.situation).is_none(),
    heldBack: Flag => standing.holding_entry().is_some(),
    inTreeRemoved: Flag => super::hazards::is_removed(standing.engine, &standing.situation, standing.situation.version),
    migrationInProgress: Flag => standing.status == MigrationStatus::InProgress,
    templateEnablesCcm: Flag => standing.situation.default_features.is_external(),
    externalByDefault: Flag => standing.is_external_by_default(),
    versionAccepted: Flag => standing.is_version_accepted(),
    releaseAssumed: Flag => standing.engine.release.is_assumed(),
    upgradeBlocked: Flag => standing.blocker().is_some(),
    ccmDead: Flag => standing.engine.dead_ccm(standing.situation.provider).is_some(),
    nodesBehind: Flag => standing.situation.are_nodes_behind,
    paused: Flag => standing.situation.is_paused,
    workerNamed: Flag => standing.situation.has_worker_name,
    featureMisspelled: Flag => standing.situation.misspelled.is_some(),
    templateMissing: Flag => standing.situation.missing_template.is_some(),
    undecided: Flag => standing.missing.is_some(),
} placeholders {
    provider => standing.situation.provider,
    version => standing.situation.version,
    release => standing.engine.release.as_of(),
    rule => standing.external_ccm().rule()?,
    reason => standing.external_ccm().reason()?,
    remedy => standing.external_ccm().remedy()?,
    switchRefusal => obstacle(standing.engine, &standing.situation)?.cause,
    switchRemedy => obstacle(standing.engine, &standing.situation)?.way_out,
    entry => standing.holding_entry()?,
    removedIn => standing.engine.rules.in_tree_removed(standing.situation.provider)?,
    refusal => standing.creation_refusal()?,
    deadCcm => standing.engine.dead_ccm(standing.situation.provider)?.describe(&standing.engine.release),
    deadCcmRemedy => standing.engine.dead_ccm(standing.situation.provider)?.remedy,
    nodeUpdate => standing.engine.rules.guidance.node_update(standing.situation.provider),
    target => standing.target?,
    blocker => standing.blocker()?.cause,
    wayOut => standing.blocker()?.way_out,
    key => standing.situation.misspelled?.0,
    feature => standing.situation.misspelled?.1,
    missing => standing.missing.as_ref()?,
});

impl<'a, 'e> Standing<'a, 'e> {
    pub fn new(engine: &'e Engine, situation: Situation<'a>, target: Option<&'a Version>) -> Self {
        let features = match situation.is_new {
            true => admission::creation_defaults(engine, &situation),
            false => situation.features,
        };
        let is_external = features.is_external();
        let status = match is_external {
            true if situation.is_migrating() => MigrationStatus::InProgress,
            true => MigrationStatus::NotNeeded,
            false if engine.gate(Gate::Migration, &situation.facts).is_yes() => {
                MigrationStatus::Supported
            }
            false => MigrationStatus::Unsupported,
        };
        let updates = engine.updates(situation.provider, situation.version, is_external);
        let mut hazards = super::hazards::at_present(engine, &situation, is_external);
        let route =
            target.map(|target| route(engine, &situation, is_external, target, &mut hazards));
        Self { engine, situation, target, features, status, updates, route, hazards, missing: None }
    }

    pub fn findings(&self) -> Vec<Finding> {
        let evaluator = self.engine.evaluator(self.situation.provider as usize);
        let mut findings = evaluator.findings(&self.situation.facts, self);
        findings.extend_from_slice(&self.hazards);
        findings.extend(RemovalTopic::findings(self.engine, self.situation.provider, None));
        findings
    }

    fn external_ccm(&self) -> Decision<'e> {
        self.engine.gate(Gate::ExternalCcm, &self.situation.facts)
    }

    fn blocker(&self) -> Option<&Blocker> {
        self.route.as_ref()?.blocker.as_ref()
    }

    /// The first `inTreeProvider` `UPGRADE` entry that matches a version above the desired one.
    fn holding_entry(&self) -> Option<&Incompatibility> {
        let query = (self.situation.provider, Operation::Upgrade, Condition::InTreeProvider);
        let above = VersionSet::above(self.situation.version);
        self.engine.lists.incompatibilities.iter().find(|entry| {
            entry.applies_to(query)
                && entry.condition == Some(Condition::InTreeProvider)
                && !entry.version.set().is_disjoint(&above)
        })
    }

    fn is_external_by_default(&self) -> bool {
        let Situation { kind, features, default_features, .. } = self.situation;
        kind == ClusterKind::Cluster
            && self.features.is_external()
            && !features.filled_from(default_features).is_external()
    }

    fn creation_refusal(&self) -> Option<String> {
        admission::creation_refusal(self.engine, &self.situation, self.features.is_external())
    }

    fn is_version_accepted(&self) -> bool {
        match self.situation.is_new {
            true => self.creation_refusal().is_none(),
            false => self.engine.lists.passes_installer(self.situation.version),
        }
    }
}
