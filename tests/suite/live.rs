//! `--live`, against a stand-in for kubectl. The controller's end-to-end test uses the real one.
#![cfg(unix)]

use serde_json::json;

use crate::support::objects::{cluster, configuration, seed};
use crate::support::{Run, Scratch, read};

const CAPI: &str = "cluster.x-k8s.io";
const PLANE: &str = "KubeadmControlPlane";

fn servers() -> Scratch {
    let list = |item| json!({ "apiVersion": "v1", "items": [item], "kind": "List" }).to_string();
    let master = "secrets\npresets.kubermatic.k8c.io\nseeds.kubermatic.k8c.io\nkubermaticconfigurations.kubermatic.k8c.io\n";
    let capi = |group, kind, spec| json!({ "apiVersion": format!("{group}{CAPI}/v1beta1"), "kind": kind, "metadata": { "name": "c", "namespace": "n" }, "spec": spec });
    let resources =
        json!([{ "kind": "ConfigMap", "name": "ccm" }, { "kind": "Secret", "name": "key" }]);
    Scratch::with([
        ("master/resources", master.into()),
        ("master/seeds.kubermatic.k8c.io", list(seed())),
        ("master/kubermaticconfigurations.kubermatic.k8c.io", list(configuration(json!({})))),
        ("eu/resources", "clusters.kubermatic.k8c.io\n".into()),
        ("eu/clusters.kubermatic.k8c.io", list(cluster("openstack", "1.28.2"))),
        ("locked/resources", "clusters.kubermatic.k8c.io\n".into()),
        ("partial/resources", "seeds.kubermatic.k8c.io\n".into()),
        ("partial/seeds.kubermatic.k8c.io", list(seed())),
        (
            "a/resources",
            format!("clusters.{CAPI}\nclusterresourcesets.addons.{CAPI}\nconfigmaps\n"),
        ),
        (
            "a/clusters.cluster.x-k8s.io",
            list(capi("", "Cluster", json!({ "controlPlaneRef": { "kind": PLANE, "name": "c" } }))),
        ),
        (
            "a/clusterresourcesets.addons.cluster.x-k8s.io",
            list(capi("addons.", "ClusterResourceSet", json!({ "resources": resources }))),
        ),
        ("b/resources", format!("kubeadmcontrolplanes.controlplane.{CAPI}\n")),
        (
            "b/kubeadmcontrolplanes.controlplane.cluster.x-k8s.io",
            list(capi("controlplane.", PLANE, json!({ "version": "v1.32.0" }))),
        ),
        ("plain/resources", "pods\n".into()),
    ])
}

fn live(servers: &Scratch, arguments: &str) -> Run {
    servers.run_with_stand_ins(&format!("{arguments} --live"))
}

#[test]
fn contexts_merge_into_one_fleet_and_failures_say_which() {
    let servers = servers();
    let plan = live(&servers, "plan --context master --context eu");
    assert!(plan.stdout.contains("KKP 2.26") && plan.stdout.contains("' --context eu\n"), "{plan}");
    assert_eq!(plan.status, 0);

    // No server lends another an object, and a ConfigMap that is forbidden is only a note.
    let apart = live(&servers, "check -o json --context a --context b");
    assert_eq!(
        (apart.codes(), &*apart.stderr),
        (["ccm-not-seen", "undecided", "not-checked"].map(|code| json!(code)).into(), "")
    );
    let calls = std::fs::read_to_string(servers.0.path().join("calls")).unwrap();
    assert!(
        calls.lines().all(|call| call.starts_with("get ") || call.starts_with("api-resources "))
    );
    assert!(
        calls.matches("configmaps").eq(calls.matches("configmaps/ccm ").map(|_| "configmaps"))
            && !calls.contains("secrets")
            && !calls.contains("presets"),
        "{calls}"
    );

    assert_eq!(live(&servers, "check -o json").json()["kkp"]["release"], "2.26");
    for (context, error) in [
        (
            "locked",
            "context locked: error: cannot list clusters.kubermatic.k8c.io: Error from server (Forbidden)",
        ),
        (
            "down",
            "context down: error: cannot ask the server for its resource types: dial https://host: connection refused",
        ),
        ("partial", "cannot ask the server for its resource types"),
        ("stalled --timeout 1", "Open https://login to go on: context stalled: error: cannot ask"),
        ("plain", "no KKP or Cluster API resource type"),
    ] {
        live(&servers, &format!("check --context master --context {context}")).assert_error(error);
    }
    // What the stalled kubectl had started has ended with it.
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert!(!servers.0.path().join("survived").exists());

    Run::of(Run::command("check --live").env("PATH", "/nowhere"))
        .assert_error("kubectl is not on the PATH");
}

#[test]
fn doctor_reads_a_log_only_where_there_is_a_symptom_and_a_role_allows_it() {
    let objects: serde_json::Value =
        serde_json::from_str(&read("tests/data/situations/causes/named-log/objects.json")).unwrap();
    let list = |kind: &str| {
        let items = objects["items"].as_array().unwrap().iter().filter(|item| item["kind"] == kind);
        json!({ "apiVersion": "v1", "kind": "List", "items": items.collect::<Vec<_>>() })
            .to_string()
    };
    let doctor = |pods: &str, log: Option<&str>| {
        let lists = [
            ("c/nodes", "Node"),
            ("c/pods", pods),
            ("c/deployments.apps", "none"),
            ("c/daemonsets.apps", "none"),
            ("c/persistentvolumes", "none"),
            ("c/storageclasses.storage.k8s.io", "none"),
            ("c/csinodes.storage.k8s.io", "none"),
            ("c/csidrivers.storage.k8s.io", "none"),
        ];
        let files = lists.map(|(file, kind)| (file, list(kind)));
        let server = Scratch::with(files.into_iter().chain(log.map(|log| ("c/log", log.into()))));
        let report = live(&server, "doctor -o json --context c");
        assert_eq!(report.stderr, "");
        (report, std::fs::read_to_string(server.0.path().join("calls")).unwrap())
    };

    let (with_log, calls) = doctor("Pod", Some("Authentication failed: s3cr3t"));
    assert_eq!(with_log.column("findings", "cause")[0], "credentials");
    assert!(calls.contains("--previous=true") && !with_log.stdout.contains("s3cr3t"));

    let (least_role, _) = doctor("Pod", None);
    assert_eq!(least_role.codes()[0], "ccm-not-running");
    assert!(least_role.column("clusters", "unchecked")[0].to_string().contains("logs"));

    assert!(!doctor("none", Some("")).1.contains("logs"));
}
