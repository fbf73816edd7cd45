//! The object that a reference means: the nearest of its kind and name.

use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};

use super::family::{CoreKind, Family};
use super::region::{NamespaceScope, Region};
use super::resource::Object;
use super::unknown::{Known, Unknown};
use super::view::View;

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
        let missing = || parent.unknown(&format!("has no `{}`", paths.join("` or `")));
        Self::read(parent.get_any(paths)?.ok_or_else(missing)?)
    }

    pub fn read(reference: View<'o>) -> Known<Self> {
        let api_version = reference.get_any(&["apiVersion", "apiGroup"])?;
        let kind = reference.get("kind")?.ok_or_else(|| reference.faulty("`kind` is missing"))?;
        Ok(Self {
            from: reference.object,
            api_version: api_version.map_or(Ok(""), View::written)?,
            kind: kind.text()?,
            name: reference.written_at("name")?,
            namespace: reference.written_at("namespace")?,
        })
    }
}

/// What an object is called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FullName<'o> {
    kind: &'o str,
    name: &'o str,
    /// Set for the families that have a Cluster of their own, beside Cluster API's.
    family: Option<Family>,
}

impl<'o> FullName<'o> {
    fn new(api_version: &str, kind: &'o str, name: &'o str) -> Self {
        let family = Family::of(api_version.split('/').next().unwrap_or_default());
        let family = family.filter(|family| matches!(family, Family::Hosted | Family::Rancher));
        Self { kind, name, family }
    }

    fn of(object: &'o Object) -> Self {
        Self::new(&object.api_version, &object.kind, &object.name)
    }
}

/// A name, and where it is looked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Lookup<'o> {
    name: FullName<'o>,
    scope: NamespaceScope<'o>,
}

impl<'o> Lookup<'o> {
    /// Every lookup that finds the object.
    pub fn all_finding(object: &'o Object) -> impl Iterator<Item = Self> {
        let name = FullName::of(object);
        Region::around(&object.location.source)
            .flat_map(|region| region.scopes_holding(&object.namespace))
            .map(move |scope| Self { name, scope })
    }

    pub fn is_far(self) -> bool {
        self.scope.region.is_far()
    }
}

/// What the nearest lookup for a reference finds.
pub(crate) struct Nearest<'o> {
    pub lookup: Lookup<'o>,
    /// `None` if it finds several objects that differ.
    pub only: Option<Id>,
}

#[derive(Default)]
struct Candidates {
    ids: Vec<Id>,
    are_twins: OnceLock<bool>,
}

pub(crate) struct Index<'o> {
    pub objects: Vec<&'o Object>,
    by_name: HashMap<FullName<'o>, Candidates>,
    /// Only for the names that several objects have.
    by_lookup: HashMap<Lookup<'o>, Candidates>,
    is_used: Vec<AtomicBool>,
    fingerprints: Vec<OnceLock<u64>>,
    hasher: RandomState,
}

impl<'o> Index<'o> {
    pub fn new(objects: Vec<&'o Object>) -> Self {
        let mut by_name = HashMap::<_, Candidates>::default();
        for (id, object) in objects.iter().enumerate() {
            by_name.entry(FullName::of(object)).or_default().ids.push(id);
        }
        let mut by_lookup = HashMap::<_, Candidates>::default();
        for namesakes in by_name.values().filter(|candidates| candidates.ids.len() > 1) {
            for &id in &namesakes.ids {
                for lookup in Lookup::all_finding(objects[id]) {
                    by_lookup.entry(lookup).or_default().ids.push(id);
                }
            }
        }
        Self {
            by_name,
            by_lookup,
            is_used: objects.iter().map(|_| AtomicBool::default()).collect(),
            fingerprints: vec![OnceLock::new(); objects.len()],
            hasher: RandomState::new(),
            objects,
        }
    }

    /// The objects that pass the test, in order.
    pub fn select(&self, is_wanted: impl Fn(&Object) -> bool) -> Vec<Id> {
        (0..self.objects.len()).filter(|&id| is_wanted(self.objects[id])).collect()
    }

    pub fn nearest(&self, reference: Reference<'o>) -> Option<Nearest<'o>> {
        let Reference { from, api_version, kind, name, namespace } = reference;
        let name = FullName::new(api_version, kind, name);
        let namesakes = self.by_name.get(&name)?;
        let namespace = if namespace.is_empty() { &from.namespace } else { namespace };
        let regions =
            Region::searched_by(&from.location.source, kind == CoreKind::ClusterClass.name());

        regions.flat_map(|region| region.scopes_for(namespace)).find_map(|scope| {
            let lookup = Lookup { name, scope };
            let candidates = match namesakes.ids[..] {
                [only] => {
                    let mut lookups = Lookup::all_finding(self.objects[only]);
                    lookups.any(|own| own.scope == scope).then_some(namesakes)?
                }
                _ => self.by_lookup.get(&lookup)?,
            };
            Some(Nearest { lookup, only: self.only_one(candidates) })
        })
    }

    fn only_one(&self, Candidates { ids, are_twins }: &Candidates) -> Option<Id> {
        let (&first, others) = ids.split_first()?;
        let is_twin = |&other: &Id| self.fingerprint(other) == self.fingerprint(first);
        are_twins.get_or_init(|| others.iter().all(is_twin)).then_some(first)
    }

    /// The one object that the reference means, which then counts as used.
    pub fn resolve(&self, reference: Reference<'o>) -> Known<Id> {
        let Reference { kind, name, .. } = reference;
        let absent = || Unknown::because(format_args!("{kind} `{name}` is not in the input"));
        let several = || {
            Unknown::because(format_args!("several objects in the input could be {kind} `{name}`"))
        };
        let id = self.nearest(reference).ok_or_else(absent)?.only.ok_or_else(several)?;
        self.mark_used(id);
        Ok(id)
    }

    /// Equal for one object that is given twice.
    pub fn fingerprint(&self, id: Id) -> u64 {
        *self.fingerprints[id].get_or_init(|| {
            let object @ Object { api_version, kind, name, namespace, root, .. } = self.objects[id];
            let labels = root.child("metadata").and_then(|metadata| metadata.child("labels"));
            let is_bare = object.family().is_some_and(Family::is_bare);
            let contents =
                [is_bare.then_some(root), root.child("spec"), root.child("data"), labels];
            self.hasher.hash_one((api_version, kind, name, namespace, contents))
        })
    }

    pub fn mark_used(&self, id: Id) {
        self.is_used[id].store(true, Relaxed);
    }

    pub fn is_used(&self, id: Id) -> bool {
        self.is_used[id].load(Relaxed)
    }

    /// Those of `ids` that are not used, and have no twin that is.
    pub fn unused(&self, mut ids: Vec<Id>) -> Vec<Id> {
        ids.retain(|&id| !self.is_used(id));
        let names: HashSet<_> = ids.iter().map(|&id| FullName::of(self.objects[id])).collect();
        let namesakes = names.iter().flat_map(|name| &self.by_name[name].ids);
        let used: HashSet<_> =
            namesakes.filter(|&&id| self.is_used(id)).map(|&id| self.fingerprint(id)).collect();
        ids.retain(|&id| used.is_empty() || !used.contains(&self.fingerprint(id)));
        ids
    }

    /// Whether the object was generated by another in the input, which then speaks for it. A
    /// Cluster of Cluster API owns its workers, but does not speak for them.
    pub fn has_owner(&self, object: &'o Object) -> bool {
        let owners = object.view().items_at("metadata.ownerReferences").unwrap_or_default();
        owners.into_iter().flat_map(Reference::read).any(|owner| {
            let name = FullName::new(owner.api_version, owner.kind, owner.name);
            let is_cluster = name.kind == CoreKind::Cluster.name() && name.family.is_none();
            !is_cluster && self.nearest(owner).is_some()
        })
    }
}
