//! A field that holds arguments, as a row of the table describes it.

use super::arguments::Arguments;
use super::history::History;
use super::program::Program;
use super::setup::PassedOn;
use super::syntax::{FieldReader, Syntax};
use crate::Faults;
use crate::audit::object::{Known, View};
use crate::tree::Field;

#[derive(Clone, Debug)]
pub(super) struct ArgumentField {
    pub at: String,
    holds: Holds,
    /// The field is a list of named profiles, each with its arguments at this path.
    in_profile: Option<String>,
}

#[derive(Clone, Debug)]
enum Holds {
    Arguments(Syntax),
    /// A command line, in which the value of this option has the arguments.
    Option(String),
    /// The items of this one flag, which replace whatever an earlier field gave it.
    ItemsOf(String),
}

impl ArgumentField {
    pub fn read_rows(rows: Field, syntax: Syntax) -> Result<Vec<Self>, Faults> {
        Faults::gather(rows.one_or_many().map(|row| Self::read_row(row, syntax)))
    }

    fn read_row(row: Field, syntax: Syntax) -> Result<Self, Faults> {
        if let Some(at) = row.node.text() {
            return Ok(Self { at: at.into(), holds: Holds::Arguments(syntax), in_profile: None });
        }
        row.only(&["at", "syntax", "option", "itemsOf", "inProfile"])?;
        let special = row
            .parse_at("option")?
            .map(Holds::Option)
            .or(row.parse_at("itemsOf")?.map(Holds::ItemsOf));
        Ok(Self {
            at: row.require("at")?.parse()?,
            holds: special.unwrap_or(Holds::Arguments(row.parse_at("syntax")?.unwrap_or(syntax))),
            in_profile: row.parse_at("inProfile")?,
        })
    }

    /// Adds what it holds below `block` to the `arguments`.
    pub fn read(
        &self,
        history: &History,
        program: Program,
        block: View,
        arguments: &mut Arguments,
    ) -> Known<()> {
        if let Holds::ItemsOf(flag) = &self.holds {
            arguments.0.retain(|argument| *argument.name != **flag);
        }
        let path = self.in_profile.as_ref().unwrap_or(&self.at);
        let Some(field) = block.get(path)? else { return Ok(()) };
        let mut reader = FieldReader { history, program, field, arguments };
        match &self.holds {
            Holds::Arguments(syntax) => reader.read(*syntax),
            Holds::Option(option) => reader.read_option(option),
            Holds::ItemsOf(flag) => reader.read_items_of(flag),
        }
    }

    /// What it holds for the cluster's kubelets: one set of arguments, or one for each profile.
    pub fn read_passed_on(&self, history: &History, block: Known<Option<View>>) -> Vec<PassedOn> {
        let read = |profile, holder| {
            let mut arguments = Arguments::default();
            let read = self.read(history, Program::Kubelet, holder, &mut arguments);
            PassedOn { profile, arguments: read.map(|()| arguments) }
        };
        let all = block.and_then(|block| match block {
            None => Ok(Vec::new()),
            Some(block) if self.in_profile.is_none() => Ok(vec![read(None, block)]),
            Some(block) => {
                let profiles = block.items_at(&self.at)?.into_iter();
                profiles
                    .map(|profile| Ok(read(Some(profile.text_at("name")?.into()), profile)))
                    .collect()
            }
        });
        all.unwrap_or_else(|why| vec![PassedOn { profile: None, arguments: Err(why) }])
    }
}
