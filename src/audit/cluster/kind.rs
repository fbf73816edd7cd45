//! What the table says of one kind of object.

use std::sync::Arc;

use crate::audit::flags::{Distribution, Layout, is_for_version};
use crate::audit::object::is_at_or_below;
use crate::audit::object::{Known, Object, Unknown};
use crate::name::named;
use crate::rules::Schema;
use crate::tree::Field;
use crate::{Faults, Version};

const KEYS: [&str; 8] =
    ["role", "provider", "version", "loadBalancer", "block", "firstBlock", "talos", "distribution"];

named! {
    #[strum(serialize_all = "kebab-case")]
    pub(crate) enum Role as "role" {
        Infrastructure,
        ControlPlane,
        Bootstrap,
        /// The cloud runs it, and sets its flags.
        ManagedControlPlane,
        ManagedBootstrap,
        /// Not a kind, but a [`Form`] of configuration that an adapter puts together.
        Configuration,
        /// A control plane that is laid out as KubeadmControlPlane is.
        KubeadmControlPlane,
        /// A bootstrap object that is laid out as KubeadmConfig is.
        KubeadmBootstrap,
    }
}

named! {
    /// The rows that the code asks for by name. Every table has them, or inherits them.
    pub(crate) enum Form as "configuration" {
        KubeadmControlPlane,
        KubeadmConfig,
        #[strum(serialize = "kubeadm/cluster")]
        KubeadmCluster,
        #[strum(serialize = "kubeadm/init")]
        KubeadmInit,
        #[strum(serialize = "kubeadm/join")]
        KubeadmJoin,
        #[strum(serialize = "rke2/server")]
        Rke2Server,
        #[strum(serialize = "rke2/agent")]
        Rke2Agent,
        #[strum(serialize = "k3s/server")]
        K3sServer,
        #[strum(serialize = "k3s/agent")]
        K3sAgent,
    }
}

impl Form {
    /// That of the configuration file of a K3s or RKE2 node.
    pub fn of_node(is_k3s: bool, is_server: bool) -> Self {
        match is_k3s {
            true if is_server => Self::K3sServer,
            true => Self::K3sAgent,
            false if is_server => Self::Rke2Server,
            false => Self::Rke2Agent,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub role: Role,
    pub provider: Option<String>,
    /// Where the Kubernetes version may stand, in order of preference.
    versions: Vec<VersionedPath>,
    load_balancer: Vec<VersionedPath>,
    /// The block below `spec` that the layout's paths start from.
    pub block: String,
    /// Another such block, which the first machine gets if it is given.
    pub first_block: Option<String>,
    /// The block holds Talos's patches, and the layout is that of their result.
    pub is_talos: bool,
    pub layout: Layout,
    pub distribution_name: String,
    pub distribution: Arc<Distribution>,
    /// The paths that it, or another kind of its distribution, reads. A worker often shares a block
    /// with its control plane, and ignores the rest.
    pub(super) known_paths: Arc<[String]>,
    /// It is only said to be like kubeadm's, so one that shows no sign of that is unknown.
    pub needs_kubeadm_keys: bool,
    /// Set if its row is mistyped.
    pub flaw: Option<Unknown>,
}

/// A path that holds for some API versions, or for all.
#[derive(Clone, Debug)]
struct VersionedPath {
    api_versions: Vec<String>,
    at: String,
    /// For a flag: whether a block without it means on.
    is_on_by_default: bool,
}

/// What an object says of its Kubernetes version.
pub(crate) enum OwnVersion {
    Absent,
    Variable,
    Is(Version),
}

impl OwnVersion {
    /// `inherited` counts only where the object says nothing.
    pub fn or(self, inherited: Option<Version>) -> Option<Version> {
        match self {
            Self::Absent => inherited,
            Self::Variable => None,
            Self::Is(version) => Some(version),
        }
    }
}

impl Kind {
    /// Its distribution is filled in once all rows are read.
    pub(super) fn read_row(row: Field, schema: &Schema) -> Result<Self, Faults> {
        row.only(&[&KEYS[..], &Layout::KEYS].concat())?;
        let provider = row.get("provider")?.map(|field| schema.read_provider(field)).transpose()?;
        Ok(Self {
            role: row.require("role")?.parse()?,
            provider: provider.map(|place| schema.providers[place].clone()),
            versions: row.each_at("version", VersionedPath::read_row)?,
            load_balancer: row.each_at("loadBalancer", VersionedPath::read_row)?,
            block: row.text_at("block")?.into(),
            first_block: row.parse_at("firstBlock")?,
            is_talos: row.flag_at("talos")? == Some(true),
            layout: Layout::read_row(row)?,
            distribution_name: row.text_at("distribution")?.into(),
            distribution: Arc::default(),
            known_paths: Arc::default(),
            needs_kubeadm_keys: false,
            flaw: None,
        })
    }

    /// The same kind, laid out as `model` is.
    pub(super) fn laid_out_as(self, model: &Self) -> Self {
        Self { provider: self.provider, versions: self.versions, ..model.clone() }
    }

    /// Whether these keys, below its block, lead to a field that rows account for.
    pub fn reads(&self, keys: &[&str]) -> bool {
        self.known_paths.iter().any(|path| is_at_or_below(keys, path))
    }

    pub fn version_in(&self, object: &Object) -> Known<OwnVersion> {
        for path in self.versions.iter().filter(|path| is_for_version(&path.api_versions, object)) {
            let path = object.in_spec(&path.at);
            // Clouds take aliases such as `latest` too.
            let is_alias = self.role == Role::ManagedControlPlane
                && object
                    .view()
                    .written_at(&path)
                    .is_ok_and(|text| text.parse::<Version>().is_err());
            if !is_alias && object.view().has_content_at(&path) != Ok(false) {
                return Ok(object
                    .view()
                    .version_at(&path)?
                    .map_or(OwnVersion::Variable, OwnVersion::Is));
            }
        }
        Ok(OwnVersion::Absent)
    }

    /// Where it may ask for a load balancer for the API server.
    pub fn load_balancer_paths(&self) -> impl Iterator<Item = &str> {
        self.load_balancer.iter().map(|flag| flag.at.as_str())
    }

    /// Whether the object asks for that load balancer, and the path that says so.
    pub fn load_balancer_in(&self, object: &Object) -> Known<(bool, String)> {
        let unknown =
            || Unknown::because(format_args!("the rules do not know the API version of {object}"));
        let mut flags = self.load_balancer.iter();
        let flag =
            flags.find(|flag| is_for_version(&flag.api_versions, object)).ok_or_else(unknown)?;
        let path = object.in_spec(&flag.at);
        let block = path.rsplit_once('.').unwrap_or_default().0;
        let is_on = match object.view().get(&path)? {
            Some(field) => field.flag()?,
            None => flag.is_on_by_default && object.view().get(block)?.is_some(),
        };
        Ok((is_on, path))
    }
}

impl VersionedPath {
    fn read_row(row: Field) -> Result<Self, Faults> {
        if let Some(at) = row.node.text() {
            return Ok(Self { api_versions: Vec::new(), at: at.into(), is_on_by_default: false });
        }
        row.only(&["apiVersions", "at", "flag", "onByDefault"])?;
        Ok(Self {
            api_versions: row.texts_at("apiVersions")?,
            at: row.get("flag")?.map_or_else(|| row.require("at"), Ok)?.parse()?,
            is_on_by_default: row.flag_at("onByDefault")? == Some(true),
        })
    }
}
