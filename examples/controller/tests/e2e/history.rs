//! Kubernetes' history, against the real binaries and as an admission policy.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::servers::{Servers, eventually};

/// A component, a flag and its value.
type Setting = [String; 3];

fn recorded() -> (Vec<Value>, Vec<Setting>) {
    let flags: Value =
        serde_json::from_str(include_str!("../../../../tests/data/conformance/flags.json"))
            .unwrap();
    let setting = |case: &Value| {
        ["component", "name", "value"].map(|key| case[key].as_str().unwrap().to_owned())
    };
    (
        flags["versions"].as_array().unwrap().clone(),
        flags["cases"].as_array().unwrap().iter().map(setting).collect(),
    )
}

fn control_plane(
    number: usize,
    api_version: &str,
    version: &Value,
    settings: &[&Setting],
) -> Value {
    let mut block = json!({});
    for [component, name, value] in settings {
        let arguments = match component.as_str() {
            "api-server" => &mut block["clusterConfiguration"]["apiServer"]["extraArgs"],
            "controller-manager" => {
                &mut block["clusterConfiguration"]["controllerManager"]["extraArgs"]
            }
            "scheduler" => &mut block["clusterConfiguration"]["scheduler"]["extraArgs"],
            _ => {
                &mut block[["initConfiguration", "joinConfiguration"][number % 2]]["nodeRegistration"]
                    ["kubeletExtraArgs"]
            }
        };
        match (api_version, json!({ "name": name, "value": value })) {
            ("v1beta1", _) => arguments[name] = json!(value),
            (_, argument) => {
                *arguments =
                    arguments.as_array().into_iter().flatten().cloned().chain([argument]).collect()
            }
        }
    }
    json!({
        "apiVersion": format!("controlplane.cluster.x-k8s.io/{api_version}"), "kind": "KubeadmControlPlane",
        "metadata": { "name": format!("c{number}") }, "spec": { "version": version, "kubeadmConfigSpec": block },
    })
}

impl Servers {
    /// The names of those that `ccm-check` says nothing stops.
    fn starting(&self, planes: &[Value]) -> BTreeSet<String> {
        let cluster = |plane: &Value| {
            let spec = json!({ "controlPlaneRef": { "kind": "KubeadmControlPlane", "name": plane["metadata"]["name"] } });
            json!({ "apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster", "metadata": plane["metadata"], "spec": spec })
        };
        self.write(
            "planes.json",
            &Value::from_iter(planes.iter().map(cluster).chain(planes.iter().cloned())).to_string(),
        );
        let report = self.json("ccm-check check planes.json -o json");
        let starting = report["clusters"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["gates"]["starts"]["answer"] == true);
        starting.map(|cluster| cluster["name"].as_str().unwrap().into()).collect()
    }

    fn admitted(&self, planes: &[Value]) -> BTreeSet<String> {
        self.write(
            "list.json",
            &json!({ "apiVersion": "v1", "kind": "List", "items": planes }).to_string(),
        );
        let output =
            self.attempt("kubectl create --dry-run=server --validate=false -o name -f list.json");
        let refusals = String::from_utf8(output.stderr).unwrap();
        assert!(refusals.lines().all(|line| line.contains("denied request: at ")), "{refusals}");
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(|line| line.rsplit('/').next().unwrap().into())
            .collect()
    }

    /// Each binary lacks a file that it needs, so it ends right after it has judged its flags.
    fn binary_accepts(&self, [component, name, value]: &Setting) -> bool {
        let command = match component.as_str() {
            "api-server" => "kube-apiserver --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --cert-dir unused".into(),
            "kubelet" => "kubelet --kubeconfig absent --root-dir unused --cert-dir unused --container-runtime-endpoint unix://$PWD/absent".into(),
            other => format!("kube-{other} --kubeconfig absent --secure-port 0"),
        };
        let output = self.attempt(&format!("{command} '--{name}={value}' 2>&1"));
        let refusals = [
            "unknown flag",
            "bad flag syntax",
            "unrecognized feature gate",
            "cannot set feature gate",
            "is unknown",
            "not in the list of known",
            "cannot enable",
            "cannot be set",
        ];
        let output = String::from_utf8(output.stdout).unwrap();
        !refusals.iter().any(|refusal| output.contains(refusal))
    }
}

#[test]
#[ignore = "needs Kubernetes' binaries on the PATH"]
fn the_history_agrees_with_the_installed_binaries() {
    let (servers, (_, mut settings)) = (Servers::none(), recorded());
    // An in-tree provider would call its cloud's metadata address.
    let names_a_provider =
        |name: &str| ["provider", "volume-plugin"].iter().any(|end| name.ends_with(end));
    settings
        .retain(|[_, name, value]| !names_a_provider(name) || ["", "external"].contains(&&**value));
    let version = json!(servers.run("kube-apiserver --version").trim().rsplit(' ').next());
    let planes: Vec<_> = settings
        .iter()
        .enumerate()
        .map(|(number, it)| control_plane(number, "v1beta1", &version, &[it]))
        .collect();
    let starting = servers.starting(&planes);
    let differing = settings.iter().enumerate().filter(|(number, it)| {
        servers.binary_accepts(it) != starting.contains(&format!("c{number}"))
    });
    assert_eq!(differing.collect::<Vec<_>>(), []);
    assert!(!starting.is_empty() && starting.len() < settings.len());
}

#[test]
#[ignore = "needs Kubernetes' binaries on the PATH"]
fn the_policy_agrees_with_starts() {
    let (servers, (versions, settings)) = (Servers::with_fleet(), recorded());
    servers.run("ccm-check policy --action deny | kubectl create -f -");
    let fatal = ["api-server", "cloud-provider", "external"].map(String::from);
    eventually("the policy holds", || {
        servers.admitted(&[control_plane(0, "v1beta1", &json!("v1.33.0"), &[&fatal])]).is_empty()
    });

    let mut planes = Vec::new();
    for (place, setting) in settings.iter().enumerate() {
        for version in &versions {
            planes.push(control_plane(planes.len(), "v1beta1", version, &[setting]));
        }
        // Mixes, in which a repeated flag or a gate may qualify another.
        for (api_version, stride) in
            [("v1beta1", 7), ("v1beta2", 1), ("v1beta2", 3), ("v1beta2", 61)]
        {
            let version = json!(format!("v1.{}.1", 25 + planes.len() % 13));
            planes.push(control_plane(
                planes.len(),
                api_version,
                &version,
                &[setting, &settings[(place + stride) % settings.len()]],
            ));
        }
    }
    let differing = &servers.admitted(&planes) ^ &servers.starting(&planes);
    let differing = planes
        .iter()
        .filter(|plane| differing.contains(plane["metadata"]["name"].as_str().unwrap()));
    assert_eq!(differing.map(Value::to_string).collect::<Vec<_>>(), [""; 0]);

    // Many gates stay within the server's limit on cost, and either order of a repeated flag counts.
    let setting =
        |component: &str, name: &str, value: &str| [component, name, value].map(String::from);
    let gates: Vec<_> =
        (0..300).map(|number| format!("SomeFeatureGateWithALongName{number}=true")).collect();
    let many = ["api-server", "controller-manager", "kubelet"]
        .map(|name| setting(name, "feature-gates", &gates.join(",")));
    let repeated =
        ["external", "aws"].map(|name| setting("controller-manager", "cloud-provider", name));
    let planes = [
        control_plane(0, "v1beta2", &json!("v1.34.1"), &many.each_ref()),
        control_plane(1, "v1beta2", &json!("v1.34.1"), &repeated.each_ref()),
        control_plane(2, "v1beta2", &json!("v1.31.1"), &repeated.each_ref()),
    ];
    assert_eq!(servers.admitted(&planes), ["c0", "c2"].map(String::from).into());

    // The upgrade is stopped, with the component, the flag and the edit.
    servers.create(&[control_plane(0, "v1beta1", &json!("v1.32.0"), &[&fatal])]);
    let refusal = servers.attempt(r#"kubectl patch kubeadmcontrolplane c0 --type merge -p '{"spec":{"version":"v1.33.0"}}'"#).stderr;
    let refusal = String::from_utf8(refusal).unwrap();
    assert!(
        ["api-server", "cloud-provider", "remove"].iter().all(|word| refusal.contains(word)),
        "{refusal}"
    );
}
