//! Accepting known findings: by a comment, by a path, or by leaving files out.

use serde_json::json;

use crate::support::{Scratch, read};

const COMMENT: &str = "# ccm-check: ignore";

/// The codes that are left of a script, and how many were ignored.
fn left_of(script: &str) -> (usize, serde_json::Value) {
    let report = Scratch::with([("run.sh", script)]).run("check . -o json");
    (report.codes().len(), report.json()["summary"]["ignored"].clone())
}

#[test]
fn a_comment_accepts_its_own_line_or_the_next() {
    let line = "kubelet --cloud-provider=aws";
    for (script, left) in [
        (format!("{line} {COMMENT} loose-setting\n{line}"), 1),
        (format!("  {COMMENT} loose-setting until the move\r\n{line}\r\n{line}"), 1),
        (format!("#!/bin/sh\r{COMMENT} loose-setting\r{line}\r{line}"), 1),
        (format!("{line} // ccm-check: ignore may-not-start, loose-setting\n{line}"), 1),
        (format!("{line} {COMMENT} may-not-start\n{line}"), 2),
        (format!("{COMMENT} loose-setting\n\n{line}\n{line}"), 2),
        (format!("{line} --note=\"a {COMMENT} loose-setting \"\n{line}"), 2),
    ] {
        assert_eq!(left_of(&script), (left, json!(2 - left)), "{script}");
    }
}

#[test]
fn a_finding_goes_only_if_every_setting_that_it_names_is_accepted() {
    let fails = |first: &str, second: &str| {
        let config = format!(
            "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: v1.33.0\n\
             apiServer:\n  extraArgs:\n    cloud-provider: external {first}\n    cloud-config: /etc/cloud {second}\n"
        );
        let report = Scratch::with([("c.yaml", config)]).run("check c.yaml -o json");
        report.codes().contains(&json!("will-not-start"))
    };
    let accepted = &format!("{COMMENT} will-not-start");
    assert!(fails(accepted, "") && fails("", accepted));
    assert!(!fails(accepted, accepted));
}

fn repository() -> Scratch {
    let cluster = read("examples/cluster-api.yaml");
    Scratch::with([
        ("old/c.yaml", cluster.clone()),
        ("new/c.yaml", cluster.replace("edge", "shop")),
    ])
}

#[test]
fn a_path_is_ignored_or_excluded_however_the_folder_is_named() {
    let folder = repository();
    let whole = folder.0.path().canonicalize().unwrap().display().to_string();
    for named in [".", "old new", "./old ./new", &whole] {
        for option in [
            "--ignore will-not-start:./old/c.yaml",
            "--ignore will-not-start:./old",
            "--ignore will-not-start:./o*/*.yaml",
            "--exclude ./old/c.yaml",
            "--exclude old/c.yaml",
        ] {
            let report = folder.run(&format!(
                "check {named} --target-version 1.33 -o json --ignore ccm-not-seen {option}"
            ));
            assert_eq!(report.column("findings", "name"), ["shop"], "{named} {option}");
        }
    }
    let elsewhere = folder.run("check . --target-version 1.33 --ignore will-not-start:./c.yaml");
    assert!(elsewhere.status == 1 && elsewhere.stderr.contains("matches nothing"), "{elsewhere}");
}

#[test]
fn sarif_keeps_the_worst_results_that_github_takes_and_says_so() {
    let loose = "kubelet --cloud-config=/a\n".repeat(25_000);
    let folder = Scratch::with([("a.sh", loose), ("b.sh", "kubelet --cloud-provider=aws".into())]);
    let report = folder.run("check . --target-version 1.30 -o sarif");
    let run = &report.json()["runs"][0];
    assert_eq!(run["results"].as_array().unwrap().len(), 25_000);
    assert_eq!(run["results"][0]["ruleId"], "may-not-start");
    assert!(
        run["invocations"].to_string().contains("25000 of 25001")
            && report.stderr.contains("25000 of 25001")
    );
}
