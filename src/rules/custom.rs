//! Tables that declare their own providers and facts.

use super::load::expect_platform;
use super::schema::{Fact, FactKind, Schema};
use super::table::Table;
use crate::tree::{self, Field};
use crate::version::Dialect;
use crate::{Fault, Faults};

pub(crate) const CUSTOM: &str = "custom";

impl Table {
    /// Reads and validates a table whose `platform` is `custom`.
    ///
    /// # Errors
    /// With all of its faults.
    pub fn parse(bytes: &[u8]) -> Result<Self, Faults> {
        Self::read_custom(tree::parse_one(bytes)?.field())
    }

    pub(crate) fn read_custom(root: Field) -> Result<Self, Faults> {
        expect_platform(root, CUSTOM)?;
        let mut faults = Faults::default();
        let providers = faults.keep(read_providers(root));
        let facts = faults.keep(root.each_entry_at("facts", "fact", read_fact));
        let (providers, facts) = faults.or(providers.zip(facts))?;
        let schema = Schema {
            providers,
            facts,
            dialect: Dialect::Ordered,
            sections: &["providers", "facts"],
            ..Schema::default()
        };
        let mut table = Self::read(root, schema, None)?;
        let unused = root.get("facts")?.map(|facts| table.unused_facts(facts)).transpose()?;
        table.add_lints(unused.unwrap_or_default());
        Ok(table)
    }

    fn unused_facts(&self, facts: Field) -> Result<Vec<Fault>, Fault> {
        let unused = facts.entries()?.filter(|(name, _)| {
            !self.gate_rules().flat_map(|rule| &rule.tests).any(|test| *test.name == **name)
        });
        Ok(unused.map(|(_, field)| field.fault("no rule uses this fact")).collect())
    }
}

fn read_providers(root: Field) -> Result<Vec<String>, Faults> {
    let names: indexmap::IndexSet<_> = root.each_at("providers", Field::parse::<String>)?;
    if names.is_empty() {
        return Err(root.missing("providers").into());
    }
    Ok(names.into_iter().collect())
}

fn read_fact(name: &str, field: Field) -> Result<Fact, Fault> {
    Ok(Fact { name: name.into(), kind: field.parse::<FactKind>()?.into() })
}
