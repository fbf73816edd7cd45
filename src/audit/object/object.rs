//! A Kubernetes object, and reading it where any value may be a variable.

use std::fmt;
use std::sync::Arc;

use crate::audit::object::location::{InputError, Location};
use crate::tree::{Field, Node, Value};
use crate::{Fault, Version};

pub(crate) fn is_variable(text: &str) -> bool {
    text.contains("${")
}

/// Any object that may bear on a cluster's components. It deserializes from the whole object.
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
    pub(crate) root: Node,
    /// The patches that have written to it. A node names one by its number, counted from 1.
    pub(crate) patches: Vec<PatchNote>,
}

/// A patch, as far as a reader of its result must know it.
#[derive(Clone, Debug)]
pub(crate) struct PatchNote {
    /// Such as "patch `p` of ClusterClass `c`".
    pub name: String,
    pub location: Location,
    /// Why what it writes cannot be known.
    pub unknown: Option<Unknown>,
}

/// Why a value cannot be had.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unknown {
    /// The input is sound, but does not say.
    NotSaid(Arc<str>),
    Faulty(Arc<InputError>),
}

pub(crate) type Known<T> = Result<T, Unknown>;

impl Unknown {
    pub fn because(reason: impl fmt::Display) -> Self {
        Self::NotSaid(reason.to_string().into())
    }

    pub fn reason(&self) -> &str {
        match self {
            Self::NotSaid(reason) => reason,
            Self::Faulty(error) => &error.message,
        }
    }

    pub fn error(&self) -> Option<InputError> {
        let Self::Faulty(error) = self else { return None };
        Some(InputError::clone(error))
    }
}

impl Object {
    pub(crate) fn read(root: &Node, location: Location) -> Result<Self, Fault> {
        let field = root.field();
        Ok(Self {
            api_version: field.require("apiVersion")?.text()?.into(),
            kind: field.require("kind")?.text()?.into(),
            name: field.object_name()?.into(),
            namespace: field.text_at("metadata.namespace")?.into(),
            location,
            root: root.clone(),
            patches: Vec::new(),
        })
    }

    /// One with no contents, for something that is no object of the input.
    pub(crate) fn standing_for(kind: &str, name: &str, location: Location) -> Self {
        let (api_version, namespace, root, patches) = Default::default();
        Self {
            api_version,
            kind: kind.into(),
            name: name.into(),
            namespace,
            location,
            root,
            patches,
        }
    }

    /// The same object, with other contents.
    pub(crate) fn with_root(&self, root: Node) -> Self {
        Self { root, ..self.clone() }
    }

    /// Records a patch, and gives its number.
    pub(crate) fn note_patch(&mut self, note: PatchNote) -> u32 {
        self.patches.push(note);
        self.patches.len() as u32
    }

    /// A node that makes whatever reads it unknown, for this reason.
    pub(crate) fn unknown_node(&mut self, why: Unknown) -> Node {
        let note =
            PatchNote { name: String::new(), location: self.location.clone(), unknown: Some(why) };
        Node { line: 0, patch: self.note_patch(note), value: Value::Text("${}".into()) }
    }

    pub(crate) fn group_and_version(&self) -> (&str, &str) {
        self.api_version.rsplit_once('/').unwrap_or(("", &self.api_version))
    }

    pub(crate) fn view(&self) -> View<'_> {
        View { object: self, field: self.root.field() }
    }

    pub(crate) fn labels(&self) -> &Node {
        self.root.at("metadata.labels")
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.kind)?;
        if self.name.is_empty() { Ok(()) } else { write!(f, " `{}`", self.name) }
    }
}

/// Leaves out the spec, which may hold credentials.
impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Object({self})")
    }
}

/// A field of an object.
#[derive(Clone, Copy)]
pub(crate) struct View<'o> {
    pub object: &'o Object,
    pub field: Field<'o>,
}

impl<'o> View<'o> {
    /// Types the field, unless a variable stands in its place.
    pub fn read<T>(self, read: impl FnOnce(Field<'o>) -> Result<T, Fault>) -> Known<T> {
        if self.field.node.text().is_some_and(is_variable) {
            return Err(self.variable());
        }
        read(self.field).map_err(|fault| self.faulty(fault))
    }

    pub fn patch(self) -> Option<&'o PatchNote> {
        self.object.patches.get((self.field.node.patch as usize).checked_sub(1)?)
    }

    /// Fails if a patch that cannot be worked out may have written the field.
    pub fn certain(self) -> Known<Self> {
        let unknown = self.patch().and_then(|patch| patch.unknown.clone());
        unknown.filter(|_| self.field.node.text().is_some()).map_or(Ok(self), Err)
    }

    pub fn variable(self) -> Unknown {
        self.certain().err().unwrap_or_else(|| {
            Unknown::because(format_args!(
                "`{}` of {} is a variable",
                self.field.path(),
                self.object
            ))
        })
    }

    pub fn faulty(self, fault: Fault) -> Unknown {
        Unknown::Faulty(self.location().error(fault.within(self.object)).into())
    }

    pub fn location(self) -> Location {
        let file = self.patch().map_or(&self.object.location, |patch| &patch.location);
        if self.field.node.line == 0 { file.clone() } else { file.at(self.field.node.line) }
    }

    pub fn get(mut self, path: &str) -> Known<Option<Self>> {
        for key in path.split(['.']).filter(|key| !key.is_empty()) {
            let Some(field) = self.read(|field| field.get(key))? else { return Ok(None) };
            self.field = field;
        }
        Ok(Some(self))
    }

    /// The first of `paths` that is present: API versions differ in their keys.
    pub fn get_any(self, paths: &[&str]) -> Known<Option<Self>> {
        paths.iter().find_map(|path| self.get(path).transpose()).transpose()
    }

    /// A name, in which a variable is text like any other. Empty if absent.
    pub fn name_at(self, path: &str) -> Known<&'o str> {
        self.get(path)?.map_or(Ok(""), Self::name)
    }

    pub fn name(self) -> Known<&'o str> {
        self.certain()?.field.text().map_err(|fault| self.faulty(fault))
    }

    pub fn with(self, field: Field<'o>) -> Self {
        Self { field, ..self }
    }

    pub fn items_at(self, path: &str) -> Known<Vec<Self>> {
        let items = self.get(path)?.map(|list| list.read(Field::items)).transpose()?;
        Ok(items.into_iter().flatten().map(|field| self.with(field)).collect())
    }

    /// The version at `path`, unless it is absent or a variable.
    pub fn version_at(self, path: &str) -> Known<Option<Version>> {
        let field = self.get(path).map(|found| found.filter(|it| it.field.node.has_content()));
        match field.and_then(|found| found.map(|it| it.read(Field::parse)).transpose()) {
            Err(Unknown::NotSaid(_)) => Ok(None),
            version => version,
        }
    }
}
