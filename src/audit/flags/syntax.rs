//! The ways in which a field holds arguments.

use super::arguments::{Argument, Arguments, FEATURE_GATES, Place};
use super::collector::{CommandOption, Unreadable, options};
use super::history::History;
use super::program::Program;
use crate::audit::object::{Known, View};
use crate::name::named;
use crate::tree::has_variable;

named! {
    #[strum(serialize_all = "kebab-case")]
    pub(super) enum Syntax as "syntax" {
        /// A map of names to values, or a list of `{name, value}`. Dashes are added.
        Pairs,
        /// A list of `--name=value`, or a map of `--name` to values, passed on as it is.
        Flags,
        /// The same, but of a repeated name only the last is passed on.
        UniqueFlags,
        /// A list of `name=value`, or one alone. Dashes are optional, and a name may end in + or -.
        Loose,
        /// Feature gates: a map, or a list of `{name, enabled, components}`.
        Gates,
    }
}

/// A name with its value, if it has one.
struct Pair<'o> {
    name: &'o str,
    value: Option<View<'o>>,
    /// Where the two stand.
    entry: View<'o>,
}

/// Adds the arguments in one field to those of a component.
pub(super) struct FieldReader<'a, 'o> {
    pub history: &'a History,
    pub program: Program,
    pub field: View<'o>,
    pub arguments: &'a mut Arguments,
}

impl<'o> FieldReader<'_, 'o> {
    pub fn read(&mut self, syntax: Syntax) -> Known<()> {
        match syntax {
            Syntax::Pairs => self.read_pairs(),
            Syntax::Flags | Syntax::UniqueFlags if self.field.is_map() => self.read_dashed_pairs(),
            Syntax::Flags | Syntax::UniqueFlags => self.read_flags(syntax == Syntax::UniqueFlags),
            Syntax::Loose => self.read_loose(),
            Syntax::Gates => self.read_gates(),
        }
    }

    /// Reads the words within each `--option=...` of the list, as k0s passes them on.
    pub fn read_option(&mut self, option: &str) -> Known<()> {
        let (items, words) = strings(self.field)?;
        for (index, (&item, word)) in items.iter().zip(&words).enumerate() {
            let value = match word.strip_prefix("--").and_then(|word| word.strip_prefix(option)) {
                Some("") => words.get(index + 1).copied().unwrap_or_default(),
                Some(rest) => rest.strip_prefix(['=', ' ']).unwrap_or_default(),
                None if has_variable(name_in(word)) => return Err(item.variable()),
                None => continue,
            };
            let inner: Vec<_> = value.trim_matches(['"', '\'']).split_whitespace().collect();
            if inner.iter().any(|word| has_variable(name_in(word))) {
                return Err(item.variable());
            }
            // Dashes are optional before `name=value`.
            let dashed = |word: &&str| {
                if word.contains('=') {
                    format!("--{}", word.trim_start_matches('-'))
                } else {
                    word.to_string()
                }
            };
            let inner: Vec<_> = inner.iter().map(dashed).collect();
            options(&inner).try_for_each(|inner| self.add(inner.name, inner.value, item))?;
        }
        Ok(())
    }

    /// Reads each item of the list as an item of this flag's value.
    pub fn read_items_of(&mut self, flag: &str) -> Known<()> {
        self.field.items()?.into_iter().try_for_each(|item| self.add(flag, item.written()?, item))
    }

    fn read_pairs(&mut self) -> Known<()> {
        for pair in self.pairs()? {
            if pair.name.starts_with('-') {
                let edit = "write it without dashes";
                self.add_defect(pair.name, "written with its own dashes", edit, pair.entry);
            } else {
                self.add_pair(pair.name, &pair)?;
            }
        }
        Ok(())
    }

    fn read_dashed_pairs(&mut self) -> Known<()> {
        // A null value takes the flag out.
        for pair in self.pairs()?.iter().filter(|pair| pair.value.is_some()) {
            match pair.name.strip_prefix("--") {
                Some(name) => self.add_pair(name, pair)?,
                None => self.add_undashed(pair.name, pair.entry),
            }
        }
        Ok(())
    }

    /// The pairs whose names the history reads.
    fn pairs(&self) -> Known<Vec<Pair<'o>>> {
        let mut pairs = Vec::new();
        if self.field.is_list() {
            for entry in self.field.items()? {
                let name = entry.text_at("name")?;
                if self.history.reads(name) {
                    pairs.push(Pair { name, value: entry.get("value")?, entry });
                }
            }
            return Ok(pairs);
        }
        for (name, entry) in self.field.entries()? {
            if has_variable(name) {
                return Err(entry.variable());
            } else if self.history.reads(name) {
                // Of a repeated key, only the last reaches the server.
                pairs.retain(|earlier| earlier.name != name);
                pairs.push(Pair { name, value: (!entry.node().is_null()).then_some(entry), entry });
            }
        }
        Ok(pairs)
    }

    fn add_pair(&mut self, name: &str, pair: &Pair) -> Known<()> {
        // A name is passed on as it is, so `a=b` gives `--a=b=`.
        if let Some((name, rest)) = name.split_once('=') {
            return self.add(
                name,
                &format!("{rest}={}", pair.value.map_or(Ok(""), View::written)?),
                pair.entry,
            );
        }
        let Some(values) = pair.value else { return self.add(name, "", pair.entry) };
        let is_judged = self.history.term(name).is_some_and(|term| term.is_judged);
        // Talos takes a list for a repeated flag.
        for value in values.one_or_many() {
            let text = match value.node().word() {
                Some(word) if !is_judged => word,
                _ => value.written()?.into(),
            };
            self.add(name, &text, value)?;
        }
        Ok(())
    }

    fn read_flags(&mut self, is_unique: bool) -> Known<()> {
        let (items, words) = strings(self.field)?;
        for (&item, word) in items.iter().zip(&words).filter(|(_, word)| !word.starts_with("--")) {
            if has_variable(name_in(word)) {
                return Err(item.variable());
            } else if word.contains('=') {
                self.add_undashed(name_in(word), item);
            }
        }
        for CommandOption { index, name, value } in options(&words) {
            if is_unique && name == FEATURE_GATES {
                self.arguments.0.retain(|argument| !argument.is_gate);
            }
            self.add(name, value, items[index])?;
        }
        Ok(())
    }

    fn read_loose(&mut self) -> Known<()> {
        for item in self.field.one_or_many() {
            let word = item.written()?;
            let word = word.trim_prefix("--");
            let (name, value) = word.split_once('=').unwrap_or((word, "true"));
            let known = self.arguments.0.len();
            self.add(name.trim_end_matches(['+', '-']), value, item)?;
            if name.ends_with('-') {
                let added = self.arguments.0.len() - known;
                self.arguments.0.rotate_right(added);
                self.arguments.0[..added]
                    .iter_mut()
                    .for_each(|argument| argument.goes_first = true);
            }
        }
        Ok(())
    }

    fn read_gates(&mut self) -> Known<()> {
        if !self.field.is_list() {
            let gates = self.field.entries()?;
            return gates
                .into_iter()
                .try_for_each(|(name, state)| self.add_gate(name, Some(state), state));
        }
        for gate in self.field.items()? {
            let name = gate.text_at("name")?;
            if self.history.reads(name) && self.is_meant_by(gate)? {
                self.add_gate(name, gate.get("enabled")?, gate)?;
            }
        }
        Ok(())
    }

    /// A gate that names no `components` is for all.
    fn is_meant_by(&self, gate: View) -> Known<bool> {
        let mut is_meant = None;
        for component in gate.items_at("components")? {
            let name = component.text()?;
            if name != name.to_ascii_lowercase() {
                return Err(component.faulty("expected lower case"));
            }
            is_meant = is_meant.max(Some(name == self.program.binary()));
        }
        Ok(is_meant.unwrap_or(true))
    }

    fn add_gate(&mut self, name: &str, state: Option<View>, entry: View) -> Known<()> {
        if !self.history.reads(name) && !has_variable(name) {
            return Ok(());
        }
        let word = state.map_or(Ok("false"), View::word)?;
        self.add(FEATURE_GATES, &format!("{name}={word}"), state.unwrap_or(entry))
    }

    fn add_undashed(&mut self, name: &str, item: View) {
        self.add_defect(name, "written without dashes", "begin it with two dashes", item);
    }

    fn add_defect(&mut self, name: &str, defect: &str, edit: &str, item: View) {
        if let Some(term) = self.history.term(name_in(name).trim_start_matches('-')) {
            self.arguments.0.push(Argument {
                defect: Some(format!("{} {defect}", term.name).into()),
                edit: Some(edit.into()),
                ..Argument::new(term, "", Place::of(item, self.field))
            });
        }
    }

    fn add(&mut self, name: &str, value: &str, item: View) -> Known<()> {
        let added =
            self.arguments.collect(self.history, name, value, || Place::of(item, self.field));
        added.map_err(|why| match why {
            Unreadable::Variable => item.variable(),
            Unreadable::Fault(problem) => item.faulty(problem),
        })
    }
}

/// What stands before any `=`.
pub(super) fn name_in(word: &str) -> &str {
    word.split('=').next().unwrap_or_default()
}

/// The items of a list of strings, or a single one, and their texts.
pub(super) fn strings(list: View<'_>) -> Known<(Vec<View<'_>>, Vec<&str>)> {
    list.one_or_many().map(|item| Ok((item, item.written()?))).collect()
}
