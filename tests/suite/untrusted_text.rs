//! Credentials reach no output, and names stay text in all of them.

use ccm_gates::kkp::Rules;
use serde_json::json;

use crate::support::objects::*;
use crate::support::{read, run, run_on};

const SECRET: &str = "s3cr3t-T0KEN";
const REPORTS: [&str; 7] = [
    "check - --target-version 1.31",
    "check - -o json",
    "check - -o sarif",
    "check - -o markdown",
    "plan -",
    "plan - -o json",
    "explain c -",
];

#[track_caller]
fn assert_no_leak(commands: &[&str], input: &str) {
    for command in commands {
        let output = run_on(command, input).to_string().to_lowercase();
        assert!(!output.contains("s3cr3t"), "`{command}` leaks:\n{output}\nof:\n{input}");
    }
}

#[test]
fn beside_sound_objects() {
    let block =
        json!({ "spec": { "cloud": { "openstack": { "password": SECRET, "network": SECRET } } } });
    for url in [
        format!("https://admin:{SECRET}@iam.eu-nl.otc.t-systems.com/v3?token={SECRET}"),
        format!("https://{SECRET}:12/34@keystone.example.org"),
        format!("admin:{SECRET}@iam.eu-nl.otc.t-systems.com"),
    ] {
        let datacenter = json!({ "openstack": { "spec": { "openstack": { "authURL": url } } } });
        let seed = seed().with(json!({ "spec": { "datacenters": datacenter } }));
        let input = json!([cluster("openstack", "1.28.2").with(block.clone()), seed]).to_string();
        assert_no_leak(&REPORTS, &input);
        assert_no_leak(&[&format!("query otc --provider openstack --auth-url {url}")], "");
    }
}

#[test]
fn beside_and_within_every_kind_of_syntax_error() {
    let head = "apiVersion: kubermatic.k8c.io/v1\nkind: Cluster\nmetadata: { name: c }\n";
    let faults = [
        "token: \"X",
        "token: X: b",
        "token: [X",
        "token: *X",
        "token: !X b",
        "token: !!int X",
        "token: !!binary X",
        "token: \"\\X\"",
        "token: @X",
        "token: |X",
        "token: a\n\tX: b",
        "token: { [X]: b }",
        "token: { <<: X }",
        "token: a\n X: b",
        "X",
        "%X",
    ];
    let json =
        ["{\"token\": X}", "{\"token\": \"X", "{\"token\": \"X\",}", "{} X"].map(String::from);
    for text in faults.map(|fault| format!("{head}{fault}\n")).into_iter().chain(json) {
        assert_no_leak(&["check - -o json", "rules lint -"], &text.replace('X', SECRET));
    }
}

#[test]
fn as_the_offending_value() {
    let patches = [
        json!({ "spec": SECRET }),
        json!({ "spec": { "version": SECRET } }),
        json!({ "spec": { "cloud": { "aws": SECRET } } }),
        json!({ "spec": { "features": { "externalCloudProvider": SECRET } } }),
        json!({ "spec": { "features": [SECRET] } }),
        json!({ "status": { "versions": { "controlPlane": SECRET } } }),
    ];
    let clusters = patches.map(|patch| cluster("aws", "1.30.5").with(patch));
    let entry = incompatibilities(&[&[SECRET; 4].join(" ")]);
    for object in clusters.into_iter().chain([entry]) {
        run_on("check -", object.to_string()).assert_error("`: ");
        assert_no_leak(&["check - -o json"], &object.to_string());
    }
    let url = format!("[https://admin:{SECRET}@example.org]");
    assert_no_leak(
        &["rules lint -"],
        &Rules::BUILT_IN.replace("[iam.eu-de.otc.t-systems.com]", &url),
    );
}

#[test]
fn among_cluster_api_flags() {
    let more = format!(
        "cloud-config: {SECRET}\n          oidc-client-secret: {SECRET}\n          feature-gates: A={SECRET}"
    );
    let input = read("examples/cluster-api.yaml").replacen("cloud-provider: external", &more, 1);
    assert_no_leak(&[&REPORTS[..4], &["explain edge -"]].concat(), &input);
}

fn with_names(name: &str) -> String {
    let names = json!({ "metadata": { "name": name }, "spec": { "humanReadableName": "c" } });
    let shown = json!({ "metadata": { "name": "d" }, "spec": { "humanReadableName": name } });
    json!([names, shown].map(|patch| cluster("gcp", "1.28.2").with(patch))).to_string()
}

#[test]
fn names_cannot_steer_a_terminal() {
    for command in REPORTS {
        let output = run_on(command, with_names("a\x1b[2J\u{9b}2J\x7f\r\u{202e}b")).to_string();
        assert!(
            !output.contains(['\x1b', '\u{9b}', '\x7f', '\r', '\u{202e}']),
            "{command}: {output:?}"
        );
    }
    assert!(!run_on("check - -o json", with_names("a\x7f")).stdout.contains('\x7f'));
    assert!(!run("check no\x1b[2Jfile").stderr.contains('\x1b'));
}

#[test]
fn names_cannot_become_markdown() {
    let page = run_on("check - -o markdown", with_names("a|b\n# [x](http://e) <img> `c`")).stdout;
    assert!(page.contains(r"a\|b\\n\# \[x\](http\://e) &lt;img&gt; \`c\`"), "{page}");
    assert!(!page.contains("<img") && !page.contains("[x]"));
}

#[cfg(unix)]
#[test]
fn names_cannot_become_shell() {
    let name = "a b'$(echo no)\"; echo no";
    let plan = run_on("plan -", with_names(name) + &with_names("x\necho no")).stdout;
    let script = format!("kubectl() {{ printf '%s\\n' \"$3\"; }}\n{plan}");
    let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), format!("{name}\nd\nx\\necho no\nd\n"));
}
