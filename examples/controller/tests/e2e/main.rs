//! The controller and `ccm-check`, against a real API server. `cargo build` must come first.

mod doctor;
mod history;
mod servers;

use serde_json::{Value, json};

use servers::{Servers, eventually};

// The clusters of the example manifests.
const AWS: &str = "k7wq2m9xpd";
const AZURE: &str = "t4zn8c5rbh";
const HETZNER: &str = "d2gx7p4nqm";
const CLUSTERS: usize = 6;

const GATE: &str = "gates.ccm.example.org/external-ccm";
const REMEDY: &str = "gates.ccm.example.org/external-ccm.remedy";

impl Servers {
    /// With the example fleet.
    fn with_fleet() -> Self {
        let servers = Self::start();
        servers.run(
            r#"kubectl create -f "$HERE/tests/e2e/crds.yaml"
            kubectl wait --for condition=Established crd --all
            kubectl create namespace kubermatic
            kubectl create -f "$HERE/../fleet.yaml" -f "$HERE/../stuck.yaml""#,
        );
        servers
    }

    fn cluster(&self, name: &str) -> Value {
        serde_json::from_str(&self.run(&format!("kubectl get cluster {name} -o json"))).unwrap()
    }

    fn patch(&self, object: &str, patch: Value) {
        self.run(&format!("kubectl patch -n kubermatic {object} --type merge -p '{patch}'"));
    }

    fn resource_versions(&self) -> String {
        self.run("kubectl get clusters -o jsonpath='{.items[*].metadata.resourceVersion}'")
    }

    #[track_caller]
    fn await_answer(&self, name: &str, answer: &str) {
        eventually(&format!("external-ccm is {answer} for {name}"), || {
            let annotation = &self.cluster(name)["metadata"]["annotations"][GATE];
            annotation.as_str().is_some_and(|text| text.starts_with(answer))
        });
    }

    /// Does something, then waits until the controller has logged these words for so many clusters.
    #[track_caller]
    fn await_log<T>(&self, words: &str, clusters: usize, cause: impl FnOnce() -> T) -> T {
        let seen = self.log("controller").len();
        let result = cause();
        eventually(words, || {
            let log = self.log("controller");
            let lines = log[seen..].lines().filter_map(|line| line.split_once(words));
            let names = lines.map(|(before, _)| before.rsplit(' ').next());
            std::collections::HashSet::<_>::from_iter(names).len() >= clusters
        });
        result
    }
}

fn hetzner_network(name: &str) -> Value {
    json!({ "spec": { "datacenters": { "hetzner-fsn1": { "spec": { "hetzner": { "network": name } } } } } })
}

fn unsupported(version: &str) -> Value {
    let entry = json!({ "provider": "aws", "version": version, "condition": "always", "operation": "SUPPORT" });
    json!({ "spec": { "versions": { "providerIncompatibilities": [entry] } } })
}

#[test]
#[ignore = "needs Kubernetes' binaries on the PATH"]
fn the_controller_publishes_and_migrates() {
    let servers = Servers::with_fleet();
    servers.run(&format!("kubectl annotate cluster {HETZNER} example.org/owner=team"));

    // The first reconcile publishes, and the next changes nothing.
    let controller = servers.await_log(": up to date", CLUSTERS, || servers.spawn("controller"));
    servers.await_answer(HETZNER, "no");
    assert!(servers.cluster(HETZNER)["metadata"]["annotations"][REMEDY].is_string());
    let settled = servers.resource_versions();
    servers.await_log(": up to date", CLUSTERS, || {
        servers.run("kubectl annotate -n kubermatic seed europe example.org/touched=yes")
    });
    assert_eq!(servers.resource_versions(), settled);

    // Nor does a restart.
    drop(controller);
    servers.write("controller.log", "");
    let _controller = servers.await_log(": up to date", CLUSTERS, || servers.spawn("controller"));
    assert_eq!(servers.resource_versions(), settled);

    // An edit of the Seed flips a decision. Our stale annotation goes, and another's stays.
    servers.patch("seed europe", hetzner_network("shared"));
    servers.await_answer(HETZNER, "yes");
    let annotations = &servers.cluster(HETZNER)["metadata"]["annotations"];
    assert_eq!(
        [&annotations[REMEDY], &annotations["example.org/owner"]],
        [&Value::Null, &json!("team")]
    );

    // A new configuration counts, and a faulty one does not.
    servers.patch("kubermaticconfiguration kubermatic", unsupported("1.30.*"));
    servers.await_answer(AWS, "no");
    servers.await_log("keeping the last good", 1, || {
        servers.patch("kubermaticconfiguration kubermatic", unsupported("soon"));
    });
    servers.patch("seed europe", hetzner_network(""));
    servers.await_answer(HETZNER, "no");
    servers.await_answer(AWS, "no");

    // The label starts a documented migration, and no mere switch.
    servers.patch("seed europe", hetzner_network("shared"));
    servers.await_answer(HETZNER, "yes");
    let in_tree = servers.cluster(HETZNER)["spec"].clone();
    servers.run(&format!("kubectl label cluster {HETZNER} {AZURE} ccm.example.org/migrate=true"));
    eventually("it migrates", || {
        servers.cluster(AZURE)["spec"]["features"]["externalCloudProvider"] == true
    });
    servers.await_log(": up to date", CLUSTERS, || {
        servers.patch("seed europe", hetzner_network("other"))
    });
    assert_eq!(
        servers.cluster(AZURE)["metadata"]["annotations"]["csi-migration.k8c.io/migration-needed"],
        ""
    );
    assert_eq!(servers.cluster(HETZNER)["spec"], in_tree);

    // Under a default template that switches, not even an annotation is written.
    let template = json!({
        "apiVersion": "kubermatic.k8c.io/v1",
        "kind": "ClusterTemplate",
        "metadata": { "name": "defaults", "labels": { "scope": "seed" } },
        "spec": { "features": { "externalCloudProvider": true } },
    });
    servers.run(&format!("echo '{template}' | kubectl create -f -"));
    let before = servers.cluster(HETZNER);
    let mut edit = hetzner_network("");
    edit["spec"]["defaultClusterTemplate"] = json!("defaults");
    servers.await_log(&format!("{HETZNER}: left alone"), 1, || servers.patch("seed europe", edit));
    assert_eq!(servers.cluster(HETZNER), before);
}

#[test]
#[ignore = "needs Kubernetes' binaries on the PATH"]
fn ccm_check_reads_the_live_fleet_and_its_commands_work() {
    let servers = Servers::with_fleet();
    let json = |command: &str| {
        let output = servers.attempt(&format!("ccm-check {command} --live -o json"));
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let outcome = |name: &str| {
        let plans = json("plan")["plans"].clone();
        plans.as_array().unwrap().iter().find(|plan| plan["name"] == name).unwrap()["outcome"]
            .clone()
    };

    let untouched = servers.resource_versions();
    let report = json("check --target-version 1.31");
    assert_eq!(report["kkp"]["release"], "2.26");
    assert_eq!([&report["summary"]["clusters"], &report["summary"]["blocked"]], [CLUSTERS, 2]);
    assert!(servers.run("ccm-check explain billing --live").contains("at context admin"));
    assert_eq!(servers.resource_versions(), untouched);

    // The commands go to the context that they were planned from, whatever the current one is.
    assert_eq!(outcome(AZURE), "updated");
    let plan = String::from_utf8(servers.attempt("ccm-check plan --live").stdout).unwrap();
    servers
        .run(&format!("kubectl config use-context down\n{plan}\nkubectl config use-context admin"));
    assert_eq!(outcome(AZURE), "unchanged");

    for (context, cause) in [("guest", "forbidden"), ("down", "refused")] {
        let output = servers.attempt(&format!("ccm-check check --live --context {context}"));
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && error.contains(cause), "{error}");
    }
}

#[test]
#[ignore = "needs Kubernetes' binaries on the PATH"]
fn the_commands_of_a_runbook_end_its_first_phase() {
    let servers = Servers::with_fleet();
    let first_phase = || {
        servers.json("ccm-check runbook --live --to-kkp 2.27 -o json")["phases"][0]["clusters"]
            .clone()
    };
    assert_eq!(first_phase()[0]["name"], AZURE);

    let runbook = servers.attempt("ccm-check runbook --live --to-kkp 2.27 -o markdown").stdout;
    let runbook = String::from_utf8(runbook).unwrap();
    for command in runbook.lines().map(str::trim).filter(|line| line.starts_with("kubectl")) {
        if let Some((_, condition)) = command.split_once("jsonpath={.") {
            // In KKP's place, bring about what is waited for.
            let (path, value) = condition.split_once("'").unwrap().0.split_once("}=").unwrap();
            let status = path.rsplit('.').fold(json!(value), |inner, key| json!({ key: inner }));
            servers.patch(&format!("cluster {}", command.split(' ').nth(3).unwrap()), status);
        }
        servers.run(command);
    }
    assert_eq!(first_phase(), json!([]));
}
