//! Kubernetes' history of cloud flags.

use super::*;

const OFF: &str = "DisableCloudProviders=false";
const BOTH_OFF: &str = "DisableCloudProviders=false,DisableKubeletCloudCredentialProviders=false";

#[track_caller]
fn assert_fails_from(component: &str, provider: Option<&str>, gates: &str, minor: Option<&str>) {
    let arguments = json!({}).with(json!({ "cloud-provider": provider, "feature-gates": gates }));
    let report = report(&plain("v1.24.0", kubeadm(component, arguments)), "");
    assert_eq!(report["failsFrom"].as_str(), minor, "{component} {provider:?} {gates}");
}

#[test]
fn the_kubelet_and_the_controller_manager() {
    for component in ["kubelet", "controllerManager"] {
        for (provider, plain, rescued) in [
            ("openstack", "1.26", "1.26"),
            ("aws", "1.27", "1.27"),
            ("azure", "1.29", "1.30"),
            ("vsphere", "1.29", "1.30"),
            ("gce", "1.29", "1.31"),
        ] {
            assert_fails_from(component, Some(provider), "", Some(plain));
            assert_fails_from(component, Some(provider), OFF, Some(rescued));
        }
        assert_fails_from(component, Some("external"), "", None);
        assert_fails_from(component, None, "", None);
    }
}

#[test]
fn the_api_server() {
    assert_fails_from("apiServer", Some("openstack"), "", Some("1.29"));
    assert_fails_from("apiServer", Some("gce"), OFF, Some("1.29"));
    assert_fails_from("apiServer", Some("gce"), BOTH_OFF, Some("1.31"));
    assert_fails_from("apiServer", Some("external"), "", Some("1.33"));
    assert_fails_from("apiServer", Some("external"), OFF, Some("1.29"));
    assert_fails_from("apiServer", Some(""), "", Some("1.33"));
    assert_fails_from("apiServer", None, "", None);
}

#[test]
fn the_feature_gates_are_locked_and_then_removed() {
    assert_fails_from("kubelet", None, OFF, Some("1.31"));
    assert_fails_from("kubelet", None, "Other=true, DisableCloudProviders=true", Some("1.33"));
}

#[test]
fn cloud_config_goes_too() {
    for (component, minor) in
        [("apiServer", Some("1.33")), ("kubelet", Some("1.34")), ("controllerManager", None)]
    {
        let objects = plain("v1.30.0", kubeadm(component, json!({ "cloud-config": "/etc/c" })));
        assert_eq!(report(&objects, "")["failsFrom"].as_str(), minor);
    }
}

#[test]
fn starts_goes_by_the_version_or_the_target() {
    let judge = |version, options| {
        let block = kubeadm("controllerManager", json!({ "cloud-provider": "aws" }));
        let report = report(&plain(version, block), options);
        json!([report["starts"], report["codes"]])
    };
    assert_eq!(judge("v1.26.9", ""), json!([true, ["fails-on-upgrade"]]));
    assert_eq!(judge("v1.27.0-rc.1", ""), json!([false, ["will-not-start"]]));
    assert_eq!(judge("v1.26.9", "--target-version 1.27"), json!([false, ["will-not-start"]]));
    assert_eq!(judge("${VERSION}", ""), json!([null, ["may-not-start"]]));
    assert_eq!(report(&plain("${VERSION}", json!({})), "")["starts"], true);
}

#[test]
fn kubelets_that_disagree() {
    let objects = plain("v1.30.0", kubeadm("kubelet", json!({ "cloud-provider": "external" })));
    assert_eq!(report(&objects, "")["codes"], json!(["kubelets-disagree", "ccm-not-seen"]));
}

#[test]
fn arguments_as_a_list() {
    let list = json!([{ "name": "v", "value": "2" }, { "name": "cloud-provider", "value": "gce" }]);
    assert_eq!(report(&plain("v1.29.0", kubeadm("apiServer", list)), "")["starts"], false);
}

#[test]
fn a_wrong_case_gets_the_right_spelling() {
    let objects = plain("v1.30.0", kubeadm("kubelet", json!({ "cloud-provider": "External" })));
    check(&objects, "").assert_error("spelled `external`");
}

#[test]
fn each_storage_and_credential_gate_has_its_minor() {
    for (gate, minor) in [
        ("KubeletCredentialProviders=true", "1.28"),
        ("CSIMigrationRBD=false", "1.31"),
        ("InTreePluginRBDUnregister=true", "1.31"),
        ("CSIMigrationPortworx=false", "1.33"),
        ("CSIMigrationPortworx=true", "1.36"),
        ("InTreePluginPortworxUnregister=true", "1.36"),
    ] {
        assert_fails_from("kubelet", None, gate, Some(minor));
    }
}
