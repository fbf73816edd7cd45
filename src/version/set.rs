//! Exact sets of versions.

use std::hash::{Hash, Hasher};
use std::ops::Bound;

use semver::Prerelease;
use version_ranges::Ranges;

use super::{Dialect, Numbers, Version};

/// An exact set of versions: equal sets compare equal however they were spelled.
///
/// ```
/// use ccm_gates::Constraint;
///
/// let set = |text: &str| text.parse::<Constraint>().map(Constraint::into_set);
/// assert_eq!(set(">=1.30, <1.33")?, set("1.30.x || ~1.31")?.union(&set("1.32")?));
/// assert_eq!(set("1.30")?.without(&set("!=1.30.4")?).to_string(), "1.30.4");
/// # Ok::<(), ccm_gates::ConstraintError>(())
/// ```
// Releases and pre-releases lie apart, since most constraints match only the former. Every
// interval is half-open, and starts at a member or unbounded: that makes the form canonical.
#[derive(Clone, Debug, Eq)]
pub struct VersionSet {
    releases: Ranges<Numbers>,
    prereleases: Ranges<Version>,
    /// It is spelled in the dialect of the table that it comes from.
    pub(super) dialect: Dialect,
}

impl PartialEq for VersionSet {
    fn eq(&self, other: &Self) -> bool {
        self.releases == other.releases && self.prereleases == other.prereleases
    }
}

impl Hash for VersionSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.releases, &self.prereleases).hash(state);
    }
}

/// How much of a version is held fixed.
#[derive(Clone, Copy)]
pub(super) enum Precision {
    Major,
    Minor,
    Patch,
}

pub(super) const ZERO: Numbers = (0, 0, 0);

impl VersionSet {
    /// No version.
    pub fn empty() -> Self {
        Self {
            releases: Ranges::empty(),
            prereleases: Ranges::empty(),
            dialect: Dialect::default(),
        }
    }

    /// Every version, pre-releases included.
    pub fn all() -> Self {
        Self::empty().complement()
    }

    /// `version` and everything after it, pre-releases included.
    pub fn at_least(version: &Version) -> Self {
        let prereleases = if !version.is_prerelease() {
            Self::after_line(version, Precision::Patch).prereleases
        } else if *version == first_prerelease(ZERO) {
            Ranges::full()
        } else {
            Ranges::higher_than(Version { build: Default::default(), ..version.clone() })
        };
        let releases = match version.numbers {
            ZERO => Ranges::full(),
            numbers => Ranges::higher_than(numbers),
        };
        Self { releases, prereleases, dialect: Dialect::default() }
    }

    /// Everything after `version`, pre-releases included.
    pub fn above(version: &Version) -> Self {
        // Nothing lies between `rc.1` and `rc.1.0`.
        match Prerelease::new(&format!("{}.0", version.pre)) {
            Ok(pre) => Self::at_least(&Version { pre, ..version.clone() }),
            Err(_) => Self::after_line(version, Precision::Patch),
        }
    }

    pub(super) fn in_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// Only KKP's dialect can spell every mix of two sets.
    fn dialect_with(&self, other: &Self) -> Dialect {
        let is_in_any = |set: &Self| set.is_empty() || *set == Self::all();
        match (self.dialect, other.dialect) {
            (Dialect::Ordered, Dialect::Ordered) => Dialect::Ordered,
            (Dialect::Ordered, _) if is_in_any(other) => Dialect::Ordered,
            (_, Dialect::Ordered) if is_in_any(self) => Dialect::Ordered,
            _ => Dialect::Masterminds,
        }
    }

    /// Exactly these versions.
    pub(crate) fn of(versions: &[Version]) -> Self {
        let single = |version| Self::at_least(version).without(&Self::above(version));
        let singles: Vec<_> = versions.iter().map(single).collect();
        Self::union_of(&singles.iter().collect::<Vec<_>>())
    }

    /// Everything after the last version that shares `version`'s numbers up to `part`.
    pub(super) fn after_line(version: &Version, part: Precision) -> Self {
        next(version.numbers, part).map_or_else(Self::empty, Self::from_first_prerelease)
    }

    /// The same, but without the pre-releases that lead up to the next line.
    pub(super) fn from_next_line(version: &Version, part: Precision) -> Self {
        let first = next(version.numbers, part).map(Version::release);
        first.as_ref().map_or_else(Self::empty, Self::at_least)
    }

    pub(super) fn from_first_prerelease(numbers: Numbers) -> Self {
        Self::at_least(&first_prerelease(numbers))
    }

    /// Whether `version` is a member: one binary search.
    #[inline]
    pub fn contains(&self, version: &Version) -> bool {
        if version.is_prerelease() {
            self.prereleases.contains(version)
        } else {
            self.releases.contains(&version.numbers)
        }
    }

    /// Whether the set has no member.
    pub fn is_empty(&self) -> bool {
        self.releases.is_empty() && self.prereleases.is_empty()
    }

    /// Whether the sets share no member.
    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.releases.is_disjoint(&other.releases)
            && self.prereleases.is_disjoint(&other.prereleases)
    }

    /// Whether every member is in `other` too.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.releases.subset_of(&other.releases) && self.prereleases.subset_of(&other.prereleases)
    }

    /// The versions in either set.
    pub fn union(&self, other: &Self) -> Self {
        Self {
            releases: self.releases.union(&other.releases),
            prereleases: self.prereleases.union(&other.prereleases),
            dialect: self.dialect_with(other),
        }
    }

    /// The versions in any of `sets`.
    pub fn union_of(sets: &[&Self]) -> Self {
        match sets {
            [] => Self::empty(),
            [only] => Self::clone(only),
            // Halving keeps a long list from taking quadratic time.
            _ => {
                let (left, right) = sets.split_at(sets.len() / 2);
                Self::union_of(left).union(&Self::union_of(right))
            }
        }
    }

    /// The versions in both sets.
    pub fn intersection(&self, other: &Self) -> Self {
        Self {
            releases: self.releases.intersection(&other.releases),
            prereleases: self.prereleases.intersection(&other.prereleases),
            dialect: self.dialect_with(other),
        }
    }

    /// The versions that are not in the set.
    pub fn complement(&self) -> Self {
        Self {
            releases: self.releases.complement(),
            prereleases: self.prereleases.complement(),
            dialect: self.dialect,
        }
    }

    /// The members that are not in `other`.
    pub fn without(&self, other: &Self) -> Self {
        self.intersection(&other.complement())
    }

    /// The members that are not pre-releases.
    pub fn releases(&self) -> Self {
        Self { releases: self.releases.clone(), ..Self::empty() }
    }

    /// Some member: a release from 1.0.0 on, where there is one.
    pub fn example(&self) -> Option<Version> {
        let plausible = self.releases.intersection(&Ranges::higher_than((1, 0, 0)));
        let release = intervals(&plausible, ZERO).chain(self.release_runs()).next();
        release
            .map(|(start, _)| Version::release(start))
            .or_else(|| self.prerelease_runs().next().map(|(start, _)| start))
    }

    /// Each run of releases, by its first member and the first release after it.
    pub(super) fn release_runs(&self) -> impl Iterator<Item = (Numbers, Option<Numbers>)> {
        intervals(&self.releases, ZERO)
    }

    /// The same of pre-releases.
    pub(super) fn prerelease_runs(&self) -> impl Iterator<Item = (Version, Option<Version>)> {
        intervals(&self.prereleases, first_prerelease(ZERO))
    }

    /// How many intervals the set has: the cost of an operation on it.
    pub(crate) fn interval_count(&self) -> usize {
        self.releases.iter().count() + self.prereleases.iter().count()
    }
}

fn intervals<T: Clone + Ord>(ranges: &Ranges<T>, least: T) -> impl Iterator<Item = (T, Option<T>)> {
    let point = |bound: &Bound<T>| match bound {
        Bound::Included(point) | Bound::Excluded(point) => Some(point.clone()),
        Bound::Unbounded => None,
    };
    ranges.iter().map(move |(start, end)| (point(start).unwrap_or(least.clone()), point(end)))
}

fn first_prerelease(numbers: Numbers) -> Version {
    Version { pre: Prerelease::new("0").unwrap_or_default(), ..Version::release(numbers) }
}

/// Counts `part` up, carrying on overflow.
pub(super) fn next((major, minor, patch): Numbers, part: Precision) -> Option<Numbers> {
    let next_major = || Some((major.checked_add(1)?, 0, 0));
    let next_minor = || minor.checked_add(1).map(|minor| (major, minor, 0)).or_else(next_major);
    match part {
        Precision::Major => next_major(),
        Precision::Minor => next_minor(),
        Precision::Patch => {
            patch.checked_add(1).map(|patch| (major, minor, patch)).or_else(next_minor)
        }
    }
}
