//! Cluster API: reading, the three gates, and the findings.

mod classes;
mod distributions;
mod flags;
mod history;
mod laws;
mod reading;
mod templates;

use serde_json::{Value, json};

use crate::support::check;
use crate::support::objects::Edit;

/// An object called `c`, of v1beta1 unless its kind ends in `@VERSION`.
fn object(kind: &str, spec: Value) -> Value {
    let (kind, version) = kind.split_once('@').unwrap_or((kind, "v1beta1"));
    let group = match kind {
        "Cluster" | "ClusterClass" | "MachineDeployment" | "MachinePool" | "Machine" => "",
        _ if kind.contains("ControlPlane") => "controlplane.",
        _ if kind.contains("Config") => "bootstrap.",
        _ => "infrastructure.",
    };
    let api_version = format!("{group}cluster.x-k8s.io/{version}");
    json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": "c" }, "spec": spec })
}

fn reference(kind: &str) -> Value {
    json!({ "kind": kind, "name": "c" })
}

fn cluster(control_plane: &str, infrastructure: &str) -> Value {
    let plane = reference(control_plane);
    let cloud = reference(infrastructure);
    object("Cluster", json!({ "controlPlaneRef": plane, "infrastructureRef": cloud }))
}

/// A kubeadm block that gives one component these arguments.
fn kubeadm(component: &str, arguments: Value) -> Value {
    match component {
        "kubelet" => {
            json!({ "joinConfiguration": { "nodeRegistration": { "kubeletExtraArgs": arguments } } })
        }
        _ => json!({ "clusterConfiguration": { component: { "extraArgs": arguments } } }),
    }
}

/// An AWS cluster with a kubeadm control plane.
fn plain(version: &str, block: Value) -> Vec<Value> {
    let plane =
        object("KubeadmControlPlane", json!({ "version": version, "kubeadmConfigSpec": block }));
    vec![cluster("KubeadmControlPlane", "AWSCluster"), plane]
}

/// The report on the only cluster, with its findings' `codes` and each gate's bare answer.
#[track_caller]
fn report(objects: &[Value], options: &str) -> Value {
    let run = check(objects, options);
    assert_eq!(run.stderr, "");
    let [cluster] = &run.json()["clusters"].as_array().unwrap().clone()[..] else {
        panic!("{run}")
    };
    let answers = cluster["gates"].as_object().unwrap().iter();
    let answers = Value::from_iter(answers.map(|(gate, it)| (gate.clone(), it["answer"].clone())));
    cluster
        .clone()
        .with(answers)
        .with(json!({ "codes": run.codes(), "messages": run.column("findings", "message") }))
}

/// The components whose flags are unknown.
fn unknown(report: &Value) -> Vec<&str> {
    let components = report["components"].as_array().unwrap().iter();
    components
        .filter(|component| component["known"] == false)
        .map(|component| component["name"].as_str().unwrap())
        .collect()
}
