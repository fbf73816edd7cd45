//! Compiled sets, against term-by-term evaluation and the laws of sets.

use ccm_gates::analysis::Spelling;
use ccm_gates::{Constraint, ConstraintError, Version, VersionSet};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::seeded;
use crate::support::strategies::{Point, Terms, boundaries, constraint, point, terms, version};

/// The dialect, one comparison at a time.
fn evaluate(Terms(groups): &Terms, point: &Point) -> bool {
    let holds = |(operator, operand): &(&str, Point)| {
        let version = point.version();
        let floor = operand.version();
        let given = operand.numbers.len();
        let shares = |parts: usize| point.numbers[..parts] == operand.numbers[..parts];
        let is_above = match given {
            3 => version > floor,
            _ => point.numbers[..given] > operand.numbers[..],
        };
        match (*operator, given) {
            (">=", _) => version >= floor,
            ("<", _) => version < floor,
            (">", _) => is_above,
            ("<=", _) => !is_above,
            ("" | "=", 3) => version == floor,
            ("!=", 3) => version != floor,
            ("!=", 2) => !shares(2) || version.is_prerelease(),
            ("!=", _) => !shares(1),
            ("^", _) => version >= floor && shares(1),
            _ => version >= floor && shares(given.min(2)),
        }
    };
    groups.iter().any(|terms| {
        let admits_prereleases = terms.iter().any(|(_, operand)| !operand.pre.is_empty());
        (point.pre.is_empty() || admits_prereleases) && terms.iter().all(holds)
    })
}

fn set(text: &str) -> VersionSet {
    text.parse::<Constraint>().unwrap().into_set()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_set_holds_what_its_terms_match(terms in terms(), points in vec(point(), 20)) {
        let constraint = terms.constraint();
        for point in points {
            let expected = evaluate(&terms, &point);
            prop_assert_eq!(constraint.matches(&point.version()), expected, "{}", point);
        }
    }

    #[test]
    fn set_operations_work_member_by_member(a in constraint(), b in constraint(), v in version()) {
        let in_a = a.matches(&v);
let in_b = b.matches(&v);
let a = a.set();
let b = b.set();
        prop_assert_eq!(a.union(b).contains(&v), in_a || in_b);
        prop_assert_eq!(a.intersection(b).contains(&v), in_a && in_b);
        prop_assert_eq!(a.complement().contains(&v), !in_a);
        prop_assert_eq!(a.is_subset(b), a.without(b).is_empty());
    }

    #[test]
    fn a_set_is_empty_only_without_a_member(a in constraint(), b in constraint()) {
        let rest = a.set().without(b.set());
        match rest.example() {
            Some(member) => prop_assert!(a.matches(&member) && !b.matches(&member)),
            None => prop_assert!(rest.is_empty() && !boundaries().iter().any(|version| rest.contains(version))),
        }
    }

    #[test]
    fn a_printed_version_parses_back(version in version()) {
        prop_assert_eq!(version.to_string().parse(), Ok(version));
    }

    #[test]
    fn a_printed_set_parses_back(a in constraint(), b in constraint()) {
        let parse = |text: Option<String>| text.map_or(VersionSet::empty(), |text| set(&text));
        for original in [a.set().clone(), a.set().releases(), a.set().without(b.set())] {
            let Spelling { constraint, prereleases } = original.spelling();
            let plain = parse(constraint);
let more = parse(prereleases);
            prop_assert_eq!(plain.union(&more.without(&more.releases())), original);
        }
    }
}

#[test]
fn two_spellings_of_one_set_are_equal() {
    assert_eq!(set(">=1.30, <1.33"), set("1.30.x || ~1.31 || 1.32"));
    assert_eq!(set(">1.30.4"), set(">=1.30.5"));
    assert_ne!(set(">=1.30"), set(">=1.30, !=1.31.7"));
}

#[test]
fn what_kkp_would_misread_is_refused() {
    let error = |text: &str| text.parse::<Constraint>().unwrap_err();
    assert_eq!(error("1.28 - 1.29||1.31"), ConstraintError::RangeTouchesOr);
    assert_eq!(error("!=1.29.x-rc.1"), ConstraintError::WildcardPrerelease);
}

#[test]
fn the_largest_numbers_do_not_overflow() {
    let top = Version::new(u64::MAX, u64::MAX, u64::MAX);
    assert!(set(&format!(">{top}")).is_empty());
    assert!(set(&format!("^{top}")).contains(&top));
}
