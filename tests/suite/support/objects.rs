//! Small KKP objects.

use serde_json::{Value, json};

pub const OTC: &str = "https://iam.eu-de.otc.t-systems.com/v3";

pub trait Edit {
    /// Applies a JSON merge patch.
    fn with(self, patch: Value) -> Value;
}

impl Edit for Value {
    fn with(self, patch: Value) -> Value {
        let Value::Object(patch) = patch else { return patch };
        let mut object = if let Value::Object(object) = self { object } else { Default::default() };
        for (key, value) in patch {
            let old = object.remove(&key).unwrap_or_default();
            if !value.is_null() {
                object.insert(key, old.with(value));
            }
        }
        object.into()
    }
}

fn object(kind: &str, name: &str, spec: Value) -> Value {
    let metadata = json!({ "name": name });
    json!({ "apiVersion": "kubermatic.k8c.io/v1", "kind": kind, "metadata": metadata, "spec": spec })
}

/// A new Cluster `c`, in the datacenter that is named after its provider.
pub fn new_cluster(provider: &str, version: &str) -> Value {
    object("Cluster", "c", json!({ "version": version, "cloud": { "dc": provider, provider: {} } }))
}

/// The same, once KKP has stored it.
pub fn cluster(provider: &str, version: &str) -> Value {
    new_cluster(provider, version).with(json!({ "metadata": { "uid": "1" } }))
}

/// A patch that turns the external CCM on, with the cluster's name.
pub fn external() -> Value {
    json!({ "spec": { "features": { "externalCloudProvider": true, "ccmClusterName": true } } })
}

/// A patch that adds the marks of a migration.
pub fn migrating() -> Value {
    external().with(json!({ "metadata": { "annotations": {
        "ccm-migration.k8c.io/migration-needed": "",
        "csi-migration.k8c.io/migration-needed": "",
    } } }))
}

/// A patch that moves a cluster to another datacenter.
pub fn in_datacenter(name: &str) -> Value {
    json!({ "spec": { "cloud": { "dc": name } } })
}

/// A Seed with a datacenter for each provider, and `otc`.
pub fn seed() -> Value {
    let mut datacenters = json!({ "otc": { "spec": { "openstack": { "authURL": OTC } } } });
    for &provider in ccm_gates::Provider::NAMES {
        datacenters[provider] = json!({ "spec": { provider: {} } });
    }
    object("Seed", "s", json!({ "datacenters": datacenters }))
}

/// The same, naming the [`default_template`].
pub fn seed_with_defaults() -> Value {
    seed().with(json!({ "spec": { "defaultClusterTemplate": "defaults" } }))
}

pub fn default_template(spec: Value) -> Value {
    object("ClusterTemplate", "defaults", spec)
        .with(json!({ "metadata": { "labels": { "scope": "seed" } } }))
}

/// The configuration of KKP 2.26, with this `spec.versions`.
pub fn configuration(versions: Value) -> Value {
    object("KubermaticConfiguration", "k", json!({ "versions": versions }))
        .with(json!({ "status": { "kubermaticVersion": "v2.26.4" } }))
}

/// A configuration whose incompatibilities are each `provider version condition operation`, where
/// `-` is empty.
pub fn incompatibilities(entries: &[&str]) -> Value {
    let entry = |entry: &&str| {
        let words = entry.split(' ').map(|word| if word == "-" { "" } else { word });
        Value::from_iter(["provider", "version", "condition", "operation"].into_iter().zip(words))
    };
    configuration(
        json!({ "providerIncompatibilities": Value::from_iter(entries.iter().map(entry)) }),
    )
}
