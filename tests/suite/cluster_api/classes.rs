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

fn inline(kind: &str, resources: Value, path: &str, operation: Value) -> Value {
    let api_version = &object(kind, json!({}))["apiVersion"];
    let selector = json!({ "apiVersion": api_version, "kind": kind, "matchResources": resources });
    let definition = json!({ "selector": selector, "jsonPatches": [json!({ "op": "add", "path": path }).with(operation)] });
    json!([{ "name": "p", "definitions": [definition] }])
}

fn unknowable() -> Value {
    json!({ "valueFrom": { "template": "{{ randAlpha 3 }}" } })
}

/// The report on a cluster with these variables, whose class has one operation on its control plane.
pub fn patched(path: &str, operation: Value, variables: Value) -> Value {
    let patches = inline(
        "KubeadmControlPlaneTemplate",
        json!({ "controlPlane": true }),
        &format!("{PLANE}{path}"),
        operation,
    );
    let variables = Value::from_iter(
        variables
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, value)| json!({ "name": name, "value": value })),
    );
    let mut objects = class(patches);
    objects[0]["spec"]["variables"] = variables.clone();
    objects.push(object(
        "Cluster",
        json!({ "topology": { "class": "c", "version": "v1.30.0", "variables": variables } }),
    ));
    report(&objects, "")
}

#[test]
fn a_patch_mends_a_fatal_flag_but_an_unrelated_one_hides_none() {
    let starts = |flag, operation| {
        let path = format!("/clusterConfiguration/controllerManager/extraArgs/{flag}");
        patched(&path, operation, json!({ "cloud": { "names": ["external"] } }))["starts"].clone()
    };
    assert_eq!(starts("cloud-provider", json!({ "op": "remove" })), true);
    assert_eq!(
        starts("cloud-provider", json!({ "valueFrom": { "variable": "cloud.names[0]" } })),
        true
    );
    assert_eq!(starts("v", unknowable()), false);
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
        assert_eq!(with_class["components"][5]["name"], "kubelet/pool");
        assert_eq!(with_class["components"][5]["cloudProvider"], "gce");
        assert_eq!(unknown(&report(&cluster, "")).len(), 6);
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
fn a_patch_that_cannot_be_worked_out_hides_only_the_flags_that_it_reaches() {
    let manager = "/clusterConfiguration/controllerManager";
    for (path, hidden) in [
        (format!("{manager}/extraArgs/cloud-provider"), 1),
        (format!("{manager}/extraArgs/feature-gates"), 1),
        (format!("{manager}/extraArgs/-"), 1),
        (format!("{manager}/extraArgs"), 1),
        ("/clusterConfiguration".into(), 3),
        (String::new(), 5),
        (format!("{manager}/extraArgs/bind-address"), 0),
        (format!("{manager}/extraVolumes"), 0),
        ("/files/-".into(), 0),
    ] {
        let resources = json!({ "controlPlane": true });
        let patches = inline(
            "KubeadmControlPlaneTemplate",
            resources,
            &format!("{PLANE}{path}"),
            unknowable(),
        );
        assert_eq!(unknown(&report(&class(patches), "")).len(), hidden, "{path}");
    }
}

#[test]
fn a_patch_bears_only_on_the_workers_that_it_selects() {
    for (pattern, is_selected) in [("small", true), ("sm*", true), ("*all", true), ("large", false)]
    {
        let resources = json!({ "machineDeploymentClass": { "names": [pattern] } });
        let report =
            report(&class(inline("KubeadmConfigTemplate", resources, "/spec", unknowable())), "");
        assert_eq!(unknown(&report) == ["kubelet/small"], is_selected, "{pattern}");
    }
}

#[test]
fn an_external_patch_hides_everything() {
    let report =
        report(&class(json!([{ "name": "p", "external": { "generateExtension": "x" } }])), "");
    assert_eq!(unknown(&report).len(), 6);
    assert_eq!(json!([report["failsFrom"], report["codes"]]), json!([null, ["undecided"]]));
}
