//! What some KKP releases ship broken, or no longer ship, though their gates say nothing of it.

use std::collections::BTreeMap;

use crate::kkp::objects::{Provider, Release};
use crate::tree::Field;
use crate::{Constraint, Faults, Minor};

pub(super) const DEAD_CCMS: &str = "deadCcms";
pub(super) const PROVIDERS_REMOVED: &str = "providersRemoved";

/// None of them is held against a release that is only assumed.
#[derive(Clone, Debug, Default)]
pub(super) struct Defects {
    dead_ccms: Vec<DeadCcm>,
    /// The first KKP minor that lacks each provider.
    providers_removed: BTreeMap<Provider, Minor>,
}

/// A CCM that some releases pin, and that cannot run.
#[derive(Clone, Debug)]
pub(super) struct DeadCcm {
    provider: Provider,
    releases: Constraint,
    cause: String,
    pub remedy: String,
}

impl Defects {
    /// A table's own rows are added to the `built_in` ones, and come first.
    pub fn read(root: Field, built_in: Self) -> Result<Self, Faults> {
        let mut faults = Faults::default();
        let mut dead_ccms: Vec<_> =
            faults.keep(root.each_at(DEAD_CCMS, DeadCcm::read)).unwrap_or_default();
        dead_ccms.extend(built_in.dead_ccms);

        let own = faults.keep(root.pairs_at(PROVIDERS_REMOVED, "provider"));
        let mut providers_removed = built_in.providers_removed;
        providers_removed.append(&mut own.unwrap_or_default());
        faults.or(Some(Self { dead_ccms, providers_removed }))
    }

    pub fn dead_ccm(&self, provider: Provider, release: &Release) -> Option<&DeadCcm> {
        let is_pinned =
            |dead: &&DeadCcm| dead.provider == provider && dead.releases.matches(release.as_of());
        self.dead_ccms.iter().find(is_pinned).filter(|_| !release.is_assumed())
    }

    /// The minor that dropped the provider, if `release` lacks it.
    pub fn removal(&self, provider: Provider, release: &Release) -> Option<Minor> {
        let minor = *self.providers_removed.get(&provider)?;
        (release.minor() >= minor && !release.is_assumed()).then_some(minor)
    }
}

impl DeadCcm {
    fn read(row: Field) -> Result<Self, Faults> {
        row.only(&["provider", "releases", "cause", "remedy"])?;
        Ok(Self {
            provider: row.require("provider")?.parse()?,
            releases: row.require("releases")?.parse()?,
            cause: row.require("cause")?.parse()?,
            remedy: row.require("remedy")?.parse()?,
        })
    }

    pub fn describe(&self, release: &Release) -> String {
        format!("KKP {} pins a {} CCM that {}", release.as_of(), self.provider, self.cause)
    }
}
