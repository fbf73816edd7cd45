//! What is known about one cluster.

use super::Fact;
use crate::{Provider, Version};

/// Each fact is known or missing. Asking for a missing one gives its name as the error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Facts<'a> {
    /// `None` is infrastructure that is not on the list, not a missing fact.
    pub provider: Option<Provider>,
    pub version: Option<&'a Version>,
    pub control_plane_version: Option<&'a Version>,
    pub auth_host: Option<&'a str>,
    pub normal_auth_host: Option<&'a str>,
    /// A bit for each flag.
    known: u64,
    truth: u64,
}

impl<'a> Facts<'a> {
    #[inline]
    pub fn about(provider: impl Into<Option<Provider>>) -> Self {
        Self { provider: provider.into(), ..Self::default() }
    }

    /// Supplies a flag that was missing.
    #[inline]
    pub fn with(mut self, fact: Fact, flag: impl Into<Option<bool>>) -> Self {
        if let Some(flag) = flag.into() {
            self.known |= 1 << fact as u64;
            self.truth |= u64::from(flag) << fact as u64;
        }
        self
    }

    #[inline]
    pub fn flag(&self, fact: Fact) -> Result<bool, Fact> {
        let bit = 1 << fact as u64;
        if self.known & bit == 0 { Err(fact) } else { Ok(self.truth & bit != 0) }
    }

    #[inline]
    pub fn version(&self, fact: Fact) -> Result<&'a Version, Fact> {
        if fact == Fact::Version { self.version } else { self.control_plane_version }.ok_or(fact)
    }

    /// The same cluster, once it has been upgraded to `version`.
    #[inline]
    pub fn at(mut self, version: &'a Version) -> Self {
        (self.version, self.control_plane_version) = (Some(version), Some(version));
        self
    }
}
