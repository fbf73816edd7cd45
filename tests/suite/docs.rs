//! The manual says what the product does.

use ccm_gates::{Fact, Table, cluster_api, kkp};

use crate::support::{read, run};

#[test]
fn the_findings_page_lists_each_table() {
    let page = read("docs/findings.md");
    let rows = |table: &Table| {
        let findings = table.findings().iter();
        String::from_iter(
            findings.map(|it| format!("| `{}` | {} | {} |\n", it.code, it.severity, it.summary)),
        )
    };
    for rows in [rows(kkp::Rules::built_in().table()), rows(cluster_api::Rules::built_in().table())]
    {
        assert!(page.contains(&format!("---|\n{rows}\n")), "the page must have:\n{rows}");
    }
}

#[test]
fn the_rules_page_lists_every_fact() {
    let page = read("docs/rules.md");
    for fact in Fact::NAMES {
        assert!(page.contains(&format!("`{fact}`")), "the page lacks `{fact}`");
    }
}

#[test]
fn the_readme_has_the_matrix() {
    let matrix = run("rules matrix -o markdown").stdout;
    assert!(read("README.md").contains(&format!("\n\n{matrix}\n")), "it must have:\n{matrix}");
}

#[test]
fn the_readme_command_prints_what_the_readme_shows() {
    let readme = read("README.md");
    let between = |start, end| readme.split_once(start).unwrap().1.split_once(end).unwrap().0;
    let run = run(between("cargo run --release -- ", "#"));
    assert_eq!(run.status, 0);
    for excerpt in between("```text\n", "```").split("...\n") {
        assert!(run.stdout.contains(excerpt), "the output lacks:\n{excerpt}");
    }
}
