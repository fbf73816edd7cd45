//! The entries of `providerIncompatibilities`.

use std::fmt;

use super::Provider;
use crate::name::named;
use crate::tree::Field;
use crate::{Constraint, Faults};

named! {
    /// What an incompatibility forbids.
    #[strum(serialize_all = "UPPERCASE")]
    pub enum Operation as "operation" {
        /// Creating a cluster at the version.
        Create,
        /// Upgrading a cluster to the version.
        Upgrade,
        /// Running the external CCM at the version.
        Support,
    }
}

named! {
    /// Which clusters an incompatibility is for.
    #[strum(serialize_all = "camelCase")]
    pub enum Condition as "condition" {
        /// All. It is also the only condition that a provider without a CCM meets.
        Always,
        /// Those with the feature on.
        ExternalCloudProvider,
        /// Those with the feature off.
        InTreeProvider,
    }
}

/// An entry of `providerIncompatibilities`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incompatibility {
    /// `None` is every provider.
    pub provider: Option<Provider>,
    /// The versions that it hits.
    pub version: Constraint,
    /// An entry without one never hits.
    pub condition: Option<Condition>,
    /// An entry without one never hits.
    pub operation: Option<Operation>,
}

/// What KKP asks the incompatibilities about, the version aside.
pub(in crate::kkp) type Query = (Provider, Operation, Condition);

impl Incompatibility {
    pub(in crate::kkp) fn applies_to(&self, (provider, operation, condition): Query) -> bool {
        self.provider.is_none_or(|own| own == provider)
            && self.operation == Some(operation)
            && self.condition.is_some_and(|own| own == Condition::Always || own == condition)
    }

    pub(super) fn read(entry: Field) -> Result<Self, Faults> {
        let _ = entry.entries()?;
        let mut faults = Faults::default();
        let provider = faults.keep(entry.parse_at("provider")).flatten();
        let version = faults.keep(entry.require("version").and_then(Field::parse));
        let condition = faults.keep(entry.parse_at("condition")).flatten();
        let operation = faults.keep(entry.parse_at("operation")).flatten();
        faults.or(version.map(|version| Self { provider, version, condition, operation }))
    }
}

impl fmt::Display for Incompatibility {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let operation = self.operation.map_or("no operation", Operation::name);
        let condition = self.condition.map_or("no condition", Condition::name);
        let provider = self.provider.map_or("any provider", Provider::name);
        write!(f, "`{}` ({operation}, {condition}, {provider})", self.version)
    }
}
