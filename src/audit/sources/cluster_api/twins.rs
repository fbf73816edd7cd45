//! A cluster counts once only if it, and all of its objects, are given twice unchanged.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};

use crate::audit::flags::Source;
use crate::audit::object::index::{Id, Index};

pub(crate) struct Twins<'a, 'o> {
    index: &'a Index<'o>,
    in_source: HashSet<(u64, &'o Source)>,
    /// For each namespace and name, the objects that its first cluster uses.
    first: HashMap<(&'o str, &'o str), Vec<Id>>,
    others: HashSet<u64>,
}

impl<'a, 'o> Twins<'a, 'o> {
    pub fn new(index: &'a Index<'o>) -> Self {
        let (first, in_source, others) = Default::default();
        Self { index, first, in_source, others }
    }

    /// Such a twin's references lead to the same objects, so it need not be read.
    pub fn is_repeat_in_its_source(&mut self, id: Id) -> bool {
        let source = &self.index.objects[id].location.source;
        self.index.has_namesakes(id) && !self.in_source.insert((self.index.fingerprint(id), source))
    }

    pub fn is_repeat(&mut self, id: Id, mut used: Vec<Id>) -> bool {
        used.push(id);
        let name = (&*self.index.objects[id].namespace, &*self.index.objects[id].name);
        let Some(first) = self.first.get(&name) else {
            self.first.insert(name, used);
            return false;
        };
        let fingerprints =
            |ids: &[Id]| BTreeSet::from_iter(ids.iter().map(|&id| self.index.fingerprint(id)));
        let own = fingerprints(&used);
        own.is_subset(&fingerprints(first))
            || !self.others.insert(self.others.hasher().hash_one(&own))
    }
}
