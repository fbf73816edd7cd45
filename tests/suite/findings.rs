//! Each of KKP's findings where it is due and where it is not, and the options that weigh them.

use serde_json::{Value, json};

use crate::support::objects::*;
use crate::support::{check, run};

/// The findings about a cluster in a plain installation of KKP 2.26.
#[track_caller]
fn assert_codes(cluster: Value, codes: &[&str]) {
    assert_eq!(check(&[cluster, seed(), configuration(json!({}))], "").codes(), codes);
}

fn features(features: Value) -> Value {
    json!({ "spec": { "features": features } })
}

#[test]
fn a_healthy_cluster_has_none() {
    assert_codes(cluster("aws", "1.30.5").with(external()), &[]);
    assert_codes(new_cluster("azure", "1.30.5").with(external()), &[]);
    assert_codes(cluster("nutanix", "1.30.5"), &[]);
}

#[test]
fn ccm_unsupported() {
    assert_codes(
        cluster("hetzner", "1.30.5").with(external()),
        &["ccm-unsupported", "will-not-run"],
    );
    assert_codes(new_cluster("nutanix", "1.30.5").with(external()), &["ccm-unsupported"]);
}

#[test]
fn held_back_clusters() {
    assert_codes(cluster("hetzner", "1.28.2"), &["dead-end"]);
    assert_codes(cluster("gcp", "1.28.2"), &["migrate-before-upgrade"]);
    assert_codes(cluster("digitalocean", "1.28.2"), &["migrate-before-upgrade", "will-not-run"]);
}

#[test]
fn in_tree_removed() {
    assert_codes(cluster("gcp", "1.29.0"), &["in-tree-removed", "migrate-before-upgrade"]);
    assert_codes(cluster("aws", "1.28.2"), &["in-tree-removed", "migrate-before-upgrade"]);
    let in_progress = |provider| cluster(provider, "1.29.0").with(migrating());
    assert_codes(in_progress("azure"), &["in-tree-removed", "migration-in-progress"]);
    assert_codes(in_progress("aws"), &["migration-in-progress"]);
}

#[test]
fn a_finished_migration_is_not_in_progress() {
    let done = json!({ "conditions": { "CSIKubeletMigrationCompleted": { "status": "True" } } });
    assert_codes(cluster("azure", "1.29.0").with(migrating()).with(json!({ "status": done })), &[]);
}

#[test]
fn cluster_name_off() {
    let nameless = || features(json!({ "externalCloudProvider": true }));
    assert_codes(cluster("aws", "1.30.5").with(nameless()), &["cluster-name-off"]);
    assert_codes(cluster("kubevirt", "1.30.5").with(nameless()), &["cluster-name-off"]);
    assert_codes(cluster("gcp", "1.30.5").with(nameless()), &[]);
}

#[test]
fn version_unsupported_only_under_a_known_release() {
    let unlisted = cluster("aws", "1.30.1").with(external());
    assert_codes(unlisted.clone(), &["version-unsupported"]);
    assert_codes(new_cluster("aws", "1.30.1"), &["assumed-new", "version-unsupported"]);
    assert_eq!(check(&[unlisted, seed()], "").codes(), [""; 0]);
}

#[test]
fn feature_misspelled() {
    let with_key = |key: &str| cluster("nutanix", "1.30.5").with(features(json!({ key: true })));
    for key in ["ExternalCloudProvider", "externalCloudProivder", "vsphereCsiClusterId"] {
        assert_codes(with_key(key), &["feature-misspelled"]);
    }
    assert_codes(with_key("etcdLauncher"), &[]);
}

#[test]
fn undecided_only_where_the_datacenter_matters() {
    let elsewhere =
        |provider| cluster(provider, "1.30.5").with(external()).with(in_datacenter("x"));
    assert_codes(elsewhere("openstack"), &["undecided"]);
    assert_codes(elsewhere("aws"), &[]);
}

#[test]
fn default_template_switches() {
    let template = default_template(external()["spec"].clone());
    let codes = |cluster| check(&[cluster, seed_with_defaults(), template.clone()], "").codes();
    assert!(codes(cluster("gcp", "1.28.2")).contains(&json!("default-template-switches")));
    assert_eq!(codes(cluster("gcp", "1.28.2").with(external())), [""; 0]);
}

#[test]
fn otc_lookalike_names_the_seed_and_the_datacenter() {
    let with_url = |url: &str| {
        let datacenter = json!({ "spec": { "openstack": { "authURL": url } } });
        check(&[seed().with(json!({ "spec": { "datacenters": { "near": datacenter } } }))], "")
    };
    for host in ["iam.eu-de.otc.t-systems.com:443", "IAM.eu-de.OTC.t-systems.com"] {
        let finding = with_url(&format!("https://{host}/v3")).json()["findings"][0].clone();
        assert_eq!([&finding["code"], &finding["name"]], ["otc-lookalike", "s"]);
        assert!(finding["message"].to_string().contains("`near`"));
    }
    assert_eq!(with_url("https://otc.t-systems.com.example.org").codes(), [""; 0]);
}

#[test]
fn defaults_replaced_unless_every_guard_is_kept() {
    let codes = |entries: &[&str]| check(&[incompatibilities(entries)], "").codes();
    assert_eq!(codes(&["aws 1.30.* always CREATE"]), ["defaults-replaced"]);
    assert_eq!(codes(&["- >=1.26 always CREATE", "- >=1.26 always UPGRADE"]), [""; 0]);
}

#[test]
fn fail_on_sets_the_least_severity_that_fails() {
    let status = |options| run(&format!("check examples/fleet.yaml {options}")).status;
    assert_eq!([status(""), status("--fail-on warning")], [0, 1]);
}

#[test]
fn ignored_findings_are_counted_and_idle_ignores_pointed_out() {
    let ignores = "--ignore dead-end:staging --ignore dead-end:nobody --ignore in-tree-removed";
    let report = run(&format!("check examples/fleet.yaml examples/stuck.yaml -o json {ignores}"));
    assert_eq!(report.json()["summary"]["ignored"], 2);
    assert_eq!(report.codes().iter().filter(|code| *code == "dead-end").count(), 1);
    assert_eq!(report.stderr, "warning: --ignore dead-end:nobody matches nothing\n");
    run("check examples/fleet.yaml --ignore deadend").assert_error("known: assumed-new, ");
}

#[test]
fn update_held() {
    let with_nodes_at = |oldest| {
        let versions = json!({ "controlPlane": "1.30.5", "oldestNodeVersion": oldest });
        cluster("nutanix", "1.30.5").with(json!({ "status": { "versions": versions } }))
    };
    assert_codes(with_nodes_at("1.28.14"), &["update-held"]);
    assert_codes(with_nodes_at("1.29.0"), &[]);
}

#[test]
fn not_reconciled() {
    let worked_by = |name| json!({ "metadata": { "labels": { "worker-name": name } } });
    assert_codes(cluster("nutanix", "1.30.5").with(worked_by("test")), &["not-reconciled"]);
    assert_codes(cluster("nutanix", "1.30.5").with(worked_by("")), &[]);
}
