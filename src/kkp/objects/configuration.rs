//! The KubermaticConfiguration.

use super::path::{self, INCOMPATIBILITIES, UPDATES};
use super::{Incompatibility, Release, ReleaseError, Releases, read_name};
use crate::tree::Field;
use crate::{Constraint, Faults, Version};

/// A KubermaticConfiguration. It deserializes from the whole object.
#[derive(Clone, Debug, Default)]
pub struct Configuration {
    /// `metadata.name`.
    pub name: String,
    /// What it configures.
    pub spec: ConfigurationSpec,
    /// `status.kubermaticVersion`, if it is a version.
    pub kkp_version: Option<Version>,
    pub(in crate::kkp) line: u32,
    pub(in crate::kkp) update_lines: Vec<u32>,
    pub(in crate::kkp) incompatibility_lines: Vec<u32>,
}

/// A KubermaticConfiguration's `spec`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConfigurationSpec {
    /// `spec.versions`.
    pub versions: VersionLists,
}

/// `spec.versions`. An empty list stands for the release's built-in one; any other replaces it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VersionLists {
    /// The versions on offer.
    pub versions: Vec<Version>,
    /// The ways between them.
    pub updates: Vec<Update>,
    /// What is forbidden.
    pub provider_incompatibilities: Vec<Incompatibility>,
}

/// An entry of `updates`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Update {
    /// The versions that it starts from.
    pub from: Constraint,
    /// The versions that it leads to.
    pub to: Constraint,
    /// KKP updates control planes on its own.
    pub automatic: bool,
    /// KKP updates nodes on its own.
    pub automatic_node_update: bool,
}

impl Configuration {
    /// The built-in release that its status names, or else the newest, as assumed.
    ///
    /// # Errors
    /// If that release is older than the rules.
    pub fn release(&self) -> Result<Release, ReleaseError> {
        Releases::built_in().find(self.kkp_version.as_ref())
    }

    /// Takes in a second copy, such as the one in Git, which has no status.
    #[cfg(feature = "audit")]
    pub(crate) fn merge(&mut self, other: &Self) -> Result<(), crate::Fault> {
        let [own, theirs] = [&*self, other]
            .map(|configuration| configuration.kkp_version.as_ref().map(Version::minor));
        if self.spec != other.spec || own.zip(theirs).is_some_and(|(own, theirs)| own != theirs) {
            return Err(crate::Fault::new(
                crate::FaultKind::Conflict,
                format!(
                    "KubermaticConfiguration `{}` differs from an earlier one in `spec.versions` or in its release",
                    other.name
                ),
            ));
        }
        self.kkp_version = self.kkp_version.take().or(other.kkp_version.clone());
        Ok(())
    }

    pub(crate) fn read(object: Field) -> Result<Self, Faults> {
        let mut this = Self {
            name: read_name(object)?,
            kkp_version: object.text_at(path::CONFIGURATION_RELEASE)?.parse().ok(),
            line: object.node.line,
            ..Self::default()
        };
        if let Some(lists) = object.get(path::VERSION_LISTS)? {
            let lines = |path| lists.each_at(path, |entry| Ok::<_, Faults>(entry.node.line));
            this.spec.versions = VersionLists::read(lists)?;
            this.update_lines = lines(UPDATES)?;
            this.incompatibility_lines = lines(INCOMPATIBILITIES)?;
        }
        Ok(this)
    }
}

impl VersionLists {
    pub(super) fn read(lists: Field) -> Result<Self, Faults> {
        let _ = lists.entries()?;
        let mut faults = Faults::default();
        let this = Self {
            versions: faults
                .keep(lists.each_at("versions", Field::parse::<Version>))
                .unwrap_or_default(),
            updates: faults.keep(lists.each_at(UPDATES, Update::read)).unwrap_or_default(),
            provider_incompatibilities: faults
                .keep(lists.each_at(INCOMPATIBILITIES, Incompatibility::read))
                .unwrap_or_default(),
        };
        faults.or(Some(this))
    }

    /// The lists in force.
    pub(in crate::kkp) fn or_built_in(&self, built_in: Self) -> Self {
        fn pick<T: Clone>(own: &[T], built_in: Vec<T>) -> Vec<T> {
            if own.is_empty() { built_in } else { own.to_vec() }
        }
        Self {
            versions: pick(&self.versions, built_in.versions),
            updates: pick(&self.updates, built_in.updates),
            provider_incompatibilities: pick(
                &self.provider_incompatibilities,
                built_in.provider_incompatibilities,
            ),
        }
    }
}

impl Update {
    fn read(entry: Field) -> Result<Self, Faults> {
        let automatic = entry.flag_at("automatic")? == Some(true);
        let automatic_node_update = entry.flag_at("automaticNodeUpdate")? == Some(true);
        let mut faults = Faults::default();
        let [from, to] =
            ["from", "to"].map(|end| faults.keep(entry.require(end).and_then(Field::parse)));
        faults.or(from.zip(to).map(|(from, to)| Self {
            from,
            to,
            automatic,
            automatic_node_update,
        }))
    }
}
