//! Whether the keys that lead to a field pass through a dotted path.

/// Whether these keys lead to the dotted path, or below it.
pub(crate) fn is_at_or_below(keys: &[&str], path: &str) -> bool {
    below(keys, path).is_some()
}

/// The keys that are left once they have passed the dotted path.
pub(crate) fn below<'a, 'k>(keys: &'a [&'k str], path: &str) -> Option<&'a [&'k str]> {
    crate::tree::keys(path).try_fold(keys, |rest, wanted| {
        rest.split_first().filter(|(key, _)| **key == wanted).map(|(_, rest)| rest)
    })
}
