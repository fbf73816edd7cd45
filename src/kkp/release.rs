//! KKP's releases and their built-in lists, from `rules/kkp-releases.yaml`.

use std::str::FromStr;

use once_cell::sync::Lazy;

use super::VersionLists;
use crate::tree::{self, Field};
use crate::{Faults, Minor, Version};

static KNOWN: Lazy<Vec<Known>> = Lazy::new(|| {
    tree::built_in(include_str!("../../rules/kkp-releases.yaml"), |root| {
        Faults::gather(root.items()?.map(Known::read))
    })
});

#[derive(Debug, PartialEq, Eq)]
struct Known {
    as_of: Version,
    node_updates_are_automatic: bool,
    lists: VersionLists,
}

impl Known {
    fn read(release: Field) -> Result<Self, Faults> {
        Ok(Self {
            as_of: release.require("asOf")?.parse()?,
            node_updates_are_automatic: release.require("nodeUpdatesAreAutomatic")?.flag()?,
            lists: VersionLists::read(release)?,
        })
    }
}

/// The KKP release that is modelled, and whether that is an assumption.
///
/// ```
/// use ccm_gates::kkp::Release;
///
/// let release: Release = "v2.26.4".parse()?;
/// assert_eq!(release.as_of().to_string(), "2.26.13");
/// assert!("2.99".parse::<Release>()?.is_assumed());
/// assert!("2.24".parse::<Release>().is_err());
/// # Ok::<(), ccm_gates::kkp::ReleaseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release {
    known: &'static Known,
    asked: Option<Minor>,
}

/// Why there is no such release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReleaseError {
    /// The text is not a version.
    #[error("expected a KKP release such as {}", Release::newest().minor())]
    Syntax,
    /// The release is older than the rules.
    #[error("KKP {0} is older than {oldest}, the oldest release that the rules cover", oldest = KNOWN[0].as_of.minor())]
    TooOld(Minor),
}

impl Release {
    /// Every release that the rules know, oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        KNOWN.iter().map(|known| Self { known, asked: Some(known.as_of.minor()) })
    }

    /// The newest release, as an assumption.
    pub fn newest() -> Self {
        Self { known: &KNOWN[KNOWN.len() - 1], asked: None }
    }

    /// The release of a KKP version. No version, or a newer one than is known, gets the newest.
    ///
    /// # Errors
    /// If the version is older than the rules.
    pub fn of(kkp_version: Option<&Version>) -> Result<Self, ReleaseError> {
        let Some(asked) = kkp_version.map(Version::minor) else { return Ok(Self::newest()) };
        let found = Self::all().rfind(|release| release.minor() <= asked);
        found.map(|found| Self { asked: Some(asked), ..found }).ok_or(ReleaseError::TooOld(asked))
    }

    /// Its number, such as 2.26.
    pub fn minor(self) -> Minor {
        self.known.as_of.minor()
    }

    /// The patch release whose lists are built in. Other patches offer other versions.
    pub fn as_of(self) -> &'static Version {
        &self.known.as_of
    }

    /// The lists that apply where a configuration has none.
    pub fn built_in_lists(self) -> &'static VersionLists {
        &self.known.lists
    }

    /// Whether it stands in for a release that was not named, or is not known.
    pub fn is_assumed(self) -> bool {
        self.asked != Some(self.minor())
    }

    pub(super) fn stands_in_for_newer(self) -> bool {
        self.asked > Some(self.minor())
    }

    pub(super) fn node_updates_are_automatic(self) -> bool {
        self.known.node_updates_are_automatic
    }
}

impl FromStr for Release {
    type Err = ReleaseError;

    fn from_str(text: &str) -> Result<Self, ReleaseError> {
        Self::of(Some(&text.parse().or(Err(ReleaseError::Syntax))?))
    }
}
