//! The KKP rules table.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::defects::{DEAD_CCMS, Defects, PROVIDERS_REMOVED};
use super::facts::{Gate, GateFacts};
use super::findings::Standing;
use super::guidance::{Guidance, RUNBOOK};
use super::hazards::Stage;
use super::plan::Switch;
use super::surroundings::{
    ChangeTopic, DatacenterTopic, InstallationTopic, RemovalTopic, SeedTopic,
};
use crate::kkp::objects::{Condition, Features, Operation, Provider, Providers, Query};
use crate::name::named;
use crate::rules::{Budget, Evaluate, Schema, Scope, expect_platform, is_extension};
use crate::tree::{self, Field};
use crate::version::Dialect;
use crate::{Fault, Faults, Minor, Table};

const TEXT: &str = include_str!("../../../rules/kkp.yaml");

named! {
    /// The lists under a table's `providers`.
    #[strum(serialize_all = "camelCase")]
    pub(in crate::kkp) enum List as "list" {
        HaveCcm,
        Migrate,
        UseOctavia,
        UseCsiClusterId,
        ForceClusterName,
    }
}

/// A validated rules table for KKP.
///
/// ```
/// use ccm_gates::kkp::Rules;
///
/// let rules = Rules::parse(b"
/// format: ccm-gates/v1
/// platform: kkp
/// extends: built-in
/// gates:
///   backups:
///     - { id: on-aws, providers: [aws], answer: true, reason: the bucket is there }
///     - { id: elsewhere, answer: false, reason: there is no bucket }
/// ")?;
/// assert_eq!(rules.table().gates().last(), Some("backups"));
/// # Ok::<(), ccm_gates::Faults>(())
/// ```
#[derive(Debug)]
pub struct Rules {
    pub(in crate::kkp) table: Table,
    lists: Vec<Providers>,
    in_tree_removed: BTreeMap<Provider, Minor>,
    pub(super) defects: Defects,
    pub(crate) guidance: Guidance,
}

impl Rules {
    /// The text of the built-in table.
    pub const BUILT_IN: &str = TEXT;
    pub(crate) const PLATFORM: &str = "kkp";

    /// The built-in table, validated on first use.
    pub fn built_in() -> Arc<Self> {
        static RULES: LazyLock<Arc<Rules>> = LazyLock::new(|| {
            tree::built_in(Rules::BUILT_IN, |root| Rules::read(root, None)).into()
        });
        Arc::clone(&RULES)
    }

    /// Reads and validates a table.
    ///
    /// # Errors
    /// With all of its faults.
    pub fn parse(bytes: &[u8]) -> Result<Self, Faults> {
        Self::read_own(tree::parse_one(bytes)?.field())
    }

    /// Its gates and findings.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Whether the provider has a CCM at all.
    pub fn has_ccm(&self, provider: Provider) -> bool {
        self.lists(List::HaveCcm, provider)
    }

    /// Whether, for this provider, KKP treats the switch as a migration.
    pub fn migrates(&self, provider: Provider) -> bool {
        self.lists(List::Migrate, provider)
    }

    /// Whether a cluster of this provider has a CCM that it does not use.
    pub fn is_in_tree(&self, provider: Provider, features: Features) -> bool {
        self.condition(provider, features.is_external()) == Condition::InTreeProvider
    }

    pub(in crate::kkp) fn lists(&self, list: List, provider: Provider) -> bool {
        self.lists[list as usize].contains(provider)
    }

    /// The first minor whose kubelet refuses the provider's in-tree name.
    pub(super) fn in_tree_removed(&self, provider: Provider) -> Option<Minor> {
        self.in_tree_removed.get(&provider).copied()
    }

    /// The condition that a cluster meets.
    pub(in crate::kkp) fn condition(&self, provider: Provider, is_external: bool) -> Condition {
        match (self.has_ccm(provider), is_external) {
            (false, _) => Condition::Always,
            (true, true) => Condition::ExternalCloudProvider,
            (true, false) => Condition::InTreeProvider,
        }
    }

    /// Every creation and upgrade that KKP, under these rules, asks the incompatibilities about.
    pub(in crate::kkp) fn operation_queries(&self) -> impl Iterator<Item = Query> {
        Provider::ALL.iter().flat_map(|&provider| {
            let mut conditions =
                vec![self.condition(provider, true), self.condition(provider, false)];
            conditions.dedup();
            let operations = [Operation::Create, Operation::Upgrade];
            let queries =
                move |condition| operations.map(|operation| (provider, operation, condition));
            conditions.into_iter().flat_map(queries)
        })
    }

    pub(crate) fn read_own(root: Field) -> Result<Self, Faults> {
        let mut rules = Self::read(root, Some(&Self::built_in()))?;
        let line = root.exact("providers").unwrap_or(root).node.line;
        for &provider in Provider::ALL {
            let lint = rules.gate_without_ccm(provider)?.map(|gate| {
                format!("gate `{gate}` can be yes for {provider}, which `providers.haveCcm` lacks")
            });
            rules.table.add_lints(lint.map(|lint| Fault::invalid(lint).at(line)));
        }
        Ok(rules)
    }

    fn gate_without_ccm(&self, provider: Provider) -> Result<Option<Gate>, Faults> {
        for gate in
            [Gate::ExternalCcm, Gate::Migration].into_iter().filter(|_| !self.has_ccm(provider))
        {
            let cases =
                self.table.evaluator(provider as usize).answers(gate as usize, &Budget::new())?;
            if cases.iter().any(|case| case.then) {
                return Ok(Some(gate));
            }
        }
        Ok(None)
    }

    fn read(root: Field, built_in: Option<&Self>) -> Result<Self, Faults> {
        expect_platform(root, Self::PLATFORM)?;
        let mut faults = Faults::default();
        let table = faults.keep(Table::read(root, schema(), built_in.map(Self::table)));
        let base = built_in.filter(|_| is_extension(root) == Ok(true));
        let lists = faults.keep(read_lists(root, base));

        let mut in_tree_removed = built_in.map_or_default(|rules| rules.in_tree_removed.clone());
        let own = root.pairs_at("inTreeRemoved", "provider");
        in_tree_removed.append(&mut faults.keep(own).unwrap_or_default());

        let inherited = built_in.map_or_default(|rules| rules.defects.clone());
        let defects = faults.keep(Defects::read(root, inherited));
        let guidance = match root.exact(RUNBOOK) {
            Some(own) => faults.keep(Guidance::read(own)),
            None => Some(built_in.map_or_default(|rules| rules.guidance.clone())),
        };
        let rules = || {
            Some(Self {
                table: table?,
                lists: lists?,
                in_tree_removed,
                defects: defects?,
                guidance: guidance?,
            })
        };
        faults.or(rules())
    }
}

fn read_lists(root: Field, base: Option<&Rules>) -> Result<Vec<Providers>, Faults> {
    let section =
        if base.is_some() { root.get("providers")? } else { Some(root.require("providers")?) };
    section.map_or(Ok(()), |section| section.only(List::NAMES))?;
    Faults::gather(List::ALL.iter().map(|&list| {
        match section.and_then(|section| section.exact(list.name())) {
            Some(own) => own.each_at("", Field::parse::<Provider>),
            None => Ok(base.map_or_default(|base| base.lists[list as usize])),
        }
    }))
}

fn schema() -> Schema {
    Schema {
        providers: Provider::NAMES.iter().map(|&name| name.into()).collect(),
        has_other_providers: false,
        gates: Gate::NAMES,
        facts: Schema::facts_of::<GateFacts>(),
        dialect: Dialect::Masterminds,
        scopes: vec![
            Scope::of::<Standing>(),
            Scope::of::<Stage>(),
            Scope::of::<ChangeTopic>(),
            Scope::of::<DatacenterTopic>(),
            Scope::of::<RemovalTopic>(),
            Scope::of::<SeedTopic>(),
            Scope::of::<InstallationTopic>(),
        ],
        advice: Some(Scope::of::<Switch>()),
        unchecked: &["undecided", "clusters-missing", "release-unknown"],
        sections: &["providers", "inTreeRemoved", DEAD_CCMS, PROVIDERS_REMOVED, RUNBOOK],
    }
}
