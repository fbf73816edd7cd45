//! Values that are worked out once, and shared between clusters and threads.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

pub(crate) struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// No lock is held while a value is made, so that other threads can go on.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = make();
            lock().entry(key).or_insert(made).clone()
        })
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
