//! A text as lines, each with its parent by indentation and the command that it goes on from.

use std::cell::OnceCell;

use super::super::history::History;
use super::conditions::{DIRECTIVES, Guard, OpenBlocks};
use super::names::{Name, Named};
use super::vocabulary::Vocabulary;

pub(super) struct Lines<'t> {
    pub vocabulary: &'t Vocabulary,
    lines: Vec<Line<'t>>,
}

pub(super) struct Line<'t> {
    pub text: &'t str,
    /// What follows its indentation and any `- `.
    pub content: &'t str,
    /// Whether it begins an item of a list.
    pub is_item: bool,
    pub parent: Option<usize>,
    /// The nearest line above in the same command that does not start with a flag.
    pub goes_on_from: Option<usize>,
    pub guard: Guard,
    pub is_in_metadata: bool,
    /// Whether it is blank or a directive of a template, and so no part of the structure.
    pub is_passed_over: bool,
    names: OnceCell<Vec<Name>>,
    /// What the container names whose `args` or `command` this is.
    pub container: OnceCell<Option<Named>>,
}

impl<'t> Line<'t> {
    fn new(text: &'t str, guard: Guard) -> Self {
        let indented = text.trim_start();
        let item = indented.strip_prefix("- ").or((indented.trim_end() == "-").then_some(""));
        let is_directive = DIRECTIVES.iter().any(|open| indented.starts_with(open));
        Self {
            text,
            content: item.unwrap_or(indented).trim_start(),
            is_item: item.is_some(),
            parent: None,
            goes_on_from: None,
            guard,
            is_in_metadata: false,
            is_passed_over: indented.is_empty() || is_directive,
            names: OnceCell::new(),
            container: OnceCell::new(),
        }
    }

    /// The column at which its content starts.
    pub fn column(&self) -> usize {
        self.text.len() - self.content.len()
    }

    /// An item lies below a key that stands in the column of its dash.
    pub fn depth(&self) -> usize {
        2 * (self.text.len() - self.text.trim_start().len()) + usize::from(self.is_item)
    }

    /// What stands before its `:` or `=`.
    pub fn key(&self) -> &'t str {
        let key = self.content.split_once([':', '=']).unwrap_or_default().0;
        key.trim_matches([' ', '"', '\'', '{', '+'])
    }

    fn starts_with_flag(&self) -> bool {
        self.content.trim_start_matches(['"', '\'']).starts_with("--")
    }
}

impl<'t> Lines<'t> {
    pub fn new(history: &'t History, text: &'t str) -> Self {
        let vocabulary = &history.vocabulary;
        let mut lines = Vec::<Line>::new();
        let mut blocks = OpenBlocks::default();
        let mut ancestors = Vec::<usize>::new();
        let mut previous = None::<usize>;
        for text in text.lines() {
            let mut line = Line::new(text, blocks.pass(text, vocabulary));
            if line.content.trim_end() == "---" {
                ancestors.clear();
                previous = None;
            } else if !line.is_passed_over {
                while ancestors.pop_if(|last| lines[*last].depth() >= line.depth()).is_some() {}
            }
            line.parent = ancestors.last().copied();
            line.is_in_metadata = line.parent.is_some_and(|parent| lines[parent].is_in_metadata)
                || ["metadata:", "status:", "\"metadata\":", "\"status\":"]
                    .iter()
                    .any(|key| line.content.starts_with(key));
            line.goes_on_from = previous.and_then(|place| {
                let above = &lines[place];
                let goes_on = above.text.trim_end().ends_with('\\') || line.starts_with_flag();
                if above.starts_with_flag() { above.goes_on_from } else { Some(place) }
                    .filter(|_| goes_on)
            });
            if !line.is_passed_over {
                ancestors.push(lines.len());
                previous = Some(lines.len());
            }
            lines.push(line);
        }
        Self { vocabulary, lines }
    }

    pub fn names_on(&self, place: usize) -> &[Name] {
        self[place].names.get_or_init(|| self.vocabulary.names_in(self[place].text))
    }

    pub fn last_name_on(&self, place: usize) -> Option<Named> {
        self.names_on(place).last().map(|name| name.named)
    }

    /// The nearest first.
    pub fn parents_of(&self, place: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self[place].parent, |&parent| self[parent].parent)
    }

    /// The few lines around this one that belong to the same item of a list, this one too.
    pub fn item_around(&self, place: usize) -> impl Iterator<Item = &Line<'t>> {
        const REACH: usize = 2;
        let start = (place.saturating_sub(REACH)..=place)
            .rfind(|&above| self[above].is_item || self[above].content == "{");
        let above = &self[start.unwrap_or(place.saturating_sub(1))..=place];
        let below = self[place + 1..]
            .iter()
            .take(REACH)
            .take_while(|line| !line.is_item && !line.content.starts_with('}'));
        above.iter().rev().chain(below)
    }
}

impl<'t> std::ops::Deref for Lines<'t> {
    type Target = [Line<'t>];

    fn deref(&self) -> &[Line<'t>] {
        &self.lines
    }
}
