//! Why a CCM fails, told by a state in its objects or by a line that it wrote.

use aho_corasick::AhoCorasick;

use super::catalog::{Catalog, required, words_at};
use crate::Faults;
use crate::audit::object::finder;
use crate::tree::Field;

#[derive(Clone, Debug)]
pub(crate) struct Cause {
    /// Its stable name, which several rows may share.
    pub name: String,
    /// Why a container waits, or the reason of an event or a condition.
    states: Vec<String>,
    /// Parts of a line of a log, or of an event's message.
    lines: Vec<String>,
    /// Waiting cannot mend it.
    pub is_lasting: bool,
    pub meaning: String,
    pub remedy: String,
}

impl Cause {
    pub(super) fn read(row: Field) -> Result<Self, Faults> {
        row.only(&["cause", "states", "lines", "lasts", "means", "remedy"])?;
        Ok(Self {
            name: required(row, "cause")?,
            states: words_at(row, "states")?,
            lines: words_at(row, "lines")?,
            is_lasting: row.flag_at("lasts")? == Some(true),
            meaning: required(row, "means")?,
            remedy: required(row, "remedy")?,
        })
    }
}

impl Catalog {
    pub(crate) fn cause_of_state(&self, state: &str) -> Option<&Cause> {
        self.causes.iter().find(|cause| cause.states.iter().any(|known| known == state))
    }

    /// The place of the first row that matches.
    pub(crate) fn cause_of_line(&self, line: &str) -> Option<usize> {
        let all_lines = || self.causes.iter().flat_map(|cause| &cause.lines).map(String::as_str);
        if !self
            .signatures
            .get_or_init(|| finder(&AhoCorasick::builder(), all_lines()))
            .is_match(line)
        {
            return None;
        }
        self.causes.iter().position(|cause| cause.lines.iter().any(|known| line.contains(known)))
    }
}
