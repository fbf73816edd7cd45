//! The ways in which arguments are written.

use std::borrow::Cow;
use std::sync::Arc;

use super::arguments::{Argument, Arguments, FEATURE_GATES, Place};
use super::history::{History, Program, Term};
use crate::Fault;
use crate::audit::object::object::{Known, Unknown, View, is_variable};
use crate::name::{named, right_case};
use crate::tree::{Field, Value};

named! {
    #[strum(serialize_all = "kebab-case")]
    pub(crate) enum Syntax as "syntax" {
        /// A map of names to values, or a list of `{name, value}`. Dashes are added.
        Pairs,
        /// A list of `--name=value`, passed on as it is.
        Flags,
        /// The same, but of a repeated name only the last is passed on.
        UniqueFlags,
        /// A list of `name=value`, or one alone. Dashes are optional, and a name may end in + or -.
        Loose,
        /// Feature gates: a map, or a list of `{name, enabled, components}`.
        Gates,
    }
}

/// Each `--name=value` or `--name value` of a command line, or `--name` with the value `true`.
pub(crate) fn options<W: AsRef<str>>(words: &[W]) -> impl Iterator<Item = (usize, &str, &str)> {
    words.iter().enumerate().filter_map(|(index, word)| {
        let option = word.as_ref().strip_prefix("--")?;
        let next = words.get(index + 1).map(W::as_ref).filter(|next| !next.starts_with('-'));
        let (name, value) = option.split_once('=').unwrap_or((option, next.unwrap_or("true")));
        Some((index, name, value))
    })
}

/// The arguments among the words of a command, all of which stand at `place`.
pub(crate) fn read_command_line(
    history: &History,
    words: &[String],
    place: Place,
) -> Known<Arguments> {
    let (mut collector, place) = (Collector::new(history), Arc::new(place));
    for (_, name, value) in options(words) {
        collector.add(name, value, || place.clone()).map_err(|problem| match problem {
            Problem::Variable => Unknown::because(format_args!("{} holds a variable", place.field)),
            Problem::Fault(problem) => {
                Unknown::Faulty(place.location.error(Fault::invalid(problem)).into())
            }
        })?;
    }
    Ok(collector.arguments)
}

/// As Go's `strconv.ParseBool`.
pub(crate) fn go_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

pub(crate) enum Problem {
    Variable,
    Fault(String),
}

/// Keeps those arguments that the history reads.
pub(crate) struct Collector<'h> {
    history: &'h History,
    pub arguments: Arguments,
}

impl<'h> Collector<'h> {
    pub fn new(history: &'h History) -> Self {
        Self { history, arguments: Arguments::default() }
    }

    pub fn read(&mut self, list: View, syntax: Syntax, program: Program) -> Known<()> {
        match syntax {
            Syntax::Pairs => self.read_pairs(list),
            Syntax::Gates => self.read_gates(list, program),
            Syntax::Loose => strings(list)?.into_iter().try_for_each(|(item, text)| {
                let text = text.strip_prefix("--").unwrap_or(text);
                let (name, value) = text.split_once('=').unwrap_or((text, "true"));
                self.add_at(name.trim_end_matches(['+', '-']), value, item, list)
            }),
            Syntax::Flags | Syntax::UniqueFlags => {
                self.read_flags(list, syntax == Syntax::UniqueFlags)
            }
        }
    }

    /// Reads the words within each `--option=...` of a list, as k0s passes them on.
    pub fn read_option(&mut self, list: View, option: &str) -> Known<()> {
        let (items, words): (Vec<_>, Vec<_>) = strings(list)?.into_iter().unzip();
        for (index, word) in words.iter().enumerate() {
            let rest = word.strip_prefix("--").and_then(|word| word.strip_prefix(option));
            let inner = match rest {
                Some("") => words.get(index + 1).copied().unwrap_or_default(),
                Some(rest) => rest.strip_prefix(['=', ' ']).unwrap_or_default(),
                None if word.starts_with("${") => return Err(items[index].variable()),
                None => continue,
            };
            let inner = Vec::from_iter(inner.trim_matches(['"', '\'']).split_whitespace());
            if inner.iter().any(|word| word.starts_with("${")) {
                return Err(items[index].variable());
            }
            options(&inner)
                .try_for_each(|(_, name, value)| self.add_at(name, value, items[index], list))?;
        }
        Ok(())
    }

    fn read_pairs(&mut self, list: View) -> Known<()> {
        let pairs: Vec<_> = match list.field.node.value {
            Value::List(_) => {
                let items = list.items_at("")?.into_iter();
                let pair = |item| Ok((View::name_at(item, "name")?, item.get("value")?, item));
                items.map(pair).collect::<Known<_>>()?
            }
            _ => {
                let entries = list.read(Field::entries)?;
                // Of a repeated key, only the last reaches the server.
                let counts = |name, it: Field| {
                    list.field.exact(name).is_some_and(|last| std::ptr::eq(last.node, it.node))
                };
                let entries = entries.filter(|(name, it)| {
                    is_variable(name) || self.history.reads(name) && counts(name, *it)
                });
                entries.map(|(name, it)| (name, Some(list.with(it)), list.with(it))).collect()
            }
        };
        for (name, value, item) in pairs {
            if name.starts_with('-') {
                self.add_defect(
                    name,
                    "written with its own dashes",
                    "write it without dashes",
                    item,
                    list,
                );
                continue;
            }
            // Talos takes a list for a repeated flag.
            let values = value
                .into_iter()
                .flat_map(|value| value.field.one_or_many().map(move |it| value.with(it)));
            for value in values.map(Some).chain(value.is_none().then_some(None)) {
                let text =
                    value.and_then(|value| value.field.node.word()).unwrap_or(Cow::Borrowed(""));
                self.add_at(name, &text, value.unwrap_or(item), list)?;
            }
        }
        Ok(())
    }

    fn read_flags(&mut self, list: View, is_unique: bool) -> Known<()> {
        let (items, words): (Vec<_>, Vec<_>) = strings(list)?.into_iter().unzip();
        for (item, word) in items.iter().zip(&words).filter(|(_, word)| !word.starts_with("--")) {
            match word.split_once('=') {
                Some((name, _)) if !is_variable(name) => {
                    self.add_defect(
                        name,
                        "written without dashes",
                        "begin it with two dashes",
                        *item,
                        list,
                    );
                }
                _ if is_variable(word) => return Err(item.variable()),
                _ => {}
            }
        }
        for (index, name, value) in options(&words) {
            if is_unique && name == FEATURE_GATES {
                self.arguments.0.retain(|argument| !argument.is_gate);
            }
            self.add_at(name, value, items[index], list)?;
        }
        Ok(())
    }

    fn read_gates(&mut self, list: View, program: Program) -> Known<()> {
        let mut add = |name: &str, state: View| {
            let gate = format!("{name}={}", state.field.node.word().unwrap_or("false".into()));
            self.add_at(FEATURE_GATES, &gate, state, list)
        };
        if !matches!(list.field.node.value, Value::List(_)) {
            return list
                .read(Field::entries)?
                .try_for_each(|(name, state)| add(name, list.with(state)));
        }
        for gate in list.items_at("")? {
            let components = gate.field.node.at("components").texts();
            if components.is_empty() || components.contains(&program.binary()) {
                add(gate.name_at("name")?, gate.get("enabled")?.unwrap_or(gate))?;
            }
        }
        Ok(())
    }

    fn add_defect(&mut self, name: &str, defect: &str, edit: &str, item: View, list: View) {
        if let Some(term) = self.history.term(name.trim_start_matches('-')) {
            let (defect, place) = (format!("{} {defect}", term.name), Place::of(item, list).into());
            let argument = Argument::new(term, "", place);
            self.arguments.0.push(Argument {
                defect: Some(defect.into()),
                edit: Some(edit.into()),
                ..argument
            });
        }
    }

    fn add_at(&mut self, name: &str, value: &str, item: View, list: View) -> Known<()> {
        if self.history.term(name).is_some_and(|term| term.is_judged) {
            item.certain()?;
        }
        self.add(name, value, || Place::of(item, list).into()).map_err(|problem| match problem {
            Problem::Variable => item.variable(),
            Problem::Fault(problem) => item.faulty(item.field.fault(problem)),
        })
    }

    /// A variable matters only where it could be something that the history reads.
    pub fn add(
        &mut self,
        name: &str,
        value: &str,
        place: impl Fn() -> Arc<Place>,
    ) -> Result<(), Problem> {
        let Some(term) = self.term(name, false)? else { return Ok(()) };
        let mut values = Vec::new();
        if *term.name == *FEATURE_GATES {
            for pair in value.split(',') {
                let (name, state) = pair.split_once('=').unwrap_or((pair, ""));
                let name = name.trim().trim_start_matches("kube:");
                let Some(gate) = self.term(name, true)? else { continue };
                let is_on = go_bool(literal(state)?.trim());
                let is_on = is_on.ok_or_else(|| {
                    Problem::Fault(format!("expected {name}=true or {name}=false"))
                })?;
                values.push((gate, if is_on { "true" } else { "false" }));
            }
        } else if !term.is_judged {
            values.push((term, if go_bool(value) == Some(false) { "false" } else { "true" }));
        } else if !term.items.is_empty() {
            let items = literal(value)?.split(',').map(str::trim);
            values.extend(
                items
                    .filter(|item| term.items.iter().any(|it| it == item))
                    .map(|item| (term, item)),
            );
        } else if term.values.is_empty() {
            values.push((term, ""));
        } else {
            let known = Vec::from_iter(term.values.iter().map(String::as_str));
            right_case(value, &known).map_or(Ok(()), |right| Err(misspelled(right)))?;
            values.push((term, literal(value)?));
        }
        self.arguments
            .0
            .extend(values.into_iter().map(|(term, value)| Argument::new(term, value, place())));
        Ok(())
    }

    fn term(&self, name: &str, is_gate: bool) -> Result<Option<&'h Term>, Problem> {
        match self.history.term(literal(name)?).filter(|term| term.is_gate == is_gate) {
            Some(term) if *term.name != name.replace('_', "-") => Err(misspelled(&term.name)),
            term => Ok(term),
        }
    }
}

impl Argument {
    fn new(term: &Term, value: &str, place: Arc<Place>) -> Self {
        Self {
            name: term.name.clone(),
            value: value.into(),
            is_gate: term.is_gate,
            place,
            edit: None,
            defect: None,
        }
    }
}

fn literal(text: &str) -> Result<&str, Problem> {
    if is_variable(text) { Err(Problem::Variable) } else { Ok(text) }
}

fn misspelled(right: &str) -> Problem {
    Problem::Fault(format!("it is spelled `{right}`"))
}

/// The strings of a list, or a single one.
pub(crate) fn strings(list: View<'_>) -> Known<Vec<(View<'_>, &str)>> {
    let items = list.field.one_or_many().filter(|item| !item.is_null()).map(|item| list.with(item));
    items.map(|item| Ok((item, item.name()?))).collect()
}
