//! Cluster API objects, and reading them where any value may be a clusterctl variable.

use std::fmt;

use crate::tree::{self, Field, Node, Shape};
use crate::{Fault, InputError, Location, Version};

/// Cluster API's own group, with which those of its providers end.
pub const GROUP: &str = "cluster.x-k8s.io";
const CORE_VERSIONS: [&str; 4] = ["v1alpha3", "v1alpha4", "v1beta1", "v1beta2"];
pub(super) const WORKER_KINDS: [&str; 4] =
    ["MachineDeployment", "MachinePool", "MachineSet", "Machine"];

/// The kinds of Cluster API's own that are read.
pub(super) fn core_kinds() -> impl Iterator<Item = &'static str> {
    ["Cluster", "ClusterClass"].into_iter().chain(WORKER_KINDS)
}

/// The table names the paths that matter, so all of `spec` is kept.
pub(crate) static SHAPE: once_cell::sync::Lazy<Shape> = once_cell::sync::Lazy::new(|| {
    Shape::keeping(&[
        "apiVersion",
        "kind",
        "metadata.name",
        "metadata.generateName",
        "metadata.namespace",
        "metadata.labels.*",
        "metadata.ownerReferences.*",
        "spec.**",
    ])
});

/// Whether the API group is Cluster API's own or a provider's.
pub fn is_group(group: &str) -> bool {
    group.strip_suffix(GROUP).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

pub(super) fn is_variable(text: &str) -> bool {
    text.contains("${")
}

/// Any object of Cluster API or of one of its providers. It deserializes from the whole object.
#[derive(Clone)]
pub struct Object {
    /// `apiVersion`.
    pub api_version: String,
    /// `kind`.
    pub kind: String,
    /// `metadata.name`.
    pub name: String,
    /// `metadata.namespace`, or empty.
    pub namespace: String,
    /// Where it was read.
    pub location: Location,
    root: Node,
}

impl Object {
    pub(crate) fn read(root: Node, location: Location) -> Result<Self, Fault> {
        let field = root.field();
        let (api_version, kind) = (field.require("apiVersion")?, field.require("kind")?);
        let (group, version) = api_version.text()?.split_once('/').unwrap_or_default();
        let core_kinds = Vec::from_iter(core_kinds());
        let is_core = group == GROUP && core_kinds.contains(&kind.kind(&core_kinds)?);
        if is_core && !CORE_VERSIONS.contains(&version) {
            return Err(
                api_version.fault(format_args!("expected one of {}", CORE_VERSIONS.join(", ")))
            );
        }
        Ok(Self {
            api_version: api_version.text()?.into(),
            kind: kind.text()?.into(),
            name: field.object_name()?.into(),
            namespace: field.text_at("metadata.namespace")?.into(),
            location,
            root,
        })
    }

    pub(super) fn group_and_version(&self) -> (&str, &str) {
        self.api_version.split_once('/').unwrap_or_default()
    }

    pub(super) fn view(&self) -> View<'_> {
        View { object: self, field: self.root.field() }
    }

    pub(super) fn label(&self, key: &str) -> Option<&str> {
        self.root.child("metadata")?.child("labels")?.child(key)?.text()
    }

    /// Whether the two are one object, given twice.
    pub(super) fn is_twin_of(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (&self.api_version, &self.kind, &self.name, &self.namespace)
                == (&other.api_version, &other.kind, &other.name, &other.namespace)
                && {
                    let hasher = std::hash::RandomState::new();
                    let [own, theirs] = [self, other]
                        .map(|it| std::hash::BuildHasher::hash_one(&hasher, it.root.at("spec")));
                    own == theirs
                }
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} `{}`", self.kind, self.name)
    }
}

/// Leaves out the spec, which may hold credentials.
impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Object({self})")
    }
}

impl<'de> serde::Deserialize<'de> for Object {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        tree::deserialize_with(input, &SHAPE, |it| Self::read(it.node.clone(), Location::default()))
    }
}

/// Why reading stopped.
#[derive(Clone, Debug)]
pub(super) enum Halt {
    /// The input is fine, but does not say.
    Unknown(String),
    Faulty(InputError),
}

/// A value, or why it is unknown.
pub(super) type Known<T> = Result<T, String>;

/// Lets a fault through, and keeps an unknown as a value.
pub(super) fn known<T>(result: Result<T, Halt>) -> Result<Known<T>, Halt> {
    match result {
        Err(Halt::Unknown(why)) => Ok(Err(why)),
        result => result.map(Ok),
    }
}

/// A field of an object.
#[derive(Clone, Copy)]
pub(super) struct View<'o> {
    pub object: &'o Object,
    pub field: Field<'o>,
}

impl<'o> View<'o> {
    /// Types the field, unless a variable stands in its place.
    pub fn read<T>(self, read: impl FnOnce(Field<'o>) -> Result<T, Fault>) -> Result<T, Halt> {
        if self.field.node.text().is_some_and(is_variable) {
            return Err(self.variable());
        }
        read(self.field).map_err(|fault| self.faulty(fault))
    }

    pub fn variable(self) -> Halt {
        Halt::Unknown(format!("`{}` of {} is a variable", self.field.path(), self.object))
    }

    pub fn faulty(self, fault: Fault) -> Halt {
        Halt::Faulty(self.object.location.error(fault.within(self.object)))
    }

    pub fn get(mut self, path: &str) -> Result<Option<Self>, Halt> {
        for key in path.split('.') {
            let Some(field) = self.read(|field| field.get(key))? else { return Ok(None) };
            self.field = field;
        }
        Ok(Some(self))
    }

    /// The first of `paths` that is present: API versions differ in their keys.
    pub fn get_any(self, paths: &[&str]) -> Result<Option<Self>, Halt> {
        paths.iter().find_map(|path| self.get(path).transpose()).transpose()
    }

    /// A name, in which a variable is text like any other. Empty if absent.
    pub fn name_at(self, path: &str) -> Result<&'o str, Halt> {
        self.get(path)?.map_or(Ok(""), Self::name)
    }

    pub fn name(self) -> Result<&'o str, Halt> {
        self.field.text().map_err(|fault| self.faulty(fault))
    }

    pub fn items_at(self, path: &str) -> Result<Vec<Self>, Halt> {
        let items = self.get(path)?.map(|list| list.read(Field::items)).transpose()?;
        Ok(items.into_iter().flatten().map(|field| Self { field, ..self }).collect())
    }

    /// The version at `path`, unless it is absent or a variable.
    pub fn version_at(self, path: &str) -> Result<Option<Version>, Halt> {
        let field = known(self.get(path))?.ok().flatten().filter(|it| it.field.node.has_content());
        Ok(field.map(|field| known(field.read(Field::parse))).transpose()?.and_then(Result::ok))
    }
}
