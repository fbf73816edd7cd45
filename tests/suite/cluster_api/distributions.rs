//! Distributions: rows of the table, and what they imply.

use super::*;
use crate::support::{Scratch, run_on};

fn with_plane(kind: &str, spec: Value) -> [Value; 2] {
    [cluster(kind, "AWSCluster"), object(kind, spec)]
}

#[test]
fn a_kind_that_no_row_describes_stays_unknown() {
    let report = report(&with_plane("NewControlPlane", json!({ "version": "v1.33.0" })), "");
    assert_eq!(json!([report["starts"], report["codes"]]), json!([null, ["undecided"]]));
}

#[test]
fn a_new_distribution_is_rows_alone() {
    let table = "
        format: ccm-gates/v1
        platform: cluster-api
        extends: built-in
        kinds:
          NewControlPlane:
            role: control-plane
            version: [version]
            components: { api-server: { at: server.flags, syntax: loose } }";
    let objects = with_plane(
        "NewControlPlane",
        json!({ "version": "v1.33.0", "server": { "flags": ["cloud-provider=external"] } }),
    );
    let folder =
        Scratch::with([("ours.yaml", table.into()), ("c.json", json!(objects).to_string())]);
    let report = folder.run("check c.json --rules ours.yaml -o json");
    assert_eq!(report.codes(), ["will-not-start"]);
    assert!(report.stdout.contains("in `spec.server.flags`, remove cloud-provider"), "{report}");
}

#[test]
fn one_of_our_kinds_without_an_api_version_is_an_error() {
    for kind in [
        "Cluster",
        "KubeadmControlPlane",
        "MachineDeployment",
        "RKE2ControlPlane",
        "ClusterConfiguration",
    ] {
        run_on("check -", format!("kind: {kind}\nmetadata: {{ name: c }}"))
            .assert_error("`apiVersion`");
    }
}

#[test]
fn a_cluster_is_named_with_its_namespace() {
    let call = "explain a/demo tests/data/situations/answers/one-of-two-namespaces.yaml";
    let explained = crate::support::run(call).stdout;
    assert!(
        explained.starts_with("Cluster a/demo") && !explained.contains("b/demo"),
        "{explained}"
    );
}
