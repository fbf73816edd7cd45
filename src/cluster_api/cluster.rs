//! One cluster: a Cluster, or a ClusterClass that none uses, with its references followed.

use super::component::{CONTROL_PLANE, JOIN_ARGUMENTS};
use super::index::Index;
use super::object::{Halt, Known, View, known};
use super::patches::{Part, Patches};
use super::reference::Reference;
use super::referent::Link;
use super::rules::Role;
use super::{Component, Object, Rules};
use crate::flags::Program;
use crate::{Minor, Provider, Version};

/// For each sort of worker: its list in a topology and in a class, its key in a patch's
/// selector, and the label with which a generated worker names its entry in the topology.
const WORKER_SORTS: [(&str, &str, &str); 2] = [
    ("machineDeployments", "machineDeploymentClass", "topology.cluster.x-k8s.io/deployment-name"),
    ("machinePools", "machinePoolClass", "topology.cluster.x-k8s.io/pool-name"),
];

/// A Cluster or ClusterClass, with its references followed.
#[derive(Clone, Debug)]
pub struct Cluster<'o> {
    /// The Cluster or ClusterClass.
    pub object: &'o Object,
    /// Its cloud, unless that is unknown or not on the list.
    pub provider: Option<Provider>,
    /// The control plane's version, unless that is absent or a variable.
    pub version: Option<Version>,
    /// Its components. A managed cluster has none that we could judge.
    pub components: Vec<Component>,
    /// Each with the object and field that it came from.
    pub(super) is_managed: Known<(bool, String)>,
    pub(super) load_balancer: Known<(bool, String)>,
}

impl Cluster<'_> {
    /// The first minor from which a flag that can be seen stops some component from starting.
    pub fn fails_from(&self) -> Option<Minor> {
        self.components.iter().filter_map(Component::fails_from).min()
    }

    /// Whether `other` is the same object again, and adds nothing.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let flag = |it: &Self| it.load_balancer.as_ref().ok().map(|(flag, _)| *flag);
        (self.provider, &self.version, flag(self)) == (other.provider, &other.version, flag(other))
            && other.components.iter().all(|it| self.components.iter().any(|own| own.is_like(it)))
            && self.object.is_twin_of(other.object)
    }
}

pub(super) struct Reader<'a, 'o> {
    pub rules: &'o Rules,
    pub index: &'a Index<'o>,
    pub object: &'o Object,
}

impl<'o> Reader<'_, 'o> {
    /// `workers` are the objects that name the Cluster, each with whether it surely means this one.
    pub fn read(&self, workers: &[(&'o Object, bool)]) -> Result<Cluster<'o>, Halt> {
        let Self { rules, index, object } = *self;
        let class = known(self.class())?.transpose().map(|class| class.map_err(Halt::Unknown));
        let control_plane = self.link(&class, "controlPlane", Part::ControlPlane);
        let infrastructure = self.link(&class, "infrastructure", Part::Infrastructure);

        let roles = [Role::KubeadmControlPlane, Role::ManagedControlPlane];
        let plane_kind =
            control_plane.clone().and_then(|link| Ok((link, link.kind(rules, &roles)?)));
        let plane = plane_kind.clone().and_then(|(link, kind)| link.follow(index, kind));
        let plane_provider = plane_kind.as_ref().ok().and_then(|(_, kind)| kind.provider);
        let is_managed = known(plane_kind.map(|(link, kind)| {
            let Reference { from, kind: name, .. } = link.reference;
            (kind.role == Role::ManagedControlPlane, format!("{from} refers to a {name}"))
        }))?;

        let topology_version = object.view().version_at("spec.topology.version")?;
        let own_version = plane.as_ref().ok().map(|plane| plane.version()).transpose()?.flatten();
        let has_topology = class.is_some() && object.kind == "Cluster";
        let version = if has_topology { topology_version } else { own_version };

        let mut components = Vec::new();
        if !matches!(is_managed, Ok((true, _))) {
            for slot in CONTROL_PLANE {
                components.push(Component::read(slot, version.clone(), plane.clone())?);
            }
            if let Some(class) = &class {
                components.extend(self.class_workers(class, workers, &version)?);
            }
            for &(worker, is_sure) in workers {
                let worker = self.worker(worker, is_sure)?;
                if !components.iter().any(|other| other.is_like(&worker)) {
                    components.push(worker);
                }
            }
        }

        let cloud =
            infrastructure.as_ref().ok().and_then(|it| rules.kind(it.reference.kind)?.provider);
        let load_balancer = match plane_provider {
            Some(provider) => Ok((false, format!("the control plane is managed by {provider}"))),
            None => known(infrastructure.and_then(|link| self.load_balancer(link)))?,
        };
        Ok(Cluster {
            object,
            provider: plane_provider.or(cloud),
            version,
            components,
            is_managed,
            load_balancer,
        })
    }

    /// The ClusterClass, if the object has or is one.
    fn class(&self) -> Result<Option<&'o Object>, Halt> {
        if self.object.kind == "ClusterClass" {
            return Ok(Some(self.object));
        }
        let Some(topology) = self.object.view().get("spec.topology")? else { return Ok(None) };
        let name = |paths: &[&str]| topology.get_any(paths)?.map_or(Ok(""), View::name);
        let namespace = name(&["classRef.namespace", "classNamespace"])?;
        let reference =
            Reference::new(self.object, "ClusterClass", name(&["classRef.name", "class"])?);
        self.index.resolve(Reference { namespace, ..reference }).map(Some)
    }

    /// An object that was generated from a class beats its template: it is already patched.
    fn link(
        &self,
        class: &Option<Result<&'o Object, Halt>>,
        key: &str,
        part: Part<'o>,
    ) -> Result<Link<'o>, Halt> {
        let direct = Reference::read(self.object.view(), &[&format!("spec.{key}Ref")]);
        match (direct, class) {
            (direct @ Err(Halt::Faulty(_)), _)
            | (direct, None)
            | (direct @ Ok(_), Some(Err(_))) => Ok(direct?.into()),
            (Ok(direct), _) if !self.index.candidates(direct).is_empty() => Ok(direct.into()),
            (_, Some(class)) => {
                let class = class.clone()?;
                let reference = Reference::read(
                    class.view(),
                    &[&format!("spec.{key}.templateRef"), &format!("spec.{key}.ref")],
                )?;
                Ok(Link { reference, patches: Some(Patches { class, part }) })
            }
        }
    }

    fn load_balancer(&self, link: Link<'o>) -> Result<(bool, String), Halt> {
        let kind = known(link.kind(self.rules, Role::ALL))?.ok();
        match kind.filter(|kind| !kind.load_balancer.is_empty()) {
            Some(kind) => link.follow(self.index, kind)?.load_balancer(),
            None => Ok((false, format!("a {} has no such flag", link.reference.kind))),
        }
    }

    /// The workers of the topology that are not in the input themselves, or all those of a class.
    fn class_workers(
        &self,
        class: &Result<&'o Object, Halt>,
        generated: &[(&Object, bool)],
        version: &Option<Version>,
    ) -> Result<Vec<Component>, Halt> {
        let (list, name_key) = match &*self.object.kind {
            "ClusterClass" => ("spec.workers", "class"),
            _ => ("spec.topology.workers", "name"),
        };
        let mut components = Vec::new();
        for (sort, selector, label) in WORKER_SORTS {
            let mut read_entries = || {
                for entry in self.object.view().items_at(&format!("{list}.{sort}"))? {
                    let (name, wanted) = (entry.name_at(name_key)?, entry.name_at("class")?);
                    if !generated.iter().any(|(worker, _)| worker.label(label) == Some(name)) {
                        let link =
                            class.clone().and_then(|it| worker_class(it, sort, selector, wanted));
                        components.push(self.kubelet(name, version.clone(), link)?);
                    }
                }
                Ok(())
            };
            if let Err(halt) = read_entries() {
                components.push(self.kubelet(sort, None, Err(halt))?);
            }
        }
        Ok(components)
    }

    fn worker(&self, worker: &'o Object, is_sure: bool) -> Result<Component, Halt> {
        let spec = if worker.kind == "Machine" { "spec" } else { "spec.template.spec" };
        let link = match is_sure {
            true => Reference::read(worker.view(), &[&format!("{spec}.bootstrap.configRef")]),
            false => Err(Halt::Unknown(format!("{worker} could belong to several Clusters"))),
        };
        let version = worker.view().version_at(&format!("{spec}.version"))?;
        self.kubelet(&worker.name, version, link.map(Link::from))
    }

    fn kubelet(
        &self,
        worker: &str,
        version: Option<Version>,
        link: Result<Link<'o>, Halt>,
    ) -> Result<Component, Halt> {
        let config = link
            .and_then(|it| it.follow(self.index, it.kind(self.rules, &[Role::KubeadmBootstrap])?));
        Component::read(
            (&format!("kubelet/{worker}"), Program::Kubelet, JOIN_ARGUMENTS),
            version,
            config,
        )
    }
}

/// The bootstrap template of the worker class called `name`.
fn worker_class<'o>(
    class: &'o Object,
    sort: &str,
    selector: &'static str,
    name: &'o str,
) -> Result<Link<'o>, Halt> {
    for entry in class.view().items_at(&format!("spec.workers.{sort}"))? {
        if entry.name_at("class")? == name {
            let reference =
                Reference::read(entry, &["bootstrap.templateRef", "template.bootstrap.ref"])?;
            return Ok(Link {
                reference,
                patches: Some(Patches { class, part: Part::Worker(selector, name) }),
            });
        }
    }
    Err(Halt::Unknown(format!("{class} has no worker class `{name}`")))
}
