//! The labels of a cluster, a machine or a Node, of which some may be unknown.

use compact_str::CompactString;

use super::view::View;
use crate::tree::has_variable;

/// What is known of one label.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Label {
    Absent,
    Is(CompactString),
    Unknown,
}

impl Label {
    pub fn of_text(value: &str) -> Self {
        if has_variable(value) { Self::Unknown } else { Self::Is(value.into()) }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    /// Of a repeated key, the last counts.
    listed: Vec<(CompactString, Label)>,
    /// A key that is not listed is unknown if it starts with one of these, and else absent.
    open_prefixes: Vec<&'static str>,
}

impl Labels {
    /// Any label may be there, with any value.
    pub fn unknown() -> Self {
        Self::default().open_below("")
    }

    /// The labels at `path`.
    pub fn read(parent: View, path: &str) -> Self {
        let Ok(entries) = parent.entries_at(path) else { return Self::unknown() };
        entries.into_iter().fold(Self::default(), |labels, (key, value)| match value.word() {
            _ if has_variable(key) => labels.open_below(""),
            Ok(value) => labels.with(key, Label::of_text(value)),
            Err(_) => labels.with(key, Label::Unknown),
        })
    }

    pub fn with(mut self, key: &str, label: Label) -> Self {
        self.listed.push((key.into(), label));
        self
    }

    /// There may be more labels whose keys start so.
    pub fn open_below(mut self, prefix: &'static str) -> Self {
        self.open_prefixes.push(prefix);
        self
    }

    pub fn get(&self, key: &str) -> &Label {
        match self.listed.iter().rfind(|(listed, _)| listed == key) {
            Some((_, label)) => label,
            None if self.open_prefixes.iter().any(|open| key.starts_with(open)) => &Label::Unknown,
            None => &Label::Absent,
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.listed.iter().map(|(key, _)| key.as_str())
    }

    pub(super) fn is_open(&self) -> bool {
        !self.open_prefixes.is_empty()
    }
}
