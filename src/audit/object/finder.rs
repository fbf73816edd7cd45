//! Looks for many words at once.

use aho_corasick::{AhoCorasick, AhoCorasickBuilder};

#[expect(clippy::expect_used, reason = "it fails only for more words than any table can hold")]
pub(crate) fn finder<'w>(
    builder: &AhoCorasickBuilder,
    words: impl IntoIterator<Item = &'w str>,
) -> AhoCorasick {
    builder.build(words.into_iter().filter(|word| !word.is_empty())).expect("too many words")
}
