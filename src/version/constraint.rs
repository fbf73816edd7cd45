//! The constraint grammar, compiled straight into sets.

use std::fmt;
use std::str::FromStr;

use super::set::Precision;
use super::{Dialect, Version, VersionSet, split_suffix};

/// A version constraint as it was written, with the set that it means.
///
/// This is Masterminds' dialect, not Cargo's: `1.29` is `1.29.*`, `1.29.3` is that one version,
/// and a pre-release matches only a group of terms that itself names a pre-release.
///
/// ```
/// use ccm_gates::Constraint;
///
/// let constraint: Constraint = "1.28 - 1.29 || >=1.31.0-0".parse()?;
/// assert!(constraint.matches(&"1.29.7".parse()?));
/// assert!(constraint.matches(&"1.31.0-rc.1".parse()?));
/// assert!(!constraint.matches(&"1.29.0-rc.1".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    text: Box<str>,
    set: VersionSet,
}

/// Why a text is not a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConstraintError {
    /// Masterminds refuses it too.
    #[error("expected a constraint such as `>= 1.29.0` or `1.28.* || 1.30.*`")]
    Syntax,
    /// Masterminds reads the bars as part of a version.
    #[error("KKP misreads an `A - B` range that touches `||`; put spaces around `||`")]
    RangeTouchesOr,
    /// No union of intervals holds the versions that it matches.
    #[error("`!=` cannot take both a wildcard and a pre-release")]
    WildcardPrerelease,
}

impl Constraint {
    pub(crate) fn parse(text: &str, dialect: Dialect) -> Result<Self, ConstraintError> {
        let last = text.matches("||").count();
        let groups = text.split("||").enumerate();
        let groups = groups
            .map(|(index, text)| dialect.matching_all(&terms(text, index > 0, index < last)?));
        let groups = groups.collect::<Result<Vec<_>, _>>()?;
        Ok(Self {
            text: text.into(),
            set: VersionSet::union_of(&groups.iter().collect::<Vec<_>>()),
        })
    }

    /// Whether `version` satisfies the constraint.
    pub fn matches(&self, version: &Version) -> bool {
        self.set.contains(version)
    }

    /// The versions that satisfy the constraint.
    pub fn set(&self) -> &VersionSet {
        &self.set
    }

    /// Gives up the spelling and keeps the set.
    pub fn into_set(self) -> VersionSet {
        self.set
    }
}

impl FromStr for Constraint {
    type Err = ConstraintError;

    fn from_str(text: &str) -> Result<Self, ConstraintError> {
        Self::parse(text, Dialect::Masterminds)
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Longest first, so that `>=` is not read as `>`.
const OPERATORS: [&str; 11] = ["!=", ">=", "=>", "<=", "=<", "~>", ">", "<", "=", "~", "^"];

/// An operator, and the version that it compares with.
type Comparison = (&'static str, Operand);

/// The terms between two `||`.
fn terms(text: &str, after_or: bool, before_or: bool) -> Result<Vec<Comparison>, ConstraintError> {
    let mut terms = Vec::new();
    let mut rest = text.trim_ascii_start();
    let mut touches_or = after_or && rest.len() == text.len();
    // Masterminds swallows the space before a range, so a space alone does not separate one.
    let mut range_allowed = true;
    loop {
        let operator =
            OPERATORS.into_iter().find(|operator| rest.starts_with(operator)).unwrap_or("");
        let first;
        (first, rest) = Operand::take(rest[operator.len()..].trim_ascii_start())?;
        let after_dash = rest.trim_ascii_start().strip_prefix('-');
        match after_dash.filter(|rest| rest.starts_with(is_space) && operator.is_empty()) {
            Some(after_dash) if range_allowed => {
                let last;
                (last, rest) = Operand::take(after_dash.trim_ascii_start())?;
                if touches_or || (before_or && rest.is_empty()) {
                    return Err(ConstraintError::RangeTouchesOr);
                }
                terms.extend([(">=", first), ("<=", last)]);
            }
            _ => {
                terms.push((operator, first));
                range_allowed = false;
            }
        }
        touches_or = false;
        rest = rest.trim_ascii_start();
        if let Some(after_comma) = rest.strip_prefix(',') {
            rest = after_comma.trim_ascii_start();
            range_allowed = true;
        } else if rest.is_empty() {
            break;
        }
    }
    Ok(terms)
}

impl Dialect {
    fn matching_all(self, terms: &[Comparison]) -> Result<VersionSet, ConstraintError> {
        let excluded =
            terms.iter().map(|(operator, operand)| Ok(operand.set(operator, self)?.complement()));
        let excluded = excluded.collect::<Result<Vec<_>, _>>()?;
        let set = VersionSet::union_of(&excluded.iter().collect::<Vec<_>>()).complement();
        let names_prerelease = terms.iter().any(|(_, operand)| operand.version.is_prerelease());
        Ok(if names_prerelease || self == Self::Ordered {
            set.in_dialect(self)
        } else {
            set.releases()
        })
    }
}

fn is_space(c: char) -> bool {
    c.is_ascii_whitespace()
}

/// The version in a term, with zeros from its first wildcard or missing part on.
struct Operand {
    version: Version,
    wildcard: Option<Precision>,
}

impl Operand {
    fn take(text: &str) -> Result<(Self, &str), ConstraintError> {
        let end = text.find(|c| is_space(c) || c == ',').unwrap_or(text.len());
        let (word, rest) = text.split_at(end);
        Ok((Self::parse(word).ok_or(ConstraintError::Syntax)?, rest))
    }

    fn parse(word: &str) -> Option<Self> {
        let (core, suffix) = split_suffix(word);
        let mut parts = core.split('.');
        let mut numbers = [0; 3];
        let mut wildcard = None;
        for (number, part) in
            numbers.iter_mut().zip([Precision::Major, Precision::Minor, Precision::Patch])
        {
            let text = parts.next().unwrap_or("*");
            if text.is_empty() || !text.bytes().all(|byte| b"0123456789xX*".contains(&byte)) {
                return None;
            } else if matches!(text, "x" | "X" | "*") {
                wildcard.get_or_insert(part);
            } else if wildcard.is_none() {
                *number = text.parse().ok()?;
            }
        }
        let version = Version::with_suffix(numbers.into(), suffix)?;
        parts.next().is_none().then_some(Self { version, wildcard })
    }

    /// What the term matches, pre-releases included. The odd cases are Masterminds' own.
    fn set(&self, operator: &str, dialect: Dialect) -> Result<VersionSet, ConstraintError> {
        let version = &*dialect.reading(&self.version);
        let (major, minor, _) = version.numbers;
        let at_least = VersionSet::at_least(version);
        let after = |part| match dialect {
            Dialect::Masterminds => VersionSet::after_line(version, part),
            Dialect::Ordered => VersionSet::from_next_line(version, part),
        };
        let exactly = || VersionSet::of(std::slice::from_ref(version));
        Ok(match (operator, self.wildcard) {
            (">=" | "=>", _) => at_least,
            ("<", _) => at_least.complement(),

            (">", None | Some(Precision::Major)) => VersionSet::above(version),
            (">", Some(Precision::Minor)) => after(Precision::Major),
            (">", Some(Precision::Patch)) => after(Precision::Minor),

            ("<=" | "=<", None) => VersionSet::above(version).complement(),
            ("<=" | "=<", Some(Precision::Minor)) => after(Precision::Major).complement(),
            ("<=" | "=<", Some(_)) => after(Precision::Minor).complement(),

            ("!=", None | Some(Precision::Major)) => exactly().complement(),
            ("!=", _) if dialect == Dialect::Ordered => self.set("=", dialect)?.complement(),
            ("!=", Some(Precision::Minor)) => {
                let line = VersionSet::from_first_prerelease(version.numbers);
                line.without(&after(Precision::Major)).complement()
            }
            ("!=", _) if version.is_prerelease() => {
                return Err(ConstraintError::WildcardPrerelease);
            }
            ("!=", _) => at_least.without(&after(Precision::Minor)).releases().complement(),

            ("^", _) if major > 0 => at_least.without(&after(Precision::Major)),
            ("^", None | Some(Precision::Major)) if minor == 0 => {
                at_least.without(&after(Precision::Patch))
            }
            ("" | "=", None) => exactly(),

            // What is left reads as a tilde.
            (_, Some(Precision::Minor)) => at_least.without(&after(Precision::Major)),
            (_, None | Some(Precision::Major)) if version.numbers == (0, 0, 0) => at_least,
            _ => at_least.without(&after(Precision::Minor)),
        })
    }
}
