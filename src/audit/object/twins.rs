//! What is given twice counts once.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

/// Drops each item that adds nothing to another of its name: its `parts` are those of an earlier
/// one, or are only some of the fullest one's. Gives back those that were dropped.
///
/// Parts are worked out only where a name is shared.
pub(crate) fn drop_twins<T, Name: Hash + Eq, Part: Hash + Ord>(
    items: &mut Vec<T>,
    name: impl Fn(&T) -> Name,
    parts: impl Fn(&T) -> Vec<Part>,
) -> Vec<T> {
    let mut first_of_name = HashMap::default();
    let mut namesakes = HashMap::<usize, Vec<usize>>::default();
    for (place, item) in items.iter().enumerate() {
        let first = *first_of_name.entry(name(item)).or_insert(place);
        if first != place {
            namesakes.entry(first).or_insert_with(|| vec![first]).push(place);
        }
    }

    let mut twins = HashSet::default();
    for places in namesakes.values() {
        let all: Vec<_> = places.iter().map(|&place| sorted(parts(&items[place]))).collect();
        let fullest = all.iter().max_by_key(|parts| parts.len()).map_or(&[][..], Vec::as_slice);
        let mut seen = HashSet::default();
        for (&place, own) in places.iter().zip(&all) {
            let is_within_fullest = own.len() < fullest.len()
                && own.iter().all(|part| fullest.binary_search(part).is_ok());
            if is_within_fullest || !seen.insert(own) {
                twins.insert(place);
            }
        }
    }

    let mut places = 0..;
    items.extract_if(.., |_| places.next().is_some_and(|place| twins.contains(&place))).collect()
}

fn sorted<Part: Ord>(mut parts: Vec<Part>) -> Vec<Part> {
    parts.sort();
    parts.dedup();
    parts
}
