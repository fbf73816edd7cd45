//! From names and values to the arguments that the history reads.

use std::sync::Arc;

use super::arguments::{Argument, Arguments, FEATURE_GATES, Place};
use super::history::{History, Term};
use crate::Fault;
use crate::audit::object::{Known, Unknown};
use crate::fault::excerpt;
use crate::name::right_case;
use crate::tree::has_variable;

/// One `--name=value` of a command line.
#[derive(Clone, Copy)]
pub(crate) struct CommandOption<'w> {
    /// The place of its word.
    pub index: usize,
    pub name: &'w str,
    pub value: &'w str,
}

/// Each `--name=value` or `--name value` among the words, or `--name` with the value `true`.
pub(crate) fn options<W: AsRef<str>>(words: &[W]) -> impl Iterator<Item = CommandOption<'_>> {
    words.iter().enumerate().filter_map(|(index, word)| {
        let option = word.as_ref().strip_prefix("--")?;
        let next = words.get(index + 1).map(W::as_ref).filter(|next| !next.starts_with('-'));
        let (name, value) = option.split_once('=').unwrap_or((option, next.unwrap_or("true")));
        Some(CommandOption { index, name, value })
    })
}

/// As Go's `strconv.ParseBool`.
pub(super) fn go_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// Why an argument cannot be read.
pub(super) enum Unreadable {
    Variable,
    Fault(String),
}

impl Unreadable {
    pub fn at(self, place: &Place) -> Unknown {
        match self {
            Self::Variable => Unknown::because(format_args!("{} holds a variable", place.field)),
            Self::Fault(problem) => {
                let fault = Fault::invalid(problem).within(&place.field);
                Unknown::Faulty(place.location.error(fault).into())
            }
        }
    }
}

impl Arguments {
    /// Those among the words of a command, all of which stand at `place`.
    pub fn of_command(history: &History, words: &[String], place: &Arc<Place>) -> Known<Self> {
        let mut arguments = Self::default();
        for CommandOption { name, value, .. } in options(words) {
            arguments
                .collect(history, name, value, || place.clone())
                .map_err(|why| why.at(place))?;
        }
        Ok(arguments)
    }

    /// Adds a flag, or the gates in it, if the history reads them. A variable matters only where it
    /// could be something that the history reads.
    pub(super) fn collect(
        &mut self,
        history: &History,
        name: &str,
        value: &str,
        place: impl Fn() -> Arc<Place>,
    ) -> Result<(), Unreadable> {
        let Some(flag) = term(history, name)?.filter(|term| !term.is_gate) else { return Ok(()) };
        if *flag.name != *FEATURE_GATES {
            let values = values_that_matter(flag, value)?;
            self.0.extend(values.into_iter().map(|value| Argument::new(flag, value, place())));
            return Ok(());
        }
        for pair in value.split(',') {
            let (name, state) = pair.split_once('=').unwrap_or((pair, ""));
            let name = name.trim().trim_start_matches("kube:");
            if let Some(gate) = term(history, name)?.filter(|term| term.is_gate) {
                let no_bool = || Unreadable::Fault(format!("expected {name}=true or {name}=false"));
                let is_on = go_bool(literal(state)?.trim()).ok_or_else(no_bool)?;
                self.0.push(Argument::new(gate, &is_on.to_string(), place()));
            }
        }
        Ok(())
    }
}

impl Argument {
    pub fn new(term: &Term, value: &str, place: Arc<Place>) -> Self {
        let name = term.name.clone();
        let is_named = term.values.iter().chain(&term.items).any(|named| named == value);
        let value = if is_named { value.into() } else { excerpt(value) };
        Self {
            name,
            value,
            is_gate: term.is_gate,
            place,
            goes_first: false,
            edit: None,
            defect: None,
        }
    }
}

/// What is kept of a flag's value: for a list, each item that matters.
pub(super) fn values_that_matter<'v>(
    flag: &Term,
    value: &'v str,
) -> Result<Vec<&'v str>, Unreadable> {
    if !flag.is_judged {
        return Ok(vec![if go_bool(value) == Some(false) { "false" } else { "true" }]);
    }
    if !flag.items.is_empty() {
        let mut items: Vec<_> = literal(value)?.split(',').map(str::trim).collect();
        items.iter().try_for_each(|item| check_case(item, &flag.items))?;
        items.retain(|item| flag.items.iter().any(|known| known == item));
        return Ok(items);
    }
    if flag.values.is_empty() {
        return Ok(vec![""]);
    }
    check_case(value, &flag.values)?;
    Ok(vec![literal(value)?])
}

fn term<'h>(history: &'h History, name: &str) -> Result<Option<&'h Term>, Unreadable> {
    match history.term(literal(name)?) {
        Some(term) if *term.name != name.replace('_', "-") => Err(misspelled(&term.name)),
        term => Ok(term),
    }
}

/// Double braces are filled in later too, by Ansible, Helm or cloud-init.
fn literal(text: &str) -> Result<&str, Unreadable> {
    if has_variable(text) || text.contains("{{") { Err(Unreadable::Variable) } else { Ok(text) }
}

fn check_case(value: &str, known: &[String]) -> Result<(), Unreadable> {
    let known: Vec<_> = known.iter().map(String::as_str).collect();
    right_case(value, &known).map_or(Ok(()), |right| Err(misspelled(right)))
}

fn misspelled(right: &str) -> Unreadable {
    Unreadable::Fault(format!("it is spelled `{right}`"))
}
