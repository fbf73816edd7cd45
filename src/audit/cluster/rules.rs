//! The rules table for every platform but KKP, with the history and the catalog that it draws on.

use std::sync::Arc;

use once_cell::sync::Lazy;

use crate::audit::ccm::{Catalog, CcmTopic};
use crate::audit::cluster::assessment::{
    self, Assessment, ClusterTopic, Gate, GateFacts, Unchecked,
};
use crate::audit::cluster::cluster::Cluster;
use crate::audit::cluster::contents::Knowledge;
use crate::audit::cluster::kinds::{KUBEADM_CONTROL_PLANE, Kind, Kinds};
use crate::audit::flags::{
    self, ComponentTopic, History, Known, Object, PolicyAction, Source, Unknown,
};
use crate::audit::object::groups::{ADDON_KINDS, Family};
use crate::audit::sources::resolve::{Resolved, resolve};
use crate::audit::sources::running::{NodesTopic, VolumesTopic};
use crate::rules::{Evaluate, Evaluator, Schema, Scope, expect_platform};
use crate::tree::{self, Field};
use crate::{Explanation, Faults, Table, Version};

/// A validated rules table for Cluster API, which serves kubeadm, Rancher and running clusters too.
#[derive(Clone, Debug)]
pub struct Rules {
    table: Arc<Table>,
    pub(crate) kinds: Arc<Kinds>,
    pub(crate) history: Arc<History>,
    pub(crate) catalog: Arc<Catalog>,
}

impl Rules {
    /// The text of the built-in table.
    pub const BUILT_IN: &str = concat!(
        include_str!("../../../rules/clusters.yaml"),
        include_str!("../../../rules/distributions.yaml"),
        include_str!("../../../rules/kinds.yaml")
    );
    pub(crate) const PLATFORM: &str = "cluster-api";

    /// The built-in table, validated on first use.
    pub fn built_in() -> Arc<Self> {
        static RULES: Lazy<Arc<Rules>> =
            Lazy::new(|| tree::built_in(Rules::BUILT_IN, |root| Rules::read(root, None)).into());
        Arc::clone(&RULES)
    }

    /// Reads and validates a table.
    ///
    /// # Errors
    /// With all of its faults.
    pub fn parse(bytes: &[u8]) -> Result<Self, Faults> {
        Self::read(tree::parse_one(bytes)?.field(), Some(&Self::built_in()))
    }

    /// The same table, with another history of Kubernetes.
    #[must_use]
    pub fn with_history(self, history: Arc<History>) -> Self {
        Self { history, ..self }
    }

    /// The same table, with another catalog of CCMs.
    #[must_use]
    pub fn with_catalog(self, catalog: Arc<Catalog>) -> Self {
        Self { catalog, ..self }
    }

    /// Its gates and findings.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The history that judges the components.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Follows the references of every cluster among `objects`.
    pub fn resolve<'o>(&'o self, objects: impl IntoIterator<Item = &'o Object>) -> Resolved<'o> {
        self.resolve_partly(&Vec::from_iter(objects), &[])
    }

    /// Judges each component at its own version, and at `target` if that is higher.
    pub fn assess(&self, cluster: &Cluster, target: Option<&Version>) -> Assessment<'_> {
        assessment::assess(self, cluster, target, None)
    }

    /// Each fact with its source, and each rule that the gates tried.
    pub fn explain(&self, cluster: &Cluster, target: Option<&Version>) -> Explanation<'_> {
        assessment::explain(self, cluster, target)
    }

    /// A ValidatingAdmissionPolicy and its binding, as YAML, that object to a KubeadmControlPlane
    /// whose arguments the history makes fatal.
    pub fn admission_policy(&self, action: PolicyAction) -> String {
        let policy = |kind: &Kind| {
            flags::admission_policy(
                &self.history,
                &kind.layout,
                &kind.distribution,
                &format!("spec.{}", kind.block),
                action,
            )
        };
        self.kinds.get(KUBEADM_CONTROL_PLANE).map(policy).unwrap_or_default()
    }

    /// The kinds of an API group whose objects may be read.
    pub(crate) fn kinds_in(&self, group: &str) -> Vec<String> {
        match Family::of(group) {
            Some(Family::ClusterApi) => {
                self.kinds.names().chain(ADDON_KINDS.map(String::from)).collect()
            }
            Some(Family::Rancher) => vec!["Cluster".into()],
            Some(Family::Hosted) => {
                let names = self.kinds.names();
                names
                    .filter_map(|name| Some(name.strip_suffix(group)?.strip_suffix('.')?.into()))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn resolve_partly<'o>(
        &'o self,
        objects: &[&'o Object],
        without_addons: &[&Source],
    ) -> Resolved<'o> {
        resolve(self, objects, without_addons)
    }

    pub(crate) fn knowledge(&self) -> Knowledge<'_> {
        Knowledge { history: &self.history, catalog: &self.catalog }
    }

    /// The layout of a configuration that an adapter puts together.
    pub(crate) fn configuration(&self, name: &str) -> Known<&Kind> {
        self.kinds
            .get(name)
            .ok_or_else(|| Unknown::because(format_args!("the rules lack `{name}`")))
    }

    /// The layout of the configuration of a k3s or RKE2 node.
    pub(crate) fn node_configuration(&self, distribution: &str, is_server: bool) -> Known<&Kind> {
        let role = if is_server { "server" } else { "agent" };
        self.configuration(&format!("{distribution}/{role}"))
    }

    pub(crate) fn evaluator(&self, provider: Option<&str>) -> Evaluator<'_> {
        let place = provider.and_then(|name| self.table.schema.provider(name));
        place.map_or_else(|| self.table.without_provider(), |place| self.table.evaluator(place))
    }

    pub(crate) fn read(root: Field, built_in: Option<&Self>) -> Result<Self, Faults> {
        expect_platform(root, Self::PLATFORM)?;
        let mut faults = Faults::default();
        let inherited =
            built_in.into_iter().flat_map(|rules| rules.table.schema.providers.iter().cloned());
        let own = faults.keep(root.texts_at("providers")).unwrap_or_default();
        let schema =
            schema(inherited.chain(own).collect::<indexmap::IndexSet<_>>().into_iter().collect());
        let kinds = faults.keep(Kinds::read(root, &schema, built_in.map(|rules| &*rules.kinds)));
        let table = faults.keep(Table::read(root, schema, built_in.map(Self::table)));
        faults.or(table.zip(kinds).map(|(table, kinds)| Self {
            table: table.into(),
            kinds: kinds.into(),
            history: History::built_in(),
            catalog: Catalog::built_in(),
        }))
    }
}

fn schema(providers: Vec<String>) -> Schema {
    Schema {
        providers,
        has_other_providers: true,
        gates: Gate::NAMES,
        facts: Schema::facts_of::<GateFacts>(),
        scopes: vec![
            Scope::of::<ClusterTopic>(),
            Scope::of::<ComponentTopic>(),
            Scope::of::<CcmTopic>(),
            Scope::of::<NodesTopic>(),
            Scope::of::<VolumesTopic>(),
            Scope::of::<assessment::OrphanTopic>(),
            Scope::of::<Unchecked>(),
        ],
        advice: None,
        unchecked: &["undecided", "not-checked", "not-rendered", "kubernetes-unknown"],
        sections: &["providers", "kinds", "distributions"],
    }
}
