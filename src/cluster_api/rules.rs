//! The Cluster API rules table, with the kinds that it knows.

use std::collections::HashMap;
use std::sync::Arc;

use once_cell::sync::Lazy;

use super::object::core_kinds;
use crate::name::named;
use crate::rules::{Platform, Table};
use crate::tree::{self, Field};
use crate::{Faults, Provider};

/// A validated rules table for Cluster API.
#[derive(Debug)]
pub struct Rules {
    pub(super) table: Table,
    kinds: HashMap<String, Kind>,
}

named! {
    #[strum(serialize_all = "kebab-case")]
    pub(super) enum Role as "role" {
        Infrastructure,
        KubeadmControlPlane,
        KubeadmBootstrap,
        ManagedControlPlane,
    }
}

#[derive(Debug)]
pub(super) struct Kind {
    pub role: Role,
    pub provider: Option<Provider>,
    /// Where the Kubernetes version may stand, in order of preference.
    pub version_paths: Vec<String>,
    pub load_balancer: Vec<LoadBalancerFlag>,
}

#[derive(Debug)]
pub(super) struct LoadBalancerFlag {
    pub api_versions: Vec<String>,
    pub path: String,
    pub on_by_default: bool,
}

impl Rules {
    /// The text of the built-in table.
    pub const BUILT_IN: &str = include_str!("../../rules/cluster-api.yaml");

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

    /// Every kind whose objects may be read, templates included.
    pub fn kinds(&self) -> impl Iterator<Item = String> {
        let listed = self.kinds.keys().flat_map(|kind| [kind.clone(), format!("{kind}Template")]);
        core_kinds().map(String::from).chain(listed)
    }

    /// The entry for a kind, or for the kind that it is the template of.
    pub(super) fn kind(&self, name: &str) -> Option<&Kind> {
        self.kinds.get(name.strip_suffix("Template").unwrap_or(name))
    }

    pub(crate) fn read(root: Field) -> Result<Self, Faults> {
        Platform::ClusterApi.expect(root)?;
        let mut faults = Faults::default();
        let table = faults.keep(Table::read(root, Platform::ClusterApi, &["kinds"]));
        let kinds = faults.keep(root.require("kinds")).and_then(|kinds| {
            let entries = faults.keep(kinds.entries())?;
            faults.keep(kinds.check_keys("kind", None));
            faults.keep(Faults::gather(
                entries.map(|(name, it)| Kind::read(it).map(|it| (name.into(), it))),
            ))
        });
        faults.or(table.zip(kinds).map(|(table, kinds)| Self { table, kinds }))
    }
}

impl Kind {
    fn read(field: Field) -> Result<Self, Faults> {
        let _ = field.entries()?;
        let mut faults = Faults::default();
        faults.keep(field.only(&["role", "provider", "version", "loadBalancer"]));
        let role = faults.keep(field.require("role").and_then(Field::parse));
        let provider = faults.keep(field.parse_at("provider")).flatten();
        let version_paths =
            faults.keep(field.each_at("version", Field::parse::<String>)).unwrap_or_default();
        let load_balancer =
            faults.keep(field.each_at("loadBalancer", LoadBalancerFlag::read)).unwrap_or_default();
        faults.or(role.map(|role| Self { role, provider, version_paths, load_balancer }))
    }
}

impl LoadBalancerFlag {
    fn read(field: Field) -> Result<Self, Faults> {
        field.only(&["apiVersions", "flag", "onByDefault"])?;
        Ok(Self {
            api_versions: field.each_at("apiVersions", Field::parse::<String>)?,
            path: field.require("flag")?.parse()?,
            on_by_default: field.flag_at("onByDefault")? == Some(true),
        })
    }
}
