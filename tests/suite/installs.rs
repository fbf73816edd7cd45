//! Finding and judging a CCM, however it is installed.

use serde_json::{Value, json};

use crate::support::{Scratch, read, run_on};

#[test]
fn each_install_is_listed_once_and_just_the_broken_ones_are_called_so() {
    let cases: Vec<Value> = serde_saphyr::from_str(&read("tests/data/installs.yaml")).unwrap();
    for case in cases {
        let text = |file: &Value| file.as_str().map_or_else(|| file.to_string(), String::from);
        let files = case["files"].as_object().unwrap().iter();
        let report = Scratch::with(files.map(|(name, file)| (name.as_str(), text(file))))
            .run("check . -o json");

        let describe = |ccm: &Value| {
            let words: Vec<_> =
                [&ccm["provider"], &ccm["version"]].into_iter().filter_map(Value::as_str).collect();
            words.join(" ")
        };
        let ccms: Vec<_> = report.json()["ccms"].as_array().unwrap().iter().map(describe).collect();
        assert_eq!(json!(ccms), case["ccms"], "{}", case["why"]);
        assert_eq!(
            &json!(report.codes()),
            case.get("finds").unwrap_or(&json!([])),
            "{}",
            case["why"]
        );
    }
}

#[test]
fn at_a_target_the_ccm_is_told_to_follow_the_control_plane() {
    let text = "image: registry.k8s.io/provider-aws/cloud-controller-manager:v1.32.0";
    let report = run_on("check - --target-version 1.34 -o json", text).json();
    let remedy = report["findings"][0]["remedy"].as_str().unwrap();
    assert!(remedy.contains("a minor at a time") && remedy.contains("never go first"), "{remedy}");
}

#[test]
fn a_catalog_can_add_a_ccm_to_the_built_in_ones() {
    let catalog = "{ format: ccm-gates/v1, platform: ccm, extends: built-in, ccms: [{ provider: ours, images: [ours/cloud] }] }";
    let script = "run ours/cloud:1.0.0 hetznercloud/hcloud-cloud-controller-manager:v1.31.0";
    let folder = Scratch::with([("ccm.yaml", catalog.to_owned()), ("run.sh", script.to_owned())]);
    let report = folder.run("check run.sh --rules ccm.yaml -o json").json();
    assert_eq!(
        [&report["ccms"][0]["provider"], &report["ccms"][1]["provider"]],
        ["ours", "hetzner"]
    );
}
