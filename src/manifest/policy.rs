//! Rules tables and configurations, where a command takes either.

use super::{Content, Document, read};
use crate::kkp::{self, Configuration};
use crate::{Fault, Faults, Platform, Source, cluster_api, tree};

/// A file that says how to judge, and not what.
#[derive(Debug)]
pub enum Policy {
    /// A rules table for KKP.
    KkpRules(Box<kkp::Rules>),
    /// A rules table for Cluster API.
    ClusterApiRules(Box<cluster_api::Rules>),
    /// A KubermaticConfiguration, perhaps among other objects.
    Configuration(Box<Configuration>),
}

impl Policy {
    /// Reads a rules table, or the one KubermaticConfiguration in a manifest.
    ///
    /// # Errors
    /// With all the faults of either, or if the file is neither.
    pub fn read(bytes: &[u8]) -> Result<Self, Faults> {
        let documents = read(Source::File("".into()), bytes);
        let (mut faults, mut found) = (Faults::default(), None::<Box<Configuration>>);
        for Document { location, content } in documents {
            match content {
                Content::Configuration(Ok(next)) => match &mut found {
                    Some(first) => drop(faults.keep(
                        first.merge(&next).map_err(|it| it.at(location.line.unwrap_or(0) as u32)),
                    )),
                    None => found = Some(next),
                },
                Content::Configuration(Err(more)) | Content::Faulty(more) => {
                    more.into_iter().for_each(|it| faults.push(it))
                }
                _ => {}
            }
        }
        if found.is_some() || !faults.is_empty() {
            return faults.or(found.map(Self::Configuration));
        }
        let neither = || Fault::invalid("neither a rules table nor a KubermaticConfiguration");
        let root = tree::parse_one(bytes).map_err(|_| neither())?;
        if root.child("apiVersion").is_some() {
            return Err(neither().into());
        }
        Ok(match Platform::of_table(root.field())? {
            Platform::Kkp => Self::KkpRules(kkp::Rules::read(root.field())?.into()),
            Platform::ClusterApi => {
                Self::ClusterApiRules(cluster_api::Rules::read(root.field())?.into())
            }
        })
    }
}
