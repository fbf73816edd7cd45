//! A cluster, whatever it was read from: its groups of machines, and its CCMs.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::contents::Contents;
use super::kind::Kind;
use super::knowledge::Doubt;
use super::node_changes::NodeChanges;
use crate::Version;
use crate::audit::ccm::Install;
use crate::audit::flags::{Arguments, ComponentSetup, Place, Program, Setup};
use crate::audit::object::{Id, InputError, Known, Object, Unknown};
use crate::name::named;

named! {
    /// What a cluster is described by.
    #[strum(serialize_all = "kebab-case")]
    #[non_exhaustive]
    pub enum Platform as "platform" {
        /// Kubermatic Kubernetes Platform.
        Kkp,
        /// Cluster API, with any of its distributions.
        ClusterApi,
        /// Plain kubeadm files, or their ConfigMap.
        Kubeadm,
        /// Rancher.
        Rancher,
        /// Its own Nodes and pods.
        Running,
    }
}

impl Platform {
    /// What people call it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Kkp => "KKP",
            Self::ClusterApi => "Cluster API",
            Self::Kubeadm => "kubeadm",
            Self::Rancher => "Rancher",
            Self::Running => "running",
        }
    }
}

/// A cluster with its references followed, ready to be assessed at any version.
#[derive(Clone)]
pub struct Cluster<'o> {
    /// The object that stands for it: a Cluster, a ClusterClass, or a configuration.
    pub object: Cow<'o, Object>,
    /// What it is described by.
    pub platform: Platform,
    /// Its cloud, unless that is unknown or not in the table.
    pub provider: Option<&'o str>,
    /// The control plane's version, unless that is absent or a variable.
    pub version: Option<Version>,
    /// The place of its object among those that it was resolved from.
    pub(crate) position: Id,
    /// Every object that went into it, its own too.
    pub(crate) parts: Vec<Id>,
    pub(crate) is_managed: Known<SourcedFlag>,
    pub(crate) load_balancer: Known<SourcedFlag>,
    /// The control plane's come first.
    pub(crate) groups: Vec<MachineGroup<'o>>,
    /// What its control plane inherits.
    pub(crate) inherited: Setup,
    /// The settings in objects that configure no one group, such as the Cluster itself.
    pub(crate) doubts: Vec<Doubt>,
    pub(crate) addons: Addons,
    pub(crate) node_changes: NodeChanges,
    pub(crate) errors: Vec<InputError>,
}

/// A flag, with what it was read from.
#[derive(Clone)]
pub(crate) struct SourcedFlag {
    pub is_on: bool,
    pub source: String,
}

impl SourcedFlag {
    pub fn known(is_on: bool, source: impl Into<String>) -> Known<Self> {
        Ok(Self { is_on, source: source.into() })
    }
}

/// What add-ons say of a cluster's CCM.
#[derive(Clone, Default)]
pub(crate) struct Addons {
    pub ccms: Vec<Arc<Install>>,
    /// One in its namespace that holds a CCM, but selects no Cluster.
    pub idle: Option<String>,
    /// Some could not be read.
    pub are_hidden: bool,
    /// The input installs a CCM for no cluster in particular, which could be this one's.
    pub may_be_elsewhere: bool,
    /// Its infrastructure provider initializes the Nodes itself.
    pub needs_no_ccm: bool,
}

/// Machines, or pods, that are configured alike.
#[derive(Clone)]
pub(crate) struct MachineGroup<'o> {
    pub is_control_plane: bool,
    /// What tells their components from others of the same program.
    pub name: Option<String>,
    pub version: Option<Version>,
    /// The row that says how they are laid out, if there is one.
    pub kind: Option<&'o Kind>,
    pub config: MachineConfig<'o>,
}

type ReadAt<'o> = dyn Fn(&Version) -> Arc<Contents> + Send + Sync + 'o;

#[derive(Clone)]
pub(crate) enum MachineConfig<'o> {
    Fixed(Arc<Contents>),
    /// Worked out anew for each version.
    ByVersion(Arc<ReadAt<'o>>),
    /// The cloud sets their kubelets' flags, so they never fail.
    SetByCloud,
}

impl<'o> Cluster<'o> {
    /// One that no cloud manages, and that has no machines yet.
    pub(crate) fn new(object: Cow<'o, Object>, platform: Platform, position: Id) -> Self {
        Self {
            object,
            platform,
            provider: None,
            version: None,
            position,
            parts: vec![position],
            is_managed: SourcedFlag::known(false, "it describes a control plane of its own"),
            load_balancer: SourcedFlag::known(false, "it has no such flag"),
            groups: Vec::new(),
            inherited: Setup::default(),
            doubts: Vec::new(),
            addons: Addons::default(),
            node_changes: NodeChanges::default(),
            errors: Vec::new(),
        }
    }

    /// Records a fault, and goes on without the value.
    pub(crate) fn keep<T>(&mut self, result: Known<T>) -> Option<T> {
        result.map_err(|unknown| self.errors.extend(unknown.error())).ok()
    }

    /// Adds machines that have the cluster's own version.
    pub(crate) fn add_group(&mut self, group: MachineGroup<'o>) {
        self.groups.push(group.at_version(self.version.clone()));
    }

    pub(crate) fn is_surely_managed(&self) -> bool {
        self.is_managed.as_ref().is_ok_and(|flag| flag.is_on)
    }
}

impl fmt::Debug for Cluster<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Cluster({})", self.object)
    }
}

impl<'o> MachineGroup<'o> {
    pub fn control_plane(
        kind: impl Into<Option<&'o Kind>>,
        config: impl Into<MachineConfig<'o>>,
    ) -> Self {
        Self { is_control_plane: true, ..Self::workers(kind, config) }
    }

    pub fn workers(
        kind: impl Into<Option<&'o Kind>>,
        config: impl Into<MachineConfig<'o>>,
    ) -> Self {
        Self {
            is_control_plane: false,
            name: None,
            version: None,
            kind: kind.into(),
            config: config.into(),
        }
    }

    /// Workers of which nothing can be seen.
    pub fn unknown_workers(why: Unknown) -> Self {
        Self::workers(None, Contents::unknown_programs(&[Program::Kubelet], why))
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn at_version(self, version: Option<Version>) -> Self {
        Self { version, ..self }
    }

    pub fn shares_distribution_with(&self, kind: &Kind) -> bool {
        self.kind.is_some_and(|own| own.distribution_name == kind.distribution_name)
    }
}

impl From<Contents> for MachineConfig<'_> {
    fn from(contents: Contents) -> Self {
        Self::Fixed(contents.into())
    }
}

impl MachineConfig<'_> {
    pub fn at(&self, version: &Version) -> Arc<Contents> {
        match self {
            Self::Fixed(contents) => contents.clone(),
            Self::ByVersion(read) => read(version),
            Self::SetByCloud => {
                let place = Place { field: "the cloud's own setup".into(), ..Place::default() };
                let kubelet =
                    ComponentSetup::new(Program::Kubelet, Ok(Arguments::default()), place.into());
                Contents::from(Setup::of([kubelet])).into()
            }
        }
    }
}
