//! The "ensure" step that puts a cluster on the external CCM.

use super::situation::agreed;
use super::{Cluster, Engine, Gate, Patch, Refusal, Site, Situation};
use crate::name::named;
use crate::{Fact, Fault};

named! {
    /// What it takes to have a cluster on the external CCM.
    #[strum(serialize_all = "lowercase")]
    pub enum Outcome as "outcome" {
        /// A new cluster that KKP accepts. The patch is what KKP will default.
        Created,
        /// An existing cluster that can switch now. The patch is the switch.
        Updated,
        /// An existing cluster whose feature is on, or whose provider has no CCM.
        Unchanged,
        /// A new cluster that KKP refuses, or an in-tree one that cannot switch now.
        Refused,
        /// It turns on a fact that the input lacks.
        Unknown,
    }
}

/// What puts one cluster on the external CCM. Planning changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Plan<'e> {
    /// What it takes.
    pub outcome: Outcome,
    /// Why.
    pub reason: String,
    /// The changes, for [`Outcome::Created`] and [`Outcome::Updated`].
    pub patch: Option<Patch>,
    /// Whether the patch starts a migration that KKP documents, and not just a switch it accepts.
    pub is_migration: bool,
    /// The cautions that go with a switch, or the remedy for a refusal.
    pub advice: Vec<&'e str>,
}

impl Plan<'_> {
    fn new(outcome: Outcome, reason: impl Into<String>) -> Self {
        Self {
            outcome,
            reason: reason.into(),
            patch: None,
            is_migration: false,
            advice: Vec::new(),
        }
    }

    fn refused(refusals: &[Refusal]) -> Self {
        let reasons = Vec::from_iter(refusals.iter().map(Refusal::to_string));
        Self::new(Outcome::Refused, reasons.join("; "))
    }
}

impl Engine {
    /// Plans as KKP's dashboard does, which is stricter than the webhook.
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
    pub fn plan(&self, cluster: &Cluster, site: Site) -> Result<Plan<'_>, Fault> {
        Ok(self.plan_situation(&Situation::of(cluster, site)?, cluster))
    }

    pub(crate) fn plan_situation(&self, situation: &Situation, cluster: &Cluster) -> Plan<'_> {
        let plans = self.worlds(situation).into_iter().map(|world| {
            let mut plan = if world.is_new {
                self.plan_creation(&world)
            } else {
                self.plan_switch(&world, cluster)
            };
            plan.patch = plan.patch.map(|patch| patch.minimal_for(cluster));
            plan
        });
        agreed(plans, |plan| (plan.outcome, plan.patch.clone())).unwrap_or_else(|| {
            Plan::new(Outcome::Unknown, format!("it turns on {}", self.describe_missing(situation)))
        })
    }

    fn plan_creation(&self, world: &Situation) -> Plan<'_> {
        let ccm = self.gate(Gate::ExternalCcm, &world.facts);
        let patch = match self.admit_in(world, None) {
            Ok(patch) => patch,
            Err(refusals) => {
                let remedy = ccm
                    .remedy()
                    .filter(|_| ccm.is_no() && self.default_creation(world).is_external());
                return Plan { advice: Vec::from_iter(remedy), ..Plan::refused(&refusals) };
            }
        };
        let reason = match (patch.features.is_external(), ccm.is_yes()) {
            (true, _) => "KKP creates it on the external CCM".into(),
            (false, true) => "KKP creates it without the external CCM, which is turned off".into(),
            (false, false) => {
                format!("KKP creates it without the external CCM: external-ccm is {ccm}")
            }
        };
        Plan { patch: Some(patch), ..Plan::new(Outcome::Created, reason) }
    }

    fn plan_switch(&self, world: &Situation, cluster: &Cluster) -> Plan<'_> {
        if world.features.is_external() {
            return Plan::new(Outcome::Unchanged, "externalCloudProvider is already on");
        } else if !self.rules.has_ccm(world.provider) {
            return Plan::new(Outcome::Unchanged, "KKP has no CCM for this provider");
        }
        let is_migration = self.rules.migrates(world.provider);
        let gates = [Gate::ExternalCcm].into_iter().chain(is_migration.then_some(Gate::Migration));
        if let Some(no) = gates.map(|gate| self.gate(gate, &world.facts)).find(|it| !it.is_yes()) {
            let plan = Plan::new(Outcome::Refused, format!("{} is {no}", no.gate()));
            return Plan { advice: Vec::from_iter(no.remedy()), ..plan };
        }

        let request =
            Situation { features: self.with_external_ccm(world, world.features), ..*world };
        let patch = match self.admit_in(&request, Some(cluster)) {
            Ok(patch) => Some(patch),
            Err(refusals) => return Plan::refused(&refusals),
        };
        let (evaluator, facts) =
            (self.evaluator(world.provider), world.facts.with(Fact::Migrates, is_migration));
        let advice = self.rules.advice.iter().filter(|advice| evaluator.matches(advice, &facts));
        let advice = advice.map(|advice| advice.text.as_str()).collect();
        let reason = format!(
            "it can {} to the external CCM now",
            if is_migration { "migrate" } else { "switch" }
        );
        Plan { outcome: Outcome::Updated, reason, patch, is_migration, advice }
    }
}
