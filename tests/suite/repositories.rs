//! Folders as they are committed.

use serde_json::json;

use crate::support::{Run, Scratch, read};

fn cluster() -> String {
    read("examples/cluster-api.yaml")
}

#[test]
fn what_is_not_ours_does_no_harm_but_a_broken_file_of_ours_is_an_error() {
    let broken = "apiVersion: cluster.x-k8s.io/v1beta1\nkind: [";
    let folder = Scratch::with([
        ("r/cluster.yaml", &*cluster()),
        ("r/values.yaml", ""),
        ("r/other.yaml", "a: {{ b"),
        ("r/metadata.yaml", "apiVersion: clusterctl.cluster.x-k8s.io/v1alpha3\nreleaseSeries: []"),
        ("r/fields.yaml", "- { kind: MachineDeployment, path: spec/clusterName }"),
        ("r/crd/kustomization.yaml", "commonLabels: { cluster.x-k8s.io/v1beta1: 'v1beta1' }"),
        ("r/.git/old.yaml", broken),
        ("r/test/broken.yaml", broken),
    ]);
    folder.run("check r").assert_error("r/test/broken.yaml");
    folder.run("check r/other.yaml").assert_error("not valid YAML");
    for glob in ["test/", "/test", "broken.*", "r/test"] {
        let report = folder.run(&format!("check r -o json --exclude {glob}"));
        assert_eq!(report.status, 0);
        assert_eq!(
            (&*report.stderr, &report.json()["emptyFiles"]),
            ("", &json!([{ "file": "r/values.yaml" }])),
            "{glob}"
        );
    }
}

#[test]
fn only_a_kustomization_that_changes_objects_needs_a_build() {
    let codes = |kustomization: &str| {
        let folder = Scratch::with([
            ("r/cluster.yaml", &*cluster()),
            ("r/kustomization.yaml", kustomization),
        ]);
        folder.run("check r -o json").codes()
    };
    let not_rendered = json!("not-rendered");
    assert!(!codes("resources: [cluster.yaml]").contains(&not_rendered));
    assert!(!codes("resources: [elsewhere.yaml]\nnamePrefix: a-").contains(&not_rendered));
    assert!(codes("resources: [cluster.yaml]\nnamePrefix: a-").contains(&not_rendered));
    assert!(codes("resources: [").contains(&not_rendered));
}

#[test]
fn a_build_that_cannot_be_made_is_not_rendered() {
    let mut command =
        Run::command("check tests/data/situations/repositories/chart --render -o json");
    let report = Run::of(command.env("PATH", "/nowhere"));
    assert_eq!(
        (report.status, report.codes()),
        (1, vec![json!("not-rendered"), json!("loose-setting")])
    );
    assert!(report.stdout.contains("helm is not on the PATH"));
}

#[test]
fn a_cluster_counts_once_only_if_all_of_it_is_given_twice() {
    let rows = |other: String| {
        Scratch::with([("r/a.yaml", cluster()), ("r/b.yaml", other)])
            .run("check r -o json")
            .column("clusters", "name")
            .len()
    };
    assert_eq!([rows(cluster()), rows(cluster().replace("v1.3", "v1.2"))], [1, 2]);
}

#[cfg(unix)]
#[test]
fn links_that_double_at_each_level_are_followed_once() {
    let folder = Scratch::with([("r/30/cluster.yaml", cluster())]);
    for level in 0..30 {
        let here = folder.0.path().join(format!("r/{level}"));
        std::fs::create_dir(&here).unwrap();
        for name in ["a", "b"] {
            std::os::unix::fs::symlink(format!("../{}", level + 1), here.join(name)).unwrap();
        }
    }
    std::os::unix::fs::symlink("gone", folder.0.path().join("r/dangling")).unwrap();
    let report = folder.run("check r -o json");
    assert_eq!((&*report.stderr, report.column("clusters", "name").len()), ("", 1));
}

#[test]
#[cfg(unix)]
fn what_a_build_prints_is_judged_and_only_render_outside_lifts_its_restriction() {
    let template = (
        "chart/templates/cluster.yaml",
        "apiVersion: cluster.x-k8s.io/v1beta1\n{{ .Values.rest }}",
    );
    let folder = Scratch::with([
        ("built", &*cluster()),
        ("chart/Chart.yaml", "{ apiVersion: v2, name: chart, version: 1.0.0 }"),
        template,
        ("overlay/cluster.yaml", &*cluster()),
        ("overlay/kustomization.yaml", "resources: [cluster.yaml]\nnamePrefix: a-"),
    ]);
    for (unit, file) in [("chart", template.0), ("overlay", "overlay/kustomization.yaml")] {
        let report = folder
            .run_with_stand_ins(&format!("check {unit} --render --target-version 1.33 -o json"));
        assert_eq!(report.codes(), ["will-not-start", "ccm-not-seen"], "{report}");
        assert!(report.places()[0].starts_with(file), "{report}");
    }
    let is_lifted = || {
        std::fs::read_to_string(folder.0.path().join("calls"))
            .unwrap()
            .contains("LoadRestrictionsNone")
    };
    assert!(!is_lifted());
    folder.run_with_stand_ins("check overlay --render-outside");
    assert!(is_lifted());
}
