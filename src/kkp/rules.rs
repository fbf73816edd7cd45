//! The KKP rules table.

use std::sync::Arc;

use once_cell::sync::Lazy;

use super::{Condition, Features};
use crate::provider::Providers;
use crate::rules::{Platform, Rule, Table, read_advice};
use crate::tree::{self, Field};
use crate::{Faults, Provider};

/// A validated rules table for KKP.
///
/// ```
/// use ccm_gates::kkp::Rules;
///
/// let edited = Rules::BUILT_IN.replace("clusterNetwork", "clusterNetwrok");
/// let faults = Rules::parse(edited.as_bytes()).unwrap_err();
/// assert!(faults.to_string().contains("unknown fact or gate"));
/// ```
#[derive(Debug)]
pub struct Rules {
    pub(super) table: Table,
    pub(super) have_ccm: Providers,
    pub(super) migrate: Providers,
    pub(super) use_octavia: Providers,
    pub(super) use_csi_cluster_id: Providers,
    pub(super) force_cluster_name: Providers,
    pub(super) advice: Vec<Rule>,
}

impl Rules {
    /// The text of the built-in table.
    pub const BUILT_IN: &str = include_str!("../../rules/kkp.yaml");

    /// The built-in table, validated on first use.
    pub fn built_in() -> Arc<Self> {
        static RULES: Lazy<Arc<Rules>> =
            Lazy::new(|| tree::built_in(Rules::BUILT_IN, Rules::read).into());
        Arc::clone(&RULES)
    }

    /// Reads and validates a table.
    ///
    /// # Errors
    /// With all of its faults.
    pub fn parse(bytes: &[u8]) -> Result<Self, Faults> {
        Self::read(tree::parse_one(bytes)?.field())
    }

    /// Its gates and findings.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Whether the provider has a CCM at all.
    pub fn has_ccm(&self, provider: Provider) -> bool {
        self.have_ccm.contains(provider)
    }

    /// Whether, for this provider, KKP treats the switch as a migration.
    pub fn migrates(&self, provider: Provider) -> bool {
        self.migrate.contains(provider)
    }

    /// Whether a cluster of this provider has a CCM that it does not use.
    pub fn is_in_tree(&self, provider: Provider, features: Features) -> bool {
        self.condition(provider, features.is_external()) == Condition::InTreeProvider
    }

    /// The condition that a cluster meets.
    pub(super) fn condition(&self, provider: Provider, is_external: bool) -> Condition {
        match (self.has_ccm(provider), is_external) {
            (false, _) => Condition::Always,
            (true, true) => Condition::ExternalCloudProvider,
            (true, false) => Condition::InTreeProvider,
        }
    }

    /// The conditions that the provider's clusters can meet.
    pub(super) fn conditions(&self, provider: Provider) -> Vec<Condition> {
        let mut conditions = vec![self.condition(provider, true), self.condition(provider, false)];
        conditions.dedup();
        conditions
    }

    pub(crate) fn read(root: Field) -> Result<Self, Faults> {
        Platform::Kkp.expect(root)?;
        let mut faults = Faults::default();
        let table = faults.keep(Table::read(root, Platform::Kkp, &["providers", "advice"]));
        let advice = faults.keep(read_advice(root)).unwrap_or_default();

        let lists = ["haveCcm", "migrate", "useOctavia", "useCsiClusterId", "forceClusterName"];
        let section = faults.keep(root.require("providers"));
        let section = section.filter(|section| faults.keep(section.entries()).is_some());
        faults.keep(section.map_or(Ok(()), |section| section.only(&lists)));
        let [have_ccm, migrate, use_octavia, use_csi_cluster_id, force_cluster_name] =
            lists.map(|list| {
                section
                    .and_then(|it| faults.keep(it.each_at(list, Field::parse::<Provider>)))
                    .unwrap_or_default()
            });
        faults.or(table.map(|table| Self {
            table,
            have_ccm,
            migrate,
            use_octavia,
            use_csi_cluster_id,
            force_cluster_name,
            advice,
        }))
    }
}
