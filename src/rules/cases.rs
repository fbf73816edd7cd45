//! Exhaustive case analysis: every input, in as few cases as a judgement needs.

use std::collections::BTreeSet;
use std::fmt;

use super::{Budget, Fact, Facts, Space, TooLarge, Values};
use crate::VersionSet;

/// Facts that must all lie within their values. The others are free.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions(pub Vec<(Fact, Values)>);

/// What comes of every input that meets some conditions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case<T> {
    /// The conditions.
    pub when: Conditions,
    /// What comes of them.
    pub then: T,
}

impl Conditions {
    /// The values that `fact` is held to, unless it is free.
    pub fn get(&self, fact: Fact) -> Option<&Values> {
        self.0.iter().find(|(held, _)| *held == fact).map(|(_, values)| values)
    }

    /// The versions that `fact` is held to, unless it is free.
    pub fn versions(&self, fact: Fact) -> Option<&VersionSet> {
        let Values::Versions(set) = self.get(fact)? else { return None };
        Some(set)
    }

    fn is_disjoint(&self, other: &Self) -> bool {
        self.0
            .iter()
            .any(|(fact, values)| other.get(*fact).is_some_and(|it| it.is_disjoint(values)))
    }
}

impl fmt::Display for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |hosts: &BTreeSet<String>| Vec::from_iter(hosts.iter().cloned()).join(", ");
        for (index, (fact, values)) in self.0.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { " and " })?;
            match values {
                Values::Flag(true) => write!(f, "{fact}"),
                Values::Flag(false) => write!(f, "not {fact}"),
                Values::Versions(set) => write!(f, "{fact} in [{set}]"),
                Values::Hosts(hosts) => write!(f, "{fact} in [{}]", list(hosts)),
                Values::OtherHosts(hosts) => write!(f, "{fact} not in [{}]", list(hosts)),
            }?;
        }
        Ok(())
    }
}

/// Disjoint cases that cover every way to complete `facts`.
///
/// `judge` names a fact when it cannot do without it. Classes that fare alike are joined again.
pub(crate) fn cases<'a, T: PartialEq>(
    space: &'a Space,
    facts: Facts<'a>,
    budget: &Budget,
    judge: &mut impl FnMut(&Facts) -> Result<T, Fact>,
) -> Result<Vec<Case<T>>, TooLarge> {
    const STEPS_PER_CASE: usize = 8;
    budget.spend(STEPS_PER_CASE);
    budget.check()?;
    let fact = match judge(&facts) {
        Ok(then) => return Ok(vec![Case { when: Conditions::default(), then }]),
        Err(fact) => fact,
    };
    let mut groups: Vec<(Vec<&Values>, Vec<Case<T>>)> = Vec::new();
    for class in space.classes(fact) {
        let below = cases(space, class.assume(fact, &facts), budget, judge)?;
        budget.spend(groups.len());
        match groups.iter_mut().find(|(_, other)| *other == below) {
            Some((classes, _)) => classes.push(&class.values),
            None => groups.push((vec![&class.values], below)),
        }
    }
    let matters = groups.len() > 1;
    for (classes, below) in groups.iter_mut().filter(|_| matters) {
        let values = Values::union(classes);
        below.iter_mut().for_each(|case| case.when.0.insert(0, (fact, values.clone())));
    }
    Ok(groups.into_iter().flat_map(|(_, below)| below).collect())
}

/// Drops each condition that its case's outcome does not need. The cases may then overlap.
pub(crate) fn widen<T: Clone + PartialEq>(
    cases: &[Case<T>],
    budget: &Budget,
) -> Result<Vec<Case<T>>, TooLarge> {
    let mut widened = Vec::new();
    for mut case in cases.iter().cloned() {
        for index in (0..case.when.0.len()).rev() {
            budget.spend(cases.len());
            budget.check()?;
            let condition = case.when.0.remove(index);
            if cases.iter().any(|it| it.then != case.then && !it.when.is_disjoint(&case.when)) {
                case.when.0.insert(index, condition);
            }
        }
        case.when.0.sort_by_key(|(fact, _)| *fact);
        if !widened.contains(&case) {
            widened.push(case);
        }
    }
    Ok(widened)
}
