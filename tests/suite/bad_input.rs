//! Input that cannot be read: a clear refusal, status 2, and nothing else hidden.

use insta::assert_snapshot;

use crate::support::{Scratch, read, run, run_on};

const COMMANDS: [&str; 4] = [
    "check -",
    "plan -",
    "query otc --provider aws --config -",
    "query otc --provider aws --rules -",
];

#[track_caller]
fn assert_refused(input: impl AsRef<[u8]>, words: &str) {
    COMMANDS.iter().for_each(|command| run_on(command, &input).assert_error(words));
}

#[test]
fn bad_objects_hide_no_other() {
    let head = "---\napiVersion: kubermatic.k8c.io/v1\nkind: Cluster\nmetadata: { name: ";
    let input = format!(
        "{head}typed }}\nspec:\n  version: 1.30\n  features: {{ ccmClusterName: \"true\" }}\n\
         {head}broken }}\nspec: [\n\
         {head}good }}\nspec: {{ version: 1.35.8, cloud: {{ aws: {{}} }} }}\n"
    );
    assert_snapshot!(run_on("check -", input));
}

#[test]
fn empty_and_binary_input() {
    assert_refused("", "empty");
    assert_refused(" \n", "empty");
    assert_refused(b"\x1f\x8b\x08\x00\x00", "binary data");
    assert_refused(b"name: caf\xe9\n", "save it as UTF-8");
}

#[test]
fn a_dump_that_is_cut_short() {
    for format in ["json", "yaml"] {
        let dump = read(&format!("tests/data/sample-fleet.{format}"));
        let line_ends = dump.match_indices('\n').map(|(at, _)| at + 1);
        for end in line_ends.skip(2).step_by(97).chain([dump.len() / 2]) {
            assert_eq!(run_on("check -", &dump[..end]).status, 2, "{format}, cut at {end}");
        }
    }
}

#[test]
fn nesting_past_the_limit() {
    assert_refused("[".repeat(100_000) + &"]".repeat(100_000), "recursion limit");
    assert_refused("- ".repeat(100_000), "nested deeper than 128");
    assert_refused(format!("a: {}", "{a: ".repeat(100_000)), "nested deeper than 128");
}

#[test]
fn aliases_past_the_limit() {
    let level = |n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let bomb: String = (1..12).map(level).collect();
    assert_refused(format!("a0: &a0 [x]\n{bomb}"), "aliases expand too far");
}

#[test]
fn a_file_past_the_limit() {
    let folder = Scratch::with([("huge.yaml", "")]);
    let file = std::fs::File::create(folder.0.path().join("huge.yaml")).unwrap();
    file.set_len(3 << 30).unwrap();
    folder.run("check huge.yaml").assert_error("the limit is 2 GiB");
}

#[test]
fn what_is_not_there() {
    run("check nowhere.yaml").assert_error("nowhere.yaml: error: cannot read");
    run("check src").assert_error("nothing to judge. ccm-check looks for");
    run("rules lint src").assert_error("cannot read");
    run_on("check -", "# only a comment\n").assert_error("nothing to judge");
}

#[cfg(unix)]
#[test]
fn links_that_loop_or_lead_nowhere() {
    let folder = Scratch::with([("fleet/fleet.yaml", read("examples/fleet.yaml"))]);
    for (target, link) in [(".", "fleet/again"), ("gone", "fleet/gone.yaml")] {
        std::os::unix::fs::symlink(target, folder.0.path().join(link)).unwrap();
    }
    let report = folder.run("check fleet -o json");
    report.assert_error("symbolic links form a loop");
    report.assert_error("gone.yaml: error: cannot read");
    assert_eq!(report.json()["summary"]["clusters"], 4);
}
