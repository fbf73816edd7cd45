//! ClusterClasses, and their patches.

use super::*;

const PLANE: &str = "/spec/template/spec/kubeadmConfigSpec";

fn template(kind: &str, spec: Value) -> Value {
    object(kind, json!({ "template": { "spec": spec } }))
}

/// A class whose controller manager and workers are in-tree, with its templates.
fn class(patches: Value) -> Vec<Value> {
    let gce = |component| kubeadm(component, json!({ "cloud-provider": "gce" }));
    let bootstrap = json!({ "bootstrap": { "ref": reference("KubeadmConfigTemplate") } });
    let spec = json!({
        "controlPlane": { "ref": reference("KubeadmControlPlaneTemplate") },
        "infrastructure": { "ref": reference("GCPClusterTemplate") },
        "workers": { "machineDeployments": [{ "class": "small", "template": bootstrap }] },
        "patches": patches,
    });
    vec![
        object("ClusterClass", spec),
        template(
            "KubeadmControlPlaneTemplate",
            json!({ "kubeadmConfigSpec": gce("controllerManager") }),
        ),
        template("KubeadmConfigTemplate", gce("kubelet")),
    ]
}

fn inline(kind: &str, resources: Value, path: &str) -> Value {
    let api_version = &object(kind, json!({}))["apiVersion"];
    let selector = json!({ "apiVersion": api_version, "kind": kind, "matchResources": resources });
    let definition =
        json!({ "selector": selector, "jsonPatches": [{ "op": "add", "path": path }] });
    json!([{ "name": "p", "definitions": [definition] }])
}

#[test]
fn a_class_that_no_cluster_uses_is_a_cluster_of_its_own() {
    let report = report(&class(json!([])), "");
    let keys = ["kind", "provider", "failsFrom", "starts"].map(|key| &report[key]);
    assert_eq!(json!(keys), json!(["ClusterClass", "gcp", "1.29", null]));
}

#[test]
fn a_topology_gives_the_version_and_the_workers() {
    let workers = json!({ "machineDeployments": [{ "class": "small", "name": "pool" }] });
    for (kind, class_key) in [
        ("Cluster", json!({ "class": "c" })),
        ("Cluster@v1beta2", json!({ "classRef": { "name": "c" } })),
    ] {
        let topology = class_key.with(json!({ "version": "v1.29.1", "workers": workers }));
        let cluster = vec![object(kind, json!({ "topology": topology }))];
        let with_class = report(&[cluster.clone(), class(json!([]))].concat(), "");
        assert_eq!(json!([with_class["kind"], with_class["starts"]]), json!(["Cluster", false]));
        assert_eq!(with_class["components"][4]["name"], "kubelet/pool");
        assert_eq!(with_class["components"][4]["cloudProvider"], "gce");
        assert_eq!(unknown(&report(&cluster, "")).len(), 5);
    }
}

#[test]
fn a_class_can_be_managed() {
    let plane = json!({ "templateRef": reference("GCPManagedControlPlaneTemplate") });
    let class = object("ClusterClass@v1beta2", json!({ "controlPlane": plane }));
    let autopilot = template("GCPManagedControlPlaneTemplate", json!({ "enableAutopilot": true }));
    let report = report(&[class, autopilot], "");
    assert_eq!(
        json!([report["managed"], report["starts"], report["provider"]]),
        json!([true, true, "gcp"])
    );
}

#[test]
fn a_patch_on_the_argument_its_list_or_an_ancestor_hides_the_flags() {
    let manager = "/clusterConfiguration/controllerManager";
    for (path, hidden) in [
        (format!("{manager}/extraArgs/cloud-provider"), 1),
        (format!("{manager}/extraArgs/feature-gates"), 1),
        (format!("{manager}/extraArgs/-"), 1),
        (format!("{manager}/extraArgs"), 1),
        ("/clusterConfiguration".into(), 2),
        (String::new(), 4),
        (format!("{manager}/extraArgs/bind-address"), 0),
        (format!("{manager}/extraVolumes"), 0),
        ("/files/-".into(), 0),
    ] {
        let resources = json!({ "controlPlane": true });
        let patches = inline("KubeadmControlPlaneTemplate", resources, &format!("{PLANE}{path}"));
        assert_eq!(unknown(&report(&class(patches), "")).len(), hidden, "{path}");
    }
}

#[test]
fn a_patch_bears_only_on_the_workers_that_it_selects() {
    for (pattern, is_selected) in [("small", true), ("sm*", true), ("*all", true), ("large", false)]
    {
        let resources = json!({ "machineDeploymentClass": { "names": [pattern] } });
        let report = report(&class(inline("KubeadmConfigTemplate", resources, "/spec")), "");
        assert_eq!(unknown(&report) == ["kubelet/small"], is_selected, "{pattern}");
    }
}

#[test]
fn an_external_patch_hides_everything() {
    let report =
        report(&class(json!([{ "name": "p", "external": { "generateExtension": "x" } }])), "");
    assert_eq!(unknown(&report).len(), 5);
    assert_eq!(json!([report["failsFrom"], report["codes"]]), json!([null, ["undecided"]]));
}
