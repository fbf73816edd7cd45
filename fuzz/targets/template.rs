//! Any text, as a class's template and condition, as a script or as a Talos patch, gives a report.
#![no_main]

use ccm_gates::audit::{Audit, Options};
use ccm_gates::{Source, manifest};
use serde_json::{Value, json};

fn object(group: &str, kind: &str, spec: Value) -> Value {
    json!({ "apiVersion": format!("{group}cluster.x-k8s.io/v1beta1"), "kind": kind, "metadata": { "name": kind }, "spec": spec })
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let plane = "KubeadmControlPlaneTemplate";
    let selector = json!({ "apiVersion": "controlplane.cluster.x-k8s.io/v1beta1", "kind": plane, "matchResources": { "controlPlane": true } });
    let patch = json!({ "op": "add", "path": "/spec/template/spec/kubeadmConfigSpec", "valueFrom": { "template": text } });
    let definitions = json!([{ "selector": selector, "jsonPatches": [patch] }]);
    let patches = json!([{ "name": "a", "definitions": definitions }, { "name": "b", "enabledIf": text, "definitions": definitions }]);
    let variables = json!([{ "name": "list", "value": ["a", 1, { "b": true }] }, { "name": "text", "value": "1.30" }]);
    let scripts =
        json!({ "preKubeadmCommands": [text], "files": [{ "path": "/a", "content": text }] });
    let objects = json!([
        object(
            "",
            "ClusterClass",
            json!({ "controlPlane": { "ref": { "kind": plane, "name": plane } }, "patches": patches })
        ),
        object(
            "controlplane.",
            plane,
            json!({ "template": { "spec": { "kubeadmConfigSpec": scripts } } })
        ),
        object(
            "",
            "Cluster",
            json!({ "topology": { "class": "ClusterClass", "version": "v1.32.1", "variables": variables } })
        ),
        object(
            "",
            "Cluster",
            json!({ "controlPlaneRef": { "kind": "TalosControlPlane", "name": "TalosControlPlane" } })
        ),
        object(
            "controlplane.",
            "TalosControlPlane",
            json!({ "version": "v1.32.1", "controlPlaneConfig": { "controlplane": { "strategicPatches": [text] } } })
        ),
    ]);
    let documents = manifest::read(Source::None, objects.to_string().as_bytes());
    assert_eq!(Audit::new(&documents, &Options::default()).report().clusters.len(), 2);
});
