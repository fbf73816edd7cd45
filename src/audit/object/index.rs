//! The object that a reference means: the nearest of its kind and name.

use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashMap;

use crate::audit::flags::{Known, Object, Source, Unknown, View, is_variable};
use crate::audit::object::groups::Family;

/// An object's place in the input.
pub(crate) type Id = usize;

#[derive(Clone, Copy)]
pub(crate) struct Reference<'o> {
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
    pub fn at(parent: View<'o>, paths: &[&str]) -> Known<Self> {
        Self::read(parent.get_any(paths)?.ok_or_else(|| {
            let (path, within) = (paths.join("` or `"), parent.field.path());
            let within = if within.is_empty() { within } else { format!(" in `{within}`") };
            Unknown::because(format_args!("{} has no `{path}`{within}", parent.object))
        })?)
    }

    pub fn read(view: View<'o>) -> Known<Self> {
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

/// A part of the input.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Reach<'o> {
    Source(&'o Source),
    Folder(&'o str),
    Unit(&'o str),
    Files,
    Anywhere,
}

impl<'o> Reach<'o> {
    /// The parts that a source lies in, the narrowest first.
    pub fn around(source: &'o Source) -> impl Iterator<Item = Self> {
        let (near, is_file) = match source {
            Source::File(file) => {
                (Some(Self::Folder(file.rsplit_once(['/', '\\']).unwrap_or_default().0)), true)
            }
            Source::Unbuilt { unit, .. } => (Some(Self::Unit(unit)), true),
            Source::Rendered { unit, .. } => (Some(Self::Unit(unit)), false),
            _ => (None, false),
        };
        let own = (!matches!(source, Source::Rendered { .. })).then_some(Self::Source(source));
        [own, near, is_file.then_some(Self::Files), Some(Self::Anywhere)].into_iter().flatten()
    }

    /// Where a source looks for an object of this kind, the nearest first. What is read live or
    /// rendered is whole, and borrows from no other server or unit.
    pub fn searched_by(source: &'o Source, kind: &str) -> impl Iterator<Item = Self> {
        let last = match source {
            Source::Context(_) => Some(Self::Files),
            Source::Rendered { .. } if kind != "ClusterClass" => None,
            _ => Some(Self::Anywhere),
        };
        Self::around(source).filter(|reach| !reach.is_far()).chain(last)
    }

    pub fn is_far(self) -> bool {
        matches!(self, Self::Files | Self::Anywhere)
    }
}

/// Which namespaces a lookup takes. clusterctl moves every object of a template to one, so one
/// that is absent or a variable fits any.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Namespace<'o> {
    Exactly(&'o str),
    Loose,
    Any,
}

impl<'o> Namespace<'o> {
    fn of(written: &'o str) -> Self {
        if written.is_empty() || is_variable(written) {
            Self::Loose
        } else {
            Self::Exactly(written)
        }
    }

    /// The lookups that find an object with this namespace.
    pub fn finding(written: &'o str) -> [Self; 2] {
        [Self::of(written), Self::Any]
    }

    /// The lookups to make for this namespace, the best first.
    pub fn searched_by(written: &'o str) -> impl Iterator<Item = Self> {
        let exact = Some(Self::of(written)).filter(|own| *own != Self::Loose);
        exact.into_iter().chain([if exact.is_some() { Self::Loose } else { Self::Any }])
    }
}

/// Kind and name, with the family where another has a kind of that name too.
type Name<'o> = (&'o str, Option<Family>, &'o str);

/// The objects of one name that one lookup finds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shelf<'o> {
    name: Name<'o>,
    pub reach: Reach<'o>,
    namespace: Namespace<'o>,
}

/// The objects on a shelf.
#[derive(Default)]
struct Candidates {
    ids: Vec<Id>,
    are_twins: OnceLock<bool>,
}

pub(crate) struct Index<'o> {
    pub objects: Vec<&'o Object>,
    by_name: HashMap<Name<'o>, Candidates>,
    /// Only for the names that several objects have.
    by_shelf: HashMap<Shelf<'o>, Candidates>,
    is_used: Vec<AtomicBool>,
    fingerprints: Vec<OnceLock<u64>>,
    hasher: RandomState,
}

fn name_of<'o>(api_version: &str, kind: &'o str, name: &'o str) -> Name<'o> {
    let family = Family::of(api_version.split('/').next().unwrap_or_default());
    (kind, family.filter(|family| matches!(family, Family::Hosted | Family::Rancher)), name)
}

impl<'o> Index<'o> {
    pub fn new(objects: &[&'o Object]) -> Self {
        let (mut by_name, mut by_shelf) =
            (HashMap::<_, Candidates>::default(), HashMap::<_, Candidates>::default());
        for (id, object) in objects.iter().enumerate() {
            by_name
                .entry(name_of(&object.api_version, &object.kind, &object.name))
                .or_default()
                .ids
                .push(id);
        }
        for &id in by_name.values().filter(|it| it.ids.len() > 1).flat_map(|it| &it.ids) {
            Self::shelves_of(objects[id])
                .for_each(|shelf| by_shelf.entry(shelf).or_default().ids.push(id));
        }
        let (is_used, fingerprints) = objects.iter().map(|_| Default::default()).unzip();
        Self {
            objects: objects.to_vec(),
            by_name,
            by_shelf,
            is_used,
            fingerprints,
            hasher: RandomState::new(),
        }
    }

    pub fn shelves_of(object: &'o Object) -> impl Iterator<Item = Shelf<'o>> {
        let name = name_of(&object.api_version, &object.kind, &object.name);
        Reach::around(&object.location.source).flat_map(move |reach| {
            Namespace::finding(&object.namespace).map(|namespace| Shelf { name, reach, namespace })
        })
    }

    /// The nearest shelf that has anything, with the one object on it unless there are several.
    pub fn find(&self, reference: Reference<'o>) -> Option<(Shelf<'o>, Option<Id>)> {
        let Reference { from, api_version, kind, name, namespace } = reference;
        let name = name_of(api_version, kind, name);
        let (all, wanted) = (
            self.by_name.get(&name)?,
            if namespace.is_empty() { &from.namespace } else { namespace },
        );
        let mut shelves = Reach::searched_by(&from.location.source, kind).flat_map(|reach| {
            Namespace::searched_by(wanted).map(move |namespace| Shelf { name, reach, namespace })
        });
        shelves.find_map(|shelf| {
            let Candidates { ids, are_twins } = match all.ids[..] {
                [only] => {
                    Self::shelves_of(self.objects[only]).any(|own| own == shelf).then_some(all)?
                }
                _ => self.by_shelf.get(&shelf)?,
            };
            let is_twin = |&other: &Id| self.fingerprint(other) == self.fingerprint(ids[0]);
            Some((shelf, are_twins.get_or_init(|| ids[1..].iter().all(is_twin)).then_some(ids[0])))
        })
    }

    /// The one object that the reference means, which is then used.
    pub fn resolve(&self, reference: Reference<'o>) -> Known<Id> {
        let Reference { kind, name, .. } = reference;
        match self.find(reference) {
            None => Err(Unknown::because(format_args!("{kind} `{name}` is not in the input"))),
            Some((_, None)) => Err(Unknown::because(format_args!(
                "several objects in the input could be {kind} `{name}`"
            ))),
            Some((_, Some(id))) => {
                self.is_used[id].store(true, Relaxed);
                Ok(id)
            }
        }
    }

    /// Equal for one object that is given twice.
    pub fn fingerprint(&self, id: Id) -> u64 {
        let Object { api_version, kind, name, namespace, root, .. } = self.objects[id];
        *self.fingerprints[id].get_or_init(|| {
            let contents = ["spec", "data", "metadata.labels"].map(|path| root.at(path));
            self.hasher.hash_one((api_version, kind, name, namespace, contents))
        })
    }

    pub fn has_namesakes(&self, id: Id) -> bool {
        let Object { api_version, kind, name, .. } = self.objects[id];
        self.by_name[&name_of(api_version, kind, name)].ids.len() > 1
    }

    pub fn is_used(&self, id: Id) -> bool {
        self.is_used[id].load(Relaxed)
    }

    /// Those of `ids` to which, or to a twin of which, no reference has resolved.
    pub fn unused(&self, ids: impl Iterator<Item = Id>) -> Vec<Id> {
        let (used, mut unused): (Vec<_>, Vec<_>) = ids.partition(|&id| self.is_used(id));
        if !unused.is_empty() {
            let seen =
                foldhash::HashSet::from_iter(used.into_iter().map(|id| self.fingerprint(id)));
            unused.retain(|&id| !seen.contains(&self.fingerprint(id)));
        }
        unused
    }

    /// Whether the object was generated by another in the input, which then speaks for it.
    pub fn has_owner(&self, object: &'o Object) -> bool {
        object.root.at("metadata.ownerReferences").items().iter().any(|owner| {
            let [api_version, kind, name] =
                ["apiVersion", "kind", "name"].map(|key| owner.text_at(key));
            let is_cluster_api_cluster =
                name_of(api_version, kind, name) == ("Cluster", None, name);
            let owner = Reference { api_version, ..Reference::new(object, kind, name) };
            !is_cluster_api_cluster && self.find(owner).is_some()
        })
    }
}
