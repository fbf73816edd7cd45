//! The operations of a class's inline patches, and which template each is for.

use std::sync::Arc;

use gotmpl::Value as Data;

use super::template::{Reads, Template};
use super::variables::{keys_of, lookup};
use super::{Class, Part};
use crate::audit::flags::{Known, Object, Unknown, View, is_variable};
use crate::tree::patch::pointer_keys;
use crate::tree::{self, Field, Node, Value};

/// One entry of `jsonPatches` whose selector matches a template.
#[derive(Clone, Copy)]
pub(crate) struct Selected<'o> {
    pub patch: View<'o>,
    pub entry: View<'o>,
}

/// An operation that is worth evaluating, with its templates parsed.
pub(crate) struct Operation<'o> {
    /// Such as "patch `p` of ClusterClass `c`".
    pub name: String,
    pub line: u32,
    pub keys: Vec<String>,
    condition: Option<Arc<Template>>,
    action: Action<'o>,
}

enum Action<'o> {
    Remove,
    Value(&'o Node),
    Variable(Vec<&'o str>),
    Template(Arc<Template>),
}

/// Every operation on the template, in order. An external patch could do anything.
pub(crate) fn select<'o>(
    class: &Class<'o>,
    part: Part<'o>,
    template: &Object,
) -> Known<Vec<Selected<'o>>> {
    // The server serves the template at the API version of the class's reference.
    let fetched_as =
        class.reference(part).map(|it| it.api_version).ok().filter(|it| it.contains('/'));
    let served_as = (template.kind.as_str(), fetched_as.unwrap_or(&template.api_version));
    let mut selected = Vec::new();
    for patch in class.object.view().items_at("spec.patches")? {
        if patch.get("external")?.is_some() {
            let (name, class) = (patch.name_at("name")?, class.object);
            return Err(Unknown::because(format_args!(
                "patch `{name}` of {class} is external, so it could change anything"
            )));
        }
        for definition in patch.items_at("definitions")? {
            if is_selected(definition, part, served_as)? {
                selected.extend(
                    definition
                        .items_at("jsonPatches")?
                        .into_iter()
                        .map(|entry| Selected { patch, entry }),
                );
            }
        }
    }
    Ok(selected)
}

fn is_selected(definition: View, part: Part, (own_kind, own_version): (&str, &str)) -> Known<bool> {
    let Some(selector) = definition.get("selector")? else { return Ok(false) };
    let (kind, api_version) = (selector.name_at("kind")?, selector.name_at("apiVersion")?);
    let is_of_type = (kind == own_kind || is_variable(kind))
        && (api_version == own_version || is_variable(api_version));
    let Some(resources) = selector.get("matchResources")?.filter(|_| is_of_type) else {
        return Ok(false);
    };
    let is_set = |key| resources.get(key)?.map_or(Ok(false), |flag| flag.read(Field::flag));
    match part {
        Part::ControlPlane => is_set("controlPlane"),
        Part::Infrastructure => is_set("infrastructureCluster"),
        Part::Worker(sort, class) => {
            let patterns = resources
                .items_at(&format!("{}.names", sort.selector))?
                .into_iter()
                .map(View::name);
            Ok(patterns.collect::<Known<Vec<_>>>()?.into_iter().any(|pattern| {
                pattern == class
                    || pattern.strip_prefix('*').is_some_and(|end| class.ends_with(end))
                    || pattern.strip_suffix('*').is_some_and(|start| class.starts_with(start))
            }))
        }
    }
}

impl<'o> Selected<'o> {
    pub fn keys(self) -> Known<Vec<String>> {
        let keys = pointer_keys(self.entry.name_at("path")?);
        keys.ok_or_else(|| {
            self.entry.faulty(self.entry.field.fault("its `path` is no JSON pointer"))
        })
    }

    /// The name of the one argument that it writes into a list, if that is plain without evaluating.
    pub fn argument_name(self) -> Option<&'o str> {
        let (value, template) =
            (self.entry.field.node.at("value"), self.entry.field.node.at("valueFrom.template"));
        let name = match (value.at("name").text(), value.text().or(template.text())) {
            (Some(name), _) => name,
            (_, Some(text)) if text.matches("name:").count() == 1 => {
                text.split_once("name:")?.1.split(['\n', ',']).next()?
            }
            (_, text) => text?.split_once('=')?.0,
        };
        let name = name.trim().trim_matches(['"', '\'']);
        name.chars().all(|c| c.is_ascii_alphanumeric() || "-_+".contains(c)).then_some(name)
    }
}

impl<'o> Operation<'o> {
    pub fn new(
        class: &Class<'o>,
        Selected { patch, entry }: Selected<'o>,
        keys: Vec<String>,
    ) -> Known<Self> {
        let condition =
            patch.get("enabledIf")?.map(View::name).transpose()?.filter(|it| !it.is_empty());
        let action = match (
            entry.name_at("op")?,
            entry.get("valueFrom.template")?,
            entry.get("valueFrom.variable")?,
        ) {
            ("remove", ..) => Action::Remove,
            ("add" | "replace", Some(template), _) => {
                Action::Template(class.template(template.name()?))
            }
            ("add" | "replace", _, Some(path)) => Action::Variable(keys_of(path.name()?)),
            ("add" | "replace", ..) => Action::Value(entry.field.node.at("value")),
            _ => {
                return Err(
                    entry.faulty(entry.field.fault("expected the `op` add, replace or remove"))
                );
            }
        };
        let patch_name = patch.name_at("name")?;
        Ok(Self {
            name: format!("patch `{patch_name}` of {}", class.object),
            line: entry.field.node.line,
            keys,
            condition: condition.map(|text| class.template(text)),
            action,
        })
    }

    pub fn note_reads(&self, by_conditions: &mut Reads, by_values: &mut Reads) {
        self.condition.iter().for_each(|condition| by_conditions.add(&condition.reads));
        match &self.action {
            Action::Template(template) => by_values.add(&template.reads),
            Action::Variable(keys) => by_values.note(keys),
            Action::Remove | Action::Value(_) => {}
        }
    }

    /// Only the boolean `true` enables a patch.
    pub fn is_enabled(&self, data: &Data) -> Known<bool> {
        let Some(condition) = &self.condition else { return Ok(true) };
        match self.render(condition, data)?.value {
            Value::Text(text) if is_variable(&text) => {
                Err(self.unknown("turns on a value that the files do not give"))
            }
            value => Ok(matches!(value, Value::Flag(true))),
        }
    }

    /// What it writes as the patch of this `number`, or `None` if it removes.
    pub fn value(&self, data: &Data, number: u32) -> Known<Option<Node>> {
        let computed = match &self.action {
            Action::Remove => return Ok(None),
            Action::Value(node) => return Ok(Some(node.written_by(number, None))),
            Action::Variable(keys) => lookup(data, keys)
                .ok_or_else(|| self.unknown("needs a variable that has no value"))?,
            Action::Template(template) => self.render(template, data)?,
        };
        Ok(Some(computed.written_by(number, Some(self.line))))
    }

    fn render(&self, template: &Template, data: &Data) -> Known<Node> {
        let text = template.render(data).map_err(|why| self.unknown(&why))?;
        match tree::parse_manifest(&text) {
            Err(fault) if fault.kind == crate::FaultKind::Empty => Ok(Node::default()),
            parsed => parsed.map_err(|_| self.unknown("has a template whose result is not YAML")),
        }
    }

    pub fn unknown(&self, why: &str) -> Unknown {
        Unknown::because(format_args!("{} {why}", self.name))
    }
}
