//! One Cluster, or a ClusterClass that none uses, with its references followed.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use crate::tree::has_variable;

use super::block::Block;
use super::class::{Class, Part, Topology, WorkerSort};
use super::workers::Worker;
use crate::Version;
use crate::audit::cluster::{
    Cluster, Contents, Form, Kind, MachineConfig, MachineGroup, Platform, Role, Rules, SourcedFlag,
};
use crate::audit::flags::{CommonSetting, Settings, Versions};
use crate::audit::object::{
    CoreKind, Family, Id, Index, Known, Memo, Object, Reference, Unknown, View,
};

/// Puts clusters together, and keeps what several of them can use.
pub(super) struct Assembler<'a, 'o> {
    rules: &'o Rules,
    index: &'a Index<'o>,
    classes: Memo<Id, Arc<Class<'o>>>,
    contents: Memo<(Id, Block), Arc<Contents>>,
    load_balancers: OnceLock<HashSet<(&'o str, bool)>>,
}

impl<'a, 'o> Assembler<'a, 'o> {
    pub fn new(rules: &'o Rules, index: &'a Index<'o>) -> Self {
        Self {
            rules,
            index,
            classes: Memo::default(),
            contents: Memo::default(),
            load_balancers: OnceLock::new(),
        }
    }

    /// The name of each class, and whether its infrastructure may have a load balancer's flag.
    fn load_balancers_by_class(&self) -> &HashSet<(&'o str, bool)> {
        let may_have_flag = |class: &Object| {
            let field = class
                .view()
                .get_any(&["spec.infrastructure.templateRef", "spec.infrastructure.ref"]);
            let Some(reference) =
                field.ok().flatten().and_then(|field| Reference::read(field).ok())
            else {
                return true;
            };
            match self.rules.kinds.referred_to(reference, Role::ALL) {
                Ok(kind) => kind.load_balancer_paths().next().is_some(),
                Err(why) => !matches!(why, Unknown::NotSaid(_)),
            }
        };
        self.load_balancers.get_or_init(|| {
            let classes = self
                .index
                .objects
                .iter()
                .filter(|object| object.core_kind() == Some(CoreKind::ClusterClass));
            classes.map(|&class| (class.name.as_str(), may_have_flag(class))).collect()
        })
    }

    pub fn assemble(&self, id: Id, workers: &[Worker]) -> Cluster<'o> {
        let object = self.index.objects[id];
        let cluster = Cluster::new(Cow::Borrowed(object), Platform::ClusterApi, id);
        let mut assembly = Assembly {
            shared: self,
            object,
            class: None,
            generated_from: HashMap::default(),
            cluster,
        };
        match self.rules.kinds.of(object).filter(|_| object.family() == Some(Family::Hosted)) {
            Some(kind) => assembly.read_hosted(kind),
            None => assembly.read(workers),
        }
        assembly.cluster.parts.iter().for_each(|&id| self.index.mark_used(id));
        assembly.cluster
    }
}

/// The way to an object: a plain reference, or one of a class, whose patches then apply.
#[derive(Clone, Copy)]
struct Link<'o> {
    reference: Reference<'o>,
    patched_for: Option<Topology<'o>>,
}

/// A cluster while it is put together.
struct Assembly<'a, 'o> {
    shared: &'a Assembler<'a, 'o>,
    object: &'o Object,
    /// `None` if it has no topology.
    class: Option<Known<Arc<Class<'o>>>>,
    /// The workers that its topology generated, each with the class's template if that is known.
    generated_from: HashMap<Id, Option<Link<'o>>>,
    cluster: Cluster<'o>,
}

impl<'o> Assembly<'_, 'o> {
    /// A control plane of pods that no Cluster uses is a cluster by itself.
    fn read_hosted(&mut self, kind: &'o Kind) {
        self.cluster.version =
            self.cluster.keep(kind.version_in(self.object)).and_then(|own| own.or(None));
        let config = self.config(kind, self.cluster.position, None, Block::Main);
        self.cluster.add_group(MachineGroup::control_plane(kind, config));
    }

    fn read(&mut self, workers: &[Worker]) {
        self.class = self.find_class().transpose();
        let has_pod_ranges = self.object.view().has_content_at("spec.clusterNetwork.pods");
        self.cluster.inherited.settings =
            Settings::only(CommonSetting::ClusterPods, has_pod_ranges);

        if let Err(why) = self.read_control_plane() {
            self.cluster.is_managed = Err(why.clone());
            let usual = self.shared.rules.kinds.form(Form::KubeadmControlPlane);
            self.cluster
                .add_group(MachineGroup::control_plane(None, Contents::unknown(usual, why)));
        }
        for sort in WorkerSort::ALL.into_iter().filter(|_| self.class.is_some()).collect::<Vec<_>>()
        {
            if let Err(why) = self.read_class_workers(sort, workers) {
                self.cluster.groups.push(MachineGroup::unknown_workers(why).named(sort.list));
            }
        }
        workers.iter().for_each(|&worker| self.read_worker(worker));
        self.cluster.load_balancer = self.read_infrastructure();
        if !self.is_class() {
            self.search(self.object);
        }
    }

    /// Searches an object that configures no component itself. A topology's variables count only where
    /// a patch puts them.
    fn search(&mut self, object: &Object) {
        let is_variable =
            |keys: &[&str]| keys.starts_with(&["spec", "topology"]) && keys.contains(&"variables");
        let doubts = self.shared.rules.knowledge().search(object, &is_variable).doubts;
        self.cluster.doubts.extend(doubts.into_iter().filter(|doubt| doubt.is_named));
    }

    fn resolve(&mut self, reference: Reference<'o>) -> Known<Id> {
        self.shared.index.resolve(reference).inspect(|&id| self.cluster.parts.push(id))
    }

    fn is_class(&self) -> bool {
        self.object.core_kind() == Some(CoreKind::ClusterClass)
    }

    fn find_class(&mut self) -> Known<Option<Arc<Class<'o>>>> {
        let id = match self.object.view().get("spec.topology")? {
            _ if self.is_class() => self.cluster.position,
            None => return Ok(None),
            Some(topology) => {
                self.cluster.version = self.cluster.keep(topology.version_at("version")).flatten();
                let first_of =
                    |paths: &[&str]| topology.get_any(paths)?.map_or(Ok(""), View::written);
                let name = first_of(&["classRef.name", "class"])?;
                let namespace = first_of(&["classRef.namespace", "classNamespace"])?;
                self.resolve(Reference {
                    namespace,
                    ..Reference::new(self.object, CoreKind::ClusterClass.name(), name)
                })?
            }
        };
        let read =
            || Class::new(self.shared.rules.knowledge(), self.shared.index.objects[id]).into();
        Ok(Some(self.shared.classes.get(id, read)))
    }

    /// The link at `key` of the Cluster. What was generated from a class is taken if it is there.
    fn link(&self, key: &str, part: Part<'o>) -> Known<Link<'o>> {
        let direct = Reference::at(self.object.view(), &[&format!("spec.{key}Ref")]);
        let is_left_to_class = match (&direct, &self.class) {
            (Ok(direct), Some(Ok(_))) => self.shared.index.nearest(*direct).is_none(),
            (Err(Unknown::NotSaid(_)), Some(_)) => true,
            _ => false,
        };
        if is_left_to_class {
            return self.class_link(part, self.object.view().get(&format!("spec.topology.{key}"))?);
        }
        Ok(Link { reference: direct?, patched_for: None })
    }

    /// The link to the class's template for this part. `entry` is the part's in the topology.
    fn class_link(&self, part: Part<'o>, entry: Option<View<'o>>) -> Known<Link<'o>> {
        let cluster = (!self.is_class()).then_some(self.object);
        let reference = self.class()?.reference(part)?;
        Ok(Link { reference, patched_for: Some(Topology { cluster, part, entry }) })
    }

    fn class(&self) -> Known<Arc<Class<'o>>> {
        self.class.clone().unwrap_or_else(|| Err(self.object.view().unknown("has no class")))
    }

    fn config(
        &self,
        kind: &'o Kind,
        id: Id,
        patched_for: Option<Topology<'o>>,
        block: Block,
    ) -> MachineConfig<'o> {
        let Assembler { rules, index, contents, .. } = self.shared;
        let object = index.objects[id];
        match patched_for.zip(self.class().ok()) {
            Some((topology, class)) => class.config(kind, object, topology, block),
            None => MachineConfig::Fixed(
                contents.get((id, block), || block.read(rules.knowledge(), kind, object).into()),
            ),
        }
    }
}

/// The control plane.
impl<'o> Assembly<'_, 'o> {
    fn read_control_plane(&mut self) -> Known<()> {
        let link = self.link("controlPlane", Part::ControlPlane)?;
        let Reference { from, kind: kind_name, .. } = link.reference;
        let roles = [Role::ControlPlane, Role::ManagedControlPlane];
        let kind = self.shared.rules.kinds.referred_to(link.reference, &roles)?;
        let is_managed = kind.role == Role::ManagedControlPlane;
        self.cluster.provider = kind.provider.as_deref();
        self.cluster.is_managed =
            SourcedFlag::known(is_managed, format!("{from} refers to the kind {kind_name}"));

        let id = self.resolve(link.reference);
        if let Some(&id) = id.as_ref().ok().filter(|_| self.class.is_none() || self.is_class()) {
            let own = self.cluster.keep(kind.version_in(self.shared.index.objects[id]));
            self.cluster.version = own.and_then(|own| own.or(None));
        }
        match id {
            Ok(id) if is_managed => self.search(self.shared.index.objects[id]),
            Err(_) if is_managed => {}
            Ok(id) => self.add_control_plane(kind, id, link),
            Err(why) => self
                .cluster
                .add_group(MachineGroup::control_plane(None, Contents::unknown(kind, why))),
        }
        Ok(())
    }

    fn add_control_plane(&mut self, kind: &'o Kind, id: Id, link: Link<'o>) {
        let object = self.shared.index.objects[id];
        let generated_for = kind.version_in(object).ok().and_then(|own| own.or(None));
        let entry = self.object.view().get("spec.topology.controlPlane");
        let anew = entry.and_then(|entry| self.class_link(Part::ControlPlane, entry)).ok();
        let anew = anew.filter(|_| link.patched_for.is_none()).zip(generated_for);

        for block in
            [Block::Main].into_iter().chain(kind.first_block.as_ref().map(|_| Block::First))
        {
            let config = self.config(kind, id, link.patched_for, block);
            let group =
                MachineGroup::control_plane(kind, self.patched_anew(config, anew.clone(), block));
            self.cluster.add_group(if block == Block::First { group.named("init") } else { group });
        }
    }

    /// A generated object shows only the version that it was generated for. At any later one,
    /// Cluster API patches the class's template anew. Where we cannot, the generated object stands.
    fn patched_anew(
        &mut self,
        generated: MachineConfig<'o>,
        anew: Option<(Link<'o>, Version)>,
        block: Block,
    ) -> MachineConfig<'o> {
        let Some((link, generated_for)) = anew else { return generated };
        let kind = self.shared.rules.kinds.get(link.reference.kind);
        let Some((kind, id)) = kind.zip(self.resolve(link.reference).ok()) else {
            return generated;
        };
        let from_class = self.config(kind, id, link.patched_for, block);
        MachineConfig::ByVersion(Arc::new(move |version| {
            let generated = generated.at(version);
            if version.as_release() <= generated_for.as_release() {
                generated
            } else {
                from_class.at(version).or(generated)
            }
        }))
    }
}

/// The workers.
impl<'o> Assembly<'_, 'o> {
    /// Adds those of the topology that are not in the input themselves, or all those of a class.
    /// Notes the class's template for each that is.
    fn read_class_workers(&mut self, sort: &'static WorkerSort, workers: &[Worker]) -> Known<()> {
        let entry_name = |worker: &Worker| sort.entry_name_of(self.shared.index.objects[worker.id]);
        let generated: HashMap<_, _> =
            workers.iter().filter_map(|worker| Some((entry_name(worker)?, worker.id))).collect();
        let list = if self.is_class() { "spec.workers" } else { "spec.topology.workers" };
        for entry in self.object.view().items_at(&format!("{list}.{}", sort.list))? {
            let class_name = entry.written_at("class")?;
            let name = if self.is_class() { class_name } else { entry.written_at("name")? };
            let bootstrap = self.class_bootstrap(Part::Worker(sort, class_name), entry);
            match generated.get(name) {
                Some(&id) => drop(self.generated_from.insert(id, bootstrap.ok().flatten())),
                None => self.add_worker(name, self.cluster.version.clone(), bootstrap, None),
            }
        }
        Ok(())
    }

    /// `None` if the cloud sets such workers up.
    fn class_bootstrap(&self, part: Part<'o>, entry: View<'o>) -> Known<Option<Link<'o>>> {
        if self.cluster.is_surely_managed() && !self.class()?.has_bootstrap(part)? {
            return Ok(None);
        }
        self.class_link(part, (!self.is_class()).then_some(entry)).map(Some)
    }

    fn read_worker(&mut self, Worker { id, is_sure }: Worker) {
        let worker = self.shared.index.objects[id];
        self.cluster.parts.push(id);
        self.search(worker);
        let spec = if worker.core_kind() == Some(CoreKind::Machine) {
            "spec"
        } else {
            "spec.template.spec"
        };
        let is_set_by_cloud = self.cluster.is_surely_managed()
            && worker.view().has_content_at(&format!("{spec}.bootstrap")) == Ok(false);
        let bootstrap = if !is_sure {
            Err(worker.view().unknown("could belong to several Clusters"))
        } else if is_set_by_cloud {
            Ok(None)
        } else {
            let reference = Reference::at(worker.view(), &[&format!("{spec}.bootstrap.configRef")]);
            reference.map(|reference| Some(Link { reference, patched_for: None }))
        };
        let version =
            self.cluster.keep(worker.view().version_at(&format!("{spec}.version"))).flatten();
        match self.generated_from.get(&id) {
            // The topology's version may be ahead of the worker's, which then follows.
            Some(&template) => {
                let ahead = version.clone().max(self.cluster.version.clone());
                self.add_worker(&worker.name, ahead, bootstrap, template.zip(version));
            }
            None => self.add_worker(&worker.name, version, bootstrap, None),
        }
    }

    fn add_worker(
        &mut self,
        name: &str,
        version: Option<Version>,
        bootstrap: Known<Option<Link<'o>>>,
        anew: Option<(Link<'o>, Version)>,
    ) {
        let group = bootstrap.and_then(|link| self.worker_group(link, version.clone()));
        let mut group =
            group.unwrap_or_else(|why| MachineGroup::unknown_workers(why).at_version(version));
        group.config = self.patched_anew(group.config, anew, Block::Main);
        self.cluster.groups.push(group.named(name));
    }

    fn worker_group(
        &mut self,
        bootstrap: Option<Link<'o>>,
        version: Option<Version>,
    ) -> Known<MachineGroup<'o>> {
        let roles = [Role::Bootstrap, Role::ManagedBootstrap];
        let kind = bootstrap
            .map(|link| self.shared.rules.kinds.referred_to(link.reference, &roles))
            .transpose()?;
        let Some((link, kind)) =
            bootstrap.zip(kind).filter(|(_, kind)| kind.role == Role::Bootstrap)
        else {
            return Ok(MachineGroup::workers(None, MachineConfig::SetByCloud).at_version(version));
        };
        let id = self.resolve(link.reference)?;
        let version = kind.version_in(self.shared.index.objects[id])?.or(version);
        Ok(MachineGroup::workers(kind, self.config(kind, id, link.patched_for, Block::Main))
            .at_version(version))
    }
}

/// The infrastructure.
impl Assembly<'_, '_> {
    /// Notes the provider, and gives whether the API server gets a load balancer from the cloud.
    fn read_infrastructure(&mut self) -> Known<SourcedFlag> {
        if let Some(provider) = self.cluster.provider {
            return SourcedFlag::known(
                false,
                format!("the control plane is managed by {provider}"),
            );
        } else if self.class.is_none()
            && self.object.view().get("spec.infrastructureRef")?.is_none()
        {
            return SourcedFlag::known(false, "it names no infrastructure");
        }
        let link = match self.link("infrastructure", Part::Infrastructure) {
            Err(_) if self.does_no_class_need_load_balancer() => {
                return SourcedFlag::known(false, "no class that could be meant has such a flag");
            }
            link => link?,
        };
        self.cluster.addons.needs_no_ccm =
            self.shared.rules.catalog.needs_no_ccm(link.reference.kind);
        let kind = match self.shared.rules.kinds.referred_to(link.reference, Role::ALL) {
            Err(Unknown::NotSaid(_)) => None,
            kind => Some(kind?),
        };
        self.cluster.provider = kind.and_then(|kind| kind.provider.as_deref());
        let Some(kind) = kind.filter(|kind| kind.load_balancer_paths().next().is_some()) else {
            return SourcedFlag::known(false, format!("{} has no such flag", link.reference.kind));
        };

        let id = self.resolve(link.reference)?;
        let mut object = Cow::Borrowed(self.shared.index.objects[id]);
        if let Some(topology) = link.patched_for {
            let versions = Versions { own: self.cluster.version.as_ref(), target: None };
            let version = versions.typical(&self.shared.rules.history);
            object = Cow::Owned(self.class()?.patched(
                kind,
                self.shared.index.objects[id],
                topology,
                &version,
            )?);
        }
        self.search(&object);
        let (is_on, path) = kind.load_balancer_in(&object)?;
        SourcedFlag::known(is_on, format!("{object}, {path}"))
    }

    /// Whether some classes could be the topology's, and the infrastructure of none has the flag.
    fn does_no_class_need_load_balancer(&self) -> bool {
        let Ok(Some(wanted)) =
            self.object.view().get_any(&["spec.topology.classRef.name", "spec.topology.class"])
        else {
            return false;
        };
        let wanted = wanted.written().unwrap_or_default();
        let could_be_meant =
            |name: &str| name == wanted || has_variable(name) || has_variable(wanted);
        let mut classes = self
            .shared
            .load_balancers_by_class()
            .iter()
            .filter(|(name, _)| could_be_meant(name))
            .peekable();
        classes.peek().is_some() && classes.all(|(_, may_have_flag)| !may_have_flag)
    }
}
