//! What KKP's webhook does with a write, as far as the CCM and the version go.

use std::fmt;

use super::situation::agreed;
use super::{
    Cluster, ClusterKind, Engine, Feature, Features, Gate, MigrationAnnotations, Operation, Patch,
    Site, Situation,
};
use crate::{Provider, Version};

const VERSION: &str = "spec.version";
const FEATURE: &str = "spec.features.externalCloudProvider";

/// What KKP does with a write.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Admission {
    /// It stores the object, with these defaults added.
    Accepted(Patch),
    /// It refuses, for all these reasons.
    Refused(Vec<Refusal>),
    /// It turns on this, which the input lacks.
    Unknown(String),
}

/// One reason to refuse a write.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// The path of the field at fault.
    pub field: &'static str,
    /// What is wrong with it.
    pub message: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.field, self.message)
    }
}

impl Engine {
    /// What KKP's webhook does when `new` is created, or replaces `old`. Every write of a
    /// ClusterTemplate is judged as a creation.
    ///
    /// ```
    /// use ccm_gates::kkp::{Admission, CloudSpec, Cluster, Engine, Feature, Site};
    /// use ccm_gates::{Provider, Version};
    ///
    /// let engine = Engine::for_kkp("2.26".parse()?, &Default::default())?;
    /// let mut old = Cluster::new("shop", CloudSpec::new(Provider::Aws), Version::new(1, 30, 5));
    /// let Admission::Accepted(defaults) = engine.admit(None, &old, Site::default()) else { panic!() };
    /// defaults.apply(&mut old);
    ///
    /// let new = old.clone().with_feature(Feature::ExternalCloudProvider, false);
    /// let Admission::Refused(why) = engine.admit(Some(&old), &new, Site::default()) else { panic!() };
    /// assert_eq!(why[0].field, "spec.features.externalCloudProvider");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn admit(&self, old: Option<&Cluster>, new: &Cluster, site: Site) -> Admission {
        let Ok(situation) = Situation::of(new, site) else {
            let message = "no version is given, and no default template fills it".into();
            return Admission::Refused(vec![Refusal { field: VERSION, message }]);
        };
        let old = old.filter(|_| new.kind == ClusterKind::Cluster);
        let worlds = self.worlds(&situation);
        let verdicts = worlds.iter().map(|world| self.admit_in(world, old));
        match agreed(verdicts, |verdict| verdict.clone().ok()) {
            Some(Ok(patch)) => Admission::Accepted(patch.minimal_for(new)),
            Some(Err(refusals)) => Admission::Refused(refusals),
            None => Admission::Unknown(self.describe_missing(&situation)),
        }
    }

    /// Whether any write to the cluster, even of an annotation, could make KKP turn a feature on.
    ///
    /// A default template can start the one-way switch, so an in-tree cluster whose Seed or
    /// template is not at hand counts too.
    pub fn write_may_change_spec(&self, cluster: &Cluster, site: Site) -> bool {
        let own = cluster.spec.features;
        let next = self.update_features(cluster.spec.cloud.provider, own, site.default_features());
        let may_switch = !own.is_external() && !site.knows_defaults();
        may_switch || next.iter().any(|(feature, on)| on && !own.is_on(feature))
    }

    /// Everything that the stored object will have, or every refusal.
    pub(super) fn admit_in(
        &self,
        world: &Situation,
        old: Option<&Cluster>,
    ) -> Result<Patch, Vec<Refusal>> {
        let mut patch = match old {
            Some(old) => self.default_update(world, old.spec.features.is_external()),
            None => Patch { features: self.default_creation(world), ..Patch::default() },
        };
        patch.version = Some(world.version.clone());
        let is_external = patch.features.is_external();

        let ccm = self.gate(Gate::ExternalCcm, &world.facts);
        let feature = if is_external && ccm.is_no() {
            Some(format!("it is on, but external-ccm is {ccm}"))
        } else {
            let was_external = old.is_some_and(|old| old.spec.features.is_external());
            (was_external && !is_external).then(|| "once on, it cannot be turned off".into())
        };
        let version = match old.and_then(|old| old.spec.version.as_ref()) {
            Some(old) => self.update_refusal(world, old, is_external),
            None => self.creation_refusal(world, is_external),
        };
        let refusals = [(FEATURE, feature), (VERSION, version)].into_iter();
        let refusals = Vec::from_iter(
            refusals.filter_map(|(field, it)| Some(Refusal { field, message: it? })),
        );
        if refusals.is_empty() { Ok(patch) } else { Err(refusals) }
    }

    /// The features that a new cluster is stored with.
    pub(super) fn default_creation(&self, world: &Situation) -> Features {
        let features = world.features.filled_from(world.default_features);
        if features.get(Feature::ExternalCloudProvider) == Some(false)
            || !self.gate(Gate::ExternalCcm, &world.facts).is_yes()
        {
            return features;
        }
        self.with_cluster_name(world, self.with_external_ccm(world, features))
    }

    /// Turns the external CCM on, as a creation and the dashboard do but an update does not.
    pub(super) fn with_external_ccm(&self, world: &Situation, features: Features) -> Features {
        let needs_id = self.rules.use_csi_cluster_id.contains(world.provider);
        features
            .with(Feature::ExternalCloudProvider, true)
            .turn_on_if(Feature::VsphereCsiClusterId, needs_id)
    }

    fn with_cluster_name(&self, world: &Situation, features: Features) -> Features {
        features.turn_on_if(
            Feature::CcmClusterName,
            self.gate(Gate::ClusterName, &world.facts).is_yes(),
        )
    }

    /// What every update does to the features.
    fn update_features(&self, provider: Provider, own: Features, defaults: Features) -> Features {
        let is_forced = self.rules.force_cluster_name.contains(provider);
        own.filled_from(defaults).turn_on_if(Feature::CcmClusterName, is_forced)
    }

    fn default_update(&self, world: &Situation, was_external: bool) -> Patch {
        let (rules, provider) = (&self.rules, world.provider);
        let features = self.update_features(provider, world.features, world.default_features);
        if was_external || !features.is_external() {
            return Patch { features, ..Patch::default() };
        }
        let migrates = rules.migrates(provider);
        Patch {
            version: None,
            features: self.with_cluster_name(world, features),
            annotations: MigrationAnnotations { ccm: migrates, csi: migrates },
            use_octavia: rules.use_octavia.contains(provider).then_some(provider),
        }
    }

    /// Why the version is not offered to a new cluster.
    pub(super) fn creation_refusal(&self, world: &Situation, is_external: bool) -> Option<String> {
        let Situation { provider, version, .. } = *world;
        let nodes_count = self.release.node_updates_are_automatic();
        let is_withdrawn = self.lists.updates.iter().any(|update| {
            (update.automatic || nodes_count && update.automatic_node_update)
                && update.from.matches(version)
        });
        if self.lists.versions.binary_search(version).is_err() {
            Some(format!("{version} is not among the versions on offer"))
        } else if is_withdrawn {
            Some(format!("an automatic update leads away from {version}"))
        } else {
            let query = (provider, Operation::Create, self.rules.condition(provider, is_external));
            let entry = self.entry_hitting(query, version)?;
            Some(format!("the incompatibility {entry} forbids {version}"))
        }
    }

    fn update_refusal(
        &self,
        world: &Situation,
        old: &Version,
        is_external: bool,
    ) -> Option<String> {
        let Situation { provider, version, .. } = *world;
        if old == version || self.updates(provider, old, is_external).contains(&version) {
            return None;
        }
        let query = (provider, Operation::Upgrade, self.rules.condition(provider, is_external));
        Some(match self.entry_hitting(query, version) {
            Some(entry) => format!("the incompatibility {entry} forbids {version}"),
            None => format!("no update leads from {old} to {version}"),
        })
    }
}
