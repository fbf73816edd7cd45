//! Everything that is known about one cluster, and the findings about what surrounds it.

use super::engine::datacenter_facts;
use super::situation::agreed;
use super::{
    Cluster, Condition, DatacenterSpec, Engine, Feature, Features, Gate, Incompatibility,
    Operation, Route, Site, Situation,
};
use crate::flags::HISTORY;
use crate::name::named;
use crate::rules::{Facts, Scope};
use crate::{Decision, Fact, Fault, Finding, Version, VersionSet};

named! {
    /// How far a cluster is on its way to the external CCM, in the words of KKP's dashboard.
    pub enum MigrationStatus as "migration status" {
        /// The feature is on, and no migration is under way.
        NotNeeded,
        /// The feature is on, and machines are still to be replaced.
        InProgress,
        /// The feature is off, and `migration` is yes.
        Supported,
        /// The feature is off, and `migration` is no.
        Unsupported,
    }
}

/// The answers for one cluster. `None` is an answer that turns on a missing datacenter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment<'e> {
    /// Its features; those of a new cluster as KKP would store them, as far as that is known.
    pub features: Features,
    /// A decision for each gate, in the order of [`Gate::ALL`].
    pub gates: [Decision<'e>; 4],
    /// How far it is on its way to the external CCM.
    pub migration_status: Option<MigrationStatus>,
    /// The versions that it may be updated to.
    pub updates: Option<Vec<&'e Version>>,
    /// The way to the target, if one was given.
    pub route: Option<Route>,
    /// What to know or do.
    pub findings: Vec<Finding<'e>>,
}

impl<'e> Assessment<'e> {
    /// The decision of one gate.
    pub fn gate(&self, gate: Gate) -> Decision<'e> {
        self.gates[gate as usize]
    }
}

/// The answers in one world, where nothing is missing.
struct Outlook<'a, 'e> {
    world: Situation<'a>,
    features: Features,
    status: MigrationStatus,
    updates: Vec<&'e Version>,
    route: Option<Route>,
}

impl Engine {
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
    /// assert_eq!(assessment.route.unwrap().verdict, Verdict::MigrateFirst);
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
        Ok(self.assess_situation(&Situation::of(cluster, site)?, target))
    }

    pub(crate) fn assess_situation(
        &self,
        situation: &Situation,
        target: Option<&Version>,
    ) -> Assessment<'_> {
        let outlooks =
            Vec::from_iter(self.worlds(situation).into_iter().map(|it| self.outlook(it, target)));
        let gates = std::array::from_fn(|gate| self.gate(Gate::ALL[gate], &situation.facts));
        let features = agreed(&outlooks, |it| it.features).map(|it| it.features);
        let migration_status = agreed(&outlooks, |it| it.status).map(|it| it.status);
        let updates = agreed(&outlooks, |it| &it.updates).map(|it| it.updates.clone());
        let route = agreed(&outlooks, |it| it.route.as_ref().map(|route| route.verdict));

        let is_decided = gates.iter().all(|gate: &Decision| gate.missing().is_none())
            && migration_status.is_some()
            && updates.is_some()
            && route.is_some();
        let missing = (!is_decided).then(|| self.describe_missing(situation));
        let findings =
            outlooks.iter().map(|it| self.cluster_findings(it, target, missing.as_deref()));
        let certain = findings.reduce(|mut certain, other| {
            certain.retain(|finding| other.iter().any(|it| it.code == finding.code));
            certain
        });
        Assessment {
            features: features.unwrap_or(situation.features),
            gates,
            migration_status,
            updates,
            route: route.and_then(|it| it.route.clone()),
            findings: certain.unwrap_or_default(),
        }
    }

    fn outlook<'a>(&self, world: Situation<'a>, target: Option<&Version>) -> Outlook<'a, '_> {
        let features = if world.is_new { self.default_creation(&world) } else { world.features };
        let status = match features.is_external() {
            true if world.is_migrating => MigrationStatus::InProgress,
            true => MigrationStatus::NotNeeded,
            false if self.gate(Gate::Migration, &world.facts).is_yes() => {
                MigrationStatus::Supported
            }
            false => MigrationStatus::Unsupported,
        };
        let updates = self.updates(world.provider, world.version, features.is_external());
        let route = target.map(|target| self.route(&world, features.is_external(), target));
        Outlook { world, features, status, updates, route }
    }

    /// The first `inTreeProvider` `UPGRADE` entry that matches a version above the desired one.
    fn holding_entry(&self, world: &Situation) -> Option<&Incompatibility> {
        let query = (world.provider, Operation::Upgrade, Condition::InTreeProvider);
        let above = VersionSet::above(world.version);
        self.lists.provider_incompatibilities.iter().find(|entry| {
            entry.applies_to(query)
                && entry.condition == Some(Condition::InTreeProvider)
                && !entry.version.set().is_disjoint(&above)
        })
    }

    fn cluster_findings(
        &self,
        outlook: &Outlook,
        target: Option<&Version>,
        missing: Option<&str>,
    ) -> Vec<Finding<'_>> {
        let Outlook { world, features, status, route, .. } = outlook;
        let Situation { provider, version, .. } = *world;
        let entry = self.holding_entry(world);
        let removed_in = HISTORY.in_tree_removed(provider);
        let blocker = route.as_ref().and_then(|route| route.blocker.as_ref());
        let refusal = self.creation_refusal(world, features.is_external());
        let passes_installer = self.lists.versions.binary_search(version).is_ok()
            || self.lists.updates.iter().any(|it| it.automatic && it.from.matches(version));

        let facts = (world.facts)
            .with(Fact::New, world.is_new)
            .with(Fact::ExternalCloudProvider, features.is_external())
            .with(Fact::CcmClusterName, features.is_on(Feature::CcmClusterName))
            .with(Fact::InTree, self.rules.has_ccm(provider) && !features.is_external())
            .with(Fact::Migrates, self.rules.migrates(provider))
            .with(Fact::HeldBack, entry.is_some())
            .with(Fact::InTreeRemoved, removed_in.is_some_and(|minor| version.minor() >= minor))
            .with(Fact::MigrationInProgress, *status == MigrationStatus::InProgress)
            .with(Fact::TemplateEnablesCcm, world.default_features.is_external())
            .with(
                Fact::VersionAccepted,
                if world.is_new { refusal.is_none() } else { passes_installer },
            )
            .with(Fact::ReleaseAssumed, self.release.is_assumed())
            .with(Fact::UpgradeBlocked, blocker.is_some())
            .with(Fact::FeatureMisspelled, world.misspelled.is_some())
            .with(Fact::Undecided, missing.is_some());
        let ccm = self.gate(Gate::ExternalCcm, &world.facts);
        self.evaluator(provider).findings(&Scope::KKP_CLUSTER, &facts, |placeholder| {
            Some(match placeholder {
                "provider" => provider.to_string(),
                "version" => version.to_string(),
                "release" => self.release.minor().to_string(),
                "rule" => ccm.rule()?.into(),
                "reason" => ccm.reason()?.into(),
                "remedy" => ccm.remedy()?.into(),
                "entry" => entry?.to_string(),
                "removedIn" => removed_in?.to_string(),
                "refusal" => refusal.clone()?,
                "target" => target?.to_string(),
                "blocker" => blocker?.cause.clone(),
                "wayOut" => blocker?.way_out.clone(),
                "key" => world.misspelled?.0.clone(),
                "feature" => world.misspelled?.1.to_string(),
                "missing" => missing?.into(),
                _ => return None,
            })
        })
    }

    /// The findings about a datacenter.
    pub fn datacenter_findings(&self, name: &str, datacenter: &DatacenterSpec) -> Vec<Finding<'_>> {
        let (mut facts, normal_host) =
            (datacenter_facts(datacenter), datacenter.auth_url.normal_host());
        facts.normal_auth_host = Some(&normal_host);
        self.evaluator(datacenter.provider).findings(&Scope::DATACENTER, &facts, |placeholder| {
            Some(if placeholder == "datacenter" {
                name.into()
            } else {
                datacenter.auth_url.to_string()
            })
        })
    }

    /// The findings about the release and the version lists.
    pub fn installation_findings(&self) -> Vec<Finding<'_>> {
        let dropped = self.dropped_guards();
        let facts = Facts::default()
            .with(Fact::GuardsDropped, !dropped.is_empty())
            .with(Fact::ReleaseUnknown, self.release.stands_in_for_newer());
        self.evaluator(None).findings(&Scope::INSTALLATION, &facts, |placeholder| {
            Some(if placeholder == "release" {
                self.release.minor().to_string()
            } else {
                dropped.join("; ")
            })
        })
    }
}
