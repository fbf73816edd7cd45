//! Looks for many words at once.

use aho_corasick::{AhoCorasick, Match, MatchKind, Span, packed};

/// The vectorized searcher is asked for by name. `AhoCorasick` would skip ahead to bytes that it
/// expects to be rare, and those are common in YAML.
#[derive(Debug)]
pub(crate) enum Finder {
    Vectorized(packed::Searcher),
    /// For a processor without vector instructions, or for very many words.
    Automaton(AhoCorasick),
}

impl Finder {
    #[expect(clippy::expect_used, reason = "it fails only for more words than any table can hold")]
    pub fn new<'w>(words: impl IntoIterator<Item = &'w str>) -> Self {
        let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
        let mut builder =
            packed::Config::new().match_kind(packed::MatchKind::LeftmostLongest).builder();
        if let Some(searcher) = builder.extend(&words).build() {
            return Self::Vectorized(searcher);
        }
        let automaton = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(words);
        Self::Automaton(automaton.expect("too many words"))
    }

    pub fn is_match(&self, text: &(impl AsRef<[u8]> + ?Sized)) -> bool {
        self.find_from(text.as_ref(), 0).is_some()
    }

    /// Where each word stands. Of two that start at one place, the longer counts.
    pub fn find_iter(&self, text: &str) -> impl Iterator<Item = Match> {
        let next = |start| self.find_from(text.as_bytes(), start);
        std::iter::successors(next(0), move |found| next(found.end()))
    }

    fn find_from(&self, text: &[u8], start: usize) -> Option<Match> {
        let span = Span { start, end: text.len() };
        match self {
            Self::Vectorized(searcher) => searcher.find_in(text, span),
            Self::Automaton(automaton) => automaton.find(aho_corasick::Input::new(text).span(span)),
        }
    }
}
