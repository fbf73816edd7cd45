//! The decisions that the benchmarks take in turn: one for each way through `external-ccm`.

use std::hint::black_box;

use ccm_gates::kkp::{CloudSpec, DatacenterSpec, Engine, VersionLists};
use ccm_gates::{Provider, Version};
use divan::Bencher;
use serde_json::json;

/// The provider, the version, the auth URL and the cluster's network.
pub type Strings = [&'static str; 4];

pub const CASES: [Strings; 8] = [
    ["aws", "1.30.5", "", ""],
    ["azure", "1.31.13", "", ""],
    ["vsphere", "1.29.4", "", ""],
    ["hetzner", "1.28.14", "", ""],
    ["hetzner", "1.30.12", "", "shared"],
    ["openstack", "1.30.9", "https://keystone.example.org:5000/v3", ""],
    ["openstack", "1.28.2", "https://iam.eu-de.otc.t-systems.com/v3", ""],
    ["nutanix", "1.31.1", "", ""],
];

pub struct Prepared(pub DatacenterSpec, pub CloudSpec, pub Version);

impl Prepared {
    pub fn new(&[provider, version, url, network]: &Strings) -> Self {
        let provider: Provider = provider.parse().unwrap();
        let datacenter = DatacenterSpec::new(provider).with_auth_url(url);
        Self(datacenter, CloudSpec::new(provider).with_network(network), version.parse().unwrap())
    }

    #[inline]
    pub fn decide(&self, engine: &Engine) -> bool {
        engine.external_ccm(&self.0, &self.1, &self.2).is_yes()
    }
}

/// Lists with a `SUPPORT` entry for every provider and each of these constraints.
pub fn unsupported(constraints: impl IntoIterator<Item = String>) -> VersionLists {
    let entry = |range| json!({ "version": range, "condition": "always", "operation": "SUPPORT" });
    let entries: Vec<_> = constraints.into_iter().map(entry).collect();
    serde_json::from_value(json!({ "providerIncompatibilities": entries })).unwrap()
}

pub fn engine(lists: &VersionLists) -> Engine {
    Engine::for_kkp("2.26".parse().unwrap(), lists).unwrap()
}

/// Times one call, on each of the inputs in turn.
pub fn in_turn<I, O>(bencher: Bencher, inputs: &[I], mut call: impl FnMut(&I) -> O) {
    let mut inputs = inputs.iter().cycle();
    bencher.bench_local(|| black_box(inputs.next()).map(&mut call));
}
