//! Tables that declare their own providers and facts.

use super::load::expect_platform;
use super::schema::{Fact, Schema, Type};
use super::table::Table;
use crate::tree::{self, Field};
use crate::{Fault, Faults, UnknownName};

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
        let sections = &["providers", "facts"];
        Self::read(root, Schema { providers, facts, sections, ..Schema::default() }, None)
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
    let kind = match field.text()? {
        "flag" => Type::Flag,
        "version" => Type::Version,
        "text" => Type::ANY_TEXT,
        other => {
            return Err(field.fault(UnknownName::new("type", other, &["flag", "version", "text"])));
        }
    };
    Ok(Fact { name: name.into(), kind })
}
