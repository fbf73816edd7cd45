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
case $1 in
config) echo master; exit ;;
api-resources) file=$context/resources; error="dial https://me:s3cr3t@host: connection refused" ;;
get) file=$context/$2; error="Error from server (Forbidden)" ;;
esac
cat "$file" 2> /dev/null || { echo "$error" >&2; exit 1; }
"#;

fn servers() -> Scratch {
    let list = |item| json!({ "apiVersion": "v1", "items": [item], "kind": "List" }).to_string();
    let master = "secrets\npresets.kubermatic.k8c.io\nseeds.kubermatic.k8c.io\nkubermaticconfigurations.kubermatic.k8c.io\n";
    let folder = Scratch::with([
        ("kubectl", KUBECTL.into()),
        ("master/resources", master.into()),
        ("master/seeds.kubermatic.k8c.io", list(seed())),
        ("master/kubermaticconfigurations.kubermatic.k8c.io", list(configuration(json!({})))),
        ("eu/resources", "clusters.kubermatic.k8c.io\n".into()),
        ("eu/clusters.kubermatic.k8c.io", list(cluster("openstack", "1.28.2"))),
        ("locked/resources", "clusters.kubermatic.k8c.io\n".into()),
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

    let calls = std::fs::read_to_string(servers.0.path().join("calls")).unwrap();
    assert!(
        calls.lines().all(|call| call.starts_with("get ") || call.starts_with("api-resources "))
    );
    assert!(!calls.contains("secrets") && !calls.contains("presets"), "{calls}");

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
        ("plain", "no KKP or Cluster API resource type"),
    ] {
        live(&servers, &format!("check --context master --context {context}")).assert_error(error);
    }
    Run::of(Run::command("check --live").env("PATH", "/nowhere"))
        .assert_error("kubectl is not on the PATH");
}
