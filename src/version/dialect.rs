//! How a table reads the suffix of a version.

use std::borrow::Cow;

use super::Version;

/// How Kubernetes marks what comes before a release. In a range, `-0` stands for all of them.
const BEFORE_RELEASE: [&str; 3] = ["alpha", "beta", "rc"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// KKP's. A version with any suffix matches only a group of terms that names one.
    #[default]
    Masterminds,
    /// Every version has its place in one order, so none slips between `< 1.28` and `>= 1.28`.
    /// A vendor's suffix is dropped, and a pre-release sorts just below its release.
    Ordered,
}

impl Dialect {
    /// The version that this one counts as.
    pub fn reading(self, version: &Version) -> Cow<'_, Version> {
        let first = version.pre.split(['.', '-']).next().unwrap_or_default();
        let word = first.trim_end_matches(|c: char| c.is_ascii_digit());
        if self == Self::Masterminds || first == "0" || BEFORE_RELEASE.contains(&word) {
            Cow::Borrowed(version)
        } else {
            Cow::Owned(version.as_release())
        }
    }
}
