//! Rules files and configurations, where a command takes either.

use super::{Content, Document, read};
use crate::cluster_api::{self, Catalog, History};
use crate::kkp::{self, Configuration, Releases};
use crate::rules::{CUSTOM, platform_of};
use crate::tree::{self, Field};
use crate::{Fault, Faults, Source, Table, UnknownName};

/// A file that says how to judge, and not what.
#[derive(Debug)]
#[non_exhaustive]
pub enum RulesFile {
    /// A rules table for KKP.
    KkpRules(Box<kkp::Rules>),
    /// A rules table for Cluster API and all other clusters that KKP does not run.
    ClusterApiRules(Box<cluster_api::Rules>),
    /// A table with providers and facts of its own.
    Custom(Box<Table>),
    /// Kubernetes' history of cloud settings.
    History(Box<History>),
    /// KKP's releases and their lists.
    Releases(Releases),
    /// The CCMs, managed services and CSI drivers.
    Catalog(Box<Catalog>),
    /// A KubermaticConfiguration, perhaps among other objects.
    Configuration(Box<Configuration>),
}

impl RulesFile {
    /// The `platform` and the text of each built-in rules file.
    pub const BUILT_IN: [(&str, &str); 5] = [
        (kkp::Rules::PLATFORM, kkp::Rules::BUILT_IN),
        (cluster_api::Rules::PLATFORM, cluster_api::Rules::BUILT_IN),
        (History::PLATFORM, History::BUILT_IN),
        (Releases::PLATFORM, Releases::BUILT_IN),
        (Catalog::PLATFORM, Catalog::BUILT_IN),
    ];

    /// Reads a rules file, or the one KubermaticConfiguration in a manifest.
    ///
    /// # Errors
    /// With all the faults of either, or if the file is neither.
    pub fn read(bytes: &[u8]) -> Result<Self, Faults> {
        let mut faults = Faults::default();
        let mut found = None::<Box<Configuration>>;
        for Document { location, content } in read(Source::File("rules.yaml".into()), bytes) {
            match (content, &mut found) {
                (Content::Configuration(Ok(next)), None) => found = Some(next),
                (Content::Configuration(Ok(next)), Some(first)) => {
                    faults.keep(
                        first.merge(&next).map_err(|fault| Fault { line: location.line, ..fault }),
                    );
                }
                (Content::Configuration(Err(more)) | Content::Faulty(more), _) => {
                    more.into_iter().for_each(|fault| faults.push(fault));
                }
                _ => {}
            }
        }
        if found.is_some() || !faults.is_empty() {
            return faults.or(found.map(Self::Configuration));
        }
        let root = tree::parse_one(bytes).ok().filter(|root| root.child("apiVersion").is_none());
        let root =
            root.ok_or(Fault::invalid("neither a rules table nor a KubermaticConfiguration"))?;
        Self::read_rules(root.field())
    }

    /// The `platform` of a rules file.
    pub fn platform(&self) -> Option<&'static str> {
        match self {
            Self::KkpRules(_) => Some(kkp::Rules::PLATFORM),
            Self::ClusterApiRules(_) => Some(cluster_api::Rules::PLATFORM),
            Self::Custom(_) => Some(CUSTOM),
            Self::History(_) => Some(History::PLATFORM),
            Self::Releases(_) => Some(Releases::PLATFORM),
            Self::Catalog(_) => Some(Catalog::PLATFORM),
            Self::Configuration(_) => None,
        }
    }

    /// Its gates and findings, if it has any.
    pub fn table(&self) -> Option<&Table> {
        match self {
            Self::KkpRules(rules) => Some(rules.table()),
            Self::ClusterApiRules(rules) => Some(rules.table()),
            Self::Custom(table) => Some(table),
            _ => None,
        }
    }

    fn read_rules(root: Field) -> Result<Self, Faults> {
        let platform = platform_of(root)?;
        Ok(match platform.text()? {
            kkp::Rules::PLATFORM => Self::KkpRules(kkp::Rules::read_own(root)?.into()),
            cluster_api::Rules::PLATFORM => {
                let built_in = cluster_api::Rules::built_in();
                Self::ClusterApiRules(cluster_api::Rules::read(root, Some(&built_in))?.into())
            }
            CUSTOM => Self::Custom(Table::read_custom(root)?.into()),
            History::PLATFORM => Self::History(History::read(root)?.into()),
            Releases::PLATFORM => Self::Releases(Releases::read(root)?),
            Catalog::PLATFORM => Self::Catalog(Catalog::read(root, &Catalog::built_in())?.into()),
            other => {
                let known = [&Self::BUILT_IN.map(|(name, _)| name)[..], &[CUSTOM]].concat();
                return Err(platform.fault(UnknownName::new("platform", other, &known)).into());
            }
        })
    }
}
