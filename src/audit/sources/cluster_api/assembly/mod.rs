//! One Cluster, or a ClusterClass that none uses, with its references followed.

mod control_plane;
mod infrastructure;
mod workers;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::block::Block;
use super::class::{Class, Part, Topology, WorkerSort};
use super::workers::Worker;
use crate::Version;
use crate::audit::cluster::{
    Cluster, Contents, Form, Kind, MachineConfig, MachineGroup, Platform, Rules,
};
use crate::audit::flags::{CommonSetting, Settings};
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
        let has_class = self.class.is_some();
        for sort in WorkerSort::ALL.into_iter().filter(|_| has_class) {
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
