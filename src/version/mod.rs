//! Versions and constraints in the dialect of Go's Masterminds/semver 3.4.0, which KKP links.

mod constraint;
mod dialect;
mod set;
mod spelling;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use semver::{BuildMetadata, Prerelease};

pub use constraint::{Constraint, ConstraintError};
pub(crate) use dialect::Dialect;
pub use set::VersionSet;
pub use spelling::Spelling;

/// Major, minor and patch.
type Numbers = (u64, u64, u64);

/// A Kubernetes or KKP version. Build metadata is printed but never compared.
///
/// ```
/// use ccm_gates::Version;
///
/// assert_eq!("v1.29".parse::<Version>()?, Version::new(1, 29, 0));
/// assert!("1.29.0-rc.1".parse::<Version>()? < Version::new(1, 29, 0));
/// # Ok::<(), ccm_gates::VersionError>(())
/// ```
#[derive(Clone)]
pub struct Version {
    numbers: Numbers,
    pre: Prerelease,
    build: BuildMetadata,
    is_bare_minor: bool,
}

/// The text is not a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a version such as 1.31.2")]
#[non_exhaustive]
pub struct VersionError;

/// A minor release line, such as 1.31.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Minor(u64, u64);

impl Version {
    /// The release `major.minor.patch`.
    pub const fn new(major: u64, minor: u64, patch: u64) -> Self {
        Self::release((major, minor, patch))
    }

    /// The minor line that this version, or this pre-release, belongs to.
    pub fn minor(&self) -> Minor {
        Minor(self.numbers.0, self.numbers.1)
    }

    /// Whether there is a `-suffix`, as in `1.31.0-rc.1` or `1.30.5-gke.1`.
    #[inline]
    pub fn is_prerelease(&self) -> bool {
        !self.pre.is_empty()
    }

    #[cfg(feature = "audit")]
    pub(crate) fn patch(&self) -> u64 {
        self.numbers.2
    }

    /// Whether it was written without a patch, as in `1.31`. It still compares as 1.31.0.
    pub(crate) fn is_bare_minor(&self) -> bool {
        self.is_bare_minor
    }

    /// A bare minor prints without its patch.
    #[cfg(feature = "audit")]
    pub(crate) fn as_written(&self) -> String {
        if self.is_bare_minor { self.minor().to_string() } else { self.to_string() }
    }

    /// A bare minor means its newest patch.
    #[cfg(feature = "audit")]
    pub(crate) fn or_newest_patch(&self) -> Self {
        if self.is_bare_minor { self.minor().newest_patch() } else { self.clone() }
    }

    /// Without any suffix: `1.30.2-k0s.0` runs the code of 1.30.2.
    pub(crate) fn as_release(&self) -> Self {
        Self::release(self.numbers)
    }

    const fn release(numbers: Numbers) -> Self {
        Self { numbers, pre: Prerelease::EMPTY, build: BuildMetadata::EMPTY, is_bare_minor: false }
    }

    /// Completes `numbers` with what follows them: `-pre`, `+build`, both or nothing.
    fn with_suffix(numbers: Numbers, suffix: &str) -> Option<Self> {
        let mut version = Self::release(numbers);
        let (pre, build) = suffix.split_at(suffix.find('+').unwrap_or(suffix.len()));
        if !pre.is_empty() {
            version.pre = pre.strip_prefix('-').filter(|pre| !pre.is_empty())?.parse().ok()?;
        }
        if let Some(build) = build.strip_prefix('+') {
            version.build = build.parse().ok().filter(|_| !build.is_empty())?;
        }
        Some(version)
    }
}

/// Splits `v1.2-rc+b` into `1.2` and `-rc+b`.
fn split_suffix(text: &str) -> (&str, &str) {
    let text = text.trim_prefix('v');
    text.split_at(text.bytes().position(|byte| matches!(byte, b'-' | b'+')).unwrap_or(text.len()))
}

impl FromStr for Version {
    type Err = VersionError;

    fn from_str(text: &str) -> Result<Self, VersionError> {
        let (core, suffix) = split_suffix(text);
        let mut numbers = [0; 3];
        let mut count = 0;
        for part in core.split(['.']) {
            *numbers.get_mut(count).ok_or(VersionError)? = part.parse().or(Err(VersionError))?;
            count += 1;
        }
        let version = Self::with_suffix(numbers.into(), suffix).ok_or(VersionError)?;
        Ok(Self { is_bare_minor: count == 2, ..version })
    }
}

impl FromStr for Minor {
    type Err = VersionError;

    fn from_str(text: &str) -> Result<Self, VersionError> {
        Ok(text.parse::<Version>()?.minor())
    }
}

impl Minor {
    /// The minor after this one.
    pub(crate) fn next(self) -> Self {
        Self(self.0, self.1.saturating_add(1))
    }
}

#[cfg(feature = "audit")]
impl Minor {
    /// The Kubernetes minor `1.number`.
    pub(crate) const fn kubernetes(number: u64) -> Self {
        Self(1, number)
    }

    pub(crate) fn numbers(self) -> (u64, u64) {
        (self.0, self.1)
    }

    /// The `N` of `1.N`.
    pub(crate) fn number(self) -> u64 {
        self.1
    }

    /// A version above all of its real patches.
    pub(crate) fn newest_patch(self) -> Version {
        Version::new(self.0, self.1, 999)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (major, minor, patch) = self.numbers;
        write!(f, "{major}.{minor}.{patch}")?;
        if self.is_prerelease() {
            write!(f, "-{}", self.pre)?;
        }
        if !self.build.is_empty() {
            write!(f, "+{}", self.build)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Minor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.numbers, &self.pre).cmp(&(other.numbers, &other.pre))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}

impl Hash for Version {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.numbers, &self.pre).hash(state);
    }
}

impl serde::Serialize for Version {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Version {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
    }
}

impl serde::Serialize for Minor {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
