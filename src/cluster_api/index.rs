//! References, and the objects that they resolve to.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use super::Object;
use super::object::{Halt, View, is_variable};
use crate::Source;

#[derive(Clone, Copy)]
pub(super) struct Reference<'o> {
    pub from: &'o Object,
    /// `apiVersion`, or from v1beta2 on perhaps just `apiGroup`. Empty if neither is given.
    pub api_version: &'o str,
    pub kind: &'o str,
    pub name: &'o str,
    /// Empty for that of the referring object.
    pub namespace: &'o str,
}

impl<'o> Reference<'o> {
    pub fn new(from: &'o Object, kind: &'o str, name: &'o str) -> Self {
        Self { from, api_version: "", kind, name, namespace: "" }
    }

    /// The reference at the first of `paths` that is present.
    pub fn read(parent: View<'o>, paths: &[&str]) -> Result<Self, Halt> {
        let Some(view) = parent.get_any(paths)? else {
            let (path, within) = (paths.join("` or `"), parent.field.path());
            let within = if within.is_empty() { within } else { format!(" in `{within}`") };
            return Err(Halt::Unknown(format!("{} has no `{path}`{within}", parent.object)));
        };
        let api_version = view.get_any(&["apiVersion", "apiGroup"])?;
        let kind = view.get("kind")?.ok_or_else(|| view.faulty(view.field.missing("kind")))?;
        Ok(Self {
            from: view.object,
            api_version: api_version.map_or(Ok(""), View::name)?,
            kind: kind.read(|kind| kind.text())?,
            name: view.name_at("name")?,
            namespace: view.name_at("namespace")?,
        })
    }
}

struct Entry<'o> {
    object: &'o Object,
    is_used: Cell<bool>,
}

pub(super) struct Index<'o> {
    by_name: HashMap<(&'o str, &'o str), Vec<Entry<'o>>>,
    /// The sources that have a Cluster or ClusterClass of their own.
    self_contained: HashSet<&'o Source>,
}

impl<'o> Index<'o> {
    pub fn new(objects: &[&'o Object]) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for &object in objects {
            let entry = Entry { object, is_used: Cell::new(false) };
            by_name.entry((&*object.kind, &*object.name)).or_default().push(entry);
        }
        let clusters = objects.iter().filter(|it| matches!(&*it.kind, "Cluster" | "ClusterClass"));
        Self { by_name, self_contained: clusters.map(|it| &it.location.source).collect() }
    }

    fn named(&self, kind: &'o str, name: &'o str) -> &[Entry<'o>] {
        self.by_name.get(&(kind, name)).map_or(&[], Vec::as_slice)
    }

    /// The objects that the reference could mean.
    pub fn candidates(&self, reference: Reference<'o>) -> Vec<&'o Object> {
        let Reference { from, kind, name, .. } = reference;
        let group = reference.api_version.split('/').next().unwrap_or_default();
        let namespace =
            if reference.namespace.is_empty() { &from.namespace } else { reference.namespace };
        // clusterctl moves every object of a template to one namespace.
        let is_loose = |text: &str| text.is_empty() || is_variable(text);
        let mut found =
            Vec::from_iter(self.named(kind, name).iter().map(|entry| entry.object).filter(|it| {
                (it.namespace == namespace || is_loose(namespace) || is_loose(&it.namespace))
                    && (is_loose(group) || it.group_and_version().0 == group)
            }));
        // Raw templates all use the same names, so one does not borrow what it has itself.
        let is_near = |it: &&Object| it.location.source == from.location.source;
        if found.iter().any(is_near) {
            found.retain(|it| is_near(it) || !self.self_contained.contains(&it.location.source));
        }
        if !is_loose(namespace) && found.iter().any(|it| it.namespace == namespace) {
            found.retain(|it| it.namespace == namespace);
        }
        found
    }

    /// The one object that the reference means, which is then used.
    pub fn resolve(&self, reference: Reference<'o>) -> Result<&'o Object, Halt> {
        let Reference { kind, name, .. } = reference;
        match self.candidates(reference)[..] {
            [] => Err(Halt::Unknown(format!("{kind} `{name}` is not in the input"))),
            [object, ref others @ ..] if others.iter().all(|other| other.is_twin_of(object)) => {
                let twins = self.named(kind, name).iter().filter(|it| it.object.is_twin_of(object));
                twins.for_each(|twin| twin.is_used.set(true));
                Ok(object)
            }
            _ => {
                Err(Halt::Unknown(format!("several objects in the input could be {kind} `{name}`")))
            }
        }
    }

    pub fn is_used(&self, object: &'o Object) -> bool {
        let mut named = self.named(&object.kind, &object.name).iter();
        named.any(|entry| std::ptr::eq(entry.object, object) && entry.is_used.get())
    }
}
