//! What gates can be asked of: a KKP release, a configuration, or any table.

use std::path::Path;
use std::sync::Arc;

use ccm_gates::Table;
use ccm_gates::analysis::{Cell, Difference};
use ccm_gates::audit::Options;
use ccm_gates::kkp::{Configuration, Engine, Release, Rules, VersionLists};
use ccm_gates::manifest::RulesFile;

use crate::{Failure, input};

pub enum GateSource {
    Release(Release),
    Configuration(Box<Configuration>),
    /// A table has no release of its own, nor has the built-in one.
    Rules(Option<Arc<Rules>>),
    /// A table of another platform.
    Other(RulesFile),
}

/// A source, ready to answer.
pub enum Gates {
    Kkp(Box<Engine>),
    Other(RulesFile),
}

impl GateSource {
    pub fn open(argument: &Path, options: &Options) -> Result<Self, Failure> {
        let Ok(version) = argument.to_string_lossy().parse() else { return Self::read(argument) };
        options.known_releases().find(Some(&version)).map(Self::Release).map_err(Failure::new)
    }

    pub fn read(path: &Path) -> Result<Self, Failure> {
        match input::rules_file(path)?.0 {
            RulesFile::Configuration(configuration) => Ok(Self::Configuration(configuration)),
            RulesFile::KkpRules(rules) => Ok(Self::Rules(Some(rules.into()))),
            other if other.table().is_some() => Ok(Self::Other(other)),
            _ => Err(input::failure(path, "this rules file has no gates")),
        }
    }

    /// The release that the source names, or that the options name for it.
    pub fn release(&self, options: &Options) -> Result<Option<Release>, Failure> {
        match self {
            Self::Release(release) => Ok(Some(release.clone())),
            Self::Configuration(configuration) => options
                .release_for(configuration.kkp_version.as_ref())
                .map(Some)
                .map_err(Failure::new),
            _ => Ok(options.release.clone()),
        }
    }

    /// `fallback` is the release for a source that has none.
    pub fn engine(&self, options: &Options, fallback: Option<Release>) -> Result<Engine, Failure> {
        let release = self
            .release(options)?
            .or(fallback)
            .unwrap_or_else(|| options.known_releases().newest());
        let rules = if let Self::Rules(Some(rules)) = self { rules } else { options.kkp_rules() };
        let lists = if let Self::Configuration(own) = self {
            &own.spec.versions
        } else {
            &VersionLists::default()
        };
        Engine::new(Arc::clone(rules), release, lists).map_err(Failure::new)
    }

    pub fn gates(self, options: &Options, fallback: Option<Release>) -> Result<Gates, Failure> {
        match self {
            Self::Other(policy) => Ok(Gates::Other(policy)),
            kkp => Ok(Gates::Kkp(kkp.engine(options, fallback)?.into())),
        }
    }
}

impl Gates {
    pub fn release(&self) -> Option<&Release> {
        let Self::Kkp(engine) = self else { return None };
        Some(engine.release())
    }

    pub fn matrix(&self) -> Result<Vec<Cell<'_>>, Failure> {
        match self {
            Self::Kkp(engine) => engine.matrix(),
            Self::Other(policy) => policy.table().map_or(Ok(Vec::new()), Table::matrix),
        }
        .map_err(Failure::new)
    }

    pub fn diff(&self, new: &Self) -> Result<Vec<Difference>, Failure> {
        match (self, new) {
            (Self::Kkp(old), Self::Kkp(new)) => old.diff(new),
            (Self::Other(old), Self::Other(new)) if old.platform() == new.platform() => {
                old.table().zip(new.table()).map_or(Ok(Vec::new()), |(old, new)| old.diff(new))
            }
            _ => return Err(Failure::new("the two sides are of different platforms")),
        }
        .map_err(Failure::new)
    }
}
