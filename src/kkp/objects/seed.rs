//! Seeds, which define the datacenters.

use indexmap::IndexMap;

use super::{DatacenterSpec, path, read_name};
use crate::tree::Field;
use crate::{Fault, Faults, Version};

/// A Seed. It deserializes from the whole object, and one faulty datacenter spoils no other.
#[derive(Clone, Debug, Default)]
pub struct Seed {
    /// `metadata.name`.
    pub name: String,
    /// The name of the ClusterTemplate that holds its defaults.
    pub default_template: Option<String>,
    /// `status.versions.kubermatic`, if it is a version.
    pub kkp_version: Option<Version>,
    /// `status.clusters`: how many clusters it runs.
    pub cluster_count: u64,
    pub(crate) datacenters: IndexMap<String, Datacenter>,
    /// Faults of single datacenters that are worth reporting even if no cluster uses them.
    pub(crate) faults: Faults,
}

#[derive(Clone, Debug)]
pub(crate) struct Datacenter {
    #[cfg_attr(not(feature = "audit"), expect(dead_code))]
    pub line: u32,
    pub spec: Result<DatacenterSpec, Fault>,
}

impl Seed {
    /// A Seed with no datacenter.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Adds a datacenter.
    pub fn with_datacenter(mut self, name: impl Into<String>, spec: DatacenterSpec) -> Self {
        self.datacenters.insert(name.into(), Datacenter { line: 0, spec: Ok(spec) });
        self
    }

    pub(crate) fn read(object: Field) -> Result<Self, Fault> {
        let mut seed = Self {
            name: read_name(object)?,
            default_template: object.parse_at(path::DEFAULT_TEMPLATE)?,
            kkp_version: object.text_at(path::SEED_RELEASE)?.parse().ok(),
            cluster_count: object.get(path::SEED_CLUSTERS)?.map_or(Ok(0.0), Field::number)? as u64,
            ..Self::default()
        };
        let datacenters = object.get(path::DATACENTERS)?.map(Field::entries).transpose()?;
        for (name, field) in datacenters.into_iter().flatten() {
            let spec = field.require("spec").and_then(DatacenterSpec::read_leniently);
            let spec = spec.inspect_err(|fault| seed.faults.push(fault.clone())).flatten();
            seed.datacenters.insert(name.into(), Datacenter { line: field.node.line, spec });
        }
        Ok(seed)
    }
}
