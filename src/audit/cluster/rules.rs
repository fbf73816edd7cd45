//! The rules table for every platform but KKP, with the history and the catalog that it draws on.

use std::sync::{Arc, LazyLock};

use indexmap::IndexSet;

use super::kind::Form;
use super::kinds::Kinds;
use super::knowledge::Knowledge;
use super::topics::{ClusterFacts, ClusterTopic, Gate, OrphanTopic, UnitTopic};
use crate::audit::ccm::{Catalog, CcmTopic, NetworkTopic, NodesTopic, PodsTopic, VolumesTopic};
use crate::audit::flags::{ComponentTopic, History, PolicyAction, admission_policy};
use crate::audit::object::{CoreKind, Family};
use crate::rules::{Evaluate, Evaluator, Schema, Scope, Topic, expect_platform};
use crate::tree::{self, Field};
use crate::{Faults, Finding, Table};

const TEXT: &str = concat!(
    include_str!("../../../rules/clusters.yaml"),
    include_str!("../../../rules/distributions.yaml"),
    include_str!("../../../rules/kinds.yaml"),
);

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
    pub const BUILT_IN: &str = TEXT;

    pub(crate) const PLATFORM: &str = "cluster-api";

    /// The built-in table, validated on first use.
    pub fn built_in() -> Arc<Self> {
        static RULES: LazyLock<Arc<Rules>> =
            LazyLock::new(|| tree::built_in(TEXT, |root| Rules::read(root, None)).into());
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

    /// A ValidatingAdmissionPolicy and its binding, as YAML, that object to a KubeadmControlPlane
    /// whose arguments the history makes fatal.
    pub fn admission_policy(&self, action: PolicyAction) -> String {
        let kind = self.kinds.form(Form::KubeadmControlPlane);
        let block = format!("spec.{}", kind.block);
        admission_policy(&self.history, &kind.layout, &kind.distribution, &block, action)
    }

    /// The kinds of an API group whose objects may be read.
    pub(crate) fn kinds_in(&self, group: &str) -> Vec<String> {
        let in_group = |name: String| Some(name.strip_suffix(group)?.strip_suffix('.')?.into());
        match Family::of(group) {
            Some(Family::ClusterApi) => {
                CoreKind::ALL.iter().map(CoreKind::to_string).chain(self.kinds.names()).collect()
            }
            Some(Family::Rancher) => vec![CoreKind::Cluster.to_string()],
            Some(Family::Hosted) => self.kinds.names().filter_map(in_group).collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn knowledge(&self) -> Knowledge<'_> {
        Knowledge {
            history: &self.history,
            catalog: &self.catalog,
            rke2: self.kinds.form(Form::Rke2Agent),
        }
    }

    /// The findings about something whose rules see no gate.
    pub(crate) fn findings(&self, provider: Option<&str>, topic: &impl Topic) -> Vec<Finding> {
        self.evaluator(provider).findings(&(), topic)
    }

    pub(super) fn evaluator(&self, provider: Option<&str>) -> Evaluator<'_> {
        let place = provider.and_then(|name| self.table.schema.provider(name));
        place.map_or_else(|| self.table.without_provider(), |place| self.table.evaluator(place))
    }

    pub(crate) fn read(root: Field, built_in: Option<&Self>) -> Result<Self, Faults> {
        expect_platform(root, Self::PLATFORM)?;
        let mut faults = Faults::default();
        let mut providers: IndexSet<_> =
            built_in.iter().flat_map(|rules| rules.table.schema.providers.clone()).collect();
        providers.extend(faults.keep(root.texts_at("providers")).unwrap_or_default());
        let schema = schema(providers.into_iter().collect());

        let mut lints = Vec::new();
        let kinds = faults.keep(Kinds::read(
            root,
            &schema,
            built_in.map(|rules| &*rules.kinds),
            &mut lints,
        ));
        let table = faults.keep(Table::read(root, schema, built_in.map(Self::table)));
        let (mut table, kinds) = faults.or(table.zip(kinds))?;
        table.add_lints(lints);
        Ok(Self {
            table: table.into(),
            kinds: kinds.into(),
            history: History::built_in(),
            catalog: Catalog::built_in(),
        })
    }
}

fn schema(providers: Vec<String>) -> Schema {
    Schema {
        providers,
        has_other_providers: true,
        gates: Gate::NAMES,
        facts: Schema::facts_of::<ClusterFacts>(),
        scopes: vec![
            Scope::of::<ClusterTopic>(),
            Scope::of::<ComponentTopic>(),
            Scope::of::<CcmTopic>(),
            Scope::of::<PodsTopic>(),
            Scope::of::<NodesTopic>(),
            Scope::of::<NetworkTopic>(),
            Scope::of::<VolumesTopic>(),
            Scope::of::<OrphanTopic>(),
            Scope::of::<UnitTopic>(),
        ],
        unchecked: &["undecided", "not-checked", "not-rendered", "kubernetes-unknown"],
        sections: &["providers", "kinds", "distributions"],
        ..Schema::default()
    }
}
