//! The facts and placeholders that KKP's findings draw on.

use super::assessment::Outlook;
use super::engine::datacenter_facts;
use super::{
    Condition, DatacenterSpec, Engine, Feature, Gate, Incompatibility, MigrationStatus, Operation,
    Situation,
};
use crate::flags::HISTORY;
use crate::rules::{Facts, Scope};
use crate::{Fact, Finding, Version, VersionSet};

impl Engine {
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

    pub(super) fn cluster_findings(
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
            .with(Fact::InTree, self.rules.is_in_tree(provider, *features))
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
