//! A cluster, whatever it was read from: its groups of machines, and its CCMs.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::Version;
use crate::audit::ccm::Workload;
use crate::audit::cluster::contents::{Contents, Knowledge, SourcedFlag};
use crate::audit::cluster::kinds::Kind;
use crate::audit::flags::{InputError, Known, Object, Place, Settings, Slot, Unknown, Written};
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
    pub(crate) position: usize,
    pub(crate) is_managed: SourcedFlag,
    pub(crate) load_balancer: SourcedFlag,
    /// The control plane's come first.
    pub(crate) machines: Vec<Machines<'o>>,
    /// What its control plane inherits.
    pub(crate) settings: Settings,
    pub(crate) addons: Addons,
    pub(crate) errors: Vec<InputError>,
}

/// What add-ons say of a cluster's CCM.
#[derive(Clone, Default)]
pub(crate) struct Addons {
    pub ccms: Vec<Arc<Workload>>,
    /// One in its namespace that holds a CCM, but selects no Cluster.
    pub idle: Option<String>,
    /// Some could not be read.
    pub are_hidden: bool,
}

/// Machines, or pods, that are configured alike.
#[derive(Clone)]
pub(crate) struct Machines<'o> {
    pub is_control_plane: bool,
    /// What tells their components from others of the same program.
    pub name: Option<String>,
    pub version: Option<Version>,
    /// The entry that says how they are laid out, if there is one.
    pub kind: Option<&'o Kind>,
    pub configuration: Configuration<'o>,
}

type ReadAt<'o> = dyn Fn(&Version) -> Arc<Contents> + Send + Sync + 'o;

#[derive(Clone)]
pub(crate) enum Configuration<'o> {
    Fixed(Arc<Contents>),
    /// Worked out anew for each version.
    ByVersion(Arc<ReadAt<'o>>),
    /// The cloud sets their flags, so they never fail.
    SetByCloud(Arc<Contents>),
}

impl<'o> Cluster<'o> {
    /// One that no cloud manages, and that has no machines yet.
    pub(crate) fn new(object: Cow<'o, Object>, platform: Platform, position: usize) -> Self {
        Self {
            is_managed: Ok((false, format!("{object} describes a control plane of its own"))),
            load_balancer: Ok((false, "it has no such flag".into())),
            object,
            platform,
            provider: None,
            version: None,
            position,
            machines: Vec::new(),
            settings: Settings::default(),
            addons: Addons::default(),
            errors: Vec::new(),
        }
    }

    /// Records a fault, and goes on without the value.
    pub(crate) fn keep<T>(&mut self, result: Known<T>) -> Option<T> {
        result.map_err(|unknown| self.errors.extend(unknown.error())).ok()
    }
}

impl fmt::Debug for Cluster<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Cluster({})", self.object)
    }
}

impl<'o> Machines<'o> {
    pub fn new(
        is_control_plane: bool,
        name: Option<&str>,
        kind: Option<&'o Kind>,
        configuration: Configuration<'o>,
    ) -> Self {
        Self { is_control_plane, name: name.map(String::from), version: None, kind, configuration }
    }

    /// Those of a configuration that an adapter has put together as the whole of `object`.
    pub fn configured(
        knowledge: Knowledge,
        kind: Known<&'o Kind>,
        object: &Object,
        name: Option<&str>,
        is_control_plane: bool,
    ) -> Self {
        let contents = match &kind {
            Ok(kind) => Contents::read(knowledge, kind, object, ""),
            Err(why) => Contents::unknown(["kubelet"], why.clone()),
        };
        Self::new(is_control_plane, name, kind.ok(), Configuration::Fixed(contents.into()))
    }

    pub fn at_version(self, version: Option<Version>) -> Self {
        Self { version, ..self }
    }

    pub fn is_of(&self, distribution: &str) -> bool {
        self.kind.is_some_and(|kind| kind.distribution_name == distribution)
    }
}

impl Configuration<'_> {
    pub fn unknown<'a>(names: impl IntoIterator<Item = &'a str>, why: Unknown) -> Self {
        Self::Fixed(Contents::unknown(names, why).into())
    }

    pub fn set_by_cloud() -> Self {
        let place = Place { field: "the cloud's own setup".into(), ..Place::default() };
        let slots = Vec::from_iter(Slot::new("kubelet", Ok(Default::default()), place));
        let written = Written { slots, ..Written::default() };
        Self::SetByCloud(Contents { written, ..Contents::default() }.into())
    }

    pub fn at(&self, version: &Version) -> Arc<Contents> {
        match self {
            Self::Fixed(contents) | Self::SetByCloud(contents) => contents.clone(),
            Self::ByVersion(read) => read(version),
        }
    }
}
