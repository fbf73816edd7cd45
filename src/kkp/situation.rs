//! All that the answers for a cluster depend on, and what to do when its datacenter is missing.

use std::cmp::Reverse;

use super::engine::cloud_facts;
use super::{Cluster, Engine, Feature, Features, Gate, Site};
use crate::rules::Facts;
use crate::{Fact, Fault, Provider, Version};

/// Clusters in equal situations get equal assessments, so one serves them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Situation<'a> {
    pub provider: Provider,
    pub version: &'a Version,
    pub(super) facts: Facts<'a>,
    pub(super) is_new: bool,
    /// As written, before any defaulting.
    pub(super) features: Features,
    pub(super) default_features: Features,
    /// A migration was asked for and has not ended.
    pub(super) is_migrating: bool,
    pub(super) misspelled: Option<&'a (String, Feature)>,
    pub(super) missing_datacenter: Option<&'a str>,
}

impl<'a> Situation<'a> {
    pub fn of(cluster: &'a Cluster, site: Site<'a>) -> Result<Self, Fault> {
        let Cluster { spec, annotations, status, .. } = cluster;
        let default_version = site.defaults.and_then(|defaults| defaults.version.as_ref());
        let version = spec.version.as_ref().or(default_version).ok_or_else(|| {
            Fault::invalid(
                "`spec.version` is missing, and no default template in the input fills it",
            )
        })?;
        let mut facts = cloud_facts(site.datacenter, &spec.cloud).at(version);
        if let Some(running) = status.as_ref().and_then(|it| it.control_plane_version.as_ref()) {
            facts.control_plane_version = Some(running);
        }
        let has_migrated = status.as_ref().is_some_and(|status| status.csi_migration_completed);
        Ok(Self {
            provider: spec.cloud.provider,
            version,
            facts,
            is_new: cluster.is_new(),
            features: spec.features,
            default_features: site.default_features(),
            is_migrating: annotations.ccm && annotations.csi && !has_migrated,
            misspelled: spec.misspelled.as_ref(),
            missing_datacenter: facts.auth_host.is_none().then_some(&spec.cloud.datacenter),
        })
    }
}

impl Engine {
    /// The situation under every datacenter that the rules can tell apart, or just itself if its
    /// own is known. The first is the one that fewest rules object to.
    pub(super) fn worlds<'a>(&'a self, situation: &Situation<'a>) -> Vec<Situation<'a>> {
        if situation.missing_datacenter.is_none() {
            return vec![*situation];
        }
        let space = self.evaluator(situation.provider).space;
        let mut worlds = vec![*situation];
        for fact in [Fact::AuthHost, Fact::DatacenterNetwork] {
            let split = |world: Situation<'a>| {
                let classes = space.classes(fact).iter();
                classes.map(move |it| Situation { facts: it.assume(fact, &world.facts), ..world })
            };
            worlds = worlds.into_iter().flat_map(split).collect();
        }
        worlds.sort_by_key(|world| Reverse(self.gate(Gate::ExternalCcm, &world.facts).rank()));
        worlds
    }

    /// Names what an unknown answer lacks.
    pub(super) fn describe_missing(&self, situation: &Situation) -> String {
        let missing =
            Gate::ALL.iter().find_map(|&gate| self.gate(gate, &situation.facts).missing());
        let part = match missing {
            Some(Fact::AuthHost) => "the auth URL (`authURL`) of ",
            Some(Fact::DatacenterNetwork) => "the `network` of ",
            _ => "",
        };
        let datacenter = situation.missing_datacenter.unwrap_or_default();
        format!("{part}datacenter `{datacenter}`, which no Seed in the input defines")
    }
}

/// The first answer, if all agree with it in what `key` picks out.
pub(super) fn agreed<T, K: PartialEq>(
    answers: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Option<T> {
    let mut answers = answers.into_iter();
    answers.next().filter(|first| answers.all(|other| key(&other) == key(first)))
}
