//! The version lists in force, prepared for the questions that KKP asks of them.

use std::fmt;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use serde::ser::{Serialize, Serializer};

use super::Engine;
use crate::kkp::objects::{
    Condition, Incompatibility, Operation, Provider, Query, Update, VersionLists,
};
use crate::{Version, VersionSet};

#[derive(Clone, Debug)]
pub(in crate::kkp) struct Lists {
    /// Ascending, and each once.
    pub versions: Arc<[Version]>,
    pub updates: Vec<Update>,
    pub incompatibilities: Vec<Incompatibility>,
    /// By provider, operation and condition, the versions that some incompatibility hits.
    forbidden: Vec<[[VersionSet; 3]; 3]>,
    /// Those of `versions` that a route need consider.
    pub(super) stops: OnceLock<Vec<Version>>,
}

impl Lists {
    pub fn new(
        VersionLists { mut versions, updates, provider_incompatibilities }: VersionLists,
    ) -> Self {
        versions.sort();
        versions.dedup();
        let incompatibilities = provider_incompatibilities;
        let union = |query| {
            let hits = incompatibilities.iter().filter(|entry| entry.applies_to(query));
            VersionSet::union_of(&hits.map(|entry| entry.version.set()).collect::<Vec<_>>())
        };
        let of_provider = |&provider| {
            std::array::from_fn(|operation| {
                let operation = Operation::ALL[operation];
                std::array::from_fn(|condition| {
                    union((provider, operation, Condition::ALL[condition]))
                })
            })
        };
        let forbidden = Provider::ALL.iter().map(of_provider).collect();
        Self {
            versions: versions.into(),
            updates,
            incompatibilities,
            forbidden,
            stops: OnceLock::new(),
        }
    }

    #[inline]
    pub fn forbidden(&self, (provider, operation, condition): Query) -> &VersionSet {
        &self.forbidden[provider as usize][operation as usize][condition as usize]
    }

    #[inline]
    pub fn unsupported(&self, provider: Provider) -> &VersionSet {
        self.forbidden((provider, Operation::Support, Condition::ExternalCloudProvider))
    }

    /// The first entry that hits `version`.
    pub fn entry_hitting(&self, query: Query, version: &Version) -> Option<&Incompatibility> {
        let mut entries = self.incompatibilities.iter();
        entries.find(|entry| entry.applies_to(query) && entry.version.matches(version))
    }

    pub fn offers(&self, version: &Version) -> bool {
        self.versions.binary_search(version).is_ok()
    }

    /// Whether KKP's installer moves to these lists while a cluster has this version.
    pub fn passes_installer(&self, version: &Version) -> bool {
        self.offers(version)
            || self.updates.iter().any(|update| update.automatic && update.from.matches(version))
    }

    /// Where updates lead, whatever is on offer and whatever the incompatibilities say.
    pub fn reach(&self, from: &Version) -> VersionSet {
        let updates = self.updates.iter().filter(|update| update.from.matches(from));
        VersionSet::union_of(&updates.map(|update| update.to.set()).collect::<Vec<_>>())
    }

    pub fn updates(&self, provider: Provider, condition: Condition, from: &Version) -> Updates {
        let forbidden = self.forbidden((provider, Operation::Upgrade, condition));
        let allowed = self.reach(from).without(forbidden);
        Updates { offered: self.versions.clone(), allowed, from: from.clone() }
    }
}

/// What the built-in incompatibilities forbid and those in force do not, in words.
pub(in crate::kkp) fn dropped_guards(engine: &Engine) -> Vec<String> {
    let built_in = engine.release.built_in_lists().provider_incompatibilities;
    let mut dropped = IndexMap::<_, Vec<&str>>::new();
    for (index, entry) in built_in.iter().enumerate() {
        for query in engine.rules.operation_queries().filter(|&query| entry.applies_to(query)) {
            let (provider, operation, condition) = query;
            let open = entry.version.set().without(engine.lists.forbidden(query));
            if !open.is_empty() {
                dropped
                    .entry((index, operation, condition, open))
                    .or_default()
                    .push(provider.name());
            }
        }
    }
    let describe = |((_, operation, condition, open), providers): (_, Vec<_>)| {
        format!("{operation} at {open} under {condition} for {}", providers.join(", "))
    };
    dropped.into_iter().map(describe).collect()
}

/// The versions that a cluster may be updated to. They are listed only when they are asked for.
#[derive(Clone)]
pub struct Updates {
    offered: Arc<[Version]>,
    allowed: VersionSet,
    from: Version,
}

impl Updates {
    /// The versions, ascending.
    pub fn iter(&self) -> impl Iterator<Item = &Version> {
        self.offered.iter().filter(|version| self.allows(version))
    }

    /// Whether the version is among them.
    pub fn contains(&self, version: &Version) -> bool {
        self.allows(version) && self.offered.binary_search(version).is_ok()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    fn allows(&self, version: &Version) -> bool {
        self.allowed.contains(version) && *version != self.from
    }
}

impl PartialEq for Updates {
    fn eq(&self, other: &Self) -> bool {
        let is_same = Arc::ptr_eq(&self.offered, &other.offered)
            && (&self.allowed, &self.from) == (&other.allowed, &other.from);
        is_same || self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Updates {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Updates {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}
