//! Rules of one's own: `--rules`, and the `rules` commands.

use ccm_gates::kkp::Rules;
use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::objects::{cluster, incompatibilities, seed};
use crate::support::{Scratch, edited_table, run, run_on};

#[test]
fn a_built_in_table_loads_back_unchanged_and_lints_clean() {
    for name in ["kkp", "cluster-api"] {
        let table = run(&format!("rules show {name}")).stdout;
        assert_eq!(run_on(&format!("rules show {name} --rules -"), &table).stdout, table);
        assert_eq!(run_on("rules lint -", &table).to_string(), "-: clean\n[status 0]");
    }
}

#[test]
fn one_line_makes_eu_nl_open_telekom_cloud_too() {
    let hosts = "[iam.eu-de.otc.t-systems.com, iam.eu-nl.otc.t-systems.com]";
    let table = edited_table("[iam.eu-de.otc.t-systems.com]", hosts);
    let query =
        "query external-ccm --provider openstack --auth-url https://iam.eu-nl.otc.t-systems.com";
    assert_eq!([run(query).status, run_on(&format!("{query} --rules -"), &table).status], [0, 1]);
    assert_snapshot!(run_on("rules diff 2.31 -", &table));
}

#[test]
fn giving_a_provider_a_ccm_takes_no_rust() {
    let table = Rules::BUILT_IN.replace("[anexia, aws,", "[nutanix, anexia, aws,");
    let fleet = json!([cluster("nutanix", "1.35.8"), seed()]).to_string();
    let folder = Scratch::with([("ours.yaml", table), ("fleet.json", fleet)]);
    let outcomes = |options| {
        folder.run(&format!("plan fleet.json -o json {options}")).column("plans", "outcome")
    };
    assert_eq!([outcomes(""), outcomes("--rules ours.yaml")], [["unchanged"], ["updated"]]);
}

#[test]
fn a_faulty_table_gives_all_its_faults_at_once() {
    let table = "\
format: ccm-gates/v1
platform: kkp
providers: { haveCcm: [gce] }
advice: []
gates:
  external-ccm:
    - { id: a, when: { authUlr: x }, answer: true, reason: r }
    - { id: a, when: { version: '>= 1.29 &&' }, answer: true, reason: r, remdy: r }
  migration:
    - { id: b, when: { otc: true }, answer: true, reason: r }
  cluster-name:
    - { id: c, when: { version: '>= 1.29' }, answer: true, reason: r }
  otc:
    - { id: d, when: { migration: true }, answer: true, reason: r }
  octavia: []
findings:
  dead-end: { severity: fatal, about: cluster, summary: s, cases: [{ message: '{nothing}' }] }
";
    assert_snapshot!(run_on("check examples/fleet.yaml --rules -", table));
}

#[test]
fn a_table_of_another_format_is_refused() {
    let table = edited_table("ccm-gates/v1", "ccm-gates/v2");
    run_on("rules lint -", table).assert_error("this release reads `ccm-gates/v1`");
}

#[test]
fn lint_finds_shadowed_rules_and_empty_ranges() {
    let rules = "  cluster-name:
    - { id: early, providers: [aws], when: { version: '>= 1.29' }, answer: true, reason: r }
    - { id: late, providers: [aws], when: { version: '1.30.*' }, answer: false, reason: r }
    - { id: never, when: { version: '> 1.30.4, < 1.30.5' }, answer: false, reason: r }
";
    let lint = run_on("rules lint -", edited_table("  cluster-name:\n", rules));
    assert!(lint.stdout.contains("rule `late` can never decide"), "{lint}");
    assert!(lint.stdout.contains("rule `never`: the range `> 1.30.4, < 1.30.5` holds no version"));
    assert!(lint.stdout.ends_with("2 warnings\n") && lint.status == 1);
}

#[test]
fn lint_of_a_configuration() {
    let configuration = incompatibilities(&[
        "- >=1.26 inTreeProvider UPGRADE",
        "aws 1.30.* inTreeProvider UPGRADE",
        "aws >1.31,<1.30 always CREATE",
        "aws 1.30.* always -",
        "aws 1.30.* - CREATE",
        "openstack 1.30.* always SUPPORT",
        "nutanix 1.30.* always SUPPORT",
        "aws 1.30.* inTreeProvider SUPPORT",
    ]);
    assert_snapshot!(run_on("rules lint -", format!("{configuration:#}")));
}

#[test]
fn matrix() {
    let configuration = incompatibilities(&["vsphere <1.30||1.31.2 externalCloudProvider SUPPORT"]);
    assert_snapshot!(run_on("rules matrix -", configuration.to_string()));
}

fn pair(old: &[&str], new: &[&str]) -> Scratch {
    Scratch::with(
        [("old", old), ("new", new)].map(|(name, it)| (name, incompatibilities(it).to_string())),
    )
}

#[test]
fn two_spellings_of_one_set_are_no_difference() {
    let folder = pair(
        &["aws >=1.30,<1.33 always SUPPORT"],
        &["aws 1.30.x||~1.31 always SUPPORT", "aws 1.32 always SUPPORT"],
    );
    let diff = folder.run("rules diff old new -o json");
    assert_eq!((&diff.json()["differences"], diff.status), (&json!([]), 0));
}

#[test]
fn a_hole_of_one_patch_is_found_and_query_reproduces_it() {
    let folder = pair(&["aws >=1.30 always SUPPORT"], &["aws >=1.30,!=1.31.7 always SUPPORT"]);
    let diff = folder.run("rules diff old new -o json");
    assert_eq!(diff.status, 1);
    assert_eq!(diff.column("differences", "gate"), ["external-ccm", "migration"]);
    assert_eq!(diff.column("differences", "versions"), ["1.31.7", "1.31.7"]);
    for witness in diff.column("differences", "witness") {
        let arguments: Vec<String> = serde_json::from_value(witness).unwrap();
        let status =
            |config| folder.run(&format!("query {} --config {config}", arguments.join(" "))).status;
        assert_eq!([status("old"), status("new")], [1, 0]);
    }
}

#[test]
fn releases_differ_in_what_may_be_created() {
    let first = run("rules diff 2.27 2.28 -o json").json()["differences"][0].clone();
    let keys = ["gate", "versions", "old", "new"].map(|key| first[key].clone());
    assert_eq!(Value::from(keys), json!(["create", ">=1.29.0", false, true]));
}

#[test]
fn a_table_too_large_to_analyse_is_refused() {
    let rule = |n| {
        format!(
            "    - {{ id: r{n}, when: {{ version: 1.{n}.0, controlPlaneVersion: 1.0.{n} }}, answer: true, reason: r }}\n"
        )
    };
    let rules: String = (0..1500).map(rule).collect();
    let table = edited_table("  cluster-name:\n", &format!("  cluster-name:\n{rules}"));
    run_on("rules matrix -", table).assert_error("too large to analyse");
}
