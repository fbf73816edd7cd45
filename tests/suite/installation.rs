//! How KKP's objects come together: the release, datacenters, templates and namesakes.

use serde_json::{Value, json};

use crate::support::check;
use crate::support::objects::*;

fn configuration_of(version: &str) -> Value {
    configuration(json!({})).with(json!({ "status": { "kubermaticVersion": version } }))
}

#[test]
fn the_release_is_the_options_then_the_configurations_then_a_seeds() {
    let seed = seed().with(json!({ "status": { "versions": { "kubermatic": "v2.28.1" } } }));
    let both = [seed.clone(), configuration_of("v2.26.4")];
    let release = |objects: &[Value], options| check(objects, options).json()["kkp"].clone();
    assert_eq!(release(&both, "--kkp-release 2.30")["release"], "2.30");
    assert_eq!(
        release(&both, ""),
        json!({ "release": "2.26", "asOf": "2.26.4", "assumed": false })
    );
    assert_eq!(release(&[seed], "")["release"], "2.28");
    assert_eq!(release(&[cluster("aws", "1.35.8")], "")["assumed"], true);
}

#[test]
fn a_release_outside_the_rules_is_never_passed_over() {
    check(&[configuration_of("v2.24.3")], "").assert_error("older than 2.25");
    let newer = check(&[configuration_of("v3.0.0")], "");
    assert_eq!(newer.codes(), ["release-unknown"]);
    assert_eq!(newer.json()["kkp"]["assumed"], true);
}

#[test]
fn without_one_sound_configuration_no_cluster_is_judged() {
    let slip = incompatibilities(&["aws 1.30.* always UPDATE"]);
    let two = vec![configuration_of("v2.26.4"), incompatibilities(&["- 1.30 always CREATE"])];
    for (mut objects, error) in [(vec![slip], "CREATE, UPGRADE, SUPPORT"), (two, "differs")] {
        objects.push(cluster("aws", "1.30.5"));
        let report = check(&objects, "");
        report.assert_error(error);
        assert_eq!(report.json()["clusters"], json!([]));
    }
}

#[test]
fn a_faulty_datacenter_costs_only_the_clusters_that_use_it() {
    let other = json!({
        "metadata": { "name": "other" },
        "spec": { "datacenters": { "hetzner": { "spec": { "hetzner": { "network": "n" } } } } },
    });
    let bystander = cluster("aws", "1.30.5").with(json!({ "metadata": { "name": "bystander" } }));
    for (cluster, error) in [
        (cluster("hetzner", "1.30.5"), "defined differently by the Seeds `s` and `other`"),
        (cluster("gcp", "1.30.5").with(in_datacenter("aws")), "is for aws"),
    ] {
        let report = check(&[cluster, bystander.clone(), seed(), seed().with(other.clone())], "");
        report.assert_error(error);
        assert_eq!(report.column("clusters", "name"), ["bystander"]);
    }
}

#[test]
fn a_cluster_has_exactly_one_provider_block() {
    let with_cloud = |cloud| cluster("aws", "1.30.5").with(json!({ "spec": { "cloud": cloud } }));
    check(&[with_cloud(json!({ "gcp": {} }))], "")
        .assert_error("several provider blocks (aws, gcp)");
    check(&[with_cloud(json!({ "aws": null }))], "").assert_error("no provider block");
    let stale_name = check(&[with_cloud(json!({ "providerName": "gcp" }))], "");
    assert_eq!(stale_name.column("clusters", "provider"), ["aws"]);
}

#[test]
fn the_row_is_the_stored_clusters_and_not_its_manifests() {
    let report = check(&[new_cluster("aws", "1.31.1"), cluster("aws", "1.30.5")], "");
    assert_eq!(report.column("clusters", "version"), ["1.30.5"]);
    assert_eq!(report.stderr, "");
}

#[test]
fn two_stored_clusters_of_one_name_are_an_error() {
    check(&[cluster("aws", "1.31.1"), cluster("aws", "1.30.5")], "").assert_error("given twice");
}

#[test]
fn a_seeds_template_holds_only_defaults() {
    let template = default_template(json!({ "version": "1.35.8" }));
    let report = check(&[new_cluster("aws", ""), seed_with_defaults(), template], "");
    assert_eq!(report.column("clusters", "version"), ["1.35.8"]);
    check(&[new_cluster("aws", ""), seed()], "").assert_error("`spec.version` is missing");
    let with_block = default_template(json!({ "cloud": { "aws": {} } }));
    check(&[with_block], "").assert_error("must have no provider block");
}

#[test]
fn the_groups_of_old_kkp_are_refused() {
    let old = cluster("aws", "1.20.5").with(json!({ "apiVersion": "kubermatic.k8s.io/v1" }));
    check(&[old], "").assert_error("KKP before 2.20");
}

#[test]
fn a_manifest_beside_its_stored_cluster_is_a_change_to_it() {
    let codes = |version| {
        let stored = cluster("aws", "1.29.4").with(external());
        check(&[new_cluster("aws", version), stored, seed(), configuration(json!({}))], "").codes()
    };
    assert_eq!(
        [codes("1.29.4"), codes("1.30.5"), codes("1.31.1")],
        [vec![], vec![], vec![json!("change-refused")]]
    );
}

#[test]
fn a_field_of_the_wrong_type_is_reported_once() {
    let report = check(&[cluster("aws", "1.30.5").with(json!({ "spec": 7 }))], "");
    assert_eq!(report.column("errors", "message").len(), 1);
}
