//! How to judge.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use crate::cluster_api::{self, History};
use crate::kkp::{self, Release, ReleaseError, Releases};
use crate::{Version, VersionError};

/// How to judge. The default takes everything from the input and the built-in rules.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The KKP release to model, whatever the input says.
    pub release: Option<Release>,
    /// The KKP releases that are known, in place of the built-in list.
    pub releases: Option<Releases>,
    /// The version that the clusters are to reach.
    pub target: Option<Target>,
    /// The time, for what is read live. A dump is judged at the newest time in it.
    pub now: Option<std::time::SystemTime>,
    /// The names of the rules files that are in force, for reports to repeat.
    pub rules_files: Vec<String>,
    kkp_rules: OnceLock<Arc<kkp::Rules>>,
    cluster_api_rules: OnceLock<Arc<cluster_api::Rules>>,
}

impl Options {
    /// Replaces the built-in table for KKP.
    pub fn set_kkp_rules(&mut self, rules: impl Into<Arc<kkp::Rules>>) {
        self.kkp_rules = rules.into().into();
    }

    /// Replaces the built-in table for all other clusters.
    pub fn set_cluster_api_rules(&mut self, rules: impl Into<Arc<cluster_api::Rules>>) {
        self.cluster_api_rules = rules.into().into();
    }

    /// The table for KKP. A built-in table is compiled only when it is asked for.
    pub fn kkp_rules(&self) -> &Arc<kkp::Rules> {
        self.kkp_rules.get_or_init(kkp::Rules::built_in)
    }

    /// The table for all other clusters.
    pub fn cluster_api_rules(&self) -> &cluster_api::Rules {
        self.cluster_api_rules.get_or_init(cluster_api::Rules::built_in)
    }

    /// The KKP releases that are known.
    pub fn known_releases(&self) -> Releases {
        self.releases.clone().unwrap_or_else(Releases::built_in)
    }

    /// The release to model for an installation that reports this version, or none.
    ///
    /// # Errors
    /// If that is older than all that are known.
    pub fn release_for(&self, kkp_version: Option<&Version>) -> Result<Release, ReleaseError> {
        self.release.clone().map_or_else(|| self.known_releases().find(kkp_version), Ok)
    }

    /// The kinds of an API group that an audit has a use for.
    pub fn kinds_in(&self, group: &str) -> Vec<String> {
        match group {
            kkp::GROUP => kkp::objects::KINDS.map(String::from).into(),
            _ => self.cluster_api_rules().kinds_in(group),
        }
    }

    pub(crate) fn target_version(&self) -> Option<&Version> {
        Some(&self.target.as_ref()?.version)
    }
}

/// A Kubernetes version to reach. It prints as it was written.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(transparent)]
pub struct Target {
    text: Arc<str>,
    #[serde(skip)]
    version: Version,
}

/// Why a text is no target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TargetError {
    /// It is no version.
    #[error(transparent)]
    Syntax(#[from] VersionError),
    /// It is older than any that is judged.
    #[error("expected {} or later; YAML turns an unquoted 1.30 into 1.3", History::OLDEST)]
    TooOld,
}

impl Target {
    /// The version.
    pub fn version(&self) -> &Version {
        &self.version
    }
}

impl FromStr for Target {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        let version: Version = text.parse()?;
        if version.minor() < History::OLDEST {
            return Err(TargetError::TooOld);
        }
        Ok(Self { text: text.into(), version })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
