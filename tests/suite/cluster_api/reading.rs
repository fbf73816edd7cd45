//! Following a Cluster's own references.

use super::*;
use crate::support::{Scratch, read, run_on};

fn worker(kind: &str, version: &str, bootstrap: Value) -> Value {
    let machine = json!({ "version": version, "bootstrap": bootstrap });
    object(kind, json!({ "clusterName": "c", "template": { "spec": machine } }))
}

fn in_namespace(namespace: &str) -> Value {
    json!({ "metadata": { "namespace": namespace } })
}

#[test]
fn the_cloud_runs_a_managed_control_plane() {
    for (kind, provider, version) in [
        ("GCPManagedControlPlane", "gcp", json!("1.32.0")),
        ("AWSManagedControlPlane", "aws", json!("1.32.0")),
        ("AzureManagedControlPlane", "azure", json!("1.32.0")),
        ("AzureASOManagedControlPlane", "azure", json!("1.32.0")),
        ("ROSAControlPlane", "aws", Value::Null),
    ] {
        let report =
            report(&[cluster(kind, "Other"), object(kind, json!({ "version": "1.32" }))], "");
        let keys = ["managed", "starts", "provider", "version", "codes"].map(|key| &report[key]);
        assert_eq!(json!(keys), json!([true, true, provider, version, []]), "{kind}");
    }
}

#[test]
fn the_load_balancer_follows_each_api_versions_flag_and_default() {
    let old = |block| json!({ "apiServerLoadBalancer": block });
    for (version, spec, is_needed) in [
        ("v1alpha4", json!({ "managedAPIServerLoadBalancer": true }), true),
        ("v1alpha4", json!({}), false),
        ("v1alpha7", old(json!({})), false),
        ("v1alpha7", old(json!({ "enabled": true })), true),
        ("v1beta1", json!({}), false),
        ("v1beta1", old(json!({})), true),
        ("v1beta1", old(json!({ "enabled": false })), false),
        ("v1beta2", json!({ "apiServer": { "managedLoadBalancer": {} } }), true),
        ("v1beta2", json!({ "apiServer": {} }), false),
    ] {
        let cloud = object(&format!("OpenStackCluster@{version}"), spec);
        let objects = [cluster("KubeadmControlPlane", "OpenStackCluster"), cloud];
        assert_eq!(report(&objects, "")["load-balancer-service"], is_needed, "{}", objects[1]);
    }
    assert_eq!(report(&plain("v1.30.0", json!({})), "")["load-balancer-service"], false);
}

#[test]
fn a_worker_is_judged_at_its_own_version() {
    let block = kubeadm("kubelet", json!({ "cloud-provider": "aws" }));
    for (kind, config) in [
        (
            "MachineDeployment",
            object("KubeadmConfigTemplate", json!({ "template": { "spec": block } })),
        ),
        ("MachinePool", object("KubeadmConfig", block.clone())),
    ] {
        let starts = |version| {
            let bootstrap = json!({ "configRef": reference(config["kind"].as_str().unwrap()) });
            let workers = vec![worker(kind, version, bootstrap), config.clone()];
            report(&[plain("v1.28.0", json!({})), workers].concat(), "")["starts"].clone()
        };
        assert_eq!([starts("v1.26.5"), starts("v1.27.0")], [true, false]);
    }
}

#[test]
fn what_cannot_be_seen_is_unknown() {
    for bootstrap in [
        json!({ "configRef": reference("KubeadmConfigTemplate") }),
        json!({ "configRef": reference("TalosConfigTemplate") }),
        json!({ "dataSecretName": "user-data" }),
    ] {
        let worker = vec![worker("MachineDeployment", "v1.30.0", bootstrap)];
        let report = report(&[plain("v1.30.0", json!({})), worker].concat(), "");
        assert_eq!(unknown(&report), ["kubelet/c"]);
        assert_eq!(json!([report["starts"], report["codes"]]), json!([null, ["undecided"]]));
    }
    let other_plane = report(&[cluster("TalosControlPlane", "AWSCluster")], "");
    assert_eq!(unknown(&other_plane).len(), 4);
}

#[test]
fn a_failure_outweighs_an_unknown() {
    let block = kubeadm("apiServer", json!({ "cloud-provider": "aws" }))
        .with(kubeadm("controllerManager", json!({ "cloud-provider": "${PROVIDER}" })));
    let report = report(&plain("v1.30.0", block), "");
    assert_eq!(unknown(&report), ["controller-manager"]);
    assert_eq!(json!([report["starts"], report["failsFrom"]]), json!([false, "1.29"]));
}

#[test]
fn a_reference_stays_in_its_namespace_unless_that_is_loose() {
    let finds_plane = |own: &str, others: &[&str]| {
        let [cluster, plane] = &plain("v1.30.0", json!({}))[..] else { unreachable!() };
        let planes = others.iter().map(|namespace| plane.clone().with(in_namespace(namespace)));
        let objects: Vec<_> = planes.chain([cluster.clone().with(in_namespace(own))]).collect();
        unknown(&report(&objects, "")).is_empty()
    };
    assert!(finds_plane("a", &["a", "b"]) && !finds_plane("a", &["b"]));
    assert!(finds_plane("${NAMESPACE}", &["default"]) && finds_plane("a", &[""]));
    assert!(!finds_plane("", &["a", "b"]));
}

#[test]
fn a_raw_template_needs_no_substitution() {
    let template = read("examples/cluster-api.yaml")
        .replace("edge", "${CLUSTER_NAME}")
        .replace("v1.32.4", "${KUBERNETES_VERSION:=v1.32.4}");
    let run = run_on("check - -o json", template);
    assert_eq!(run.column("clusters", "name"), ["${CLUSTER_NAME}"]);
    assert_eq!((run.codes(), run.status), (vec![json!("may-not-start"), json!("ccm-not-seen")], 1));
}

#[test]
fn a_control_plane_without_its_cluster_is_never_passed_over() {
    let mut objects = plain("v1.30.0", json!({}));
    let alone = check(&objects[1..], "");
    assert_eq!((alone.codes(), alone.status), (vec![json!("not-checked")], 1));
    objects.push(objects[1].clone().with(json!({ "metadata": { "name": "stray" } })));
    let run = check(&objects, "");
    assert_eq!((run.codes(), run.status), (vec![json!("not-checked")], 1));
}

#[test]
fn raw_templates_in_one_folder_do_not_borrow_from_each_other() {
    let template = |provider| {
        let block = kubeadm("apiServer", json!({ "cloud-provider": provider }));
        json!(plain("v1.30.0", block)).to_string()
    };
    let folder = Scratch::with([("new.json", template("external")), ("old.json", template("aws"))]);
    assert_eq!(folder.run("check . -o json").column("clusters", "failsFrom"), ["1.33", "1.29"]);
}

#[test]
fn a_merge_overrides_the_keys_before_it_as_in_kubectl() {
    let provider = |arguments: &str| {
        let file = format!(
            "{{ apiVersion: kubeadm.k8s.io/v1beta3, kind: ClusterConfiguration,
                controllerManager: {{ extraArgs: {{ {arguments} }} }} }}"
        );
        let clusters = run_on("check - -o json", file).column("clusters", "components");
        clusters[0][1]["cloudProvider"].clone()
    };
    assert_eq!(provider("cloud-provider: gce, <<: { cloud-provider: aws }"), "aws");
    assert_eq!(provider("<<: { cloud-provider: aws }, cloud-provider: gce"), "gce");
    assert_eq!(provider("<<: { cloud-provider: aws }, <<: { cloud-provider: gce }"), "gce");
    assert_eq!(provider("<<: [{ cloud-provider: aws }, { cloud-provider: gce }]"), "aws");
}
