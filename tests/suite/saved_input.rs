//! Files as people, editors and Windows save them: manifests, tables and configurations alike.

use serde_json::{Value, json};

use crate::support::objects::*;
use crate::support::{Run, check, edited_table, run, run_on};

const MANIFEST: &str = "\
apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata: { name: c, uid: u }
spec:
  version: 1.30.5
  cloud: { dc: one, aws: {} }
  features:
    externalCloudProvider: true
";
const CONFIGURATION: &str = "\
apiVersion: kubermatic.k8c.io/v1
kind: KubermaticConfiguration
metadata: { name: k }
spec:
  versions:
    updates:
      - { from: 1.29.*, to: 1.30.*, automatic: false }
    providerIncompatibilities:
      - provider: aws
        version: 1.30.5
        condition: always
        operation: SUPPORT
";

/// Each kind of file, with a command whose result turns on what it says.
fn samples() -> [(&'static str, String); 3] {
    let rule = "  cluster-name:\n    - id: own\n      providers: [aws]\n      when:\n        version: 1.30.5\n      answer: false\n      reason: ours\n";
    [
        ("check -", MANIFEST.into()),
        ("query external-ccm --provider aws --version 1.30.5 --config -", CONFIGURATION.into()),
        (
            "query cluster-name --provider aws --version 1.30.5 --rules -",
            edited_table("  cluster-name:\n", rule),
        ),
    ]
}

/// All but the lines that findings point to.
fn result(run: Run) -> (i32, String, String) {
    let lines = run.stdout.lines().map(|line| line.split("  -:").next().unwrap_or_default());
    (run.status, lines.collect(), run.stderr)
}

#[track_caller]
fn assert_same<T: AsRef<[u8]>>(save: impl Fn(&str) -> T) {
    for (command, clean) in samples() {
        let saved = save(&clean);
        assert_ne!(saved.as_ref(), clean.as_bytes());
        assert_eq!(result(run_on(command, saved)), result(run_on(command, clean)), "{command}");
    }
}

#[track_caller]
fn assert_error(save: impl Fn(&str) -> String, words: &str) {
    for (command, clean) in samples() {
        run_on(command, save(&clean)).assert_error(words);
    }
}

#[test]
fn byte_order_marks_and_utf_16() {
    assert_same(|text| format!("\u{feff}{text}"));
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_same(|text| {
            format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<_>>()
        });
    }
}

#[test]
fn line_endings_and_trailing_space() {
    assert_same(|text| text.replace('\n', "\r\n"));
    assert_same(|text| text.trim_end().to_owned());
    assert_same(|text| text.replace(":\n", ": \t\n"));
}

#[test]
fn empty_documents_and_directives() {
    assert_same(|text| format!("---\n# nothing\n---\n{text}---\n...\n"));
    assert_same(|text| format!("%YAML 1.1\n---\n{text}"));
}

#[test]
fn the_booleans_of_yaml_1_1() {
    assert_same(|text| text.replace(": true", ": yes").replace(": false", ": Off"));
}

#[test]
fn anchors_and_merge_keys() {
    assert_same(|text| text.replace("version: 1.30.5", "<<: &pinned { version: &v 1.30.5 }"));
}

#[test]
fn null_blocks() {
    assert_same(|text| {
        text.replace("aws: {}", "aws: {}, gcp: null")
            .replace("  versions:\n", "  versions:\n    versions:\n")
            .replace("reason: ours", "reason: ours\n      remedy: ~")
    });
}

#[test]
fn json_with_its_keys_in_any_order() {
    assert_same(|text| serde_saphyr::from_str::<Value>(text).unwrap().to_string());
}

#[test]
fn a_bare_minor_is_never_taken_for_a_number() {
    assert_error(
        |text| text.replace("1.30.5", "1.30"),
        "version`: expected a string, found a number; put it in quotes",
    );
}

#[test]
fn a_quoted_boolean_names_its_field_and_the_fix() {
    let quote = |text: &str| text.replace(": true", ": \"true\"").replace(": false", ": \"false\"");
    assert_error(quote, "`: expected true or false, found a string; write it without quotes");
}

#[test]
fn a_wrong_case_gets_the_right_spelling() {
    assert_error(|text| text.replace("version: 1.30.5", "Version: 1.30.5"), "spelled `version`");
    assert_error(|text| text.replace("aws", "AWS"), "spelled `aws`");
    run_on("check -", MANIFEST.replace("Cluster", "cluster")).assert_error("spelled `Cluster`");
    run_on("check -", CONFIGURATION.replace("SUPPORT", "Support"))
        .assert_error("spelled `SUPPORT`");
}

#[test]
fn a_mistyped_kind_is_never_skipped() {
    let as_kind = |group: &str, kind: &str| {
        let object = format!("{{ apiVersion: {group}, kind: '{kind}', metadata: {{ name: a }} }}");
        run_on("check - examples/fleet.yaml", object)
    };
    for group in ["kubermatic.k8c.io/v1", "cluster.x-k8s.io/v1beta1"] {
        for kind in ["Cluster ", "Cluster.", "Clusters", "Clsuter"] {
            as_kind(group, kind).assert_error("spelled `Cluster`");
        }
        as_kind(group, "Ｃｌｕｓｔｅｒ").assert_error("only ASCII");
        assert_eq!(as_kind(group, "ExternalCluster").status, 0);
    }
    assert_eq!(as_kind("infrastructure.cluster.x-k8s.io/v1alpha1", "VCluster").status, 0);
}

#[test]
fn a_no_break_space_is_named() {
    let paste = |text: &str| text.replace("kind: ", "kind:\u{a0}").replace("m: ", "m:\u{a0}");
    assert_error(paste, "no-break space");
}

#[test]
fn of_a_repeated_key_the_last_counts_or_it_is_named() {
    let repeat = |text: &str| {
        let line = text.lines().find(|line| line.ends_with("version: 1.30.5")).unwrap();
        text.replace(line, &format!("{}\n{line}", line.replace("1.30.5", "1.28.2")))
    };
    let [manifest, configuration, (command, table)] = samples();
    for (command, clean) in [manifest, configuration] {
        assert_eq!(result(run_on(command, repeat(&clean))), result(run_on(command, clean)));
    }
    run_on(command, repeat(&table)).assert_error("when.version`: duplicate");
    run_on("check -", MANIFEST.repeat(2)).assert_error("is a `---` missing?");
}

#[test]
fn unrendered_helm_says_to_render_it() {
    assert_error(
        |text| format!("{{{{- if .Values.on }}}}\n{text}{{{{- end }}}}\n"),
        "render it first",
    );
    assert_error(|text| text.replace("1.30.5", "\"{{ .Values.version }}\""), "render the template");
}

#[test]
fn lists_and_values_in_a_row() {
    let one = cluster("aws", "1.30.5");
    let two = seed();
    let untyped = one.clone().with(json!({ "apiVersion": null, "kind": null }));
    let typed_list =
        json!({ "items": [untyped], "kind": "ClusterList", "apiVersion": "kubermatic.k8c.io/v1" });
    let list = json!({ "apiVersion": "v1", "items": [one, two, one], "kind": "List" });
    let clean = check(&[one.clone(), two.clone()], "");
    for text in [format!("{one}{two} {one}"), format!("{typed_list}{two}"), list.to_string()] {
        assert_eq!(run_on("check - -o json", text), clean);
    }
}

#[test]
fn a_configuration_is_found_among_other_objects_and_counts_once() {
    let [_, (command, clean), _] = samples();
    let dump = format!("{MANIFEST}---\n{clean}---\n{clean}");
    assert_eq!(run_on(command, dump), run_on(command, clean));
}

#[test]
fn other_objects_are_skipped_and_counted() {
    let others = "---\napiVersion: v1\nkind: Secret\n---\napiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n---\nreplicas: 3\n";
    let report = run_on("check - -o json", [MANIFEST, others].concat());
    assert_eq!(
        report.json()["summary"],
        json!({ "clusters": 1, "skipped": 3, "ignored": 0, "searchedFiles": 1, "looseSettings": 0 })
    );
    run_on("check -", others).assert_error("nothing to judge");
}

#[test]
fn a_name_that_looks_like_a_huge_number_is_a_name() {
    let report = run_on("check - -o json", MANIFEST.replace("name: c", "name: 4e12345678"));
    assert_eq!(report.column("clusters", "name"), ["4e12345678"]);
}

#[test]
fn one_dump_as_yaml_and_as_json() {
    let without_places = |format: &str| {
        let report =
            run(&format!("check tests/data/sample-fleet.{format} -o markdown")).to_string();
        report
            .lines()
            .map(|line| line.split(", at tests/").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(without_places("json"), without_places("yaml"));
}
