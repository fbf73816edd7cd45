//! What KKP's webhook does with a write, as far as the CCM and the version go.

use std::fmt;

use super::rules::{List, Rules};
use super::situation::agreed;
use super::{Engine, Gate, Situation};
use crate::Version;
use crate::kkp::objects::{
    Cluster, ClusterKind, Feature, Features, MigrationAnnotations, Operation, Patch, Provider,
    Site, path,
};

const FEATURE: &str = "spec.features[externalCloudProvider]";

/// What KKP does with a write. It serializes as a map whose one key is the variant's name.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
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
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// The path of the field at fault, as KKP spells it.
    pub field: &'static str,
    /// What is wrong with it.
    pub message: String,
}

impl Refusal {
    pub(super) fn join(refusals: &[Self]) -> String {
        refusals.iter().map(Self::to_string).collect::<Vec<_>>().join("; ")
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.field, self.message)
    }
}

pub(super) fn admit(
    engine: &Engine,
    old: Option<&Cluster>,
    new: &Cluster,
    site: Site,
) -> Admission {
    let Ok(situation) = Situation::of(new, site) else {
        let message = "no version is given, and no default template fills it".into();
        return Admission::Refused(vec![Refusal { field: path::VERSION, message }]);
    };
    let old = old.filter(|_| new.kind == ClusterKind::Cluster).map(Stored::from);
    let completions = situation.completions(engine, true);
    let verdicts = completions.iter().map(|new| judge(engine, old, new));
    // A feature that a template sets to false differs in nothing from an absent one.
    let effect = |patch: &Patch| Patch { features: patch.features.those_on(), ..patch.clone() };
    match agreed(verdicts, |verdict| verdict.as_ref().ok().map(effect)) {
        Some(Ok(patch)) => Admission::Accepted(situation.minimal(patch)),
        Some(Err(refusals)) => Admission::Refused(refusals),
        None => Admission::Unknown(situation.describe_missing(engine)),
    }
}

pub(super) fn write_may_change_spec(rules: &Rules, cluster: &Cluster, site: Site) -> bool {
    let own = cluster.spec.features;
    let next = after_any_update(rules, cluster.spec.cloud.provider, own, site.default_features());
    let may_switch = !own.is_external() && !site.knows_defaults();
    may_switch || next.those_on() != own.those_on()
}

/// What the webhook looks at in the object that is replaced.
#[derive(Clone, Copy)]
pub(super) struct Stored<'a> {
    version: Option<&'a Version>,
    is_external: bool,
}

impl<'a> From<&'a Cluster> for Stored<'a> {
    fn from(Cluster { spec, .. }: &'a Cluster) -> Self {
        Self { version: spec.version.as_ref(), is_external: spec.features.is_external() }
    }
}

/// Everything that the stored object will have, or every refusal.
pub(super) fn judge(
    engine: &Engine,
    old: Option<Stored>,
    new: &Situation,
) -> Result<Patch, Vec<Refusal>> {
    let mut patch = match old {
        Some(old) => update_defaults(engine, new, old.is_external),
        None => Patch { features: creation_defaults(engine, new), ..Patch::default() },
    };
    patch.version = Some(new.version.clone());
    let is_external = patch.features.is_external();

    let ccm = engine.gate(Gate::ExternalCcm, &new.facts);
    let feature = if is_external && ccm.is_no() {
        Some(format!("it is on, but external-ccm is {ccm}"))
    } else {
        let was_external = old.is_some_and(|old| old.is_external);
        (was_external && !is_external).then(|| "once on, it cannot be turned off".into())
    };
    let version = match old.and_then(|old| old.version) {
        Some(old) => update_refusal(engine, new, old, is_external),
        None => creation_refusal(engine, new, is_external),
    };
    let refusal =
        |(field, message): (_, Option<String>)| Some(Refusal { field, message: message? });
    let refusals = [(FEATURE, feature), (path::VERSION, version)].into_iter().filter_map(refusal);
    let refusals: Vec<_> = refusals.collect();
    if refusals.is_empty() { Ok(patch) } else { Err(refusals) }
}

/// What the dashboard asks for, with all that the webhook adds.
pub(super) fn switch_patch(engine: &Engine, situation: &Situation) -> Patch {
    let mut request = *situation;
    request.features = with_external_ccm(engine, situation, situation.features);
    situation.minimal(update_defaults(engine, &request, false))
}

/// The features that a new cluster is stored with.
pub(super) fn creation_defaults(engine: &Engine, new: &Situation) -> Features {
    let features = new.features.filled_from(new.default_features);
    let is_turned_off = features.get(Feature::ExternalCloudProvider) == Some(false);
    if is_turned_off || !engine.gate(Gate::ExternalCcm, &new.facts).is_yes() {
        return features;
    }
    all_ccm_features(engine, new, features)
}

/// Turns on the external CCM, and every feature that goes with it for this provider.
pub(super) fn all_ccm_features(
    engine: &Engine,
    situation: &Situation,
    features: Features,
) -> Features {
    with_cluster_name(engine, situation, with_external_ccm(engine, situation, features))
}

fn with_external_ccm(engine: &Engine, situation: &Situation, features: Features) -> Features {
    let needs_id = engine.rules.lists(List::UseCsiClusterId, situation.provider);
    features
        .with(Feature::ExternalCloudProvider, true)
        .turn_on_if(Feature::VsphereCsiClusterId, needs_id)
}

fn with_cluster_name(engine: &Engine, situation: &Situation, features: Features) -> Features {
    let takes_name = engine.gate(Gate::ClusterName, &situation.facts).is_yes();
    features.turn_on_if(Feature::CcmClusterName, takes_name)
}

fn after_any_update(
    rules: &Rules,
    provider: Provider,
    own: Features,
    defaults: Features,
) -> Features {
    let is_forced = rules.lists(List::ForceClusterName, provider);
    own.filled_from(defaults).turn_on_if(Feature::CcmClusterName, is_forced)
}

fn update_defaults(engine: &Engine, new: &Situation, was_external: bool) -> Patch {
    let rules = &engine.rules;
    let provider = new.provider;
    let features = after_any_update(rules, provider, new.features, new.default_features);
    if was_external || !features.is_external() {
        return Patch { features, ..Patch::default() };
    }
    let migrates = rules.migrates(provider);
    Patch {
        version: None,
        features: with_cluster_name(engine, new, features),
        annotations: MigrationAnnotations { ccm: migrates, csi: migrates },
        use_octavia: rules.lists(List::UseOctavia, provider).then_some(provider),
    }
}

/// Why the version is not offered to a new cluster.
pub(super) fn creation_refusal(
    engine: &Engine,
    new: &Situation,
    is_external: bool,
) -> Option<String> {
    let lists = &engine.lists;
    let version = new.version;
    let nodes_count = engine.release.node_updates_are_automatic();
    let is_withdrawn = lists.updates.iter().any(|update| {
        (update.automatic || nodes_count && update.automatic_node_update)
            && update.from.matches(version)
    });
    if !lists.offers(version) {
        Some(format!("{version} is not among the versions on offer"))
    } else if is_withdrawn {
        Some(format!("an automatic update leads away from {version}"))
    } else {
        forbidding_entry(engine, new, Operation::Create, is_external)
    }
}

fn update_refusal(
    engine: &Engine,
    new: &Situation,
    old: &Version,
    is_external: bool,
) -> Option<String> {
    let version = new.version;
    if old == version || engine.updates(new.provider, old, is_external).contains(version) {
        return None;
    }
    let forbidden = forbidding_entry(engine, new, Operation::Upgrade, is_external);
    Some(forbidden.unwrap_or_else(|| format!("no update leads from {old} to {version}")))
}

fn forbidding_entry(
    engine: &Engine,
    new: &Situation,
    operation: Operation,
    is_external: bool,
) -> Option<String> {
    let query = (new.provider, operation, engine.rules.condition(new.provider, is_external));
    let entry = engine.lists.entry_hitting(query, new.version)?;
    Some(format!("the incompatibility {entry} forbids {}", new.version))
}
