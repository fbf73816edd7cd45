//! Kubernetes' history of cloud settings, from `rules/kubernetes.yaml`.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock, OnceLock};

use compact_str::CompactString;
use indexmap::IndexMap;

use super::arguments::{Arguments, CLOUD_PROVIDER, FEATURE_GATES, LEADER_MIGRATION, PROVIDER_ID};
use super::fatal::{self, FatalRow, Pattern, read_minor};
use super::program::Program;
use super::search::Vocabulary;
use crate::audit::object::Finder;
use crate::rules::expect_platform;
use crate::tree::{self, Field};
use crate::{Faults, Minor};

const TEXT: &str = include_str!("../../../rules/kubernetes.yaml");

/// The cloud settings that stop a Kubernetes component from starting, by version.
#[derive(Debug)]
pub struct History {
    known: RangeInclusive<Minor>,
    pub(super) rows: Vec<FatalRow>,
    /// By their names in lower case.
    pub(super) terms: IndexMap<String, Term, foldhash::fast::RandomState>,
    pub(super) vocabulary: Vocabulary,
    pub(super) needles: OnceLock<Finder>,
}

/// A flag or feature gate that is worth reading.
#[derive(Debug, Default)]
pub(super) struct Term {
    pub name: Arc<str>,
    pub is_gate: bool,
    /// Its value is a list, of which these items matter.
    pub items: Vec<String>,
    /// The values that some row names. If there is none, only its presence matters.
    pub values: Vec<String>,
    /// Whether some row is about it. Any other is a switch, which only qualifies rows.
    pub is_judged: bool,
}

impl History {
    /// The text of the built-in history.
    pub const BUILT_IN: &str = TEXT;

    pub(crate) const PLATFORM: &str = "kubernetes";

    /// The first minor that is judged.
    pub const OLDEST: Minor = fatal::OLDEST;

    /// The built-in history.
    pub fn built_in() -> Arc<Self> {
        static HISTORY: LazyLock<Arc<History>> =
            LazyLock::new(|| tree::built_in(TEXT, History::read).into());
        Arc::clone(&HISTORY)
    }

    /// The minors whose source or release notes it was read from.
    pub fn known(&self) -> &RangeInclusive<Minor> {
        &self.known
    }

    pub(crate) fn newest(&self) -> Minor {
        *self.known.end()
    }

    /// Every minor that is judged, ascending.
    pub(crate) fn minors(&self) -> impl DoubleEndedIterator<Item = Minor> + Clone + use<> {
        (Self::OLDEST.number()..=self.newest().number()).map(Minor::kubernetes)
    }

    /// The flag or gate of this name, in any case, and with `_` for `-`.
    pub(super) fn term(&self, name: &str) -> Option<&Term> {
        let fold = |c: char| if c == '_' { '-' } else { c.to_ascii_lowercase() };
        self.terms.get(&*name.chars().map(fold).collect::<CompactString>())
    }

    /// Whether an argument of this name could matter.
    pub(crate) fn reads(&self, name: &str) -> bool {
        let name = name.split('=').next().unwrap_or_default();
        self.term(name.trim_matches(['-', '+'])).is_some()
    }

    /// The rows that hold for these arguments at some version.
    pub(super) fn rows_for(&self, program: Program, arguments: &Arguments) -> Vec<&FatalRow> {
        let rows = if arguments.0.is_empty() { &[] } else { &self.rows[..] };
        rows.iter().filter(|row| row.programs.contains(&program) && row.holds(arguments)).collect()
    }

    /// Whether the argument could be at fault at some version. No `value` is any.
    pub(super) fn could_be_fatal(&self, program: Program, name: &str, value: Option<&str>) -> bool {
        let rows = self.rows.iter().filter(|row| row.programs.contains(&program));
        let mut culprits =
            rows.flat_map(|row| &row.culprits).filter(|culprit| culprit.name == name);
        culprits.any(|culprit| value.is_none_or(|value| culprit.accepts(value)))
    }

    pub(crate) fn read(root: Field) -> Result<Self, Faults> {
        expect_platform(root, Self::PLATFORM)?;
        root.only(&["format", "platform", "knownFrom", "knownThrough", "fatal", "search"])?;
        let oldest = root.require("knownFrom")?.parse()?;
        let newest = read_minor(root.require("knownThrough")?)?;
        let rows: Vec<Vec<_>> = root.each_at("fatal", FatalRow::read)?;
        let rows = rows.concat();
        let vocabulary = root
            .get("search")?
            .map_or_else(|| Ok(Self::built_in().vocabulary.clone()), Vocabulary::read)?;

        let mut history = Self {
            known: oldest..=newest,
            rows: Vec::new(),
            terms: Default::default(),
            vocabulary,
            needles: OnceLock::new(),
        };
        let always_judged = [CLOUD_PROVIDER, FEATURE_GATES].map(Pattern::any_value);
        for pattern in rows.iter().flat_map(|row| &row.culprits).chain(&always_judged) {
            history.add_term(pattern).is_judged = true;
        }
        let always_read = [LEADER_MIGRATION, PROVIDER_ID].map(Pattern::any_value);
        for pattern in
            rows.iter().flat_map(|row| row.with.iter().chain(&row.unless)).chain(&always_read)
        {
            history.add_term(pattern);
        }
        Ok(Self { rows, ..history })
    }

    fn add_term(&mut self, pattern: &Pattern) -> &mut Term {
        let new =
            || Term { name: (*pattern.name).into(), is_gate: pattern.is_gate, ..Term::default() };
        let term = self.terms.entry(pattern.name.to_ascii_lowercase()).or_insert_with(new);
        let named = if pattern.is_item { &mut term.items } else { &mut term.values };
        for value in pattern.is.iter().chain(&pattern.is_not) {
            if !named.contains(value) {
                named.push(value.clone());
            }
        }
        term
    }
}
