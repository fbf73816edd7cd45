//! KKP's releases and their built-in lists, from `rules/kkp-releases.yaml`.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use serde::ser::{Serialize, Serializer};

use super::{Provider, VersionLists, path};
use crate::rules::expect_platform;
use crate::tree::{self, Field};
use crate::{Constraint, Faults, Minor, Version};

const TEXT: &str = include_str!("../../../rules/kkp-releases.yaml");

/// The KKP releases that are known, each with its built-in lists.
#[derive(Clone, PartialEq, Eq)]
pub struct Releases(Arc<[KnownRelease]>);

/// One minor release.
#[derive(PartialEq, Eq)]
struct KnownRelease {
    newest: Version,
    node_updates_are_automatic: bool,
    /// Each version on offer, after the patch that added it.
    offered: Vec<(Version, Version)>,
    lists: VersionLists,
    ccm_images: Vec<(Provider, Constraint)>,
}

/// The KKP release that is modelled, down to its patch, and whether that is an assumption.
///
/// ```
/// use ccm_gates::kkp::Release;
///
/// assert_eq!("v2.26.4".parse::<Release>()?.as_of().to_string(), "2.26.4");
/// assert_eq!("2.26".parse::<Release>()?.as_of().to_string(), "2.26.13");
/// assert!("2.99".parse::<Release>()?.is_assumed());
/// assert!("2.24".parse::<Release>().is_err());
/// # Ok::<(), ccm_gates::kkp::ReleaseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Release {
    releases: Releases,
    index: usize,
    as_of: Version,
    basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Basis {
    Named,
    NoneWasNamed,
    NewerWasNamed,
}

/// Why there is no such release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReleaseError {
    /// The text is not a version.
    #[error("expected a KKP release such as 2.26 or 2.26.4")]
    Syntax,
    /// The release, first, is older than the oldest that is known, second.
    #[error("KKP {0} is older than {1}, the oldest release that the rules cover")]
    TooOld(Minor, Minor),
}

impl Releases {
    /// The text of the built-in list.
    pub const BUILT_IN: &str = TEXT;
    pub(crate) const PLATFORM: &str = "kkp-releases";

    /// The built-in list.
    pub fn built_in() -> Self {
        static ALL: LazyLock<Releases> =
            LazyLock::new(|| tree::built_in(Releases::BUILT_IN, Releases::read));
        ALL.clone()
    }

    /// Reads a list of your own.
    ///
    /// # Errors
    /// With all of its faults.
    pub fn parse(bytes: &[u8]) -> Result<Self, Faults> {
        Self::read(tree::parse_one(bytes)?.field())
    }

    /// The newest patch of each minor, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Release> {
        (0..self.0.len()).map(|index| self.newest_patch(index, Basis::Named))
    }

    /// The newest release, as an assumption.
    pub fn newest(&self) -> Release {
        self.newest_patch(self.0.len() - 1, Basis::NoneWasNamed)
    }

    /// The release of a KKP version. A bare minor means its newest patch. No version, or a newer
    /// one than is known, gets the nearest release as an assumption.
    ///
    /// # Errors
    /// If the version is older than all that are known.
    pub fn find(&self, kkp_version: Option<&Version>) -> Result<Release, ReleaseError> {
        let Some(asked) = kkp_version else { return Ok(self.newest()) };
        let index = self.0.iter().rposition(|known| known.newest.minor() <= asked.minor());
        let index = index.ok_or(ReleaseError::TooOld(asked.minor(), self.0[0].newest.minor()))?;
        let patch = asked.as_release();
        let newest = self.newest_patch(index, Basis::Named);
        Ok(match patch > newest.as_of {
            true => Release { basis: Basis::NewerWasNamed, ..newest },
            false if asked.is_bare_minor() => newest,
            false => Release { as_of: patch, ..newest },
        })
    }

    fn newest_patch(&self, index: usize, basis: Basis) -> Release {
        Release { releases: self.clone(), index, as_of: self.0[index].newest.clone(), basis }
    }

    pub(crate) fn read(root: Field) -> Result<Self, Faults> {
        expect_platform(root, Self::PLATFORM)?;
        root.only(&["format", "platform", "releases"])?;
        let known: Vec<_> = root.each_at("releases", KnownRelease::read)?;
        if known.is_empty() || !known.is_sorted_by(|a, b| a.newest.minor() < b.newest.minor()) {
            let problem = "expected one entry for each minor, oldest first";
            return Err(root.require("releases")?.fault(problem).into());
        }
        Ok(Self(known.into()))
    }
}

impl fmt::Debug for Releases {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|known| &known.newest)).finish()
    }
}

impl KnownRelease {
    fn read(release: Field) -> Result<Self, Faults> {
        const AUTOMATIC: &str = "nodeUpdatesAreAutomatic";
        release.only(&[
            "asOf",
            AUTOMATIC,
            "ccmImages",
            "since",
            path::UPDATES,
            path::INCOMPATIBILITIES,
        ])?;
        let offered: Vec<Vec<_>> = release.each_entry_at("since", "patch", |patch, list| {
            let patch: Version = patch.parse().map_err(|error| list.fault(error))?;
            list.each_at("", |version| version.parse().map(|version| (patch.clone(), version)))
        })?;
        let ccm_images = release.pairs_at("ccmImages", "provider")?;
        Ok(Self {
            newest: release.require("asOf")?.parse()?,
            node_updates_are_automatic: release.require(AUTOMATIC)?.flag()?,
            offered: offered.concat(),
            lists: VersionLists::read(release)?,
            ccm_images,
        })
    }
}

impl Release {
    /// The newest built-in release, as an assumption.
    pub fn newest() -> Self {
        Releases::built_in().newest()
    }

    /// Its number, such as 2.26.
    pub fn minor(&self) -> Minor {
        self.as_of.minor()
    }

    /// The patch release whose lists apply.
    pub fn as_of(&self) -> &Version {
        &self.as_of
    }

    /// The lists that apply where a configuration has none.
    pub fn built_in_lists(&self) -> VersionLists {
        let offered = self.known().offered.iter().filter(|(since, _)| *since <= self.as_of);
        let mut versions: Vec<_> = offered.map(|(_, version)| version.clone()).collect();
        versions.sort();
        VersionLists { versions, ..self.known().lists.clone() }
    }

    /// Whether it stands in for a release that was not named, or is not known.
    pub fn is_assumed(&self) -> bool {
        self.basis != Basis::Named
    }

    pub(crate) fn stands_in_for_newer(&self) -> bool {
        self.basis == Basis::NewerWasNamed
    }

    /// The newest patch of each later minor.
    pub(crate) fn later(&self) -> impl Iterator<Item = Self> {
        self.releases.iter().skip(self.index + 1)
    }

    pub(crate) fn node_updates_are_automatic(&self) -> bool {
        self.known().node_updates_are_automatic
    }

    /// For the providers that fall back on no image, the versions that KKP has a CCM for.
    pub(crate) fn ccm_images(&self) -> &[(Provider, Constraint)] {
        &self.known().ccm_images
    }

    fn known(&self) -> &KnownRelease {
        &self.releases.0[self.index]
    }
}

/// Among the built-in releases.
impl FromStr for Release {
    type Err = ReleaseError;

    fn from_str(text: &str) -> Result<Self, ReleaseError> {
        Releases::built_in().find(Some(&text.parse().or(Err(ReleaseError::Syntax))?))
    }
}

impl Serialize for Release {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let release = self.minor();
        let assumed = self.is_assumed();
        serde_json::json!({ "release": release, "asOf": self.as_of, "assumed": assumed })
            .serialize(serializer)
    }
}
