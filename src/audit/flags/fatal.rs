//! One row of the history: a way to stop a component from starting.

use super::arguments::{Argument, Arguments, FEATURE_GATES};
use super::program::Program;
use crate::tree::Field;
use crate::{Fault, Faults, Minor};

pub(super) const OLDEST: Minor = Minor::kubernetes(20);

const KEYS: [&str; 13] = [
    "components",
    "flag",
    "is",
    "isNot",
    "item",
    "gate",
    "gateIs",
    "with",
    "without",
    "unlessOff",
    "from",
    "through",
    "edit",
];

#[derive(Clone, Debug)]
pub(super) struct FatalRow {
    pub programs: Vec<Program>,
    /// The arguments that are at fault.
    pub culprits: Vec<Pattern>,
    /// All of these must be given too.
    pub with: Vec<Pattern>,
    /// The row does not hold if all of these are given.
    pub unless: Vec<Pattern>,
    pub from: Minor,
    pub through: Option<Minor>,
    pub edit: String,
}

/// An argument, perhaps with certain values.
#[derive(Clone, Debug, Default)]
pub(super) struct Pattern {
    pub name: String,
    pub is: Vec<String>,
    pub is_not: Vec<String>,
    pub is_gate: bool,
    /// It is enough that any item of any repetition has the value.
    pub is_item: bool,
}

pub(super) fn read_minor(field: Field) -> Result<Minor, Fault> {
    let minor = field.parse()?;
    let is_sound = (OLDEST..=Minor::kubernetes(200)).contains(&minor);
    if is_sound { Ok(minor) } else { Err(field.fault("expected a Kubernetes minor from 1.20 on")) }
}

impl FatalRow {
    /// One row for each gate that is named, or else just one.
    pub fn read(row: Field) -> Result<Vec<Self>, Faults> {
        row.only(&KEYS)?;
        let flag = Pattern::read_flag(row)?;
        let edit: Option<String> = row.parse_at("edit")?;
        let removal = flag.as_ref().map(|flag| format!("remove {}", flag.name));
        let mut unless = Pattern::read_flags(row, "without")?;
        unless
            .extend(row.texts_at("unlessOff")?.iter().map(|name| Pattern::gate(name, Some(false))));
        let without_gate = Self {
            programs: row.require("components")?.each_at("", Field::parse::<Program>)?,
            culprits: flag.into_iter().collect(),
            with: Pattern::read_flags(row, "with")?,
            unless,
            from: read_minor(row.require("from")?)?,
            through: row.get("through")?.map(read_minor).transpose()?,
            edit: edit.clone().or(removal).unwrap_or_default(),
        };

        let state = row.flag_at("gateIs")?;
        let with_gate = |name: &String| {
            let mut row = without_gate.clone();
            row.culprits.push(Pattern::gate(name, state));
            row.edit =
                edit.clone().unwrap_or_else(|| format!("remove {name} from {FEATURE_GATES}"));
            row
        };
        match row.texts_at("gate")? {
            gates if !gates.is_empty() => Ok(gates.iter().map(with_gate).collect()),
            _ if without_gate.culprits.is_empty() => Err(row.missing("flag").into()),
            _ => Ok(vec![without_gate]),
        }
    }

    pub fn covers(&self, minor: Minor) -> bool {
        self.from <= minor && self.through.is_none_or(|last| minor <= last)
    }

    pub fn holds(&self, arguments: &Arguments) -> bool {
        let is_given = |pattern: &Pattern| pattern.find(arguments).is_some();
        let is_excused = || !self.unless.is_empty() && self.unless.iter().all(is_given);
        self.culprits.iter().chain(&self.with).all(is_given) && !is_excused()
    }
}

impl Pattern {
    pub fn any_value(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    fn gate(name: &str, state: Option<bool>) -> Self {
        let is = state.iter().map(bool::to_string).collect();
        Self { is, is_gate: true, ..Self::any_value(name) }
    }

    /// The flag that a row is about, if any.
    fn read_flag(row: Field) -> Result<Option<Self>, Faults> {
        let items = row.texts_at("item")?;
        let is_item = !items.is_empty();
        let is = [row.texts_at("is")?, items].concat();
        let is_not = row.texts_at("isNot")?;
        Ok(row.parse_at("flag")?.map(|name| Self { name, is, is_not, is_gate: false, is_item }))
    }

    fn read_flags(row: Field, key: &str) -> Result<Vec<Self>, Faults> {
        row.each_entry_at(key, "flag", |name, values| {
            values.words().map(|is| Self { is, ..Self::any_value(name) })
        })
    }

    pub fn accepts(&self, value: &str) -> bool {
        let is_among = |values: &[String]| values.iter().any(|listed| listed == value);
        (self.is.is_empty() || is_among(&self.is)) && !is_among(&self.is_not)
    }

    /// The argument that counts, if it fits.
    pub fn find<'a>(&self, arguments: &'a Arguments) -> Option<&'a Argument> {
        let fits =
            |argument: &&Argument| *argument.name == self.name && self.accepts(&argument.value);
        if self.is_item {
            arguments.0.iter().find(fits)
        } else {
            arguments.last(&self.name).filter(fits)
        }
    }
}
