//! Why a CCM fails, told by a state in its objects or by a line that it wrote.

use crate::Faults;
use crate::tree::Field;

#[derive(Clone, Debug)]
pub(crate) struct Cause {
    /// Its stable name, which several rows may share.
    pub name: String,
    /// Why a container waits, or the reason of an event or a condition.
    pub(super) states: Vec<String>,
    /// Parts of a line of a log, or of an event's message.
    pub(super) lines: Vec<String>,
    /// Waiting cannot mend it.
    pub is_lasting: bool,
    pub meaning: String,
    pub remedy: String,
}

impl Cause {
    pub(super) fn read(row: Field) -> Result<Self, Faults> {
        row.only(&["cause", "states", "lines", "lasts", "means", "remedy"])?;
        Ok(Self {
            name: row.require("cause")?.parse()?,
            states: row.words_at("states")?,
            lines: row.words_at("lines")?,
            is_lasting: row.flag_at("lasts")? == Some(true),
            meaning: row.require("means")?.parse()?,
            remedy: row.require("remedy")?.parse()?,
        })
    }
}
