//! KKP's gates, and the facts that they may ask about.

use crate::Version;
use crate::kkp::objects::{AuthUrl, CloudSpec, DatacenterSpec, Provider};
use crate::name::named;
use crate::rules::{Declared, Value, facts};

named! {
    /// A question that KKP asks about a cluster.
    #[strum(serialize_all = "kebab-case")]
    pub enum Gate as "gate" {
        /// Can it run on the external CCM?
        ExternalCcm,
        /// Can it migrate there from the in-tree provider?
        Migration,
        /// Does its CCM get the cluster-name flag?
        ClusterName,
        /// Is its datacenter Open Telekom Cloud?
        Otc,
    }
}

/// Everything that a gate may ask about. `None` is a fact that is missing.
///
/// ```
/// let question: ccm_gates::kkp::Question =
///     serde_json::from_str(r#"{"provider": "hetzner", "version": "1.30.5", "clusterNetwork": true}"#)?;
/// assert_eq!(question.datacenter_network, None);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Question {
    /// The provider.
    pub provider: Provider,
    /// The desired version.
    pub version: Option<Version>,
    /// The running version. It falls back on the desired one.
    pub control_plane_version: Option<Version>,
    /// The datacenter's auth URL.
    #[serde(alias = "authURL")]
    pub auth_url: Option<AuthUrl>,
    /// Whether the cluster names a network.
    pub cluster_network: Option<bool>,
    /// Whether the datacenter names a network.
    pub datacenter_network: Option<bool>,
}

impl Question {
    /// A question in which only the provider is known.
    pub fn new(provider: Provider) -> Self {
        Self {
            provider,
            version: None,
            control_plane_version: None,
            auth_url: None,
            cluster_network: None,
            datacenter_network: None,
        }
    }
}

/// A [`Question`] that borrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct GateFacts<'a> {
    pub provider: Provider,
    pub desired: Option<&'a Version>,
    pub running: Option<&'a Version>,
    pub auth_host: Option<&'a str>,
    pub cluster_network: Option<bool>,
    pub datacenter_network: Option<bool>,
}

facts!(GateFacts<'_>, |known| {
    version: Version => known.desired,
    controlPlaneVersion: Version => known.running,
    supported: Outside("version") => Value::Missing,
    controlPlaneSupported: Outside("controlPlaneVersion") => Value::Missing,
    authHost: Text(check_host) => known.auth_host,
    clusterNetwork: Flag => known.cluster_network,
    datacenterNetwork: Flag => known.datacenter_network,
});

pub(super) fn check_host(host: &str) -> Result<(), &'static str> {
    let is_host = AuthUrl::from(format!("//{host}").as_str()).host() == host;
    is_host.ok_or("expected a host, perhaps with a port, but no scheme or path")
}

impl<'a> GateFacts<'a> {
    #[inline]
    fn of_provider(provider: Provider) -> Self {
        Self {
            provider,
            desired: None,
            running: None,
            auth_host: None,
            cluster_network: None,
            datacenter_network: None,
        }
    }

    #[inline]
    pub fn of_datacenter(datacenter: &'a DatacenterSpec) -> Self {
        Self {
            auth_host: Some(datacenter.auth_url.host()),
            datacenter_network: Some(!datacenter.network.is_empty()),
            ..Self::of_provider(datacenter.provider)
        }
    }

    #[inline]
    pub fn of_cloud(datacenter: Option<&'a DatacenterSpec>, cloud: &CloudSpec) -> Self {
        let datacenter = datacenter.filter(|datacenter| datacenter.provider == cloud.provider);
        let facts = datacenter.map_or(Self::of_provider(cloud.provider), Self::of_datacenter);
        Self { cluster_network: Some(!cloud.network.is_empty()), ..facts }
    }

    /// The same cluster, once it has been upgraded to `version`.
    #[inline]
    pub fn at(self, version: &'a Version) -> Self {
        Self { desired: Some(version), running: Some(version), ..self }
    }

    pub fn place_of(name: &str) -> usize {
        Self::FACTS.iter().position(|(fact, _)| *fact == name).unwrap_or_default()
    }
}

impl<'a> From<&'a Question> for GateFacts<'a> {
    fn from(question: &'a Question) -> Self {
        Self {
            provider: question.provider,
            desired: question.version.as_ref(),
            running: question.control_plane_version.as_ref().or(question.version.as_ref()),
            auth_host: question.auth_url.as_ref().map(AuthUrl::host),
            cluster_network: question.cluster_network,
            datacenter_network: question.datacenter_network,
        }
    }
}
