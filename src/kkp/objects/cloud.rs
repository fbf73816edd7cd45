//! The provider blocks of clusters and datacenters.

use super::{AuthUrl, Provider, path};
use crate::Fault;
use crate::tree::Field;

/// A Cluster's `spec.cloud`.
///
/// ```
/// use ccm_gates::{Provider, kkp::CloudSpec};
///
/// let read: CloudSpec = serde_json::from_str(r#"{"hetzner": {"network": "n", "token": "..."}}"#)?;
/// assert_eq!(read, CloudSpec::new(Provider::Hetzner).with_network("n"));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CloudSpec {
    /// The provider whose block is set.
    pub provider: Provider,
    /// The name of the datacenter, `dc`.
    pub datacenter: String,
    /// The block's `network`. Empty is unset.
    pub network: String,
    /// The block's `useOctavia`.
    pub use_octavia: bool,
}

/// The `spec` of one of a Seed's datacenters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DatacenterSpec {
    /// The provider whose block is set.
    pub provider: Provider,
    /// The block's `authURL`.
    pub auth_url: AuthUrl,
    /// The block's `network`. Empty is unset.
    pub network: String,
    /// `disableCsiDriver`.
    pub disable_csi_driver: bool,
}

impl CloudSpec {
    /// An empty block of this provider.
    pub fn new(provider: Provider) -> Self {
        Self { provider, datacenter: String::new(), network: String::new(), use_octavia: false }
    }

    /// Sets the name of the datacenter.
    pub fn with_datacenter(self, name: impl Into<String>) -> Self {
        Self { datacenter: name.into(), ..self }
    }

    /// Sets the network.
    pub fn with_network(self, network: impl Into<String>) -> Self {
        Self { network: network.into(), ..self }
    }

    pub(super) fn read(cloud: Field) -> Result<Self, Fault> {
        let (provider, block) = only_block(cloud, provider_blocks(cloud)?)?;
        Ok(Self {
            provider,
            datacenter: cloud.text_at(path::DATACENTER)?.into(),
            network: block.text_at(path::NETWORK)?.into(),
            use_octavia: block.flag_at(path::USE_OCTAVIA)? == Some(true),
        })
    }
}

impl DatacenterSpec {
    /// An empty block of this provider.
    pub fn new(provider: Provider) -> Self {
        Self {
            provider,
            auth_url: AuthUrl::default(),
            network: String::new(),
            disable_csi_driver: false,
        }
    }

    /// Sets the auth URL.
    pub fn with_auth_url(self, url: &str) -> Self {
        Self { auth_url: url.into(), ..self }
    }

    /// Sets the network.
    pub fn with_network(self, network: impl Into<String>) -> Self {
        Self { network: network.into(), ..self }
    }

    pub(super) fn read(spec: Field) -> Result<Self, Fault> {
        Self::read_leniently(spec)?
    }

    /// The inner fault, not exactly one provider, matters only once a cluster uses the datacenter.
    pub(super) fn read_leniently(spec: Field) -> Result<Result<Self, Fault>, Fault> {
        let (provider, block) = match only_block(spec, provider_blocks(spec)?) {
            Ok(block) => block,
            Err(fault) => return Ok(Err(fault)),
        };
        Ok(Ok(Self {
            provider,
            auth_url: block.text_at(path::AUTH_URL)?.into(),
            network: block.text_at(path::NETWORK)?.into(),
            disable_csi_driver: spec.flag_at(path::in_spec(path::CSI_DISABLED))? == Some(true),
        }))
    }
}

type ProviderBlock<'a> = (Provider, Field<'a>);

pub(super) fn provider_blocks(parent: Field<'_>) -> Result<Vec<ProviderBlock<'_>>, Fault> {
    let mut blocks = Vec::new();
    for (key, _) in parent.entries()? {
        let named = Provider::ALL.iter().find(|provider| provider.name().eq_ignore_ascii_case(key));
        if let Some(&provider) = named
            && let Some(block) = parent.get(provider.name())?
        {
            blocks.push((provider, block));
        }
    }
    blocks.sort_by_key(|(provider, _)| *provider);
    blocks.dedup_by_key(|(provider, _)| *provider);
    Ok(blocks)
}

fn only_block<'a>(
    parent: Field,
    blocks: Vec<ProviderBlock<'a>>,
) -> Result<ProviderBlock<'a>, Fault> {
    let problem = match blocks[..] {
        [block] => return Ok(block),
        [] => format!(
            "no provider block; expected one, if only as `{{}}`, of: {}",
            Provider::NAMES.join(", ")
        ),
        _ => {
            let names: Vec<_> = blocks.iter().map(|(provider, _)| provider.name()).collect();
            format!("several provider blocks ({}); KKP allows one", names.join(", "))
        }
    };
    Err(parent.fault(problem))
}
