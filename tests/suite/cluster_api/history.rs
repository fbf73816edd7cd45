//! Kubernetes' history, against runs of the real binaries.

use super::*;
use crate::support::{Scratch, read, run};

#[test]
fn it_agrees_with_every_recorded_run() {
    let recorded: Value = serde_json::from_str(&read("tests/data/conformance/flags.json")).unwrap();
    let mut objects = Vec::new();
    let mut expected = Vec::new();
    for case in recorded["cases"].as_array().unwrap() {
        let block = match case["component"].as_str().unwrap() {
            "api-server" => "apiServer",
            "controller-manager" => "controllerManager",
            other => other,
        };
        let digits = case["accepted"].as_str().unwrap();
        let arguments = json!({ case["name"].as_str().unwrap(): case["value"] });
        let runs = recorded["versions"].as_array().unwrap().iter().zip(digits.chars());
        for (version, digit) in runs.skip(digits.find('1').unwrap_or(0)) {
            let apart = json!({ "metadata": { "namespace": format!("n{}", expected.len()) } });
            let cluster = plain(version.as_str().unwrap(), kubeadm(block, arguments.clone()));
            objects.extend(cluster.into_iter().map(|object| object.with(apart.clone())));
            expected.push((digit == '1', format!("{case} at {version}")));
        }
    }
    let gates = check(&objects, "").column("clusters", "gates");
    assert_eq!([gates.len(), expected.len()], [1175; 2]);
    for (gates, (starts, what)) in gates.iter().zip(expected) {
        assert_eq!(gates["starts"]["answer"], starts, "{what}");
    }
}

#[test]
fn a_newer_history_needs_no_rebuild() {
    let history = run("rules show kubernetes").stdout.replace("\"1.37\"", "\"1.45\"");
    let cluster = json!(plain("v1.44.0", json!({}))).to_string();
    let folder = Scratch::with([("history.yaml", history), ("cluster.json", cluster)]);
    assert_eq!(folder.run("check cluster.json -o json").codes(), ["kubernetes-unknown"]);
    assert_eq!(folder.run("check cluster.json -o json --rules history.yaml").codes(), [""; 0]);
}
