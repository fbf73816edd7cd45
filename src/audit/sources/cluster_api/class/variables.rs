//! The variables that a patch sees: a Cluster's own, their defaults, and the built-in ones.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;
use gotmpl::Value as Data;

use super::builtin::{self, Builtin, not_given};
use super::part::Topology;
use super::template::Reads;
use super::template::{map, text};
use crate::Version;
use crate::audit::cluster::Knowledge;
use crate::audit::object::{Known, Object, View};
use crate::tree::{Node, Value, has_variable};

/// Entries of a list by their `name`. A later one replaces an earlier whole.
type ByName<'o> = HashMap<&'o str, View<'o>>;

/// Those that a class defines.
pub(super) struct Variables<'o> {
    knowledge: Knowledge<'o>,
    class: &'o Object,
    definitions: Known<ByName<'o>>,
    may_default_to_a_setting: bool,
}

/// The same, with the values that one topology gives them.
pub(super) struct Bindings<'o> {
    variables: Arc<Variables<'o>>,
    builtin: Builtin<'o>,
    given: Known<ByName<'o>>,
}

fn by_name<'o>(lists: impl IntoIterator<Item = Known<Vec<View<'o>>>>) -> Known<ByName<'o>> {
    let mut all = ByName::default();
    for list in lists {
        for entry in list? {
            all.insert(entry.text_at("name")?, entry);
        }
    }
    Ok(all)
}

impl<'o> Variables<'o> {
    pub fn of_class(knowledge: Knowledge<'o>, class: &'o Object) -> Self {
        let definitions = by_name([class.view().items_at("spec.variables")]);
        let may_default_to_a_setting = any_is_worth_searching(knowledge, &definitions);
        Self { knowledge, class, definitions, may_default_to_a_setting }
    }

    /// `class_entry` is the worker's in the class.
    pub fn bind(
        self: &Arc<Self>,
        topology: Topology<'o>,
        class_entry: Option<View<'o>>,
    ) -> Bindings<'o> {
        let own =
            topology.cluster.map(|cluster| cluster.view().items_at("spec.topology.variables"));
        let overrides = topology.entry.map(|entry| entry.items_at("variables.overrides"));
        Bindings {
            variables: self.clone(),
            builtin: Builtin { class: self.class, class_entry, topology },
            given: by_name(own.into_iter().chain(overrides)),
        }
    }
}

fn any_is_worth_searching(knowledge: Knowledge, entries: &Known<ByName>) -> bool {
    entries.iter().flat_map(HashMap::values).any(|entry| knowledge.is_worth_searching(entry.node()))
}

impl<'o> Bindings<'o> {
    /// Whether a variable could bring a cloud setting or a CCM into a command or a file.
    pub fn may_hold_a_setting(&self) -> bool {
        self.variables.may_default_to_a_setting
            || any_is_worth_searching(self.variables.knowledge, &self.given)
    }

    /// Equal for two topologies of a class in which templates see equal data, at equal versions.
    pub fn seen_by(&self, reads: &Reads) -> impl Hash {
        let given = self.given.as_ref().ok().map(|given| {
            let entries =
                self.names_read(reads).map(|name| given.get(name).map(|entry| entry.node()));
            entries.collect::<Vec<_>>()
        });
        let builtin = builtin::shows_more_than_version(reads).then(|| {
            let data = map([(builtin::NAME, self.builtin.data(None))]);
            reads.paths().map(|keys| look_up(&data, keys).map(to_node)).collect::<Vec<_>>()
        });
        (self.builtin.topology.cluster.is_some(), given, builtin)
    }

    /// The variables that are read. One that cannot be worked out is a variable itself.
    pub fn data(&self, reads: &Reads, version: Option<&Version>) -> Data {
        let value = |name: &str| match name {
            builtin::NAME => Some(self.builtin.data(version)),
            _ => self.value(name).unwrap_or_else(|_| Some(not_given())),
        };
        map(self.names_read(reads).filter_map(|name| Some((name, value(name)?))))
    }

    fn names_read<'a>(&'a self, reads: &'a Reads) -> impl Iterator<Item = &'a str> {
        let defined = self.variables.definitions.iter().flat_map(|all| all.keys().copied());
        let all = reads.is_everything().then(|| defined.chain([builtin::NAME]));
        reads
            .paths()
            .filter_map(|keys| Some(keys.first()?.as_str()))
            .chain(all.into_iter().flatten())
    }

    /// A variable that is not given exists only if its schema has a default at the top.
    fn value(&self, name: &str) -> Known<Option<Data>> {
        let definitions = self.variables.definitions.as_ref().map_err(Clone::clone)?;
        let given = self.given.as_ref().map_err(Clone::clone)?;
        let mut names = definitions.keys().chain(given.keys());
        if let Some(entry) = given.get(name).or(definitions.get(name))
            && given.contains_key(name) != definitions.contains_key(name)
            && (given.contains_key(name)
                || names.any(|other| *other != name && other.eq_ignore_ascii_case(name)))
        {
            return Err(entry.unknown("is not defined by the class as it is given"));
        }
        let Some(definition) = definitions.get(name) else { return Ok(None) };
        let schema = definition.get("schema.openAPIV3Schema")?;
        let value = match given.get(name) {
            Some(entry) => entry.get("value")?,
            None => within(schema, "default")?,
        };
        let is_left_to_a_cluster =
            self.builtin.topology.cluster.is_none() && definition.flag_at("required")?;
        Ok(value.map(|value| with_defaults(value, schema)).or(is_left_to_a_cluster.then(not_given)))
    }
}

fn within<'o>(schema: Option<View<'o>>, key: &str) -> Known<Option<View<'o>>> {
    schema.map_or(Ok(None), |schema| schema.key(key))
}

/// Nested defaults fill absent properties, as for a CRD. Every number is floating point.
fn with_defaults(value: View, schema: Option<View>) -> Data {
    let convert = || -> Known<Data> {
        let declared = within(schema, "type")?.map(View::text).transpose()?;
        Ok(match (&value.node().value, declared) {
            (Value::Null, _) => Data::Nil,
            (Value::Flag(flag), None | Some("boolean")) => Data::Bool(*flag),
            (Value::Number(number), None | Some("number" | "integer")) => Data::Float(*number),
            (Value::Text(_) | Value::Variable(_), None | Some("string")) => text(value.written()?),
            (Value::List(_), None | Some("array")) => {
                let schema = within(schema, "items")?;
                Data::List(
                    value.items()?.into_iter().map(|item| with_defaults(item, schema)).collect(),
                )
            }
            (Value::Map(_), None | Some("object")) => map_with_defaults(value, schema)?,
            _ => not_given(),
        })
    };
    convert().unwrap_or_else(|_| not_given())
}

fn map_with_defaults(value: View, schema: Option<View>) -> Known<Data> {
    let properties = within(schema, "properties")?;
    let mut entries = BTreeMap::new();
    for (key, property) in properties.map_or(Ok(Vec::new()), View::entries)? {
        let own = value.key(key)?.map_or_else(|| property.key("default"), |own| Ok(Some(own)))?;
        entries.insert(key, own.map(|own| with_defaults(own, Some(property))));
    }
    let others = within(schema, "additionalProperties")?.filter(|others| others.is_map());
    for (key, own) in value.entries()?.into_iter().rev() {
        entries
            .entry(key)
            .or_insert_with(|| (!own.node().is_null()).then(|| with_defaults(own, others)));
    }
    Ok(map(entries.into_iter().filter_map(|(key, data)| Some((key, data?)))))
}

/// The value at a variable's path. Below one that is not given, it is that one.
pub(super) fn look_up<'d>(data: &'d Data, keys: &[impl AsRef<str>]) -> Option<&'d Data> {
    keys.iter().try_fold(data, |data, key| match data {
        Data::List(items) => items.get(key.as_ref().parse::<usize>().ok()?),
        Data::Map(entries) => entries.get(key.as_ref()),
        _ => data.as_str().is_some_and(has_variable).then_some(data),
    })
}

pub(super) fn to_node(data: &Data) -> Node {
    let value = match data {
        Data::Bool(flag) => Value::Flag(*flag),
        Data::Float(number) => Value::Number(*number),
        Data::List(items) => Value::List(items.iter().map(to_node).collect()),
        Data::Map(entries) => {
            Value::Map(entries.iter().map(|(key, data)| ((**key).into(), to_node(data))).collect())
        }
        other => other.as_str().map_or(Value::Null, Value::of_text),
    };
    Node::new(0, value)
}
