//! What the history says of the settings that a search has found.

use std::sync::Arc;

use super::super::arguments::{Argument, Arguments};
use super::super::fatal::FatalRow;
use super::super::history::History;
use super::super::program::Program;
use super::Mention;
use super::conditions::Guard;
use super::notation::Notation;
use crate::{Minor, Version};

/// A setting that belongs to no cluster in the input, and is fatal at some version.
pub(crate) struct LooseSetting {
    pub line: u32,
    /// `None` for a feature gate, which stops any.
    pub program: Option<Program>,
    /// As it would stand on a command line.
    pub flag: String,
    pub edit: String,
    pub fatal_from: Minor,
    pub is_fatal_at_target: bool,
}

/// Holds mentions to the history.
pub(crate) struct Fatality<'a> {
    pub history: &'a History,
    /// The provider that RKE2 passes on for a name of its own, at some version.
    pub rke2_provider: &'a dyn Fn(&str, &Version) -> Option<String>,
}

impl<'a> Fatality<'a> {
    /// Those among the mentions of one file that are surely fatal at some version.
    pub fn loose_settings(
        &self,
        mentions: &[Mention],
        target: Option<&Version>,
    ) -> Vec<LooseSetting> {
        let others = Program::ALL.iter().map(|&program| self.last_of_each(mentions, program));
        let others: Vec<_> = others.collect();
        let loose = |mention: &Mention| {
            let program = mention.program.unwrap_or(Program::Kubelet);
            let row_at = |version: &Version| {
                self.row_against(mention, program, &others[program as usize], version)
            };
            let (fatal_from, row) = self
                .history
                .minors()
                .find_map(|minor| Some((minor, row_at(&minor.newest_patch())?)))?;
            let is_fatal_at_target =
                target.is_some_and(|target| row_at(&target.or_newest_patch()).is_some());
            // A name that later patches of RKE2 ignore is no reason to warn.
            let is_mended = self.is_ignored_by_rke2(mention);
            (is_fatal_at_target || !is_mended).then(|| LooseSetting {
                line: mention.line,
                program: mention.program,
                flag: argument(mention, mention.value.as_deref().unwrap_or_default()).to_string(),
                edit: row.edit.clone(),
                fatal_from,
                is_fatal_at_target,
            })
        };
        mentions
            .iter()
            .filter(|mention| mention.is_of_a_component() && mention.is_sure())
            .filter_map(loose)
            .collect()
    }

    /// Whether the mention could be fatal for this program at any version, whatever is beside it.
    pub fn could_be_fatal(&self, mention: &Mention, program: Program) -> bool {
        let could_be =
            |value: Option<&str>| self.history.could_be_fatal(program, mention.name(), value);
        match mention.value.as_deref().filter(|_| mention.spelling == Notation::Rke2Name) {
            None => could_be(mention.value.as_deref()),
            Some(name) => {
                let providers = self
                    .history
                    .minors()
                    .filter_map(|minor| (self.rke2_provider)(name, &minor.newest_patch()));
                providers.into_iter().any(|provider| could_be(Some(&provider)))
            }
        }
    }

    fn is_ignored_by_rke2(&self, mention: &Mention) -> bool {
        let name = mention.value.as_deref().filter(|_| mention.spelling == Notation::Rke2Name);
        name.is_some_and(|name| {
            self.history
                .minors()
                .any(|minor| (self.rke2_provider)(name, &minor.newest_patch()).is_none())
        })
    }

    /// What the file gives a component, for the rows that need a second setting.
    fn last_of_each(&self, mentions: &[Mention], program: Program) -> Arguments {
        let mut arguments = Arguments::default();
        for mention in
            mentions.iter().rev().filter(|mention| mention.program.is_none_or(|own| own == program))
        {
            if arguments.last(mention.name()).is_none() {
                // A switch that stands alone is on.
                let value =
                    mention.value.as_deref().or((!mention.term.is_judged).then_some("true"));
                arguments.0.extend(value.map(|value| argument(mention, value)));
            }
        }
        arguments
    }

    /// A row that blames the mention at this version. If its value is a variable, the row must hold
    /// for any value.
    fn row_against(
        &self,
        mention: &Mention,
        program: Program,
        others: &Arguments,
        version: &Version,
    ) -> Option<&'a FatalRow> {
        let value = match (&mention.value, mention.spelling) {
            (Some(name), Notation::Rke2Name) => Some((self.rke2_provider)(name, version)?),
            (value, _) => value.clone(),
        };
        let blames = |row: &&FatalRow| {
            let mut culprits = row.culprits.iter().filter(|culprit| culprit.name == mention.name());
            culprits.any(|culprit| match &value {
                Some(value) => culprit.accepts(value),
                None => culprit.is.is_empty() && culprit.is_not.is_empty(),
            })
        };
        let rows = self
            .history
            .rows
            .iter()
            .filter(|row| row.covers(version.minor()) && row.programs.contains(&program));
        rows.filter(blames).find(|row| {
            let mut arguments = others.clone();
            arguments.0.push(argument(mention, value.as_deref().unwrap_or_default()));
            row.holds(&arguments)
        })
    }
}

impl Mention<'_> {
    /// A condition on the version may be just what keeps it from harm. A variable under any
    /// condition may be, too.
    fn is_sure(&self) -> bool {
        self.guard < if self.value.is_some() { Guard::Version } else { Guard::Condition }
    }
}

/// Of a flag whose value no row names, such as a path, the value is left out.
fn argument(mention: &Mention, value: &str) -> Argument {
    let term = mention.term;
    let is_value_read = term.is_gate || !term.values.is_empty() || !term.items.is_empty();
    Argument::new(term, if is_value_read { value } else { "" }, Arc::default())
}
