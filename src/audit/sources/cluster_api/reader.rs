//! One Cluster, or a ClusterClass that none uses, with its references followed.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;

use super::class::{BOOTSTRAP_PATHS, Class, Part, PatchedTemplate, SORTS, Sort, Topology};
use crate::Version;
use crate::audit::cluster::cluster::{Cluster, Configuration, Machines, Platform};
use crate::audit::cluster::contents::{Contents, SourcedFlag, load_balancer};
use crate::audit::cluster::kinds::{KUBEADM_CONTROL_PLANE, Kind, Role, in_spec};
use crate::audit::cluster::rules::Rules;
use crate::audit::flags::{Known, Object, Settings, Unknown, Versions, View};
use crate::audit::object::cache::Cache;
use crate::audit::object::groups::Family;
use crate::audit::object::index::{Id, Index, Reference};

/// A worker object that names a Cluster.
#[derive(Clone, Copy)]
pub(crate) struct Worker {
    pub id: Id,
    /// False if other Clusters could be meant too.
    pub is_sure: bool,
}

/// What is worked out once, for all the clusters that use it.
#[derive(Default)]
pub(crate) struct Shared<'o> {
    classes: Cache<Id, Arc<Class<'o>>>,
    templates: Cache<(Id, Part<'o>), Arc<PatchedTemplate<'o>>>,
    contents: Cache<(Id, &'o str), Arc<Contents>>,
}

/// The part that a template plays, with the entry of the topology that it is for.
type Casting<'o> = (Part<'o>, Option<View<'o>>);

/// A reference, and the part that its object plays if it comes from a ClusterClass.
#[derive(Clone, Copy)]
struct Link<'o> {
    reference: Reference<'o>,
    part: Option<Casting<'o>>,
}

pub(crate) struct Reader<'a, 'o> {
    rules: &'o Rules,
    index: &'a Index<'o>,
    shared: &'a Shared<'o>,
    id: Id,
    object: &'o Object,
    class: Option<Known<(Id, Arc<Class<'o>>)>>,
    used: Vec<Id>,
    cluster: Cluster<'o>,
}

impl<'a, 'o> Reader<'a, 'o> {
    pub fn new(rules: &'o Rules, index: &'a Index<'o>, shared: &'a Shared<'o>, id: Id) -> Self {
        let object = index.objects[id];
        let cluster = Cluster::new(Cow::Borrowed(object), Platform::ClusterApi, id);
        Self { rules, index, shared, id, object, class: None, used: Vec::new(), cluster }
    }

    /// The cluster, and the objects that went into it.
    pub fn read(mut self, workers: &[Worker]) -> (Cluster<'o>, Vec<Id>) {
        if let Some(kind) = self
            .rules
            .kinds
            .of(self.object)
            .filter(|_| self.object.family() == Some(Family::Hosted))
        {
            self.cluster.version =
                self.cluster.keep(kind.version_in(self.object)).flatten().flatten();
            let machines = self.machines(kind, self.id, None, &kind.block, None);
            self.cluster.machines.push(machines.at_version(self.cluster.version.clone()));
            return (self.cluster, self.used);
        }
        self.class = self.find_class().transpose();
        let has_pod_network = self.object.root.at("spec.clusterNetwork.pods").has_content();
        self.cluster.settings =
            Settings::default().with("clusterPods", &has_pod_network.to_string());

        self.read_control_plane();
        let generated = Vec::from_iter(workers.iter().map(|worker| self.index.objects[worker.id]));
        for sort in if self.class.is_some() { &SORTS[..] } else { &[] } {
            if let Err(why) = self.read_class_workers(sort, &generated) {
                self.add_worker(sort.list, None, Err(why));
            }
        }
        workers.iter().for_each(|worker| self.read_worker(*worker));
        self.read_infrastructure();
        (self.cluster, self.used)
    }

    fn resolve(&mut self, reference: Reference<'o>) -> Known<Id> {
        self.index.resolve(reference).inspect(|id| self.used.push(*id))
    }

    fn is_class(&self) -> bool {
        self.object.kind == "ClusterClass"
    }

    fn find_class(&mut self) -> Known<Option<(Id, Arc<Class<'o>>)>> {
        let id = match self.object.view().get("spec.topology")? {
            _ if self.is_class() => self.id,
            None => return Ok(None),
            Some(topology) => {
                let name = |paths: &[&str]| topology.get_any(paths)?.map_or(Ok(""), View::name);
                let reference =
                    Reference::new(self.object, "ClusterClass", name(&["classRef.name", "class"])?);
                self.resolve(Reference {
                    namespace: name(&["classRef.namespace", "classNamespace"])?,
                    ..reference
                })?
            }
        };
        Ok(Some((id, self.shared.classes.get(id, || Class::new(self.index.objects[id]).into()))))
    }

    /// An object that was generated from a class beats its template: it is already patched.
    fn link(&self, key: &str, part: Part<'o>) -> Known<Link<'o>> {
        let direct = Reference::at(self.object.view(), &[&format!("spec.{key}Ref")]);
        let class = match (&direct, &self.class) {
            (Ok(direct), Some(Ok((_, class)))) if self.index.find(*direct).is_none() => class,
            (Err(Unknown::NotSaid(_)), Some(class)) => &class.as_ref().map_err(Unknown::clone)?.1,
            _ => return Ok(Link { reference: direct?, part: None }),
        };
        let reference = class.reference(part)?;
        let entry = self.object.view().get(&format!("spec.topology.{key}"))?;
        Ok(Link { reference, part: Some((part, entry)) })
    }

    fn read_control_plane(&mut self) {
        let link = self.link("controlPlane", Part::ControlPlane);
        let roles = [Role::ControlPlane, Role::ManagedControlPlane];
        let kind =
            link.clone().and_then(|link| self.rules.kinds.referred_to(link.reference, &roles));
        let found = link.and_then(|link| Ok((link, kind.clone()?, self.resolve(link.reference))));
        self.cluster.provider = kind.as_ref().ok().and_then(|kind| kind.provider.as_deref());
        self.cluster.is_managed = found.clone().map(|(Link { reference, .. }, kind, _)| {
            (
                kind.role == Role::ManagedControlPlane,
                format!("{} refers to the kind {}", reference.from, reference.kind),
            )
        });

        let version = match &found {
            _ if self.class.is_some() && !self.is_class() => {
                self.object.view().version_at("spec.topology.version")
            }
            Ok((_, kind, Ok(id))) => kind.version_in(self.index.objects[*id]).map(Option::flatten),
            _ => Ok(None),
        };
        self.cluster.version = self.cluster.keep(version).flatten();
        let machines = match found.and_then(|(link, kind, id)| Ok((link, kind, id?))) {
            _ if self.is_managed() => return,
            Ok((link, kind, id)) => {
                let is_given = |block: &&String| {
                    let plane = self.index.objects[id];
                    plane.root.at(&in_spec(plane, block)).has_content()
                };
                let first =
                    kind.first_block.as_ref().filter(is_given).map(|block| (block, Some("init")));
                let blocks = [(&kind.block, None)].into_iter().chain(first);
                Vec::from_iter(
                    blocks.map(|(block, name)| self.machines(kind, id, link.part, block, name)),
                )
            }
            Err(why) => {
                let like = kind.ok().or(self.rules.kinds.get(KUBEADM_CONTROL_PLANE));
                let unknown = Configuration::unknown(
                    like.into_iter().flat_map(|kind| kind.layout.names()),
                    why,
                );
                vec![Machines::new(true, None, None, unknown)]
            }
        };
        let version = &self.cluster.version;
        self.cluster.machines.extend(machines.into_iter().map(|it| it.at_version(version.clone())));
    }

    fn is_managed(&self) -> bool {
        matches!(self.cluster.is_managed, Ok((true, _)))
    }

    /// The workers of the topology that are not in the input themselves, or all those of a class.
    fn read_class_workers(&mut self, sort: &'static Sort, generated: &[&Object]) -> Known<()> {
        let (list, name_key) = if self.is_class() {
            ("spec.workers", "class")
        } else {
            ("spec.topology.workers", "name")
        };
        let generated: HashSet<_> =
            generated.iter().filter_map(|it| it.labels().child(sort.label)?.text()).collect();
        for entry in self.object.view().items_at(&format!("{list}.{}", sort.list))? {
            let (name, wanted) = (entry.name_at(name_key)?, entry.name_at("class")?);
            if let Some(class) = self.class.clone().filter(|_| !generated.contains(name)) {
                let bootstrap = class.and_then(|(_, class)| {
                    if self.is_managed()
                        && class.worker(sort, wanted)?.get_any(&BOOTSTRAP_PATHS)?.is_none()
                    {
                        return Ok(None);
                    }
                    let (part, entry) =
                        (Part::Worker(sort, wanted), (!self.is_class()).then_some(entry));
                    Ok(Some(Link { reference: class.reference(part)?, part: Some((part, entry)) }))
                });
                self.add_worker(name, self.cluster.version.clone(), bootstrap);
            }
        }
        Ok(())
    }

    fn read_worker(&mut self, Worker { id, is_sure }: Worker) {
        let worker = self.index.objects[id];
        self.used.push(id);
        let spec = if worker.kind == "Machine" { "spec" } else { "spec.template.spec" };
        let bootstrap = worker.root.at(spec).at("bootstrap");
        let link = match Reference::at(worker.view(), &[&format!("{spec}.bootstrap.configRef")]) {
            _ if !is_sure => {
                Err(Unknown::because(format_args!("{worker} could belong to several Clusters")))
            }
            Err(_) if self.is_managed() && !bootstrap.has_content() => Ok(None),
            reference => reference.map(|reference| Some(Link { reference, part: None })),
        };
        let version =
            self.cluster.keep(worker.view().version_at(&format!("{spec}.version"))).flatten();
        self.add_worker(&worker.name, version, link);
    }

    /// With no `bootstrap`, the cloud sets the worker up.
    fn add_worker(
        &mut self,
        name: &str,
        mut version: Option<Version>,
        bootstrap: Known<Option<Link<'o>>>,
    ) {
        let read = |link: Option<Link<'o>>| {
            let Some(link) = link else { return Ok(None) };
            let kind = self
                .rules
                .kinds
                .referred_to(link.reference, &[Role::Bootstrap, Role::ManagedBootstrap])?;
            if kind.role == Role::ManagedBootstrap {
                return Ok(None);
            }
            let id = self.resolve(link.reference)?;
            version = kind.version_in(self.index.objects[id])?.unwrap_or(version.take());
            Ok(Some(self.machines(kind, id, link.part, &kind.block, Some(name))))
        };
        let machines = match bootstrap.and_then(read) {
            Ok(Some(machines)) => machines,
            Ok(None) => Machines::new(false, Some(name), None, Configuration::set_by_cloud()),
            Err(why) => {
                Machines::new(false, Some(name), None, Configuration::unknown(["kubelet"], why))
            }
        };
        self.cluster.machines.push(machines.at_version(version));
    }

    fn machines(
        &self,
        kind: &'o Kind,
        id: Id,
        part: Option<Casting<'o>>,
        block: &'o str,
        name: Option<&str>,
    ) -> Machines<'o> {
        let (object, knowledge) = (self.index.objects[id], self.rules.knowledge());
        let configuration = match self.patched(kind, id, part) {
            Some((template, topology)) if template.turns_on_version() => {
                Configuration::ByVersion(Arc::new(move |version| {
                    template.contents(topology, Some(version))
                }))
            }
            Some((template, topology)) => Configuration::Fixed(template.contents(topology, None)),
            None => {
                let read =
                    || Contents::read(knowledge, kind, object, &in_spec(object, block)).into();
                Configuration::Fixed(self.shared.contents.get((id, block), read))
            }
        };
        Machines::new(kind.role == Role::ControlPlane, name, Some(kind), configuration)
    }

    fn patched(
        &self,
        kind: &'o Kind,
        id: Id,
        part: Option<Casting<'o>>,
    ) -> Option<(Arc<PatchedTemplate<'o>>, Topology<'o>)> {
        let ((part, entry), (class_id, class)) = (part?, self.class.as_ref()?.as_ref().ok()?);
        let prepare = || {
            PatchedTemplate::new(
                self.rules.knowledge(),
                class.clone(),
                part,
                kind,
                self.index.objects[id],
            )
            .into()
        };
        let template = self.shared.templates.get((*class_id, part), prepare);
        let cluster = (!self.is_class()).then_some(self.object);
        Some((template, Topology { cluster, entry: entry.map(|entry| entry.field.node) }))
    }

    fn read_infrastructure(&mut self) {
        let is_named =
            self.class.is_some() || !self.object.root.at("spec.infrastructureRef").is_null();
        if let Some(provider) = self.cluster.provider {
            self.cluster.load_balancer =
                Ok((false, format!("the control plane is managed by {provider}")));
        } else if is_named {
            self.cluster.load_balancer = self
                .link("infrastructure", Part::Infrastructure)
                .and_then(|link| self.load_balancer(link));
        }
    }

    fn load_balancer(&mut self, link: Link<'o>) -> SourcedFlag {
        let kind = match self.rules.kinds.referred_to(link.reference, Role::ALL) {
            Err(Unknown::NotSaid(_)) => None,
            kind => Some(kind?),
        };
        self.cluster.provider = kind.and_then(|kind| kind.provider.as_deref());
        let Some(kind) = kind.filter(|kind| !kind.load_balancer.is_empty()) else {
            return Ok((false, format!("{} has no such flag", link.reference.kind)));
        };
        let id = self.resolve(link.reference)?;
        match self.patched(kind, id, link.part) {
            Some((template, topology)) => {
                let version = Versions { own: self.cluster.version.as_ref(), target: None }
                    .typical(&self.rules.history);
                load_balancer(kind, &template.apply(topology, Some(&version))?)
            }
            None => load_balancer(kind, self.index.objects[id]),
        }
    }
}
