//! Which variables some templates may look at.

use std::collections::BTreeSet;

/// Paths into the data, each standing for all that lies below it. The empty one is everything.
#[derive(Clone, Debug, Default)]
pub(super) struct Reads(BTreeSet<Vec<String>>);

impl Reads {
    pub fn note(&mut self, keys: &[impl AsRef<str>]) {
        self.0.insert(keys.iter().map(|key| key.as_ref().into()).collect());
    }

    pub fn add(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub fn paths(&self) -> impl Iterator<Item = &[String]> {
        self.0.iter().map(Vec::as_slice)
    }

    pub fn is_everything(&self) -> bool {
        self.0.first().is_some_and(Vec::is_empty)
    }

    /// Whether they may see the value at this path, or a part of it.
    pub fn reaches(&self, path: &[&str]) -> bool {
        self.paths().any(|read| read.iter().zip(path).all(|(own, other)| own == other))
    }
}
