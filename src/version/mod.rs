//! Versions and constraints in the dialect of Go's Masterminds/semver 3.4.0, which KKP links.

mod constraint;
mod set;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use semver::{BuildMetadata, Prerelease};

pub use constraint::{Constraint, ConstraintError};
pub use set::{Spelling, VersionSet};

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

    const fn release(numbers: Numbers) -> Self {
        Self { numbers, pre: Prerelease::EMPTY, build: BuildMetadata::EMPTY }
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
    let text = text.strip_prefix('v').unwrap_or(text);
    text.split_at(text.bytes().position(|byte| matches!(byte, b'-' | b'+')).unwrap_or(text.len()))
}

impl FromStr for Version {
    type Err = VersionError;

    fn from_str(text: &str) -> Result<Self, VersionError> {
        let (core, suffix) = split_suffix(text);
        let mut numbers = [0; 3];
        for (index, part) in core.split(['.']).enumerate() {
            *numbers.get_mut(index).ok_or(VersionError)? = part.parse().or(Err(VersionError))?;
        }
        Self::with_suffix(numbers.into(), suffix).ok_or(VersionError)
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

impl serde::Serialize for Minor {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
