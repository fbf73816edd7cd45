//! All that the answers for a cluster depend on, and what to do when some of it is missing.

use std::cmp::Reverse;

use super::facts::{Gate, GateFacts};
use super::{Engine, admission};
use crate::kkp::objects::{
    Cluster, ClusterKind, Feature, Features, MigrationAnnotations, Patch, Provider, Site,
};
use crate::rules::{Evaluate, Value};
use crate::{Fault, FaultKind, Version};

/// A cluster without its name. Clusters in equal situations get equal answers, so one serves all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Situation<'a> {
    pub provider: Provider,
    pub version: &'a Version,
    pub is_new: bool,
    pub(super) facts: GateFacts<'a>,
    pub(super) kind: ClusterKind,
    /// As written, before any defaulting.
    pub(super) features: Features,
    pub(super) default_features: Features,
    pub(super) annotations: MigrationAnnotations,
    pub(super) has_migrated: bool,
    pub(super) is_csi_disabled: bool,
    pub(super) is_paused: bool,
    pub(super) has_worker_name: bool,
    pub(super) is_being_deleted: bool,
    /// Its oldest node is two minors or more below the running version.
    pub(super) are_nodes_behind: bool,
    pub(super) misspelled: Option<&'a (String, Feature)>,
    pub(super) missing_datacenter: Option<&'a str>,
    pub(super) missing_template: Option<&'a str>,
    has_own_version: bool,
    uses_octavia: bool,
}

impl<'a> Situation<'a> {
    pub fn of(cluster: &'a Cluster, site: Site<'a>) -> Result<Self, Fault> {
        let Cluster { kind, spec, annotations, status, .. } = cluster;
        let default_version = site.defaults.and_then(|defaults| defaults.version.as_ref());
        let version = spec.version.as_ref().or(default_version).ok_or_else(|| {
            let problem =
                "`spec.version` is missing, and no default template in the input fills it";
            Fault::new(FaultKind::Missing, problem)
        })?;
        let mut facts = GateFacts::of_cloud(site.datacenter, &spec.cloud).at(version);
        let running = status.as_ref().and_then(|status| status.control_plane_version.as_ref());
        let running = running.unwrap_or(version);
        facts.running = Some(running);
        let oldest_node = status.as_ref().and_then(|status| status.oldest_node_version.as_ref());
        Ok(Self {
            provider: spec.cloud.provider,
            version,
            is_new: cluster.is_new(),
            facts,
            kind: *kind,
            features: spec.features,
            default_features: site.default_features(),
            annotations: *annotations,
            has_migrated: status.as_ref().is_some_and(|status| status.csi_migration_completed),
            is_csi_disabled: spec.disable_csi_driver
                || site.datacenter.is_some_and(|datacenter| datacenter.disable_csi_driver),
            is_paused: spec.pause,
            has_worker_name: cluster.has_worker_name && *kind == ClusterKind::Cluster,
            is_being_deleted: cluster.is_being_deleted,
            are_nodes_behind: oldest_node
                .is_some_and(|oldest| oldest.minor().next() < running.minor()),
            misspelled: spec.misspelled.as_ref(),
            missing_datacenter: facts.auth_host.is_none().then_some(&spec.cloud.datacenter),
            missing_template: site.missing_template(),
            has_own_version: spec.version.is_some(),
            uses_octavia: spec.cloud.use_octavia,
        })
    }

    /// The control plane has yet to reach the desired version.
    #[cfg(feature = "audit")]
    pub fn is_updating(&self) -> bool {
        self.facts.running != self.facts.desired
    }

    /// A migration was asked for and has not ended.
    pub(super) fn is_migrating(&self) -> bool {
        self.annotations.ccm && self.annotations.csi && !self.has_migrated
    }

    /// Drops from `patch` what the cluster has already.
    pub(super) fn minimal(&self, patch: Patch) -> Patch {
        let changes = |&(feature, on): &(Feature, bool)| self.features.get(feature) != Some(on);
        Patch {
            version: patch.version.filter(|_| !self.has_own_version),
            features: patch.features.iter().filter(changes).collect(),
            annotations: MigrationAnnotations {
                ccm: patch.annotations.ccm && !self.annotations.ccm,
                csi: patch.annotations.csi && !self.annotations.csi,
            },
            use_octavia: patch.use_octavia.filter(|_| !self.uses_octavia),
        }
    }

    /// The situation with what is missing filled in, in every way that the rules can tell apart.
    /// The first is the one that fewest rules object to.
    ///
    /// A default template bears only on what is yet to be written.
    pub(super) fn completions(&self, engine: &'a Engine, is_to_be_written: bool) -> Vec<Self> {
        let mut completions = vec![*self];
        if self.missing_datacenter.is_some() {
            let classes = engine.evaluator(self.provider as usize).classes;
            let with_host = |host| {
                let auth_host = if let Value::Text(host) = host { Some(host) } else { None };
                [false, true].map(|has_network| {
                    let facts = GateFacts {
                        auth_host,
                        datacenter_network: Some(has_network),
                        ..self.facts
                    };
                    Self { facts, ..*self }
                })
            };
            completions =
                classes.examples(GateFacts::place_of("authHost")).flat_map(with_host).collect();
            completions.sort_by_key(|complete| {
                Reverse(engine.gate(Gate::ExternalCcm, &complete.facts).rank())
            });
        }
        if self.missing_template.is_some() && is_to_be_written {
            let with_templates = |situation: Self| {
                let none = Features::default();
                let off = none.with(Feature::ExternalCloudProvider, false);
                let on = admission::all_ccm_features(engine, &situation, none);
                [none, off, on].map(|default_features| Self { default_features, ..situation })
            };
            completions = completions.into_iter().flat_map(with_templates).collect();
        }
        completions
    }

    /// Names what an unknown answer lacks.
    pub(super) fn describe_missing(&self, engine: &Engine) -> String {
        if let Some(template) = self.missing_template {
            return format!("ClusterTemplate `{template}`, which its Seed names as the default");
        }
        let decisions = engine.evaluator(self.provider as usize).decide_all(&self.facts);
        let part = match decisions.iter().find_map(|decision| decision.missing()) {
            Some("authHost") => "the auth URL (`authURL`) of ",
            Some("datacenterNetwork") => "the `network` of ",
            _ => "",
        };
        let datacenter = self.missing_datacenter.unwrap_or_default();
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
