//! The engine: a rules table, bound to a release and its version lists.

use std::sync::Arc;

use super::incompatibility::{Hits, Query};
use super::{CloudSpec, DatacenterSpec, Gate, Incompatibility, Release, Rules, VersionLists};
use crate::rules::{Budget, Evaluator, Facts, Space};
use crate::{AuthUrl, Decision, Fact, Provider, TooLarge, Version};

/// Decides as one KKP installation does. Build it once and share it: it is `Send + Sync`, and a
/// gate neither fails nor allocates.
///
/// ```
/// use ccm_gates::kkp::{CloudSpec, DatacenterSpec, Engine, VersionLists};
/// use ccm_gates::{Provider, Version};
///
/// let engine = Engine::for_kkp("2.26".parse()?, &VersionLists::default())?;
/// let datacenter = DatacenterSpec::new(Provider::Hetzner);
/// let cloud = CloudSpec::new(Provider::Hetzner);
///
/// let decision = engine.external_ccm(&datacenter, &cloud, &Version::new(1, 30, 5));
/// assert!(decision.is_no());
/// assert_eq!(decision.rule(), Some("hetzner-needs-network"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Engine {
    pub(super) rules: Arc<Rules>,
    pub(super) release: Release,
    pub(super) lists: VersionLists,
    pub(super) hits: Hits,
    /// For each provider, the table's space split further where `SUPPORT` entries hit.
    spaces: Vec<Space>,
}

/// Everything that a gate may ask about. `None` is a fact that is missing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// The provider.
    pub provider: Provider,
    /// The desired version.
    pub version: Option<Version>,
    /// The running version. It falls back on the desired one.
    pub control_plane_version: Option<Version>,
    /// The datacenter's auth URL.
    pub auth_url: Option<AuthUrl>,
    /// Whether the cluster names a network.
    pub cluster_network: Option<bool>,
    /// Whether the datacenter names a network.
    pub datacenter_network: Option<bool>,
}

impl Question {
    /// A question in which only the provider is known.
    pub fn new(provider: Provider) -> Self {
        let (version, control_plane_version, auth_url) = (None, None, None);
        let (cluster_network, datacenter_network) = (None, None);
        Self {
            provider,
            version,
            control_plane_version,
            auth_url,
            cluster_network,
            datacenter_network,
        }
    }
}

impl Engine {
    /// The built-in rules, for a release and a configuration's `spec.versions`.
    ///
    /// # Errors
    /// If the lists are too intricate to analyse, which takes millions of version ranges.
    pub fn for_kkp(release: Release, lists: &VersionLists) -> Result<Self, TooLarge> {
        Self::new(Rules::built_in(), release, lists)
    }

    /// The same, with rules of your own.
    ///
    /// # Errors
    /// If the rules and the lists together are too intricate to analyse.
    pub fn new(
        rules: Arc<Rules>,
        release: Release,
        lists: &VersionLists,
    ) -> Result<Self, TooLarge> {
        let lists = lists.or_built_in(release.built_in_lists());
        let (hits, budget) = (Hits::new(&lists.provider_incompatibilities), Budget::new());
        let space = |&provider| rules.table.space.refined(&[hits.unsupported(provider)], &budget);
        let spaces = Provider::ALL.iter().map(space).collect::<Result<_, _>>()?;
        Ok(Self { rules, release, lists, hits, spaces })
    }

    /// The release that is modelled.
    pub fn release(&self) -> Release {
        self.release
    }

    /// The rules that decide.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Can the cluster run on the external CCM at its desired `version`?
    ///
    /// A datacenter that is `None`, or of another provider, counts as missing.
    #[inline]
    pub fn external_ccm<'a>(
        &self,
        datacenter: impl Into<Option<&'a DatacenterSpec>>,
        cloud: &CloudSpec,
        version: &Version,
    ) -> Decision<'_> {
        self.gate(Gate::ExternalCcm, &cloud_facts(datacenter.into(), cloud).at(version))
    }

    /// Can the cluster migrate to the external CCM at its running `version`?
    #[inline]
    pub fn migration<'a>(
        &self,
        datacenter: impl Into<Option<&'a DatacenterSpec>>,
        cloud: &CloudSpec,
        version: &Version,
    ) -> Decision<'_> {
        self.gate(Gate::Migration, &cloud_facts(datacenter.into(), cloud).at(version))
    }

    /// Does the cluster's CCM get the cluster-name flag?
    pub fn cluster_name(&self, cloud: &CloudSpec) -> Decision<'_> {
        self.gate(Gate::ClusterName, &cloud_facts(None, cloud))
    }

    /// Does KKP take the datacenter for Open Telekom Cloud?
    pub fn otc(&self, datacenter: &DatacenterSpec) -> Decision<'_> {
        self.gate(Gate::Otc, &datacenter_facts(datacenter))
    }

    /// Any gate, on whatever is known.
    ///
    /// ```
    /// use ccm_gates::kkp::{Engine, Gate, Question, Release};
    /// use ccm_gates::{Fact, Provider};
    ///
    /// let engine = Engine::for_kkp(Release::newest(), &Default::default())?;
    /// let decision = engine.decide(Gate::Migration, &Question::new(Provider::Openstack));
    /// assert_eq!(decision.missing(), Some(Fact::AuthHost));
    /// # Ok::<(), ccm_gates::TooLarge>(())
    /// ```
    pub fn decide(&self, gate: Gate, question: &Question) -> Decision<'_> {
        let mut facts = Facts::about(question.provider)
            .with(Fact::ClusterNetwork, question.cluster_network)
            .with(Fact::DatacenterNetwork, question.datacenter_network);
        facts.version = question.version.as_ref();
        facts.control_plane_version = question.control_plane_version.as_ref().or(facts.version);
        facts.auth_host = question.auth_url.as_ref().map(AuthUrl::host);
        self.gate(gate, &facts)
    }

    #[inline]
    pub(super) fn gate(&self, gate: Gate, facts: &Facts) -> Decision<'_> {
        self.evaluator(facts.provider).decide(gate as usize, facts)
    }

    #[inline]
    pub(super) fn evaluator(&self, provider: impl Into<Option<Provider>>) -> Evaluator<'_> {
        let table = &self.rules.table;
        provider.into().map_or_else(
            || Evaluator::new(table),
            |provider| {
                let space = &self.spaces[provider as usize];
                Evaluator { table, unsupported: Some(self.hits.unsupported(provider)), space }
            },
        )
    }

    /// The first entry that hits `version`.
    pub(super) fn entry_hitting(
        &self,
        query: Query,
        version: &Version,
    ) -> Option<&Incompatibility> {
        let mut entries = self.lists.provider_incompatibilities.iter();
        entries.find(|entry| entry.applies_to(query) && entry.version.matches(version))
    }
}

#[inline]
pub(super) fn datacenter_facts(datacenter: &DatacenterSpec) -> Facts<'_> {
    let mut facts = Facts::about(datacenter.provider);
    facts.auth_host = Some(datacenter.auth_url.host());
    facts.with(Fact::DatacenterNetwork, !datacenter.network.is_empty())
}

#[inline]
pub(super) fn cloud_facts<'a>(
    datacenter: Option<&'a DatacenterSpec>,
    cloud: &CloudSpec,
) -> Facts<'a> {
    let datacenter = datacenter.filter(|datacenter| datacenter.provider == cloud.provider);
    let facts = datacenter.map_or(Facts::about(cloud.provider), datacenter_facts);
    facts.with(Fact::ClusterNetwork, !cloud.network.is_empty())
}
