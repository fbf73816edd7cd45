//! The objects that a reference resolves to.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ptr;

use super::Object;
use super::object::{Halt, is_variable};
use super::reference::Reference;
use crate::Source;

/// A way to narrow down namesakes: every namespace, or every raw template, may use one name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shelf<'o> {
    All,
    /// `None` if it is absent or a variable.
    Namespace(Option<&'o str>),
    /// `None` for all the sources that have no Cluster or ClusterClass of their own.
    Source(Option<&'o Source>),
}

pub(super) struct Index<'o> {
    /// By kind and name.
    shelves: HashMap<(&'o str, &'o str, Shelf<'o>), Vec<&'o Object>>,
    self_contained: HashSet<&'o Source>,
    used: RefCell<HashSet<*const Object>>,
}

fn concrete(text: &str) -> Option<&str> {
    (!text.is_empty() && !is_variable(text)).then_some(text)
}

impl<'o> Index<'o> {
    pub fn new(objects: &[&'o Object]) -> Self {
        let clusters = objects.iter().filter(|it| matches!(&*it.kind, "Cluster" | "ClusterClass"));
        let self_contained = clusters.map(|it| &it.location.source).collect();
        let mut index = Self { shelves: HashMap::new(), self_contained, used: RefCell::default() };
        for &object in objects {
            let namespace = Shelf::Namespace(concrete(&object.namespace));
            for shelf in [Shelf::All, namespace, Shelf::Source(index.home(object))] {
                index.shelves.entry((&object.kind, &object.name, shelf)).or_default().push(object);
            }
        }
        index
    }

    fn home(&self, object: &Object) -> Option<&'o Source> {
        self.self_contained.get(&object.location.source).copied()
    }

    fn shelf(&self, kind: &'o str, name: &'o str, shelf: Shelf<'o>) -> &[&'o Object] {
        self.shelves.get(&(kind, name, shelf)).map_or(&[], Vec::as_slice)
    }

    /// The objects that the reference could mean.
    pub fn candidates(&self, reference: Reference<'o>) -> Vec<&'o Object> {
        let Reference { from, kind, name, api_version, namespace } = reference;
        let group = api_version.split('/').next().and_then(concrete);
        // clusterctl moves every object of a template to one namespace.
        let namespace = concrete(if namespace.is_empty() { &from.namespace } else { namespace });
        let fitting = |shelves: [&[&'o Object]; 2]| {
            Vec::from_iter(shelves.into_iter().flatten().copied().filter(|it| {
                namespace.zip(concrete(&it.namespace)).is_none_or(|(wanted, own)| wanted == own)
                    && group.is_none_or(|group| it.group_and_version().0 == group)
            }))
        };
        let shelf = |shelf| self.shelf(kind, name, shelf);
        let by_namespace = match namespace {
            Some(_) => [namespace, None].map(Shelf::Namespace).map(shelf),
            None => [shelf(Shelf::All), &[]],
        };
        let home = self.home(from).map_or(&[][..], |home| shelf(Shelf::Source(Some(home))));
        let by_source = [home, shelf(Shelf::Source(None))];

        // Raw templates all use the same names, so one does not borrow what it has itself.
        let is_near = |it: &&Object| it.location.source == from.location.source;
        let mut found =
            fitting(std::cmp::min_by_key(by_namespace, by_source, |[a, b]| a.len() + b.len()));
        found.retain(|it| is_near(it) || self.home(it).is_none());
        if !found.iter().any(is_near) {
            found = fitting(by_namespace);
        }
        let is_exact = |it: &&Object| Some(&*it.namespace) == namespace;
        if found.iter().any(is_exact) {
            found.retain(is_exact);
        }
        found
    }

    /// The one object that the reference means, which is then used.
    pub fn resolve(&self, reference: Reference<'o>) -> Result<&'o Object, Halt> {
        let Reference { kind, name, .. } = reference;
        match self.candidates(reference)[..] {
            [] => Err(Halt::Unknown(format!("{kind} `{name}` is not in the input"))),
            [object, ref others @ ..] if others.iter().all(|other| other.is_twin_of(object)) => {
                self.used.borrow_mut().insert(object);
                Ok(object)
            }
            _ => {
                Err(Halt::Unknown(format!("several objects in the input could be {kind} `{name}`")))
            }
        }
    }

    /// Whether a reference has resolved to the object, or to a twin of it.
    pub fn is_used(&self, object: &'o Object) -> bool {
        let is_used = |it: &Object| self.used.borrow().contains(&ptr::from_ref(it));
        let namespace = Shelf::Namespace(concrete(&object.namespace));
        let namesakes = self.shelf(&object.kind, &object.name, namespace);
        is_used(object) || namesakes.iter().any(|it| is_used(it) && it.is_twin_of(object))
    }
}
