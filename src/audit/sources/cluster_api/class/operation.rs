//! One operation of a class's inline patch.

use std::sync::Arc;

use gotmpl::Value as Data;

use super::template::Reads;
use super::template::Template;
use super::variables::{look_up, to_node};
use crate::FaultKind;
use crate::audit::object::{Known, Origin, Unknown, View};
use crate::tree::patch::pointer_keys;
use crate::tree::{self, Node, Value};

/// An entry of `jsonPatches`, with its templates parsed.
pub(super) struct Operation<'o> {
    pub origin: Origin,
    pub entry: View<'o>,
    pub keys: Vec<String>,
    /// Why it is not known whether its selector matches.
    doubt: Option<Unknown>,
    condition: Option<Arc<Template>>,
    action: Action<'o>,
}

enum Action<'o> {
    Remove,
    Value(Node),
    /// The keys of a variable's path, such as `a.b[0].c`.
    Variable(Vec<&'o str>),
    Template(Arc<Template>),
}

impl<'o> Operation<'o> {
    pub fn read(
        patch: View<'o>,
        entry: View<'o>,
        doubt: Option<Unknown>,
        parse: impl Fn(&'o str) -> Arc<Template>,
    ) -> Known<Self> {
        let name = format!("patch `{}` of {}", patch.written_at("name")?, patch.object);
        let keys = pointer_keys(entry.written_at("path")?).filter(|keys| !keys.is_empty());
        let condition = patch.written_at("enabledIf")?;
        Ok(Self {
            origin: Origin { name, location: entry.location() },
            entry,
            keys: keys.ok_or_else(|| entry.faulty("its `path` is no JSON pointer"))?,
            doubt,
            condition: (!condition.is_empty()).then(|| parse(condition)),
            action: Action::read(entry, parse)?,
        })
    }

    pub fn removes(&self) -> bool {
        matches!(self.action, Action::Remove)
    }

    /// The name of the one argument that it writes into a list, if that is plain without evaluating.
    pub fn argument_name(&self) -> Option<&'o str> {
        let text = self.entry.get_any(&["value", "valueFrom.template"]).ok()??;
        let name = match text.written() {
            Err(_) => text.get("name").ok()??.text().ok()?,
            Ok(text) if text.matches("name:").count() == 1 => {
                text.split_once("name:")?.1.split(['\n', ',']).next()?
            }
            Ok(text) => text.split_once('=')?.0,
        };
        let name = name.trim().trim_matches(['"', '\'']);
        name.chars().all(|c| c.is_ascii_alphanumeric() || "-_+".contains(c)).then_some(name)
    }

    pub fn condition_reads(&self) -> Reads {
        self.condition.as_ref().map_or_default(|condition| condition.reads.clone())
    }

    pub fn value_reads(&self) -> Reads {
        let mut reads = Reads::default();
        match &self.action {
            Action::Template(template) => reads.add(&template.reads),
            Action::Variable(keys) => reads.note(keys),
            Action::Remove | Action::Value(_) => {}
        }
        reads
    }

    /// Only the boolean `true` enables a patch.
    pub fn is_enabled(&self, data: &Data) -> Known<bool> {
        let result =
            self.condition.as_ref().map(|condition| self.render(condition, data)).transpose()?;
        match result.map(|result| result.value) {
            None | Some(Value::Flag(true)) => self.doubt.clone().map_or(Ok(true), Err),
            Some(Value::Variable(_)) => {
                Err(self.unknown("turns on a value that the files do not give"))
            }
            Some(_) => Ok(false),
        }
    }

    /// What it writes, marked with the number of its origin. `None` if it removes.
    pub fn value(&self, data: &Data, origin: u32) -> Known<Option<Node>> {
        let computed = match &self.action {
            Action::Remove => return Ok(None),
            Action::Value(node) => return Ok(Some(node.written_by(origin, None))),
            Action::Variable(keys) => to_node(
                look_up(data, keys)
                    .ok_or_else(|| self.unknown("needs a variable that has no value"))?,
            ),
            Action::Template(template) => self.render(template, data)?,
        };
        Ok(Some(computed.written_by(origin, Some(self.entry.node().line))))
    }

    /// What can still be searched of a value that cannot be worked out: its text, and its variables.
    pub fn ingredients(&self, data: &Data, origin: u32) -> Node {
        let reads = self.value_reads();
        let variables = reads.paths().filter_map(|keys| look_up(data, keys)).map(to_node);
        let all = variables.chain(self.entry.node().child("valueFrom").cloned());
        Node::new(0, Value::List(all.collect())).written_by(origin, Some(self.entry.node().line))
    }

    fn render(&self, template: &Template, data: &Data) -> Known<Node> {
        let text = template.render(data).map_err(|why| self.unknown(&why.to_string()))?;
        match tree::parse_manifest(&text) {
            Err(fault) if fault.kind == FaultKind::Empty => Ok(Node::default()),
            parsed => parsed.map_err(|_| self.unknown("has a template whose result is not YAML")),
        }
    }

    pub fn unknown(&self, why: &str) -> Unknown {
        Unknown::because(format_args!("{} {why}", self.origin.name))
    }
}

impl<'o> Action<'o> {
    fn read(entry: View<'o>, parse: impl Fn(&'o str) -> Arc<Template>) -> Known<Self> {
        match entry.text_at("op")? {
            "remove" => return Ok(Self::Remove),
            "add" | "replace" => {}
            _ => return Err(entry.faulty("expected the `op` add, replace or remove")),
        }
        if let Some(template) = entry.get("valueFrom.template")? {
            return Ok(Self::Template(parse(template.written()?)));
        }
        Ok(match entry.get("valueFrom.variable")? {
            Some(path) => Self::Variable(
                path.text()?.split(['.', '[', ']']).filter(|key| !key.is_empty()).collect(),
            ),
            None => Self::Value(entry.get("value")?.map_or_default(|value| value.node().clone())),
        })
    }
}
