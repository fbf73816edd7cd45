//! The forms of a report that other programs read.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::objects::cluster;
use crate::support::{Scratch, read, run, run_on};

#[test]
fn json() {
    let input = cluster("openstack", "1.28.2").to_string();
    assert_snapshot!(run_on(
        "check - examples/cluster-api.yaml -o json --target-version 1.31",
        input
    ));
}

#[test]
fn markdown() {
    assert_snapshot!(run("check examples/fleet.yaml -o markdown --target-version 1.31"));
}

#[test]
fn sarif_has_lines_and_describes_its_rules() {
    let folder = Scratch::with([("my#1/capi.yaml", read("examples/cluster-api.yaml"))]);
    let log = folder.run("check my#1 -o sarif").json();
    assert_eq!(log["version"], "2.1.0");

    let result = &log["runs"][0]["results"][0];
    let place =
        json!({ "artifactLocation": { "uri": "my%231/capi.yaml" }, "region": { "startLine": 26 } });
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    let rule = rules.iter().find(|rule| rule["id"] == result["ruleId"]).unwrap();
    assert!(rule["shortDescription"]["text"].as_str().unwrap().contains("later minor"));
}

#[test]
fn no_form_looks_clean_when_some_input_was_not_read() {
    let report = |format| run(&format!("check examples/fleet.yaml nowhere.yaml -o {format}"));
    for format in ["table", "markdown"] {
        assert!(report(format).stdout.contains("INCOMPLETE"));
    }
    assert_eq!(report("json").json()["errors"][0]["location"]["file"], "nowhere.yaml");
    assert_eq!(report("sarif").json()["runs"][0]["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn every_sarif_result_has_a_place_and_a_fingerprint_of_its_own() {
    let unplaced = crate::support::run_on(
        "check - -o sarif --kkp-release 2.99",
        crate::support::read("examples/stuck.yaml"),
    );
    let run = &unplaced.json()["runs"][0];
    let results = run["results"].as_array().unwrap();
    let all = |pointer| {
        results
            .iter()
            .map(|result| result.pointer(pointer).unwrap().as_str().unwrap())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(
        all("/locations/0/physicalLocation/artifactLocation/uri"),
        ["input", "stdin"].into()
    );
    assert_eq!(all("/partialFingerprints/primaryLocationLineHash").len(), results.len());
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(rules.iter().all(
        |rule| rule["fullDescription"]["text"].is_string() && rule["help"]["text"].is_string()
    ));
}
