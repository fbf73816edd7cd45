//! The variables that a patch sees: a Cluster's own, their defaults, and the built-in ones.

use std::hash::{Hash, Hasher};

use gotmpl::Value as Data;

use super::Part;
use super::sprig::{map, text};
use super::template::Reads;
use crate::Version;
use crate::audit::flags::Object;
use crate::tree::{Node, Value};

/// Stands for what the files cannot give.
const UNKNOWN: &str = "${}";

/// Whom a template is patched for.
#[derive(Clone, Copy)]
pub(crate) struct Topology<'o> {
    /// `None` for a class that no Cluster uses.
    pub cluster: Option<&'o Object>,
    /// The control plane's or the worker's entry, which may have overrides.
    pub entry: Option<&'o Node>,
}

impl<'o> Topology<'o> {
    /// Each name and value that is read. A later one replaces an earlier whole.
    fn given(self, reads: &Reads) -> impl Iterator<Item = (&'o str, &'o Node)> {
        let own = self.cluster.map(|cluster| cluster.root.at("spec.topology.variables"));
        let all = own
            .into_iter()
            .chain(self.entry.map(|entry| entry.at("variables.overrides")))
            .flat_map(Node::items);
        all.map(|it| (it.text_at("name"), it.at("value"))).filter(|(name, _)| reads.variable(name))
    }

    /// Equal for two topologies in which the templates see the same data.
    pub(crate) fn hash(self, reads: &Reads, version: Option<&Version>, state: &mut impl Hasher) {
        let version = version.filter(|_| reads.builtin_version);
        (self.cluster.is_some(), version.map(Version::to_string)).hash(state);
        self.given(reads).for_each(|variable| variable.hash(state));
        if reads.builtin_other {
            let own = [
                "metadata",
                "spec.clusterNetwork",
                "spec.topology.class",
                "spec.topology.classRef",
            ];
            (self.cluster.map(|cluster| own.map(|path| cluster.root.at(path))), self.entry)
                .hash(state);
        }
    }

    pub(crate) fn data(
        self,
        class: &Object,
        part: Part,
        reads: &Reads,
        version: Option<&Version>,
    ) -> Data {
        let given = foldhash::HashMap::from_iter(self.given(reads));
        let defined = class
            .root
            .at("spec.variables")
            .items()
            .iter()
            .filter(|it| reads.variable(it.text_at("name")));
        let variables = defined.filter_map(|variable| {
            let (name, schema) = (variable.text_at("name"), variable.at("schema.openAPIV3Schema"));
            match given.get(name).copied().or(schema.child("default")) {
                Some(value) => Some((name, with_defaults(value, schema))),
                None => (self.cluster.is_none() && variable.at("required").has_content())
                    .then(|| (name, text(UNKNOWN))),
            }
        });
        map(variables.chain(
            reads.variable("builtin").then(|| ("builtin", self.builtin(class, part, version))),
        ))
    }

    fn builtin(self, class: &Object, part: Part, version: Option<&Version>) -> Data {
        let (unknown, version) =
            (|| text(UNKNOWN), version.map_or(text(UNKNOWN), |it| text(format!("v{it}"))));
        let at = |node: Option<&Node>, path: &str| {
            node.map_or_else(unknown, |node| plain(node.at(path)))
        };
        let of_cluster = |path| at(self.cluster.map(|cluster| &cluster.root), path);
        let namespace =
            |it: &Object| if it.namespace.is_empty() { unknown() } else { text(&it.namespace) };
        let generated = || map([("name", unknown())]);

        let class_reference = [("name", text(&class.name)), ("namespace", namespace(class))];
        let topology = [
            ("version", version.clone()),
            ("class", text(&class.name)),
            ("classNamespace", namespace(class)),
        ];
        let cluster = map([
            ("name", of_cluster("metadata.name")),
            ("namespace", self.cluster.map_or_else(unknown, namespace)),
            ("uid", unknown()),
            (
                "metadata",
                map([
                    ("labels", of_cluster("metadata.labels")),
                    ("annotations", of_cluster("metadata.annotations")),
                ]),
            ),
            ("topology", map(topology.into_iter().chain([("classRef", map(class_reference))]))),
            (
                "network",
                map([
                    ("serviceDomain", of_cluster("spec.clusterNetwork.serviceDomain")),
                    ("services", of_cluster("spec.clusterNetwork.services.cidrBlocks")),
                    ("pods", of_cluster("spec.clusterNetwork.pods.cidrBlocks")),
                    ("ipFamily", unknown()),
                ]),
            ),
        ]);
        let entry = self
            .entry
            .or(self.cluster.map(|cluster| cluster.root.at("spec.topology.controlPlane")));
        let common = [
            ("version", version),
            ("name", unknown()),
            ("replicas", at(entry, "replicas")),
            ("metadata", at(entry, "metadata")),
        ];
        let own = match part {
            Part::Infrastructure => None,
            Part::ControlPlane => {
                let template = ("machineTemplate", map([("infrastructureRef", generated())]));
                Some(("controlPlane", map(common.into_iter().chain([template]))))
            }
            Part::Worker(sort, name) => Some((
                sort.builtin,
                map(common.into_iter().chain([
                    ("class", text(name)),
                    ("topologyName", at(entry, "name")),
                    ("bootstrap", map([("configRef", generated())])),
                    ("infrastructureRef", generated()),
                ])),
            )),
        };
        map([("cluster", cluster)].into_iter().chain(own))
    }
}

fn plain(node: &Node) -> Data {
    with_defaults(node, &Node::default())
}

/// Nested defaults fill absent properties, as for a CRD. Every number is floating point.
fn with_defaults(node: &Node, schema: &Node) -> Data {
    match &node.value {
        Value::Null => Data::Nil,
        Value::Flag(flag) => Data::Bool(*flag),
        Value::Number(number) => Data::Float(*number),
        Value::Text(own) => text(own),
        Value::List(items) => {
            Data::List(items.iter().map(|item| with_defaults(item, schema.at("items"))).collect())
        }
        Value::Map(entries) => {
            let properties = schema.at("properties");
            let defaults = properties
                .entries()
                .iter()
                .filter_map(|(key, schema)| Some((key, schema.child("default")?)));
            let own =
                entries.iter().filter(|(_, node)| !node.is_null()).map(|(key, node)| (key, node));
            map(defaults.chain(own).map(|(key, node)| {
                (
                    key,
                    with_defaults(
                        node,
                        properties.child(key).unwrap_or(schema.at("additionalProperties")),
                    ),
                )
            }))
        }
    }
}

/// The keys of a variable's path, such as `a.b[0].c`.
pub(crate) fn keys_of(path: &str) -> Vec<&str> {
    path.split(['.', '[', ']']).filter(|key| !key.is_empty()).collect()
}

/// The value at a variable's path. Below a placeholder, it is that placeholder.
pub(crate) fn lookup(data: &Data, keys: &[&str]) -> Option<Node> {
    let found = keys.iter().try_fold(data, |data, key| match data {
        Data::List(items) => items.get(key.parse::<usize>().ok()?),
        Data::Map(entries) => entries.get(*key),
        _ => data.as_str().is_some_and(crate::audit::flags::is_variable).then_some(data),
    });
    found.map(to_node)
}

fn to_node(data: &Data) -> Node {
    let value = match data {
        Data::Bool(flag) => Value::Flag(*flag),
        Data::Float(number) => Value::Number(*number),
        Data::List(items) => Value::List(items.iter().map(to_node).collect()),
        Data::Map(entries) => {
            Value::Map(entries.iter().map(|(key, data)| ((**key).into(), to_node(data))).collect())
        }
        other => other.as_str().map_or(Value::Null, |text| Value::Text(text.into())),
    };
    Node::new(0, value)
}
