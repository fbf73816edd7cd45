//! Distributions: rows of the table, and what they imply.

use super::*;
use crate::support::{Run, Scratch, read, run, run_on};

fn with_plane(kind: &str, spec: Value) -> [Value; 2] {
    [cluster(kind, "AWSCluster"), object(kind, spec)]
}

#[test]
fn a_kind_that_no_row_describes_stays_unknown() {
    let report = report(&with_plane("NewControlPlane", json!({ "version": "v1.33.0" })), "");
    assert_eq!(json!([report["starts"], report["codes"]]), json!([null, ["undecided"]]));
}

/// A distribution whose arguments are a map with dashes in its keys, and which adds a flag itself.
const NEW_DISTRIBUTION: &str = r#"
format: ccm-gates/v1
platform: cluster-api
extends: built-in
distributions:
  new:
    implies:
      - { components: [kubelet], unless: { name: "" }, flags: "cloud-provider={name}", by: name }
      - { components: [api-server], when: { name: external }, version: "< 1.33", flags: cloud-provider=external }
kinds:
  NewControlPlane:
    role: control-plane
    distribution: new
    version: [version]
    syntax: flags
    components: { api-server: server.flags, kubelet/control-plane: kubelet.flags }
    settings: { name: { at: cloud } }
"#;

fn under_rules(table: &str, spec: Value, call: &str) -> Run {
    let objects = with_plane("NewControlPlane", spec.with(json!({ "version": "v1.33.0" })));
    Scratch::with([("ours.yaml", table.into()), ("c.json", json!(objects).to_string())]).run(call)
}

#[test]
fn a_new_distribution_is_rows_alone() {
    let remedies = |spec| {
        let report = under_rules(NEW_DISTRIBUTION, spec, "check c.json --rules ours.yaml -o json");
        (report.status, report.json()["findings"].to_string())
    };
    assert_eq!(remedies(json!({ "cloud": "external" })).0, 0);
    let (status, findings) = remedies(json!({ "cloud": "aws" }));
    assert!(status == 1 && findings.contains("in `spec.cloud`, set cloud-provider"), "{findings}");
    let (status, findings) =
        remedies(json!({ "server": { "flags": { "--cloud-provider": "external" } } }));
    assert!(
        status == 1 && findings.contains("in `spec.server.flags`, remove cloud-provider"),
        "{findings}"
    );
    assert_eq!(under_rules(NEW_DISTRIBUTION, json!({}), "rules lint ours.yaml").status, 0);
}

#[test]
fn a_mistyped_row_is_a_lint_and_leaves_its_clusters_unknown() {
    for (right, wrong) in [
        ("unless: { name", "unless: { nmae"),
        ("={name}", "={nmae}"),
        ("by: name", "by: nmae"),
        ("settings: { name", "settings: { nmae"),
    ] {
        let table = NEW_DISTRIBUTION.replace(right, wrong);
        let lint = under_rules(&table, json!({}), "rules lint ours.yaml");
        assert!(lint.status == 1 && lint.stdout.contains("`nmae`"), "{lint}");
        let report = under_rules(&table, json!({}), "check c.json --rules ours.yaml -o json");
        assert_eq!(report.codes(), ["undecided"], "{wrong}");
    }
}

#[test]
fn a_row_that_can_never_apply_is_a_lint() {
    for (right, wrong) in [
        ("NewControlPlane:", "NewControlPlane.example.org:"),
        ("role: control-plane", "role: configuration"),
        ("\"< 1.33\"", "\"< 1.33, > 1.34\""),
    ] {
        let lint =
            under_rules(&NEW_DISTRIBUTION.replace(right, wrong), json!({}), "rules lint ours.yaml");
        assert_eq!(lint.status, 1, "{lint}");
    }
}

#[test]
fn one_of_our_kinds_without_an_api_version_is_an_error() {
    for kind in [
        "Cluster",
        "KubeadmControlPlane",
        "MachineDeployment",
        "RKE2ControlPlane",
        "ClusterConfiguration",
    ] {
        run_on("check -", format!("kind: {kind}\nmetadata: {{ name: c }}"))
            .assert_error("`apiVersion`");
    }
}

#[test]
fn a_cluster_is_named_with_its_namespace() {
    let call = "explain a/demo tests/data/situations/answers/one-of-two-namespaces.yaml";
    let explained = run(call).stdout;
    assert!(
        explained.starts_with("Cluster a/demo") && !explained.contains("b/demo"),
        "{explained}"
    );
}

/// The objects of a case in `distributions.yaml`.
fn objects_of(case: &Value) -> String {
    let Some(plane) = case["plane"][0].as_str() else {
        return case["documents"].as_str().unwrap().into();
    };
    let kind = |versioned: &'_ str| versioned.split('@').next().unwrap().to_owned();
    let mut objects =
        vec![cluster(&kind(plane), "AWSCluster"), object(plane, case["plane"][1].clone())];
    if let Some(worker) = case["worker"][0].as_str() {
        let machine = json!({ "clusterName": "c", "version": case["plane"][1]["version"], "bootstrap": { "configRef": reference(&kind(worker)) } });
        objects.extend([object("Machine", machine), object(worker, case["worker"][1].clone())]);
    }
    json!(objects).to_string()
}

#[test]
fn each_gives_its_components_the_flags_that_it_really_does() {
    let cases: Vec<Value> = serde_saphyr::from_str(&read("tests/data/distributions.yaml")).unwrap();
    let wrong = cases.iter().filter_map(|case| {
        let target =
            case["target"].as_str().map_or_default(|target| format!("--target-version {target}"));
        let report = run_on(&format!("check - -o json {target}"), objects_of(case));
        let components =
            report.json()["clusters"][0]["components"].as_array().cloned().unwrap_or_default();
        let describe = |name: &String| {
            let component = components.iter().find(|component| component["name"] == *name)?;
            let provider = component["cloudProvider"]
                .as_str()
                .unwrap_or(if component["known"] == true { "-" } else { "?" });
            let fails = report.stdout.contains(&format!("\"{name} will not start at"));
            Some(format!("{provider}{}", if fails { "!" } else { "" }))
        };
        let given = Value::from_iter(
            case["gives"].as_object().unwrap().keys().map(|name| (name.clone(), describe(name))),
        );
        (given != case["gives"] || !report.stderr.is_empty())
            .then(|| format!("{given} for {case} {}\n", report.stderr))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

#[test]
fn a_remedy_names_the_field_in_the_distributions_terms() {
    for (name, target, field) in [
        ("rancher", "1.33", "`spec.rkeConfig.machineSelectorConfig[0].config.kube-apiserver-arg`"),
        ("rke2-in-tree", "1.27", "`spec.serverConfig.cloudProviderName`"),
        ("kamaji", "1.33", "`spec.apiServer.extraArgs`"),
    ] {
        let report = run(&format!(
            "check tests/data/situations/distributions/{name}.yaml --target-version {target} -o json"
        ));
        assert!(report.column("findings", "remedy")[0].to_string().contains(field), "{report}");
    }
}

#[test]
fn a_stub_that_turns_on_an_unknown_version_raises_nothing() {
    let container = json!({ "image": "hetznercloud/hcloud-cloud-controller-manager:v1.35.0" });
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "ccm" }, "spec": { "containers": [container] } });
    let files = json!([{ "path": "/var/lib/rancher/rke2/agent/pod-manifests/ccm.yaml", "content": pod.to_string() }]);
    let codes = |version| {
        let spec = json!({ "version": version, "serverConfig": { "cloudProviderName": "external" }, "files": files });
        report(&with_plane("RKE2ControlPlane", spec), "")["codes"].clone()
    };
    assert_eq!(
        [codes("v1.35.1"), codes("${VERSION}"), codes("v1.36.1")],
        [json!([]), json!([]), json!(["two-cloud-controllers"])]
    );
}
