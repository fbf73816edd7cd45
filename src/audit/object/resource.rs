//! A Kubernetes object.

use std::fmt;
use std::sync::LazyLock;

use super::family::{CLUSTER_API, CoreKind, Family, KubeadmKind};
use super::location::Location;
use crate::Fault;
use crate::tree::{self, Field, Node, Shape};

const CORE_VERSIONS: [&str; 4] = ["v1alpha3", "v1alpha4", "v1beta1", "v1beta2"];

/// The table names the paths that matter, so all of `spec` is kept.
pub(crate) static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    Shape::keeping(&[
        "apiVersion",
        "kind",
        "metadata.name",
        "metadata.generateName",
        "metadata.namespace",
        "metadata.labels.*",
        "metadata.annotations.*",
        "metadata.ownerReferences.*",
        "spec.**",
        "data.*",
    ])
});

/// Any object that may bear on a cluster's components. It deserializes from the whole object.
#[derive(Clone, Default)]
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
    /// What has written to it. A node names one by its number, counted from 1.
    pub(crate) origins: Vec<Origin>,
}

/// What put a value into an object, and so what to edit to change it.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    /// Such as "patch `p` of ClusterClass `c`".
    pub name: String,
    pub location: Location,
}

impl Object {
    pub(crate) fn read(root: &Node, location: Location) -> Result<Self, Fault> {
        let field = root.field();
        let object = Self {
            api_version: field.require("apiVersion")?.text()?.into(),
            kind: field.require("kind")?.text()?.into(),
            name: field.object_name()?.into(),
            namespace: field.text_at("metadata.namespace")?.into(),
            location,
            root: root.clone(),
            origins: Vec::new(),
        };
        object.refuse_near_miss(field)?;
        Ok(object)
    }

    /// Any document, with as much of a kind and a name as it has.
    pub(crate) fn of_any(root: &Node, location: Location) -> Self {
        let text = |path| root.field().text_at(path).unwrap_or_default().to_owned();
        Self {
            api_version: text("apiVersion"),
            kind: text("kind"),
            name: root.field().object_name().unwrap_or_default().into(),
            namespace: text("metadata.namespace"),
            location,
            root: root.clone(),
            origins: Vec::new(),
        }
    }

    /// Skipping what is nearly a kind that we read would hide an object.
    fn refuse_near_miss(&self, field: Field) -> Result<(), Fault> {
        let known = match self.family() {
            _ if self.group() == CLUSTER_API => CoreKind::NAMES,
            Some(Family::Kubeadm) => KubeadmKind::NAMES,
            Some(Family::Rancher | Family::Hosted) => &["Cluster", "TenantControlPlane"],
            _ => return Ok(()),
        };
        let is_known = known.contains(&field.require("kind")?.kind(known)?);
        if is_known && self.group() == CLUSTER_API && !CORE_VERSIONS.contains(&self.version()) {
            let problem = format!("expected one of {}", CORE_VERSIONS.join(", "));
            return Err(field.require("apiVersion")?.fault(problem));
        }
        Ok(())
    }

    /// One with no contents, for something that is no object of the input.
    pub(crate) fn standing_for(kind: &str, name: &str, location: Location) -> Self {
        Self { kind: kind.into(), name: name.into(), location, ..Self::default() }
    }

    /// The same object, with other contents.
    pub(crate) fn with_root(&self, root: Node) -> Self {
        Self { root, ..self.clone() }
    }

    /// Records an origin, and gives its number.
    pub(crate) fn add_origin(&mut self, origin: Origin) -> u32 {
        self.origins.push(origin);
        self.origins.len() as u32
    }

    pub(crate) fn group(&self) -> &str {
        self.api_version.rsplit_once('/').unwrap_or_default().0
    }

    /// The version of its API, such as `v1beta1`.
    pub(crate) fn version(&self) -> &str {
        self.api_version.rsplit('/').next().unwrap_or_default()
    }

    pub(crate) fn family(&self) -> Option<Family> {
        Family::of(self.group())
    }

    pub(crate) fn is(&self, family: Family, kind: &str) -> bool {
        self.kind == kind && self.family() == Some(family)
    }

    /// Which of Cluster API's own kinds it is, if any.
    pub(crate) fn core_kind(&self) -> Option<CoreKind> {
        CoreKind::ALL.iter().copied().find(|kind| self.is(Family::ClusterApi, kind.name()))
    }

    /// The full form of a path below the spec, which a template has one level down.
    pub(crate) fn in_spec(&self, path: &str) -> String {
        let spec = if self.kind.ends_with("Template") { "spec.template.spec" } else { "spec" };
        if path.is_empty() { spec.into() } else { format!("{spec}.{path}") }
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

impl<'de> serde::Deserialize<'de> for Object {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        tree::deserialize_with(input, &Shape::All, |root| {
            Self::read(root.node, Location::default())
        })
    }
}
