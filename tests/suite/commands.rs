//! What users read, and the exit statuses that scripts go by.

use std::io::Read;
use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::json;

use crate::support::objects::*;
use crate::support::{Run, Scratch, read, run, run_on};

const FLEET: &str = "examples/fleet.yaml examples/stuck.yaml";

#[test]
fn help() {
    assert_snapshot!(run("--help"));
    assert_snapshot!("check_help", run("check --help"));
}

#[test]
fn version_names_what_the_rules_cover() {
    let version = run("--version").stdout;
    assert!(version.contains("2.25, 2.26") && version.contains("1.25 to 1.37"), "{version}");
}

#[test]
fn completions_know_the_providers() {
    assert!(run("completions bash").stdout.contains("vmwareclouddirector"));
}

#[test]
fn check_table() {
    assert_snapshot!(run(&format!(
        "check {FLEET} examples/cluster-api.yaml --target-version 1.31"
    )));
}

#[test]
fn a_no_that_matters_has_its_reason_even_without_a_finding() {
    let objects = json!([
        new_cluster("hetzner", "1.35.8"),
        seed(),
        incompatibilities(&["- 1.0 always CREATE"])
    ]);
    let table = run_on("check -", objects.to_string()).stdout;
    assert!(table.contains("why external-ccm is no\n  the Hetzner CCM needs a private"), "{table}");
}

#[test]
fn one_cause_is_explained_once_for_many_clusters() {
    let named =
        |n| cluster("hetzner", "1.28.2").with(json!({ "metadata": { "name": format!("c{n}") } }));
    let objects: Vec<_> = (0..500).map(named).chain([seed()]).collect();
    let table = run_on("check -", json!(objects).to_string()).stdout;
    assert_eq!(table.matches("error[dead-end]").count(), 1);
    assert_eq!(table.matches("create a Hetzner network").count(), 1);
}

#[test]
fn explain() {
    assert_snapshot!(run(&format!("explain staging {FLEET} --target-version 1.31")));
    assert_snapshot!("explain_cluster_api", run("explain edge examples/cluster-api.yaml"));
    run(&format!("explain nobody {FLEET}")).assert_error("`nobody`");
}

#[test]
fn plan() {
    assert_snapshot!(run(&format!("plan {FLEET}")));
}

#[test]
fn a_plan_has_an_outcome_for_every_cluster() {
    let plans = run(&format!("plan {FLEET} -o json"));
    let outcomes = ["unchanged", "updated", "unchanged", "created", "refused", "refused"];
    assert_eq!(plans.column("plans", "outcome"), outcomes);
    assert_eq!(plans.column("plans", "patch")[1], migrating());
    assert_eq!([plans.status, run("plan examples/fleet.yaml").status], [1, 0]);

    let without_seed = run("plan examples/stuck.yaml -o json");
    assert_eq!(without_seed.column("plans", "outcome"), ["unknown", "unknown"]);
    assert_eq!(without_seed.status, 1);
}

#[test]
fn a_plain_switch_comes_with_its_own_cautions() {
    let network = json!({ "spec": { "cloud": { "hetzner": { "network": "n" } } } });
    let plan = run_on("plan -", cluster("hetzner", "1.28.2").with(network).to_string()).stdout;
    for caution in ["cannot be undone", "replace every machine", "documents no", "warns against"] {
        assert!(plan.contains(caution), "no `{caution}` in:\n{plan}");
    }
}

#[test]
fn query_answers_on_its_first_line_and_in_its_status() {
    for (arguments, answer, status) in [
        ("external-ccm --provider hetzner --version 1.30 --cluster-network n", "yes", 0),
        ("external-ccm --provider hetzner --version 1.30", "no", 1),
        ("migration --provider openstack", "unknown", 2),
    ] {
        let query = run(&format!("query {arguments}"));
        assert_eq!((query.stdout.lines().next(), query.status), (Some(answer), status));
    }
}

#[test]
fn query_takes_a_configurations_incompatibilities() {
    let config = incompatibilities(&["aws 1.30.* externalCloudProvider SUPPORT"]).to_string();
    let status =
        |arguments| run_on(&format!("query {arguments} --provider aws --config -"), &config).status;
    assert_eq!(status("external-ccm --version 1.31 --control-plane-version 1.30"), 0);
    assert_eq!(status("migration --version 1.31 --control-plane-version 1.30"), 1);
    assert_eq!(status("external-ccm"), 2);
}

#[test]
fn a_folder_is_searched_for_manifests_and_a_named_file_is_read_as_it_is() {
    let folder = Scratch::with([
        ("fleet/a/fleet.yml", read("examples/fleet.yaml")),
        ("fleet/notes.txt", "not: [yaml".into()),
        ("stuck.txt", read("examples/stuck.yaml")),
    ]);
    let report = folder.run("check fleet stuck.txt -o json");
    assert_eq!((report.json()["summary"]["clusters"].as_u64(), &*report.stderr), (Some(6), ""));
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let is_coloured = |variables: &[&str]| {
        let mut command = Run::command(&format!("check {FLEET}"));
        Run::of(command.envs(variables.iter().map(|name| (name, "1")))).stdout.contains('\x1b')
    };
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&[]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Run::command("check examples/fleet.yaml");
    let mut child = command.stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = String::new();
    child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
    assert_eq!((child.wait().unwrap().code(), &*stderr), (Some(0), ""));
}

#[test]
fn a_plan_that_changes_nothing_names_the_error_that_stays() {
    let objects = json!([cluster("hetzner", "1.30.5").with(external()), seed()]);
    let plan = run_on("plan - -o json", objects.to_string()).json()["plans"][0].clone();
    assert_eq!(plan["outcome"], "unchanged");
    assert!(
        ["reason", "advice"].iter().all(|key| plan[key].to_string().contains("ccm-unsupported")),
        "{plan}"
    );
}

#[test]
fn check_promises_no_patch_that_plan_refuses() {
    let running = json!({ "status": { "versions": { "controlPlane": "1.27.6" } } });
    let entries = incompatibilities(&[
        "azure 1.27.* externalCloudProvider SUPPORT",
        "- >=1.29 inTreeProvider UPGRADE",
    ]);
    let objects = json!([cluster("azure", "1.28.2").with(running), seed(), entries]).to_string();
    assert_eq!(run_on("plan - -o json", &objects).column("plans", "outcome"), ["refused"]);
    assert!(!run_on("check - -o json", &objects).stdout.contains("prints the patch"));
}
