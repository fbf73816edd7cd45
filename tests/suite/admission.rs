//! What the webhook call says of creations and updates.

use std::assert_matches;

use ccm_gates::kkp::{Admission, Cluster, DefaultTemplate, Seed, Site, Sites};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::engine;
use crate::support::objects::{
    Edit, cluster, default_template, external, in_datacenter, new_cluster, seed_with_defaults,
};

const FEATURE: &str = "spec.features[externalCloudProvider]";

/// The defaults that are added, or the fields that are refused.
fn admit(old: Option<&Value>, new: &Value, defaults: Value) -> Result<Value, Vec<&'static str>> {
    let [old, new] =
        [old, Some(new)].map(|object| object.map(|object| Cluster::deserialize(object).unwrap()));
    let seed = Seed::deserialize(seed_with_defaults()).unwrap();
    let new = new.unwrap();
    let defaults = DefaultTemplate::deserialize(default_template(defaults)).unwrap();
    let site = Sites::new([&seed], [&defaults]).of(&new.spec.cloud).unwrap();
    match engine("2.26").admit(old.as_ref(), &new, site) {
        Admission::Accepted(patch) => Ok(patch.to_json()),
        Admission::Refused(refusals) => Err(refusals.iter().map(|object| object.field).collect()),
        Admission::Unknown(lack) => panic!("it lacks {lack}"),
    }
}

fn update(old: Value, change: Value) -> Result<Value, Vec<&'static str>> {
    admit(Some(&old), &old.clone().with(change), json!({}))
}

#[test]
fn a_cluster_and_a_template_get_the_same_defaults() {
    for kind in ["Cluster", "ClusterTemplate"] {
        let new = new_cluster("aws", "1.30.5").with(json!({ "kind": kind }));
        assert_eq!(admit(None, &new, json!({})), Ok(external()));
    }
}

#[test]
fn a_creation_gets_every_refusal_at_once() {
    let new = new_cluster("hetzner", "1.30.1").with(external());
    assert_eq!(admit(None, &new, json!({})), Err(vec![FEATURE, "spec.version"]));
}

#[test]
fn the_default_template_fills_an_empty_version_and_a_false_feature() {
    let off = json!({ "spec": { "features": { "externalCloudProvider": false } } });
    let new = new_cluster("aws", "").with(off);
    let defaults = json!({ "version": "1.30.5", "features": { "externalCloudProvider": true } });
    let filled = external().with(json!({ "spec": { "version": "1.30.5" } }));
    assert_eq!(admit(None, &new, defaults), Ok(filled));
    assert_eq!(admit(None, &new, json!({})), Err(vec!["spec.version"]));
}

#[test]
fn the_default_template_switches_a_cluster_on_any_write() {
    let old = cluster("azure", "1.28.2");
    let defaults = external()["spec"].clone();
    let patch = admit(Some(&old), &old, defaults).unwrap();
    assert_eq!(patch["metadata"]["annotations"].as_object().unwrap().len(), 2);
}

#[test]
fn the_switch_turns_octavia_on_for_openstack() {
    let patch = update(cluster("openstack", "1.28.2"), external()).unwrap();
    assert_eq!(patch["spec"], json!({ "cloud": { "openstack": { "useOctavia": true } } }));
}

#[test]
fn any_write_names_a_kubevirt_cluster() {
    let named = json!({ "spec": { "features": { "ccmClusterName": true } } });
    assert_eq!(update(cluster("kubevirt", "1.28.2"), json!({})), Ok(named));
}

#[test]
fn an_update_is_refused_where_kkp_refuses_it() {
    let to = |version| json!({ "spec": { "version": version } });
    let on_ccm = || cluster("aws", "1.29.4").with(external());
    assert_eq!(update(on_ccm(), to("1.29.0")), Ok(json!({})));
    assert_eq!(update(on_ccm(), to("1.31.1")), Err(vec!["spec.version"]));
    assert_eq!(update(cluster("azure", "1.28.2"), to("1.29.0")), Err(vec!["spec.version"]));
    assert_eq!(update(on_ccm(), json!({ "spec": { "features": null } })), Err(vec![FEATURE]));

    let frozen = cluster("openstack", "1.29.4").with(external()).with(in_datacenter("otc"));
    assert_eq!(update(frozen, json!({})), Err(vec![FEATURE]));
}

#[test]
fn without_its_datacenter_an_openstack_cluster_is_neither_accepted_nor_refused() {
    let new = Cluster::deserialize(new_cluster("openstack", "1.30.5")).unwrap();
    let admission = engine("2.26").admit(None, &new, Site::default());
    assert_matches!(admission, Admission::Unknown(lack) if lack.contains("authURL"));
}

#[test]
fn a_write_is_harmless_only_if_it_turns_no_feature_on() {
    let seed = Seed::deserialize(seed_with_defaults()).unwrap();
    let may_change = |object: Value, defaults: Option<Value>| {
        let cluster = Cluster::deserialize(object).unwrap();
        let defaults = defaults
            .map(|refusal| DefaultTemplate::deserialize(default_template(refusal)).unwrap());
        let site = Sites::new([&seed], &defaults).of(&cluster.spec.cloud).unwrap();
        engine("2.26").write_may_change_spec(&cluster, site)
    };
    let in_tree = || cluster("aws", "1.28.2");
    let switching = || Some(external()["spec"].clone());
    assert!(!may_change(in_tree(), Some(json!({}))));
    assert!(!may_change(in_tree().with(external()), switching()));
    assert!(may_change(in_tree(), switching()));
    assert!(may_change(in_tree(), None));
    assert!(may_change(cluster("kubevirt", "1.28.2"), Some(json!({}))));
}
