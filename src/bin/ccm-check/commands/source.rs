//! What an engine is built from: a release, a configuration or a table.

use std::path::Path;
use std::sync::Arc;

use ccm_gates::audit::Options;
use ccm_gates::kkp::{Configuration, Engine, Release, ReleaseError, Rules};
use ccm_gates::manifest::Policy;

use crate::{Failure, input};

pub enum Source {
    Release(Release),
    Configuration(Box<Configuration>),
    /// A table has no release of its own, nor has the built-in one.
    Rules(Option<Arc<Rules>>),
}

impl Source {
    pub fn open(argument: &Path) -> Result<Self, Failure> {
        match argument.to_string_lossy().parse() {
            Ok(release) => Ok(Self::Release(release)),
            Err(ReleaseError::Syntax) => Self::read(argument),
            Err(error) => Err(Failure::new(error)),
        }
    }

    pub fn read(path: &Path) -> Result<Self, Failure> {
        match input::policy(path)?.0 {
            Policy::Configuration(configuration) => Ok(Self::Configuration(configuration)),
            Policy::KkpRules(rules) => Ok(Self::Rules(Some(rules.into()))),
            Policy::ClusterApiRules(_) => {
                Err(input::failure(path, "expected a table for KKP, not for Cluster API"))
            }
        }
    }

    /// The release that the source names, or that the options name for it.
    pub fn release(&self, options: &Options) -> Result<Option<Release>, Failure> {
        match (self, options.release) {
            (Self::Release(release), _) => Ok(Some(*release)),
            (Self::Configuration(configuration), None) => {
                configuration.release().map(Some).map_err(Failure::new)
            }
            (_, release) => Ok(release),
        }
    }

    /// `fallback` is the release for a source that has none.
    pub fn engine(&self, options: &Options, fallback: Option<Release>) -> Result<Engine, Failure> {
        let release = self.release(options)?.or(fallback).unwrap_or_else(Release::newest);
        let rules = if let Self::Rules(Some(rules)) = self { rules } else { options.kkp_rules() };
        let lists = if let Self::Configuration(it) = self {
            &it.spec.versions
        } else {
            &Default::default()
        };
        Engine::new(Arc::clone(rules), release, lists).map_err(Failure::new)
    }
}
