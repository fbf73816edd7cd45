//! The engine: a rules table, bound to a release and its version lists.
//!
//! [`Engine`] is the whole public face. Each of its calls is worked out in the module of its name.

mod defects;
mod facts;
mod guidance;
mod lists;
mod rules;
mod situation;

mod admission;
mod findings;
mod hazards;
mod obstacle;
mod route;
mod search;

mod assessment;
mod explain;
mod plan;
mod runbook;

#[cfg(feature = "audit")]
pub(crate) mod change;
#[cfg_attr(not(feature = "audit"), expect(dead_code, reason = "tables name these topics anyway"))]
pub(crate) mod surroundings;

use std::sync::Arc;

pub use admission::{Admission, Refusal};
pub use assessment::Assessment;
pub use facts::{Gate, Question};
pub use findings::MigrationStatus;
pub use lists::Updates;
pub use plan::{Outcome, Plan};
pub use route::{Blocker, Route, Verdict};
pub use rules::Rules;
pub use runbook::{Itinerary, Leg, Runbook, RunbookError};
pub use search::Step;

pub(crate) use situation::Situation;
#[cfg(feature = "audit")]
pub(crate) use {assessment::assess, plan::plan};
pub(super) use {lists::dropped_guards, rules::List};

use super::analysis;
use super::objects::{CloudSpec, Cluster, DatacenterSpec, Provider, Release, Site, VersionLists};
use crate::analysis::{Cell, Difference, Explanation};
use crate::rules::{self as table, Budget, Classes, Evaluate, Evaluator};
use crate::{Decision, Fault, Inquiry, Table, TooLarge, Version};
use defects::DeadCcm;
use facts::GateFacts;
use lists::Lists;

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
    pub(super) lists: Lists,
    /// For each provider, the table's classes split further where `SUPPORT` entries hit.
    classes: Vec<Classes>,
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
        let lists = Lists::new(lists.or_built_in(release.built_in_lists()));
        let budget = Budget::new();
        let refine =
            |&provider| rules.table.classes.refined(&[lists.unsupported(provider)], &budget);
        let classes = Provider::ALL.iter().map(refine).collect::<Result<_, _>>()?;
        Ok(Self { rules, release, lists, classes })
    }

    /// The release that is modelled.
    pub fn release(&self) -> &Release {
        &self.release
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
        self.gate(Gate::ExternalCcm, &GateFacts::of_cloud(datacenter.into(), cloud).at(version))
    }

    /// Can the cluster migrate to the external CCM at its running `version`?
    ///
    /// That is taken for its desired version too. [`decide_for`](Self::decide_for) keeps the two apart.
    #[inline]
    pub fn migration<'a>(
        &self,
        datacenter: impl Into<Option<&'a DatacenterSpec>>,
        cloud: &CloudSpec,
        version: &Version,
    ) -> Decision<'_> {
        self.gate(Gate::Migration, &GateFacts::of_cloud(datacenter.into(), cloud).at(version))
    }

    /// Does the cluster's CCM get the cluster-name flag?
    pub fn cluster_name(&self, cloud: &CloudSpec) -> Decision<'_> {
        self.gate(Gate::ClusterName, &GateFacts::of_cloud(None, cloud))
    }

    /// Does KKP take the datacenter for Open Telekom Cloud?
    pub fn otc(&self, datacenter: &DatacenterSpec) -> Decision<'_> {
        self.gate(Gate::Otc, &GateFacts::of_datacenter(datacenter))
    }

    /// Any of KKP's gates, on whatever is known.
    ///
    /// ```
    /// use ccm_gates::Provider;
    /// use ccm_gates::kkp::{Engine, Gate, Question, Release};
    ///
    /// let engine = Engine::for_kkp(Release::newest(), &Default::default())?;
    /// let decision = engine.decide(Gate::Migration, &Question::new(Provider::Openstack));
    /// assert_eq!(decision.missing(), Some("authHost"));
    /// # Ok::<(), ccm_gates::TooLarge>(())
    /// ```
    pub fn decide(&self, gate: Gate, question: &Question) -> Decision<'_> {
        self.gate(gate, &question.into())
    }

    /// Any of KKP's gates, asked of a Cluster: its desired and its running version both count.
    ///
    /// # Errors
    /// If neither the cluster nor its default template has a version.
    pub fn decide_for(
        &self,
        gate: Gate,
        cluster: &Cluster,
        site: Site,
    ) -> Result<Decision<'_>, Fault> {
        Ok(self.gate(gate, &Situation::of(cluster, site)?.facts))
    }

    /// Begins an inquiry, which takes facts and gates by name, those of your own too.
    pub fn ask(&self, provider: Provider) -> Inquiry<'_> {
        Inquiry::new(self.evaluator(provider as usize))
    }

    /// The versions that KKP lets a cluster go to from `version`. Lower patches count.
    pub fn updates(&self, provider: Provider, version: &Version, is_external: bool) -> Updates {
        self.lists.updates(provider, self.rules.condition(provider, is_external), version)
    }

    /// The gates, status, updates and findings of a cluster, and its route to `target`.
    ///
    /// ```
    /// use ccm_gates::kkp::{CloudSpec, Cluster, Engine, Site, Verdict};
    /// use ccm_gates::{Provider, Version};
    ///
    /// let engine = Engine::for_kkp("2.26".parse()?, &Default::default())?;
    /// let cloud = CloudSpec::new(Provider::Azure);
    /// let cluster = Cluster::new("shop", cloud, Version::new(1, 28, 14)).stored();
    ///
    /// let assessment = engine.assess(&cluster, Site::default(), Some(&"1.30".parse()?))?;
    /// assert_eq!(assessment.verdict(), Some(Verdict::MigrateFirst));
    /// assert_eq!(assessment.findings[0].code, "migrate-before-upgrade");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If neither the cluster nor its default template has a version.
    pub fn assess(
        &self,
        cluster: &Cluster,
        site: Site,
        target: Option<&Version>,
    ) -> Result<Assessment<'_>, Fault> {
        Ok(assessment::assess(self, &Situation::of(cluster, site)?, target))
    }

    /// Plans as KKP's dashboard does, which is stricter than the webhook, and refuses a switch that
    /// KKP would not act on, or that leads to a CCM that cannot run.
    ///
    /// ```
    /// use ccm_gates::kkp::{CloudSpec, Cluster, Engine, Outcome, Site};
    /// use ccm_gates::{Provider, Version};
    ///
    /// let engine = Engine::for_kkp("2.26".parse()?, &Default::default())?;
    /// let cloud = CloudSpec::new(Provider::Azure);
    /// let mut cluster = Cluster::new("shop", cloud, Version::new(1, 28, 14)).stored();
    ///
    /// let plan = engine.plan(&cluster, Site::default())?;
    /// assert_eq!(plan.outcome, Outcome::Updated);
    /// plan.patch.unwrap().apply(&mut cluster);
    /// assert_eq!(engine.plan(&cluster, Site::default())?.outcome, Outcome::Unchanged);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If neither the cluster nor its default template has a version.
    pub fn plan(&self, cluster: &Cluster, site: Site) -> Result<Plan, Fault> {
        Ok(plan::plan(self, &Situation::of(cluster, site)?))
    }

    /// What KKP's webhook does when `new` is created, or replaces `old`. Every write of a
    /// ClusterTemplate is judged as a creation.
    ///
    /// ```
    /// use ccm_gates::kkp::{Admission, CloudSpec, Cluster, Engine, Feature, Site};
    /// use ccm_gates::{Provider, Version};
    ///
    /// let engine = Engine::for_kkp("2.26".parse()?, &Default::default())?;
    /// let mut old = Cluster::new("shop", CloudSpec::new(Provider::Aws), Version::new(1, 30, 5));
    /// let Admission::Accepted(defaults) = engine.admit(None, &old, Site::default()) else { panic!() };
    /// defaults.apply(&mut old);
    ///
    /// let new = old.clone().with_feature(Feature::ExternalCloudProvider, false);
    /// let Admission::Refused(why) = engine.admit(Some(&old), &new, Site::default()) else { panic!() };
    /// assert_eq!(why[0].field, "spec.features[externalCloudProvider]");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn admit(&self, old: Option<&Cluster>, new: &Cluster, site: Site) -> Admission {
        admission::admit(self, old, new, site)
    }

    /// Whether any write to the cluster, even of an annotation, could make KKP turn a feature on.
    ///
    /// A default template can start the one-way switch, so an in-tree cluster whose Seed or
    /// template is not at hand counts too.
    pub fn write_may_change_spec(&self, cluster: &Cluster, site: Site) -> bool {
        admission::write_may_change_spec(&self.rules, cluster, site)
    }

    /// Each fact with its source, and each rule that the gates tried.
    ///
    /// # Errors
    /// If neither the cluster nor its default template has a version.
    pub fn explain(&self, cluster: &Cluster, site: Site) -> Result<Explanation<'_>, Fault> {
        explain::explain(self, cluster, site)
    }

    /// A cell for each provider and gate, provider by provider. Nothing is sampled.
    ///
    /// # Errors
    /// If the rules are too large to analyse.
    pub fn matrix(&self) -> Result<Vec<Cell<'_>>, TooLarge> {
        table::matrix(self)
    }

    /// Every difference from `new`, exactly: in the gates, the `CREATE` and `UPGRADE`
    /// incompatibilities, the table's lists of providers, and the versions on offer.
    ///
    /// ```
    /// use ccm_gates::kkp::Engine;
    ///
    /// let old = Engine::for_kkp("2.27".parse()?, &Default::default())?;
    /// let new = Engine::for_kkp("2.28".parse()?, &Default::default())?;
    /// assert_eq!(
    ///     old.diff(&new)?[0].to_string(),
    ///     "create: forbidden -> allowed at >=1.29.0, if inTreeProvider",
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the rules are too large to analyse.
    pub fn diff(&self, new: &Self) -> Result<Vec<Difference>, TooLarge> {
        analysis::diff([self, new])
    }

    fn dead_ccm(&self, provider: Provider) -> Option<&DeadCcm> {
        self.rules.defects.dead_ccm(provider, &self.release)
    }

    #[inline]
    fn gate(&self, gate: Gate, facts: &GateFacts) -> Decision<'_> {
        self.evaluator(facts.provider as usize).decide(gate as usize, facts)
    }
}

impl Evaluate for Engine {
    #[inline]
    fn evaluator(&self, provider: usize) -> Evaluator<'_> {
        let excluded = Some(self.lists.unsupported(Provider::ALL[provider]));
        Evaluator { table: &self.rules.table, provider, excluded, classes: &self.classes[provider] }
    }

    fn table(&self) -> &Table {
        &self.rules.table
    }
}
