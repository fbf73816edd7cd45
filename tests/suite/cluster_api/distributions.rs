//! Distributions: rows of the table, and what they imply.

use super::*;
use crate::support::{Scratch, read, run, run_on};

fn with_plane(kind: &str, spec: Value) -> [Value; 2] {
    [cluster(kind, "AWSCluster"), object(kind, spec)]
}

#[test]
fn a_kind_that_no_row_describes_stays_unknown() {
    let report = report(&with_plane("NewControlPlane", json!({ "version": "v1.33.0" })), "");
    assert_eq!(json!([report["starts"], report["codes"]]), json!([null, ["undecided"]]));
}

#[test]
fn a_new_distribution_is_rows_alone() {
    let table = "
        format: ccm-gates/v1
        platform: cluster-api
        extends: built-in
        kinds:
          NewControlPlane:
            role: control-plane
            version: [version]
            components: { api-server: { at: server.flags, syntax: loose } }";
    let objects = with_plane(
        "NewControlPlane",
        json!({ "version": "v1.33.0", "server": { "flags": ["cloud-provider=external"] } }),
    );
    let folder =
        Scratch::with([("ours.yaml", table.into()), ("c.json", json!(objects).to_string())]);
    let report = folder.run("check c.json --rules ours.yaml -o json");
    assert_eq!(report.codes(), ["will-not-start"]);
    assert!(report.stdout.contains("in `spec.server.flags`, remove cloud-provider"), "{report}");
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
            case["target"].as_str().map(|it| format!("--target-version {it}")).unwrap_or_default();
        let report = run_on(&format!("check - -o json {target}"), objects_of(case));
        let components =
            report.json()["clusters"][0]["components"].as_array().cloned().unwrap_or_default();
        let describe = |name: &String| {
            let component = components.iter().find(|it| it["name"] == *name)?;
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
    assert_eq!(String::from_iter(wrong), "");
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
