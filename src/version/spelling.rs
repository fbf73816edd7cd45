//! A set of versions, as constraints that parse back to it.

use std::fmt;

use super::set::{Precision, ZERO, next};
use super::{Dialect, Numbers, Version, VersionSet};

/// A set as text. KKP's dialect cannot name pre-releases without the releases between them, so a
/// set may need two constraints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spelling {
    /// Every version that this constraint matches is in the set.
    pub constraint: Option<String>,
    /// So are the pre-releases that this one matches.
    pub prereleases: Option<String>,
}

impl VersionSet {
    /// The set as constraints that parse back to it, in the dialect of the table that it comes from.
    pub fn spelling(&self) -> Spelling {
        match self.dialect {
            Dialect::Masterminds => self.in_two_constraints(),
            Dialect::Ordered => {
                Spelling { constraint: any_of(self.ordered_ranges()), prereleases: None }
            }
        }
    }

    fn in_two_constraints(&self) -> Spelling {
        let mut whole = Vec::new();
        let mut prereleases = Vec::new();
        let mut spans = Vec::new();
        for (start, end) in self.prerelease_runs() {
            // `<1.2.3` ends the same pre-releases as `<1.2.4-0`, but leaves 1.2.3 out.
            let end = end.map(|end| release_before(&end).unwrap_or(end));
            let beyond = end.as_ref().map_or_else(Self::empty, Self::at_least);
            let span = Self::at_least(&start).without(&beyond);
            let text = end.map_or(format!(">={start}"), |end| format!(">={start}, <{end}"));
            if span.is_subset(self) {
                whole.push(text);
                spans.push(span);
            } else {
                prereleases.push(text);
            }
        }
        let rest = self.without(&Self::union_of(&spans.iter().collect::<Vec<_>>()));
        whole.extend(rest.release_runs().map(spell_releases));
        Spelling { constraint: any_of(whole), prereleases: any_of(prereleases) }
    }

    /// Each range goes from a member to the first version after it that is none.
    fn ordered_ranges(&self) -> Vec<String> {
        let outside = self.complement();
        let mut ranges = Vec::new();
        let mut next = self.least();
        while let Some(start) = next {
            let end = outside.intersection(&Self::at_least(&start)).least();
            ranges.push(spell_ordered(&start, end.as_ref()));
            next = end.and_then(|end| self.intersection(&Self::at_least(&end)).least());
        }
        ranges
    }

    fn least(&self) -> Option<Version> {
        let release = self.release_runs().next().map(|(start, _)| Version::release(start));
        let prerelease = self.prerelease_runs().next().map(|(start, _)| start);
        release.into_iter().chain(prerelease).min()
    }
}

fn any_of(groups: Vec<String>) -> Option<String> {
    (!groups.is_empty()).then(|| groups.join(" || "))
}

/// 1.2.3 for 1.2.4-0, since nothing lies between them.
fn release_before(version: &Version) -> Option<Version> {
    let (major, minor, patch) = version.numbers;
    let patch = patch.checked_sub(1).filter(|_| version.pre.as_str() == "0")?;
    Some(Version::new(major, minor, patch))
}

fn spell_releases((start, end): (Numbers, Option<Numbers>)) -> String {
    let first = Version::release(start);
    match end.map(Version::release) {
        None if start == ZERO => "*".into(),
        None => format!(">={first}"),
        Some(_) if end == next(start, Precision::Patch) => first.to_string(),
        Some(end) if start == ZERO => format!("<{end}"),
        Some(end) => format!(">={first}, <{end}"),
    }
}

fn spell_ordered(start: &Version, end: Option<&Version>) -> String {
    let from = release_before(start).map_or(format!(">={start}"), |before| format!(">{before}"));
    let Some(end) = end else { return if start.numbers == ZERO { "*".into() } else { from } };
    match release_before(end) {
        Some(last) if last == *start => last.to_string(),
        Some(last) if start.numbers == ZERO => format!("<={last}"),
        Some(last) => format!("{from}, <={last}"),
        None if start.numbers == ZERO => format!("<{end}"),
        None => format!("{from}, <{end}"),
    }
}

impl fmt::Display for VersionSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Spelling { constraint, prereleases } = self.spelling();
        match (constraint, prereleases) {
            (None, None) => f.write_str("<0.0.0"),
            (Some(constraint), None) => f.write_str(&constraint),
            (None, Some(pre)) => write!(f, "pre-releases {pre}"),
            (Some(constraint), Some(pre)) => write!(f, "{constraint} or pre-releases {pre}"),
        }
    }
}
