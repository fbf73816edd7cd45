//! The manual says what the product does.

use ccm_gates::{Table, cluster_api, kkp};
use serde_json::Value;

use crate::support::{read, run};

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

#[test]
fn the_rules_page_lists_every_fact_and_placeholder_of_the_built_in_tables() {
    let page = read("docs/rules.md");
    for table in [kkp::Rules::BUILT_IN, cluster_api::Rules::BUILT_IN] {
        let table: Value = serde_saphyr::from_str(table).unwrap();
        let gates = table["gates"].as_object().unwrap();
        let cases =
            table["findings"].as_object().unwrap().values().map(|finding| &finding["cases"]);
        for rule in gates.values().chain(cases).flat_map(|rules| rules.as_array().unwrap()) {
            let facts =
                rule["when"].as_object().into_iter().flatten().map(|(fact, _)| format!("`{fact}`"));
            let texts =
                [&rule["message"], &rule["remedy"]].map(|text| text.as_str().unwrap_or_default());
            let names = texts
                .iter()
                .flat_map(|text| text.split('{').skip(1))
                .filter_map(|rest| rest.split_once('}'));
            let placeholders = names
                .filter(|(name, _)| !name.contains(' '))
                .map(|(name, _)| format!("`{{{name}}}`"));
            facts
                .chain(placeholders)
                .for_each(|name| assert!(page.contains(&name), "the page lacks {name}"));
        }
    }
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
