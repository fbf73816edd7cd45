//! What a runbook says besides its steps, from the table's `runbook`.

use std::collections::BTreeMap;

use crate::kkp::objects::{Provider, Providers};
use crate::tree::Field;
use crate::{Fault, Faults, Finding, Minor};

pub(super) const RUNBOOK: &str = "runbook";

#[derive(Clone, Debug, Default)]
pub(crate) struct Guidance {
    /// What a runbook checks, and what it does not.
    pub scope: String,
    /// What must be true before its first step.
    pub preconditions: Vec<String>,
    guide: String,
    node_update: String,
    other_node_updates: BTreeMap<Provider, String>,
    /// The findings that bear on the steps, each for these providers, or with none for all.
    kept: BTreeMap<String, Providers>,
}

impl Guidance {
    pub(super) fn read(section: Field) -> Result<Self, Faults> {
        section.only(&["scope", "first", "guide", "nodeUpdate", "nodeUpdateOn", "keeps"])?;
        let text = |key| -> Result<String, Fault> { section.require(key)?.parse() };
        Ok(Self {
            scope: text("scope")?,
            preconditions: section.each_at("first", Field::parse::<String>)?,
            guide: text("guide")?,
            node_update: text("nodeUpdate")?,
            other_node_updates: section.pairs_at("nodeUpdateOn", "provider")?,
            kept: section.each_entry_at("keeps", "finding", |code, providers| {
                providers
                    .each_at("", Field::parse::<Provider>)
                    .map(|providers| (code.into(), providers))
            })?,
        })
    }

    /// The address of KKP's own guide to this upgrade.
    pub fn guide(&self, from: Minor, to: Minor) -> String {
        self.guide.replace("{from}", &from.to_string()).replace("{to}", &to.to_string())
    }

    /// How a cluster's nodes are brought to its control plane's version.
    pub fn node_update(&self, provider: Provider) -> &str {
        self.other_node_updates.get(&provider).unwrap_or(&self.node_update)
    }

    /// Whether a runbook repeats this finding, which is about a cluster of `provider` or about none.
    pub fn keeps(&self, finding: &Finding, provider: Option<Provider>) -> bool {
        self.kept.get(&finding.code).is_some_and(|listed| {
            *listed == Providers::default()
                || provider.is_some_and(|provider| listed.contains(provider))
        })
    }
}
