//! The ways in which a setting is spelled on a line, and what only looks like one.

use std::ops::Range;

use super::super::collector::go_bool;
use super::super::history::{History, Term};
use super::lines::Lines;
use super::names::{is_in_word, words};
use super::vocabulary::{Vocabulary, first_of, has_any};

const QUOTES: [char; 3] = ['"', '\'', '\\'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Notation {
    /// It cannot be mistaken: a flag with its dashes, a feature gate, or an admission plugin.
    Plain,
    /// `flag: value` and the like, which may as well be a label.
    Undashed,
    /// RKE2's own name for the cloud provider, which it translates.
    Rke2Name,
    KubesprayVariable,
}

/// A setting on a line, whose component is not yet known.
pub(super) struct Spelled<'h, 't> {
    /// Where on its line it starts.
    pub at: usize,
    pub term: &'h Term,
    /// `None` if it is a variable.
    pub value: Option<&'t str>,
    pub spelling: Notation,
}

/// A name that the search looks for, where it stands as a whole word.
struct Hit<'t> {
    before: &'t str,
    name: &'t str,
    after: &'t str,
}

pub(super) fn settings_on<'h, 't>(
    history: &'h History,
    lines: &Lines<'t>,
    place: usize,
) -> Vec<Spelled<'h, 't>> {
    let line = lines[place].text;
    let mut found = history.needles().find_iter(line).peekable();
    if found.peek().is_none() {
        return Vec::new();
    }
    let quoted_from = quotation_start(&history.vocabulary, line);
    let labels_from = first_of(line, &history.vocabulary.label_keys).unwrap_or(line.len());
    let patterns = sed_patterns(line);
    let is_in_pattern = |at| {
        patterns
            .get(patterns.partition_point(|pattern| pattern.end <= at))
            .is_some_and(|pattern| pattern.contains(&at))
    };

    let hits = found.filter(|found| found.start() < quoted_from && !is_in_pattern(found.start()));
    let hits = hits.map(|found| Hit {
        before: &line[..found.start()],
        name: &line[found.range()],
        after: &line[found.end()..],
    });
    let settings =
        hits.filter(Hit::is_whole_word).filter_map(|hit| hit.setting(history, lines, place));
    settings
        .filter(|setting| setting.spelling != Notation::Undashed || setting.at < labels_from)
        .collect()
}

/// From where on a line only talks of flags, as a sentence or a clean-up script does.
fn quotation_start(vocabulary: &Vocabulary, line: &str) -> usize {
    let is_prose = |word: &str| vocabulary.prose.iter().any(|own| own.eq_ignore_ascii_case(word));
    let prose =
        words(line).find(|(at, word)| is_prose(word) && line[at + word.len()..].starts_with(' '));
    let starts = prose.map(|(at, _)| at).into_iter().chain(first_of(line, &vocabulary.clean_up));
    starts.min().unwrap_or(line.len())
}

/// What a `sed` on the line looks for, in order: the `A` of each `s/A/B/` and of each `/A/`.
fn sed_patterns(line: &str) -> Vec<Range<usize>> {
    let Some((mut at, _)) = words(line).find(|(_, word)| *word == "sed") else { return Vec::new() };
    let bytes = line.as_bytes();
    let closing = |from: usize, delimiter| {
        (from..bytes.len()).find(|&end| bytes[end] == delimiter && bytes[end - 1] != b'\\')
    };
    let mut patterns = Vec::new();
    while at < bytes.len() {
        let (start, delimiter, has_replacement) = match bytes[at..] {
            [b'\'' | b'"' | b';' | b' ', b's', delimiter, ..]
                if b"/|#@,:~!+%".contains(&delimiter) =>
            {
                (at + 3, delimiter, true)
            }
            [b'\'' | b'"' | b';', b'/', ..] => (at + 2, b'/', false),
            _ => {
                at += 1;
                continue;
            }
        };
        let Some(end) = closing(start, delimiter) else { break };
        patterns.push(start..end);
        at = if has_replacement { closing(end + 1, delimiter).unwrap_or(bytes.len()) } else { end };
    }
    patterns
}

impl<'t> Hit<'t> {
    fn has_dashes(&self) -> bool {
        self.before.ends_with("--")
    }

    /// A `\n` in a string parts two words too.
    fn is_whole_word(&self) -> bool {
        let before = self.before.strip_suffix("--").unwrap_or(self.before);
        (!before.ends_with(is_in_word) || before.ends_with("\\n"))
            && !self.after.starts_with(is_in_word)
    }

    fn setting<'h>(
        &self,
        history: &'h History,
        lines: &Lines<'t>,
        place: usize,
    ) -> Option<Spelled<'h, 't>> {
        let spelled =
            |term, value, spelling| Some(Spelled { at: self.before.len(), term, value, spelling });
        let provider = history.cloud_provider();
        if self.name == history.vocabulary.rke2_name {
            return spelled(
                provider,
                literal(self.assigned().or(self.next_word())?),
                Notation::Rke2Name,
            );
        } else if self.name == history.vocabulary.kubespray_variable {
            let is_set_there = self.before.is_empty()
                || self.before.trim_end_matches([' ', '"', '\'']).ends_with(" -e");
            let value = literal(self.assigned()?)
                .filter(|value| is_set_there && provider.values.iter().any(|named| named == value));
            return spelled(provider, Some(value?), Notation::KubesprayVariable);
        }
        let Some(term) = history.term(self.name) else {
            return spelled(
                self.list_flag(history, lines, place)?,
                Some(self.name),
                Notation::Plain,
            );
        };
        if term.is_gate {
            let state = literal(self.assigned()?);
            let is_on = state.map(|state| go_bool(state).ok_or(())).transpose().ok()?;
            spelled(term, is_on.map(|is_on| if is_on { "true" } else { "false" }), Notation::Plain)
        } else if self.has_dashes() {
            spelled(term, self.assigned().or(self.next_word()).and_then(literal), Notation::Plain)
        } else {
            let assigned = self.assigned().filter(|_| !self.before.ends_with('/'));
            let value = literal(assigned.or_else(|| self.paired_value(lines, place))?);
            spelled(term, value, Notation::Undashed).filter(|_| value != Some("null"))
        }
    }

    /// What follows its `=` or `:`.
    fn assigned(&self) -> Option<&'t str> {
        let after = self.after.trim_start_matches(QUOTES);
        match after.trim_start().split_at_checked(1)? {
            // A shell's `--flag= --other` has an empty value.
            ("=", _) if after.starts_with("= ") => Some("''"),
            ("=", value) if !value.starts_with(['=', '~']) => Some(value.trim_start()),
            (":", value) if !value.starts_with('/') => Some(value.trim_start()),
            _ => None,
        }
    }

    /// The value of `--flag value`.
    fn next_word(&self) -> Option<&'t str> {
        let next = self.after.trim_start_matches([' ', ',', '"', '\'']);
        Some(next).filter(|next| self.has_dashes() && !next.starts_with('-'))
    }

    /// The `value` that goes with `name: flag`, or with a JSON patch's `path: /.../flag`.
    fn paired_value(&self, lines: &Lines<'t>, place: usize) -> Option<&'t str> {
        const LONGEST_PATH: usize = 300;
        let near = &self.before
            [self.before.floor_char_boundary(self.before.len().saturating_sub(LONGEST_PATH))..];
        let is_name = near.trim_end_matches([' ', '"', '\'', ':', '=']).ends_with("name");
        let is_path =
            near.ends_with('/') && near.contains("path") && !self.after.starts_with(['/', '.']);
        let after = &self.after[..self.after.floor_char_boundary(LONGEST_PATH)];
        let others = lines
            .item_around(place)
            .map(|line| line.text)
            .filter(|text| text.len() <= 2 * LONGEST_PATH);
        let texts: Vec<_> = [after].into_iter().chain(others).collect();
        let only_looks = texts
            .iter()
            .filter_map(|text| value_of("op", text))
            .any(|op| matches!(literal(op), Some("remove" | "test")));
        texts
            .iter()
            .find_map(|text| value_of("value", text))
            .filter(|_| (is_name || is_path) && !only_looks)
    }

    /// The flag that it is an item of, which stands on its line, the line above, or its parent.
    fn list_flag<'h>(&self, history: &'h History, lines: &Lines, place: usize) -> Option<&'h Term> {
        const LONGEST_LIST: usize = 2000;
        let near = |text: &str| {
            text[text.floor_char_boundary(text.len().saturating_sub(LONGEST_LIST))..]
                .replace('_', "-")
        };
        let above = [place.checked_sub(1), lines[place].parent]
            .into_iter()
            .flatten()
            .map(|above| lines[above].text);
        [self.before].into_iter().chain(above).map(near).find_map(|text| {
            let flags = history
                .terms
                .values()
                .filter(|term| term.items.iter().any(|item| item == self.name));
            flags
                .filter_map(|flag| Some((text.rfind(&*flag.name)?, flag)))
                .max_by_key(|(at, _)| *at)
                .map(|(_, flag)| flag)
        })
    }
}

/// What follows `key:` or `key =` in the text.
fn value_of<'t>(key: &str, text: &'t str) -> Option<&'t str> {
    let mut keys = words(text).filter(|(_, word)| *word == key);
    keys.find_map(|(at, _)| {
        Some(
            text[at + key.len()..]
                .trim_start_matches([' ', '"', '\''])
                .strip_prefix([':', '='])?
                .trim_start(),
        )
    })
}

/// The word that a text starts with, unless it is a variable, a placeholder in capitals, or missing.
fn literal(text: &str) -> Option<&str> {
    let unquoted = text.trim_start_matches(QUOTES);
    let is_path = unquoted.starts_with('/');
    let end = unquoted.find(|c| !(is_in_word(c) || is_path && c == '/'));
    let (word, rest) = unquoted.split_at(end.unwrap_or(unquoted.len()));
    if word.is_empty() {
        return (text.starts_with("\"\"") || text.starts_with("''")).then_some("");
    }
    // `var.name` is a variable, but a path may have a dot.
    let goes_on = rest.starts_with(['$', '{', '%', '(', '[']) || rest.starts_with('.') && !is_path;
    let is_placeholder = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    (!goes_on && !is_placeholder).then_some(word)
}

/// Whether the key is one that holds labels.
pub(super) fn is_label_key(vocabulary: &Vocabulary, key: &str) -> bool {
    has_any(key, &vocabulary.label_keys)
}
