//! The definitions of a class's inline patches, and which templates each selects.

use std::sync::Arc;

use foldhash::HashMap;

use super::operation::Operation;
use super::part::{Part, WorkerSort};
use super::template::Template;
use crate::audit::object::{Known, Memo, Object, Unknown, View};
use crate::tree::has_variable;

pub(super) struct Definitions<'o> {
    all: Vec<Definition<'o>>,
    /// The places of those that name a part, so that a class with many need not try them all.
    by_part: HashMap<Part<'o>, Vec<usize>>,
    /// The places of those that select workers by a pattern.
    by_pattern: Vec<usize>,
    /// Each text is parsed once.
    templates: Memo<&'o str, Arc<Template>>,
}

struct Definition<'o> {
    patch: View<'o>,
    entry: View<'o>,
    /// Each part that it selects. A worker's name may be a pattern.
    parts: Vec<Part<'o>>,
}

impl<'o> Definitions<'o> {
    /// An external patch could do anything.
    pub fn read(class: &'o Object) -> Known<Self> {
        let mut all = Vec::new();
        for patch in class.view().items_at("spec.patches")? {
            if patch.get("external")?.is_some() {
                let name = patch.written_at("name")?;
                let why = format_args!(
                    "patch `{name}` of {class} is external, so it could change anything"
                );
                return Err(Unknown::because(why));
            }
            for entry in patch.items_at("definitions")? {
                all.push(Definition { patch, entry, parts: selected_parts(entry)? });
            }
        }
        let mut by_part = HashMap::<_, Vec<_>>::default();
        let mut by_pattern = Vec::new();
        for (place, definition) in all.iter().enumerate() {
            for &part in &definition.parts {
                match part {
                    Part::Worker(_, name) if name.contains('*') || has_variable(name) => {
                        by_pattern.push(place)
                    }
                    _ => by_part.entry(part).or_default().push(place),
                }
            }
        }
        Ok(Self { all, by_part, by_pattern, templates: Memo::default() })
    }

    /// Every operation on the template of this part, kind and API version, in order.
    pub fn operations_on(
        &self,
        part: Part<'o>,
        kind: &str,
        api_version: &str,
    ) -> Known<Vec<Operation<'o>>> {
        let mut places: Vec<_> =
            self.by_part.get(&part).into_iter().flatten().chain(&self.by_pattern).collect();
        places.sort_unstable();
        places.dedup();
        let parse = |text: &'o str| self.templates.get(text, || Template::new(text).into());

        let mut operations = Vec::new();
        for definition in places.into_iter().map(|&place| &self.all[place]) {
            let is_selected = definition.selects(part, kind, api_version);
            if is_selected != Ok(false) {
                for entry in definition.entry.items_at("jsonPatches")? {
                    operations.push(Operation::read(
                        definition.patch,
                        entry,
                        is_selected.clone().err(),
                        parse,
                    )?);
                }
            }
        }
        Ok(operations)
    }
}

fn selected_parts(definition: View<'_>) -> Known<Vec<Part<'_>>> {
    let Some(resources) = definition.get("selector.matchResources")? else { return Ok(Vec::new()) };
    let mut parts = Vec::new();
    parts.extend(resources.flag_at("controlPlane")?.then_some(Part::ControlPlane));
    parts.extend(resources.flag_at("infrastructureCluster")?.then_some(Part::Infrastructure));
    for sort in WorkerSort::ALL {
        for name in resources.items_at(&format!("{}.names", sort.selector))? {
            parts.push(Part::Worker(sort, name.written()?));
        }
    }
    Ok(parts)
}

impl Definition<'_> {
    /// Any one test that fails is enough, whatever the others turn on.
    fn selects(&self, part: Part, kind: &str, api_version: &str) -> Known<bool> {
        let is = |path, wanted: &str| match self.entry.written_at(path)? {
            written if written == wanted => Ok(true),
            written if written.eq_ignore_ascii_case(wanted) => {
                Err(self.entry.unknown("has a selector in the wrong case"))
            }
            _ => self.entry.text_at(path).map(|_| false),
        };
        let tests =
            [is("selector.kind", kind), is("selector.apiVersion", api_version), self.names(part)];
        if tests.contains(&Ok(false)) {
            Ok(false)
        } else {
            tests.into_iter().find(Result::is_err).unwrap_or(Ok(true))
        }
    }

    fn names(&self, part: Part) -> Known<bool> {
        let Part::Worker(sort, name) = part else { return Ok(self.parts.contains(&part)) };
        let mut is_named = Ok(false);
        for &selected in &self.parts {
            match selected {
                Part::Worker(own_sort, pattern) if own_sort == sort && fits(pattern, name) => {
                    return Ok(true);
                }
                Part::Worker(_, pattern) if has_variable(pattern) => {
                    is_named = Err(self.entry.unknown("selects workers by a variable"));
                }
                _ => {}
            }
        }
        is_named
    }
}

/// A pattern is a name, `*suffix` or `prefix*`.
fn fits(pattern: &str, name: &str) -> bool {
    pattern == name
        || pattern.strip_prefix('*').is_some_and(|end| name.ends_with(end))
        || pattern.strip_suffix('*').is_some_and(|start| name.starts_with(start))
}
