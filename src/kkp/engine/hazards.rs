//! Where KKP allows a cluster to be, but it does not run.

use super::{Engine, Situation};
use crate::rules::{Evaluate, topic};
use crate::{Finding, Version};

/// A cluster at its own version, or after a step of its route.
pub(super) struct Stage<'a> {
    engine: &'a Engine,
    start: &'a Situation<'a>,
    version: &'a Version,
    is_external: bool,
    is_csi_migrated: bool,
    /// The cluster as it stands has findings of its own, which a stage need not repeat.
    is_start_told: bool,
}

topic!(Stage<'_> as "stage", sees_gates: true, |stage| {
    externalCloudProvider: Flag => stage.is_external,
    inTreeRemoved: Flag => is_removed(stage.engine, stage.start, stage.version),
    inTreeRemovedAtStart: Flag => stage.is_start_told && is_removed(stage.engine, stage.start, stage.start.version),
    ccmImage: Flag => stage.has_ccm_image(),
    ccmDead: Flag => stage.engine.dead_ccm(stage.start.provider).is_some(),
    csiMigrated: Flag => stage.is_csi_migrated,
    kkpVersion: Version => stage.engine.release.as_of(),
    releaseAssumed: Flag => stage.engine.release.is_assumed(),
} placeholders {
    provider => stage.start.provider,
    version => stage.version,
    release => stage.engine.release.as_of(),
    deadCcm => stage.engine.dead_ccm(stage.start.provider)?.describe(&stage.engine.release),
    deadCcmRemedy => stage.engine.dead_ccm(stage.start.provider)?.remedy,
    removedIn => stage.engine.rules.in_tree_removed(stage.start.provider)?,
});

impl Stage<'_> {
    fn has_ccm_image(&self) -> bool {
        let images = self.engine.release.ccm_images().iter();
        let mut own = images.filter(|(provider, _)| *provider == self.start.provider);
        own.all(|(_, range)| range.matches(&self.version.as_release()))
    }
}

/// Whether Kubernetes runs the cluster's in-tree provider no longer at `version`.
pub(super) fn is_removed(engine: &Engine, cluster: &Situation, version: &Version) -> bool {
    engine.rules.in_tree_removed(cluster.provider).is_some_and(|minor| version.minor() >= minor)
}

pub(super) fn at_present(engine: &Engine, start: &Situation, is_external: bool) -> Vec<Finding> {
    let is_csi_migrated = start.annotations.csi && start.has_migrated;
    let stage = Stage {
        engine,
        start,
        version: start.version,
        is_external,
        is_csi_migrated,
        is_start_told: true,
    };
    engine.evaluator(start.provider as usize).findings(&start.facts, &stage)
}

/// By then, every machine has been replaced that a migration called for.
pub(super) fn after_step(
    engine: &Engine,
    start: &Situation,
    version: &Version,
    [was_external, is_external]: [bool; 2],
    is_start_told: bool,
) -> Vec<Finding> {
    let has_migrated = is_external && !was_external && engine.rules.migrates(start.provider);
    let is_csi_migrated = has_migrated || is_external && start.annotations.csi;
    let stage = Stage { engine, start, version, is_external, is_csi_migrated, is_start_told };
    engine.evaluator(start.provider as usize).findings(&start.facts.at(version), &stage)
}

/// Adds the findings whose cause has not been named yet, at an earlier stage.
pub(super) fn add_new(known: &mut Vec<Finding>, more: Vec<Finding>) {
    for finding in more {
        if !known.iter().any(|earlier| earlier.has_same_cause(&finding)) {
            known.push(finding);
        }
    }
}
