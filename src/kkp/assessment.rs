//! Everything that is known about one cluster.

use super::situation::agreed;
use super::{Cluster, Engine, Features, Gate, Route, Site, Situation, Verdict};
use crate::name::named;
use crate::{Decision, Fault, Finding, Version};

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

    /// The verdict on reaching the target, if one was given and the way is known.
    pub fn verdict(&self) -> Option<Verdict> {
        Some(self.route.as_ref()?.verdict)
    }
}

/// The answers in one world, where nothing is missing.
pub(super) struct Outlook<'a, 'e> {
    pub world: Situation<'a>,
    pub features: Features,
    pub status: MigrationStatus,
    pub updates: Vec<&'e Version>,
    pub route: Option<Route>,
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
}
