//! `doctor`, on dumps of a running cluster.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::objects::Edit;
use crate::support::{Scratch, read, run, run_on};

const SECRET: &str = "s3cr3t";

fn stuck_node(number: usize) -> Value {
    let taint = json!({ "key": "node.cloudprovider.kubernetes.io/uninitialized", "value": "true", "effect": "NoSchedule" });
    json!({
        "apiVersion": "v1", "kind": "Node", "metadata": { "name": format!("n{number}") },
        "spec": { "taints": [taint] }, "status": { "nodeInfo": { "kubeletVersion": "v1.33.1" } },
    })
}

fn pod(name: &str, image: &str) -> Value {
    let command = json!([
        name,
        "--cloud-provider=external",
        format!("--token={SECRET}"),
        format!("--cloud-config=https://a:{SECRET}@b")
    ]);
    let container = json!({ "name": name, "image": image, "command": command, "env": [{ "name": "KEY", "value": SECRET }] });
    let metadata = json!({ "name": name, "namespace": "kube-system", "labels": { "component": name }, "annotations": { "note": SECRET } });
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": { "containers": [container] } })
}

#[test]
fn the_likeliest_cause_comes_first_and_what_was_not_seen_last() {
    assert_snapshot!(run("doctor examples/running/stuck-nodes.yaml"));
}

#[test]
fn many_nodes_with_one_fault_are_one_finding() {
    let report =
        run_on("doctor - -o json", Value::from_iter((0..3000).map(stuck_node)).to_string());
    assert_eq!(report.codes(), ["node-uninitialized"]);
    assert!(report.stdout.contains("3000 Nodes") && report.stdout.len() < 4000, "{report}");
}

#[test]
fn a_support_bundle_has_bare_arrays_among_other_files() {
    let bare = stuck_node(0).with(json!({ "apiVersion": null, "kind": null }));
    let folder = Scratch::with([
        ("b/cluster-resources/nodes.json", json!([bare]).to_string()),
        ("b/version.json", "<html>".into()),
    ]);
    let report = folder.run("doctor b -o json");
    assert_eq!((report.status, report.codes()), (1, vec![json!("node-uninitialized")]));
}

#[test]
fn with_nothing_to_judge_it_fails() {
    run_on("doctor -", read("examples/fleet.yaml")).assert_error("neither a Node nor");
}

#[test]
fn no_credential_is_printed() {
    let ccm = pod(
        "openstack-cloud-controller-manager",
        "registry.k8s.io/provider-os/openstack-cloud-controller-manager:v1.29.0",
    );
    let config_map = json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "ccm" }, "data": { "a": ccm.to_string(), "key": SECRET } });
    let dump = json!([
        stuck_node(0),
        pod("kube-apiserver", "registry.k8s.io/kube-apiserver:v1.33.1"),
        ccm,
        config_map
    ]);
    let resources = json!({ "clusterSelector": { "matchExpressions": [{ "key": "a", "operator": "DoesNotExist" }] }, "resources": [{ "kind": "ConfigMap", "name": "ccm" }] });
    let set = json!({ "apiVersion": "addons.cluster.x-k8s.io/v1beta1", "kind": "ClusterResourceSet", "metadata": { "name": "s" }, "spec": resources });
    let manifests =
        format!("{}\n---\n{}", read("examples/cluster-api.yaml"), json!([set, config_map]));
    for format in ["table", "json", "sarif", "markdown"] {
        for run in [
            run_on(&format!("doctor - -o {format}"), dump.to_string()),
            run_on(&format!("check - -o {format}"), &manifests),
        ] {
            assert!(
                run.stdout.contains("ccm-version-skew") && !run.to_string().contains(SECRET),
                "{run}"
            );
        }
    }
    assert!(!run_on("explain edge -", &manifests).to_string().contains(SECRET));
}

/// The objects of a case in `ccms.yaml`.
fn objects_of(case: &Value) -> Value {
    let edited = |key: &str, object: Value| {
        case.get(key).cloned().map_or(object.clone(), |patch| object.with(patch))
    };
    let image = "registry.k8s.io/provider-os/openstack-cloud-controller-manager:v1.33.0";
    let container = edited(
        "container",
        json!({ "name": "ccm", "image": image, "args": ["--cluster-name=shop"] }),
    );
    let template = json!({ "spec": edited("pod", json!({ "containers": [container], "tolerations": [{ "operator": "Exists" }] })) });
    let named = |kind, name| json!({ "apiVersion": "v1", "kind": kind, "metadata": { "name": name, "namespace": "kube-system" } });
    let api_server = json!({ "name": "kube-apiserver", "image": "kube-apiserver:v1.33.0" });
    let always = [
        ("node", stuck_node(0).with(json!({ "spec": { "taints": null, "providerID": "1" } }))),
        ("api", pod("kube-apiserver", "").with(json!({ "spec": { "containers": [api_server] } }))),
        ("dns", named("Pod", "dns").with(json!({ "status": { "phase": "Running" } }))),
        (
            "ccm",
            named("DaemonSet", "ccm")
                .with(json!({ "spec": { "template": template }, "status": { "numberReady": 1 } })),
        ),
    ];
    let default = json!({ "metadata": { "annotations": { "storageclass.kubernetes.io/is-default-class": "true" } } });
    let on_request = [
        ("volume", named("PersistentVolume", "v")),
        ("drivers", named("CSINode", "n")),
        ("class", named("StorageClass", "s").with(default)),
    ];
    let all =
        always.into_iter().chain(on_request.into_iter().filter(|(key, _)| case.get(key).is_some()));
    all.map(|(key, object)| edited(key, object)).filter(|object| !object.is_null()).collect()
}

#[test]
fn each_finding_is_raised_where_it_is_due_and_nowhere_else() {
    let cases: Vec<Value> = serde_saphyr::from_str(&read("tests/data/ccms.yaml")).unwrap();
    let wrong = cases.iter().filter_map(|case| {
        let codes = json!(run_on("doctor - -o json", objects_of(case).to_string()).codes());
        (codes != case["finds"]).then(|| format!("{codes} for {case}\n"))
    });
    assert_eq!(wrong.collect::<String>(), "");
}

/// The CCM's pod, which has just crashed for the fifth time.
fn crashing_pod() -> Value {
    let ended = json!({ "terminated": { "exitCode": 1, "finishedAt": "2026-12-01T12:00:00Z" } });
    let status =
        json!({ "ready": true, "restartCount": 5, "state": { "running": {} }, "lastState": ended });
    pod("ccm-x7k2p", "registry.k8s.io/provider-aws/cloud-controller-manager:v1.33.0").with(json!({
        "spec": { "tolerations": [{ "operator": "Exists" }] },
        "status": { "phase": "Running", "containerStatuses": [status] },
    }))
}

/// As `kubectl cluster-info dump` prints it, with this log for the CCM.
fn cluster_dump(log: &str) -> String {
    let list = |kind: &str, item: Value| {
        format!("{:#}\n", json!({ "apiVersion": "v1", "kind": kind, "items": [item] }))
    };
    let block = |pod: &str, log: &str| {
        let title = format!("logs for container c of pod kube-system/{pod} ====");
        format!("==== START {title}\n{log}\n==== END {title}\n")
    };
    [
        list("NodeList", stuck_node(0)),
        list("PodList", crashing_pod()),
        block("ccm-x7k2p", log),
        block("other", "{ address already in use"),
        list("ServiceList", json!({ "metadata": { "name": "kubernetes" } })),
    ]
    .concat()
}

#[test]
fn a_cluster_dump_gives_the_same_cause_however_it_was_saved() {
    let dump = cluster_dump(&format!("no such host\nAuthentication failed for {SECRET}\nbye"));
    let marked = format!("\u{feff}{}", dump.replace('\n', "\r\n"));
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let left_open = dump.split_once("==== END").unwrap().0;
    let with_trailer = format!("# taken on Monday\n{dump}Cluster info dumped to standard output\n");
    for saved in [dump.as_bytes(), &utf16, left_open.as_bytes(), with_trailer.as_bytes()] {
        let report = run_on("doctor - -o json", saved);
        assert_eq!(report.status, 1, "{report}");
        assert_eq!(report.codes(), ["ccm-not-running", "node-uninitialized"]);
        assert_eq!(report.column("findings", "cause"), [json!("credentials"), Value::Null]);
        assert_eq!(report.column("findings", "follows")[1], "ccm-not-running");
        assert!(!report.to_string().contains(SECRET));
    }
}

#[test]
fn a_catalog_can_add_a_cause() {
    let catalog = "{ format: ccm-gates/v1, platform: ccm, extends: built-in, causes: [
        { cause: quota, lines: over quota, means: the project is full, remedy: ask for more }] }";
    let folder =
        Scratch::with([("ccm.yaml", catalog.into()), ("dump", cluster_dump("over quota"))]);
    let report = folder.run("doctor dump --rules ccm.yaml -o json");
    assert_eq!(report.column("findings", "cause")[0], "quota");
}

#[test]
fn a_log_is_known_by_its_extension_in_any_case() {
    let objects = json!([stuck_node(0), crashing_pod()]).to_string();
    let folder =
        Scratch::with([("all.json", &*objects), ("CCM.LOG", "dial tcp: lookup cloud: timeout")]);
    assert_eq!(folder.run("doctor all.json CCM.LOG -o json").column("findings", "cause")[0], "dns");
}

#[test]
fn an_archive_is_to_be_unpacked() {
    let folder = Scratch::with([("bundle.tar.gz", b"\x1f\x8b\x08\0")]);
    folder.run("doctor bundle.tar.gz").assert_error("unpack it");
}
