//! The classes of values that a table cannot tell apart.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::table::Test;
use super::{Fact, Facts, Rule};
use crate::{Fault, Faults, Version, VersionSet};

/// The rules are too many, or too intricate, to be analysed exactly in good time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("too large to analyse: merge rules or entries, or use fewer distinct version ranges")]
#[non_exhaustive]
pub struct TooLarge;

impl From<TooLarge> for Faults {
    fn from(error: TooLarge) -> Self {
        Fault::invalid(error.to_string()).into()
    }
}

/// The steps left to one analysis; all of them take well under a second.
pub(crate) struct Budget(Cell<usize>);

impl Budget {
    pub fn new() -> Self {
        Self(Cell::new(30_000_000))
    }

    pub fn spend(&self, steps: usize) {
        self.0.set(self.0.get().saturating_sub(steps));
    }

    pub fn check(&self) -> Result<(), TooLarge> {
        if self.0.get() == 0 { Err(TooLarge) } else { Ok(()) }
    }
}

/// Some of the values that a fact can take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Values {
    /// True, or false.
    Flag(bool),
    /// These versions.
    Versions(VersionSet),
    /// These hosts.
    Hosts(BTreeSet<String>),
    /// Every host but these.
    OtherHosts(BTreeSet<String>),
}

impl Values {
    /// Joins some classes of one fact.
    pub(super) fn union(classes: &[&Self]) -> Self {
        let (mut versions, mut hosts, mut other) = (Vec::new(), BTreeSet::new(), None);
        for class in classes {
            match class {
                Self::Flag(flag) => return Self::Flag(*flag),
                Self::Versions(set) => versions.push(set),
                Self::Hosts(listed) => hosts.extend(listed.iter().cloned()),
                Self::OtherHosts(excluded) => other = Some(excluded),
            }
        }
        match other {
            Some(excluded) => Self::OtherHosts(excluded - &hosts),
            None if versions.is_empty() => Self::Hosts(hosts),
            None => Self::Versions(VersionSet::union_of(&versions)),
        }
    }

    pub(super) fn is_disjoint(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flag(a), Self::Flag(b)) => a != b,
            (Self::Versions(a), Self::Versions(b)) => a.is_disjoint(b),
            (Self::Hosts(a), Self::Hosts(b)) => a.is_disjoint(b),
            (Self::Hosts(hosts), Self::OtherHosts(excluded))
            | (Self::OtherHosts(excluded), Self::Hosts(hosts)) => hosts.is_subset(excluded),
            _ => false,
        }
    }

    pub(crate) fn example_version(&self) -> Option<Version> {
        let Self::Versions(set) = self else { return None };
        set.example()
    }

    pub(crate) fn example_host(&self) -> Option<String> {
        match self {
            Self::Hosts(hosts) => hosts.first().cloned(),
            Self::OtherHosts(excluded) => (1..)
                .map(|number| format!("keystone{number}.example.org"))
                .find(|host| !excluded.contains(host)),
            _ => None,
        }
    }
}

/// Values that every rule treats alike, with one that stands for them all.
#[derive(Clone, Debug)]
pub(crate) struct Class {
    pub values: Values,
    version: Option<Version>,
    host: Option<String>,
}

static FLAGS: [Class; 2] = [
    Class { values: Values::Flag(false), version: None, host: None },
    Class { values: Values::Flag(true), version: None, host: None },
];

impl Class {
    fn new(values: Values) -> Self {
        Self { version: values.example_version(), host: values.example_host(), values }
    }

    /// Supplies the missing `fact`.
    pub fn assume<'a>(&'a self, fact: Fact, facts: &Facts<'a>) -> Facts<'a> {
        let mut facts = *facts;
        match (fact, &self.values) {
            (_, Values::Flag(flag)) => facts = facts.with(fact, *flag),
            (Fact::Version, _) => facts.version = self.version.as_ref(),
            (Fact::ControlPlaneVersion, _) => facts.control_plane_version = self.version.as_ref(),
            _ => facts.auth_host = self.host.as_deref(),
        }
        facts
    }
}

/// The classes of every fact that a gate may ask about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Space {
    desired: Vec<Class>,
    running: Vec<Class>,
    hosts: Vec<Class>,
}

impl Space {
    pub fn of<'a>(
        rules: impl Iterator<Item = &'a Rule>,
        budget: &Budget,
    ) -> Result<Self, TooLarge> {
        let (mut desired, mut running, mut hosts) = (Vec::new(), Vec::new(), BTreeSet::new());
        for test in rules.flat_map(|rule| &rule.tests) {
            match test {
                Test::Versions(Fact::Version, constraint) => desired.push(constraint.set()),
                Test::Versions(_, constraint) => running.push(constraint.set()),
                Test::Host(listed) => hosts.extend(listed.iter().cloned()),
                _ => {}
            }
        }
        let classes = |sets: Vec<&VersionSet>| {
            Ok(version_classes(partition(vec![VersionSet::all()], sets, budget)?))
        };
        let listed = hosts.iter().map(|host| Values::Hosts([host.clone()].into()));
        let hosts = listed.chain([Values::OtherHosts(hosts.clone())]).map(Class::new).collect();
        Ok(Self { desired: classes(desired)?, running: classes(running)?, hosts })
    }

    /// The space in which membership of `sets` matters too.
    pub fn refined(&self, sets: &[&VersionSet], budget: &Budget) -> Result<Self, TooLarge> {
        let refine = |classes: &[Class]| {
            let parts = classes.iter().filter_map(|class| match &class.values {
                Values::Versions(set) => Some(set.clone()),
                _ => None,
            });
            Ok(version_classes(partition(parts.collect(), sets.iter().copied(), budget)?))
        };
        let (desired, running) = (refine(&self.desired)?, refine(&self.running)?);
        Ok(Self { desired, running, hosts: self.hosts.clone() })
    }

    pub fn classes(&self, fact: Fact) -> &[Class] {
        match fact {
            Fact::Version => &self.desired,
            Fact::ControlPlaneVersion => &self.running,
            Fact::AuthHost => &self.hosts,
            _ => &FLAGS,
        }
    }
}

fn version_classes(parts: Vec<VersionSet>) -> Vec<Class> {
    parts.into_iter().map(Values::Versions).map(Class::new).collect()
}

/// Splits `parts` until each lies wholly inside or outside every one of `sets`.
pub(crate) fn partition<'a>(
    mut parts: Vec<VersionSet>,
    sets: impl IntoIterator<Item = &'a VersionSet>,
    budget: &Budget,
) -> Result<Vec<VersionSet>, TooLarge> {
    for set in sets {
        let (cost, mut outside) = (set.interval_count(), Vec::new());
        for part in &mut parts {
            budget.spend(cost + part.interval_count());
            budget.check()?;
            if !part.is_disjoint(set) && !part.is_subset(set) {
                outside.push(part.without(set));
                *part = part.intersection(set);
            }
        }
        parts.append(&mut outside);
    }
    Ok(parts)
}
