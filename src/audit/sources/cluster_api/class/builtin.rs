//! The variables that Cluster API gives every patch, below `builtin`.

use std::collections::BTreeMap;

use gotmpl::Value as Data;

use super::part::{Part, Topology};
use super::template::Reads;
use super::template::{map, text};
use crate::Version;
use crate::audit::object::{Known, Object, View};
use crate::tree::Value;

pub(super) const NAME: &str = "builtin";

const VERSIONS: [&[&str]; 4] = [
    &[NAME, "cluster", "topology", "version"],
    &[NAME, "controlPlane", "version"],
    &[NAME, "machineDeployment", "version"],
    &[NAME, "machinePool", "version"],
];

/// Stands for what the files cannot give. Templates may pass it on, but not look into it.
pub(super) fn not_given() -> Data {
    text("${NOT_GIVEN}")
}

pub(super) fn shows_version(reads: &Reads) -> bool {
    VERSIONS.iter().any(|path| reads.reaches(path))
}

pub(super) fn shows_more_than_version(reads: &Reads) -> bool {
    let is_builtin = |keys: &[String]| keys.first().is_none_or(|first| first == NAME);
    reads.paths().any(|keys| is_builtin(keys) && VERSIONS.iter().all(|version| keys != *version))
}

pub(super) struct Builtin<'o> {
    pub class: &'o Object,
    /// The worker's entry in the class.
    pub class_entry: Option<View<'o>>,
    pub topology: Topology<'o>,
}

/// A map without those entries that are absent. One that cannot be read is not given.
fn sparse<'k>(entries: impl IntoIterator<Item = (&'k str, Known<Option<Data>>)>) -> Data {
    map(entries
        .into_iter()
        .filter_map(|(key, value)| Some((key, value.unwrap_or_else(|_| Some(not_given()))?))))
}

fn given(data: Data) -> Known<Option<Data>> {
    Ok(Some(data))
}

/// The text, number or list of texts at `path`.
fn value_at(parent: View, path: &str) -> Known<Option<Data>> {
    let convert = |field: View| match field.node().value {
        Value::Number(number) => Ok(Data::Float(number)),
        Value::List(_) => field
            .items()?
            .into_iter()
            .map(|item| item.written().map(text))
            .collect::<Known<_>>()
            .map(Data::List),
        _ => field.written().map(text),
    };
    parent.get(path)?.map(convert).transpose()
}

/// The labels and annotations at these paths, of which a later one wins.
fn metadata(layers: &[(Option<View>, &str)]) -> Known<Option<Data>> {
    let joined = |key: &str| {
        let mut all = BTreeMap::new();
        for (parent, path) in layers.iter().filter_map(|(parent, path)| Some(((*parent)?, path))) {
            for (name, value) in parent.entries_at(&format!("{path}.{key}"))? {
                all.insert(name, text(value.written()?));
            }
        }
        Ok((!all.is_empty()).then(|| map(all)))
    };
    let metadata = sparse([("labels", joined("labels")), ("annotations", joined("annotations"))]);
    Ok(Some(metadata).filter(Data::is_truthy))
}

fn namespace_of(object: &Object) -> Data {
    if object.namespace.is_empty() { not_given() } else { text(&object.namespace) }
}

impl Builtin<'_> {
    pub fn data(&self, version: Option<&Version>) -> Data {
        let version = version.map_or_else(not_given, |version| text(format!("v{version}")));
        let own = match self.topology.part {
            Part::Infrastructure => None,
            Part::ControlPlane => Some(("controlPlane", self.control_plane(&version))),
            Part::Worker(sort, class) => Some((sort.builtin, self.worker(class, &version))),
        };
        map([("cluster", self.cluster(version))].into_iter().chain(own))
    }

    fn cluster(&self, version: Data) -> Data {
        let class_reference =
            map([("name", text(&self.class.name)), ("namespace", namespace_of(self.class))]);
        let topology = map([
            ("version", version),
            ("class", text(&self.class.name)),
            ("classNamespace", namespace_of(self.class)),
            ("classRef", class_reference),
        ]);
        sparse([
            ("name", self.of_cluster(|cluster| given(text(&cluster.object.name)))),
            ("namespace", self.of_cluster(|cluster| given(namespace_of(cluster.object)))),
            ("uid", given(not_given())),
            ("metadata", self.of_cluster(|cluster| metadata(&[(Some(cluster), "metadata")]))),
            ("topology", given(topology)),
            ("network", self.of_cluster(network)),
        ])
    }

    fn control_plane(&self, version: &Data) -> Data {
        let layers = [
            (Some(self.class.view()), "spec.controlPlane.metadata"),
            (self.topology.entry, "metadata"),
        ];
        sparse([
            ("version", given(version.clone())),
            ("name", given(not_given())),
            ("replicas", self.of_entry("replicas")),
            ("metadata", self.of_cluster(|_| metadata(&layers))),
            ("machineTemplate", given(not_given())),
        ])
    }

    fn worker(&self, class: &str, version: &Data) -> Data {
        let layers = [
            (self.class_entry, "template.metadata"),
            (self.class_entry, "metadata"),
            (self.topology.entry, "metadata"),
        ];
        sparse([
            ("version", given(version.clone())),
            ("name", given(not_given())),
            ("replicas", self.of_entry("replicas")),
            ("metadata", self.of_cluster(|_| metadata(&layers))),
            ("class", given(text(class))),
            ("topologyName", self.of_entry("name")),
            ("bootstrap", given(not_given())),
            ("infrastructureRef", given(not_given())),
        ])
    }

    fn of_cluster(&self, read: impl Fn(View) -> Known<Option<Data>>) -> Known<Option<Data>> {
        self.topology.cluster.map_or(given(not_given()), |cluster| read(cluster.view()))
    }

    fn of_entry(&self, path: &str) -> Known<Option<Data>> {
        self.of_cluster(|_| self.topology.entry.map_or(Ok(None), |entry| value_at(entry, path)))
    }
}

/// It is absent where the Cluster sets none.
fn network(cluster: View) -> Known<Option<Data>> {
    Ok(cluster.get("spec.clusterNetwork")?.map(|network| {
        sparse([
            ("serviceDomain", value_at(network, "serviceDomain")),
            ("services", value_at(network, "services.cidrBlocks")),
            ("pods", value_at(network, "pods.cidrBlocks")),
            ("ipFamily", given(not_given())),
        ])
    }))
}
