//! Go templates and Sprig's functions, as a class's patches use them.

use super::classes::patched;
use super::*;
use crate::support::Scratch;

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

/// What the controller manager's provider becomes, or `None` if that is unknown.
fn render(template: &str) -> Option<String> {
    let value = json!({ "valueFrom": { "template": format!("|-\n  {template}") } });
    let manager = patched(
        "/clusterConfiguration/controllerManager/extraArgs/cloud-provider",
        value,
        variables(),
    )["components"][1]
        .clone();
    manager["cloudProvider"].as_str().map(String::from)
}

#[test]
fn they_render_as_in_go() {
    for (template, text) in RENDERED {
        assert_eq!(render(template).as_deref(), Some(*text), "{template}");
    }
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
