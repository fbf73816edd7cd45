//! `--live`, against a stand-in for kubectl. The controller's end-to-end test uses the real one.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::objects::{cluster, configuration, seed};
use crate::support::{Run, Scratch};

/// Logs its calls, and answers from the files `CONTEXT/RESOURCE`.
const KUBECTL: &str = r#"#!/bin/sh
echo "$*" >> calls
for context; do :; done
case $context in
stalled) printf 'Open https://login to go on: ' >&2; (sleep 2; touch survived) & exec sleep 60 ;;
partial) [ $1 = get ] || echo "E0101 couldn't get resource list for cluster.x-k8s.io/v1beta1" >&2 ;;
esac
case $1 in
config) echo master; exit ;;
api-resources) file=$context/resources; error="dial https://me:s3cr3t@host: connection refused" ;;
get) file=$context/$2; error="Error from server (Forbidden)" ;;
esac
cat "$file" 2> /dev/null || { echo "$error" >&2; exit 1; }
"#;

const CAPI: &str = "cluster.x-k8s.io";
const PLANE: &str = "KubeadmControlPlane";

fn servers() -> Scratch {
    let list = |item| json!({ "apiVersion": "v1", "items": [item], "kind": "List" }).to_string();
    let master = "secrets\npresets.kubermatic.k8c.io\nseeds.kubermatic.k8c.io\nkubermaticconfigurations.kubermatic.k8c.io\n";
    let capi = |group, kind, spec| json!({ "apiVersion": format!("{group}{CAPI}/v1beta1"), "kind": kind, "metadata": { "name": "c", "namespace": "n" }, "spec": spec });
    let resources =
        json!([{ "kind": "ConfigMap", "name": "ccm" }, { "kind": "Secret", "name": "key" }]);
    let folder = Scratch::with([
        ("kubectl", KUBECTL.into()),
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
    ]);
    std::fs::set_permissions(folder.0.path().join("kubectl"), PermissionsExt::from_mode(0o755))
        .unwrap();
    folder
}

fn live(servers: &Scratch, arguments: &str) -> Run {
    let path = format!("{}:/usr/bin:/bin", servers.0.path().display());
    Run::of(Run::command(&format!("{arguments} --live")).current_dir(&servers.0).env("PATH", path))
}

/// One test, since a script cannot be run while another thread's child holds it open.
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
