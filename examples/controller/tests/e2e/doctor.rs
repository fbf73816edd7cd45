//! `doctor --live`, with the real scheduler and controller manager as judges.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::servers::{Servers, eventually};

const UNINITIALIZED: &str = "node.cloudprovider.kubernetes.io/uninitialized";
const ROLE: &str = "node-role.kubernetes.io/control-plane";

fn workloads() -> Vec<Value> {
    let tolerations = [
        json!([]),
        json!([{ "operator": "Exists" }]),
        json!([{ "operator": "Exists", "effect": "NoExecute" }]),
        json!([{ "key": UNINITIALIZED, "operator": "Exists" }]),
        json!([{ "key": UNINITIALIZED, "value": "true", "effect": "NoSchedule" }]),
        json!([{ "key": UNINITIALIZED, "value": "false" }]),
        json!([{ "key": UNINITIALIZED }]),
    ];
    let requiring = |expression: Value| {
        let terms = json!({ "nodeSelectorTerms": [{ "matchExpressions": [expression] }] });
        json!({ "affinity": { "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": terms } } })
    };
    let placements = [
        json!({}),
        json!({ "nodeSelector": { ROLE: "" } }),
        json!({ "nodeSelector": { ROLE: "true" } }),
        requiring(json!({ "key": ROLE, "operator": "Exists" })),
        requiring(json!({ "key": ROLE, "operator": "In", "values": ["true"] })),
    ];
    let mut all = Vec::new();
    for tolerations in &tolerations {
        for placement in &placements {
            let name = format!("ccm-{}", all.len());
            let kind = ["Deployment", "DaemonSet"][all.len() % 2];
            let container = json!({ "name": "ccm", "image": "registry.k8s.io/provider-aws/cloud-controller-manager:v1.33.0" });
            let mut pod = placement.clone();
            pod["containers"] = json!([container]);
            pod["tolerations"] = tolerations.clone();
            let labels = json!({ "ccm": name });
            all.push(json!({
                "apiVersion": "apps/v1", "kind": kind, "metadata": { "name": name, "namespace": "kube-system" },
                "spec": { "selector": { "matchLabels": labels }, "template": { "metadata": { "labels": labels }, "spec": pod } },
            }));
        }
    }
    all
}

impl Servers {
    fn add_node(&self, name: &str, labels: Value, is_tainted: bool) {
        let status = json!({ "allocatable": { "pods": "100" }, "nodeInfo": { "kubeletVersion": "v1.33.0" } });
        self.create(&[json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": name, "labels": labels }, "status": status })]);
        // This also takes off the `not-ready` taint that every new Node gets.
        let taints: Vec<_> = is_tainted
            .then(|| json!({ "key": UNINITIALIZED, "value": "true", "effect": "NoSchedule" }))
            .into_iter()
            .collect();
        self.patch(&format!("node {name}"), json!({ "spec": { "taints": taints } }));
    }

    /// The workloads that have a pod on a Node.
    fn placed(&self) -> BTreeSet<String> {
        let pods = self.run(r#"kubectl get pods -n kube-system -o jsonpath='{range .items[?(@.spec.nodeName)]}{.metadata.labels.ccm} {end}'"#);
        pods.split_whitespace().map(String::from).collect()
    }

    fn said_to_be_unplaceable(&self) -> BTreeSet<String> {
        let report = self.json("ccm-check doctor --live --context doctor -o json");
        assert_eq!(report["errors"], json!([]));
        let findings = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|found| found["code"] == "ccm-cannot-schedule");
        findings
            .map(|found| found["message"].as_str().unwrap().split('`').nth(1).unwrap().into())
            .collect()
    }
}

#[test]
#[ignore = "needs Kubernetes' binaries on the PATH"]
fn with_the_least_role_it_says_of_no_placed_ccm_that_it_cannot_be() {
    let servers = Servers::start();
    let workloads = workloads();
    let options = "--kubeconfig kubeconfig --secure-port 0 --leader-elect=false";
    let _judges = [
        servers.spawn(&format!("kube-scheduler {options}")),
        servers.spawn(&format!("kube-controller-manager {options} --controllers daemonset,deployment,replicaset,serviceaccount")),
    ];
    servers.run(r#"kubectl create -f "$HERE/../running/role.yaml""#);
    servers.add_node("control", json!({ ROLE: "" }), true);
    servers.create(&workloads);

    // Each Node lets more of them land, and the last one all.
    for (node, labels, is_tainted) in [
        ("worker", json!({}), true),
        ("old", json!({ ROLE: "true" }), false),
        ("older", json!({ ROLE: "" }), false),
    ] {
        servers.add_node(node, labels, is_tainted);
        let unplaceable = servers.said_to_be_unplaceable();
        eventually("all others are placed", || {
            servers.placed().len() + unplaceable.len() >= workloads.len()
        });
        assert!(servers.placed().is_disjoint(&unplaceable), "{unplaceable:?}");
        assert_eq!(unplaceable.is_empty(), node == "older");
    }

    // A forbidden list hides nothing else.
    servers.run("kubectl delete rolebinding -n kube-system ccm-doctor");
    eventually("pods are forbidden", || {
        let report = servers.json("ccm-check doctor --live --context doctor -o json");
        report["errors"].to_string().contains("cannot list pods")
            && report["clusters"][0]["ccm"]["provider"] == "aws"
    });
}

#[test]
#[ignore = "needs Kubernetes' binaries on the PATH"]
fn with_the_wider_role_it_names_causes_from_events_and_logs() {
    let servers = Servers::start();
    let _manager = servers.spawn(
        "kube-controller-manager --kubeconfig kubeconfig --secure-port 0 --leader-elect=false \
         --controllers daemonset",
    );
    servers.run(r#"kubectl create -f "$HERE/../running/role.yaml""#);
    servers.add_node("control", json!({ ROLE: "" }), true);
    // With no ServiceAccount, the real controller can make no pod, and says so only in an event.
    let tolerant = |workload: &Value| {
        let tolerations = &workload["spec"]["template"]["spec"]["tolerations"];
        workload["kind"] == "DaemonSet" && *tolerations == json!([{ "operator": "Exists" }])
    };
    servers.create(&[workloads().into_iter().find(tolerant).unwrap()]);

    let doctor = "ccm-check doctor --live --context doctor -o json";
    let least = servers.json(doctor);
    assert_eq!(least["errors"], json!([]));
    assert!(least["clusters"][0]["unchecked"].to_string().contains("events"), "{least}");

    servers.run(r#"kubectl create -f "$HERE/../running/wider-role.yaml""#);
    eventually("the event is read", || servers.json(doctor)["findings"][0]["cause"] == "no-pod");

    // No kubelet runs here, so the pod's status is written by hand, and a script gives its log.
    servers.run("kubectl create serviceaccount -n kube-system default");
    let find_pod = || servers.run("kubectl get pods -n kube-system -o name");
    eventually("the pod is made", || !find_pod().is_empty());
    let waiting = json!({ "waiting": { "reason": "CrashLoopBackOff" } });
    let crashing = json!({ "name": "ccm", "image": "", "imageID": "", "ready": false, "restartCount": 5, "state": waiting });
    let pod = format!("{} -n kube-system --subresource status", find_pod().trim());
    servers.patch(&pod, json!({ "status": { "containerStatuses": [crashing] } }));
    let kubectl = servers.run("command -v kubectl");
    let stand_in = format!(
        "#!/bin/sh\n[ $1 = logs ] && exec echo 'Authentication failed: s3cr3t'\nexec {} \"$@\"\n",
        kubectl.trim()
    );
    servers.write("kubectl", &stand_in);
    let report = servers.json(&format!("chmod +x kubectl; PATH=$PWD:$PATH {doctor}"));
    assert_eq!(report["findings"][0]["cause"], "credentials", "{report}");
    assert!(!report.to_string().contains("s3cr3t"));
}
