//! The manual says what the product does.

use std::collections::BTreeSet;

use ccm_gates::{Table, cluster_api, kkp};
use serde_json::json;

use crate::support::{read, run, run_on};

#[test]
fn the_findings_page_lists_each_table() {
    let page = read("docs/findings.md");
    let rows = |table: &Table| {
        let findings = table.findings().iter();
        findings
            .map(|kind| format!("| `{}` | {} | {} |\n", kind.code, kind.severity, kind.summary))
            .collect::<String>()
    };
    for rows in [rows(kkp::Rules::built_in().table()), rows(cluster_api::Rules::built_in().table())]
    {
        assert!(page.contains(&format!("---|\n{rows}\n")), "the page must have:\n{rows}");
    }
}

/// The names that an error offers in place of an unknown fact, and of an unknown placeholder.
fn declared_names(platform: &str, about: &str) -> BTreeSet<String> {
    let case = json!({ "when": { "nothing": true }, "message": "{nothing}" });
    let finding = json!({ "severity": "note", "about": about, "summary": "s", "cases": [case] });
    let table = json!({ "format": "ccm-gates/v1", "platform": platform, "extends": "built-in", "findings": { "ours": finding } });
    let errors = run_on("rules lint -", table.to_string()).stderr;
    let mut declared = BTreeSet::new();
    for (problem, names) in errors.lines().filter_map(|error| error.split_once("known: ")) {
        let is_placeholder = problem.contains("placeholder");
        for name in names.split(", ") {
            declared.insert(if is_placeholder { format!("{{{name}}}") } else { name.into() });
        }
    }
    declared
}

#[test]
fn the_facts_page_lists_just_what_each_subject_declares() {
    let page = read("docs/facts.md");
    let words = |text: &str| -> BTreeSet<String> {
        text.split('`').skip(1).step_by(2).map(String::from).collect()
    };
    let rows = |section: &str| -> BTreeSet<String> {
        section
            .lines()
            .filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0.into()))
            .collect()
    };
    for part in page.split("\n## `platform: ").skip(1) {
        let platform = part.split_once('`').unwrap().0;
        let sections: Vec<_> = part.split("\n### ").skip(1).collect();
        let gates = words(sections[0].lines().nth(2).unwrap());
        for section in sections.iter().filter(|section| section.starts_with('`')) {
            let about = section.split('`').nth(1).unwrap();
            let mut listed = rows(section);
            if section.contains("The gates and their facts") {
                listed.extend(rows(sections[0]).into_iter().chain(gates.clone()));
            }
            assert_eq!(listed, declared_names(platform, about), "{platform}: {about}");
        }
    }
    let example = page.split_once("```yaml").unwrap().1.split_once("```").unwrap().0;
    assert_eq!(run_on("rules lint -", example).status, 0);
}

#[test]
fn the_kkp_page_has_the_matrix() {
    let matrix = run("rules matrix -o markdown").stdout;
    assert!(read("docs/kkp.md").contains(&format!("\n\n{matrix}\n")), "it must have:\n{matrix}");
}

#[test]
fn each_page_shows_what_its_commands_print() {
    for page in ["README.md", "docs/rules.md"].map(read) {
        let examples: Vec<_> = page.split("```console\n$ ccm-check ").skip(1).collect();
        assert!(!examples.is_empty());
        for example in examples {
            let (command, shown) = example.split_once("```").unwrap().0.split_once('\n').unwrap();
            let printed = run(command).stdout;
            for excerpt in shown.split("...\n") {
                assert!(printed.contains(excerpt), "`{command}` lacks:\n{excerpt}\nin:\n{printed}");
            }
        }
    }
    assert!(read("docs/rules.md").contains(&read("examples/rules/metal.yaml")));
}

#[test]
fn the_readmes_first_command_passes() {
    let readme = read("README.md");
    assert_eq!(
        run(readme.split_once("cargo run --release -- ").unwrap().1.split_once('#').unwrap().0)
            .status,
        0
    );
}
