//! Go templates and Sprig's functions, as a class's patches use them.

use super::classes::patched;
use super::*;
use crate::support::{Scratch, read};

/// Each template, and what it gives for the [`variables`].
const RENDERED: &[(&str, &str)] = &[
    ("{{ .absent }}", "<no value>"),
    (r#"{{ .absent.below }} {{ ne .absent "" }} {{ eq .absent "a" }}"#, "<no value> true false"),
    ("{{ gt .number 0.0 }} {{ eq .number 3.0 }} {{ gt (len .list) 1 }}", "true true true"),
    (
        r#"{{ $seen := false }}{{ range $k, $v := .map }}{{ if eq $k "b" }}{{ $seen = true }}{{ end }}{{ end }}{{ $seen }}"#,
        "true",
    ),
    (
        r#"{{ range $i, $it := .list }}{{ if $i }},{{ end }}{{ $it }}{{ $.off }}{{ else }}none{{ end }}"#,
        "bfalse,afalse",
    ),
    (
        r#"{{ index .map "b" | default "d" }} {{ index .map "z" | default "d" }} {{ not (empty .text) }}"#,
        "x d true",
    ),
    ("{{ if .absent }}a{{ else if .off }}b{{ else }}c{{ end }}", "c"),
    ("{{ .number }} {{ .off }} {{ .list }}", "3 false [b a]"),
    ("{{ range $key, $value := .map }}{{ $key }}={{ $value }},{{ end }}", "a=1,b=x,"),
    ("{{ with .map }}{{ .b }}{{ end }} {{ index .list 1 }} {{ len .list }}", "x a 2"),
    (
        r#"{{ and .text .off }} {{ or .absent .text }} {{ not .absent }} {{ eq .text "a" "Text" }}"#,
        "false Text true true",
    ),
    (r#"a {{- /* note */ -}} b {{ printf "%s-%d" .text 7 }}"#, "ab Text-7"),
    (
        r#"{{ semverCompare "< 1.33" "v1.32.9" }} {{ semverCompare ">= 1.28" "v1.30.0-rc.1" }}"#,
        "true false",
    ),
    (
        r#"{{ semverCompare ">= 1.28-0" "v1.30.1+rke2r1" }} {{ (semver "v1.30.2").Minor }}"#,
        "true 30",
    ),
    (
        r#"{{ default "d" .absent }} {{ default "d" .off }} {{ coalesce .absent "" .text }}"#,
        "d d Text",
    ),
    (
        r#"{{ empty .list }} {{ ternary "y" "n" .off }} {{ any .off .text }} {{ all .off .text }}"#,
        "false n true false",
    ),
    (
        r#"{{ concat .list (list "a") | uniq | sortAlpha | join "," }} {{ has "a" .list }}"#,
        "a,b true",
    ),
    (
        r#"{{ append .list 1 | toJson }} {{ splitList "." "a.b" }} {{ (split "." "a.b")._1 }}"#,
        r#"["b","a",1] [a b] b"#,
    ),
    (
        r#"{{ hasKey .map "a" }} {{ (dict "k" "v").k }} {{ toJson .map }}"#,
        r#"true v {"a":1,"b":"x"}"#,
    ),
    (
        r#"{{ trim " a " }} {{ trimPrefix "v" "v1" }} {{ trimSuffix "t" .text | upper }} {{ lower .text }}"#,
        "a 1 TEX text",
    ),
    (
        r#"{{ contains "ex" .text }} {{ hasPrefix "T" .text }} {{ hasSuffix "T" .text }} {{ replace "e" "o" .text }}"#,
        "true true false Toxt",
    ),
    (
        r#"{{ quote .text }} {{ squote .number }} {{ toString .number }} {{ int "12" }} {{ indent 2 "a" }}"#,
        r#""Text" '3' 3 12   a"#,
    ),
    (r#"{{ regexMatch "^T.x" .text }} {{ regexReplaceAll "(e)x" .text "<$1>" }}"#, "true T<e>t"),
];

fn variables() -> Value {
    json!({ "text": "Text", "off": false, "number": 3, "list": ["b", "a"], "map": { "b": "x", "a": 1 } })
}

/// Whether the condition holds for these variables, or `None` if that is unknown.
fn holds(condition: &str, variables: Value) -> Option<bool> {
    let value = json!({ "valueFrom": { "template": format!("{condition}external{{{{ else }}}}aws{{{{ end }}}}") } });
    let path = "/clusterConfiguration/controllerManager/extraArgs/cloud-provider";
    let manager = &patched(path, value, variables)["components"][1];
    manager["cloudProvider"].as_str().map(|provider| provider == "external")
}

/// What the controller manager's provider becomes, as far as it is printed.
fn render(template: &str) -> Option<String> {
    let value = json!({ "valueFrom": { "template": format!("|-\n  {template}") } });
    let path = "/clusterConfiguration/controllerManager/extraArgs/cloud-provider";
    patched(path, value, variables())["components"][1]["cloudProvider"].as_str().map(String::from)
}

/// No report prints more of a value than a short word. But the name of a CCM among a template's files
/// is printed whole.
#[test]
fn they_render_as_in_go() {
    for (template, text) in RENDERED {
        let pod = format!(
            "content: |\n  kind: Pod\n  spec: {{ containers: [{{ image: hetznercloud/hcloud-cloud-controller-manager }}] }}\n  \
             apiVersion: v1\n  metadata:\n    name: |-\n      {template}"
        );
        let messages = patched(
            "/files/-",
            json!({ "valueFrom": { "template": pod } }),
            variables(),
        )["messages"]
            .clone();
        let named =
            |message: &Value| message.as_str().unwrap().starts_with(&format!("Pod `{text}` "));
        assert!(messages.as_array().unwrap().iter().any(named), "{template}: {messages}");
    }
}

#[test]
fn each_recorded_expression_gives_its_value_or_is_unknown() {
    let recorded: Value =
        serde_json::from_str(&read("tests/data/conformance/templates.json")).unwrap();
    let cases = recorded["cases"].as_array().unwrap();
    let mut definite = 0;
    for case in cases {
        let condition = format!(
            "{{{{ if eq (print ({})) {} }}}}",
            case["expression"].as_str().unwrap(),
            case["prints"]
        );
        let is_right = holds(&condition, recorded["variables"].clone());
        assert_ne!(is_right, Some(false), "{case}");
        definite += usize::from(is_right.is_some());
    }
    assert!(definite * 4 >= cases.len() * 3, "only {definite} are definite");
}

#[test]
fn the_methods_of_a_version_are_definite() {
    for condition in [
        r#"eq ((semver "1.30.1").Compare (semver "v1.31.0")) -1"#,
        r#"eq (semver "1.31.0" | (semver "1.31.0-rc.1").Compare) -1"#,
        r#"(semver .builtin.controlPlane.version).GreaterThan (semver "1.29")"#,
        r#"eq (print (semver "v1.30.1").IncMinor) "1.31.0""#,
    ] {
        assert_eq!(
            holds(&format!("{{{{ if {condition} }}}}"), variables()),
            Some(true),
            "{condition}"
        );
    }
}

#[test]
fn neither_a_long_value_nor_a_long_function_name_is_printed() {
    assert_eq!(render("external token=hunter2").as_deref(), Some("external ..."));
    let value = json!({ "valueFrom": { "template": "{{ hunter2hunter2hunter2 }}" } });
    assert!(!patched("/clusterConfiguration", value, variables()).to_string().contains("hunter2"));
}

#[test]
fn what_fails_or_never_ends_is_unknown() {
    for template in [
        "{{ randAlpha 3 }}",
        "{{ .text.below }}",
        "{{ range 1000000 }}{{ range 1000000 }}{{ end }}{{ end }}",
        r#"{{ define "a" }}{{ template "a" }}{{ template "a" }}{{ end }}{{ template "a" }}"#,
        r#"{{ $a := "aa" }}{{ range 99 }}{{ $a = replace "a" $a $a }}{{ end }}"#,
        r#"{{ $a := "aa" }}{{ range 99 }}{{ $a = printf "%s%s" $a $a }}{{ end }}"#,
        r#"{{ indent 9999999999 "a" }}"#,
        r#"{{ printf "%.70000e" 1.0 }}"#,
        r#"{{ regexMatch "\p{L}" "a" }}"#,
        &format!("{{{{ if 0 }}}}{}{{{{ end }}}}", "{{ else if 0 }}".repeat(20_000)),
    ] {
        assert_eq!(render(template), None, "{template}");
    }
}

#[test]
#[ignore = "needs helm and kubectl on the PATH"]
fn helm_and_kubectl_give_the_same() {
    let object = variables()
        .with(json!({ "apiVersion": "v1", "kind": "Thing", "metadata": { "name": "a" } }));
    for (template, text) in RENDERED {
        let folder = Scratch::with([
            ("Chart.yaml", "{ apiVersion: v2, name: a, version: 1.0.0 }".into()),
            ("values.yaml", object.to_string()),
            (
                "templates/a.yaml",
                format!("a: |-\n  {{{{ block \"it\" .Values }}}}{template}{{{{ end }}}}"),
            ),
        ]);
        // Helm hides what Go prints for an absent value.
        let command = match text.contains("<no value>") {
            true => vec![
                "kubectl",
                "label",
                "--local",
                "-f",
                "values.yaml",
                "a=b",
                "-o",
                "go-template",
                "--template",
                template,
            ],
            false => vec!["helm", "template", "."],
        };
        let output = std::process::Command::new(command[0])
            .args(&command[1..])
            .current_dir(&folder.0)
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).lines().last().map(str::trim),
            Some(*text),
            "{output:?}"
        );
    }
}
