//! A table's own `tests`, and the prover behind them.

use ccm_gates::analysis::Values;
use ccm_gates::{Inquiry, Table, VersionSet, cluster_api, kkp};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use crate::support::strategies::{boundaries, constraint};
use crate::support::{Scratch, edited_table, run_on, seeded};

const PROVIDERS: [&str; 2] = ["metal", "cloud"];
const REGIONS: [&str; 3] = ["par", "ams", "waw"];

/// The `providers`, `when` and `answer` of a rule or a test.
fn conditions() -> impl Strategy<Value = Value> {
    let test = prop_oneof![
        2 => constraint().prop_map(|range| ("version", json!(range.to_string()))),
        1 => subsequence(&REGIONS[..2], 1..3).prop_map(|regions| ("region", json!(regions))),
        1 => any::<bool>().prop_map(|flag| ("network", json!(flag))),
    ];
    (subsequence(&PROVIDERS[..], 1..3), vec(test, 0..3), any::<bool>()).prop_map(
        |(providers, tests, answer)| {
            let when: Value = tests.into_iter().collect();
            json!({ "providers": providers, "when": when, "answer": answer })
        },
    )
}

fn gate(name: &str, rules: Vec<Value>, otherwise: bool) -> Value {
    let named = |(index, mut rule): (usize, Value)| {
        rule["id"] = json!(format!("{name}{index}"));
        rule["reason"] = json!("why");
        rule
    };
    rules.into_iter().chain([json!({ "answer": otherwise })]).enumerate().map(named).collect()
}

fn every_input(table: &Table) -> Vec<Inquiry<'_>> {
    let mut inputs = Vec::new();
    for version in boundaries() {
        for provider in PROVIDERS {
            for region in REGIONS {
                let inquiry = table.ask(provider).unwrap().with("version", &version).unwrap();
                let inquiry = inquiry.with("region", region).unwrap();
                inputs.extend(
                    [false, true].map(|flag| inquiry.clone().with("network", flag).unwrap()),
                );
            }
        }
    }
    inputs
}

/// The versions at which a custom table says yes, if its only condition is `range`.
fn versions_within(range: &str) -> Option<VersionSet> {
    let rule = json!({ "when": { "version": range }, "answer": true });
    let table = json!({
        "format": "ccm-gates/v1", "platform": "custom", "providers": ["metal"],
        "facts": { "version": "version" }, "gates": { "within": gate("w", vec![rule], false) },
    });
    let table = Table::parse(table.to_string().as_bytes()).unwrap();
    let case = table.matrix().unwrap().remove(0).cases.into_iter().find(|case| case.then)?;
    let Values::Versions(set) = case.when.iter().next()?.1 else { return None };
    Some(set.clone())
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_custom_tables_ranges_are_printed_as_it_would_read_them(range in constraint()) {
        if let Some(set) = versions_within(&range.to_string()) {
            prop_assert_eq!(versions_within(&set.to_string()), Some(set));
        }
    }

    #[test]
    fn the_prover_agrees_with_brute_force(
        rules in vec(conditions(), 0..4),
        otherwise in select(vec![false, true]),
        claim in conditions(),
    ) {
        // The gate `fits` says which inputs the test is about.
        let mut fits = claim.clone();
        fits["answer"] = json!(true);
        let mut test = claim.clone();
        test["gate"] = json!("asked");
        let table = json!({
            "format": "ccm-gates/v1", "platform": "custom", "providers": PROVIDERS,
            "facts": { "version": "version", "region": "text", "network": "flag" },
            "gates": { "asked": gate("a", rules, otherwise), "fits": gate("f", vec![fits], false) },
            "tests": [test],
        });
        let table = Table::parse(table.to_string().as_bytes())?;
        let fits = |input: &Inquiry| input.decide("fits").unwrap().is_yes();
        let refutes = |input: &Inquiry| fits(input) && claim["answer"] != input.decide("asked").unwrap().is_yes();

        let proof = table.prove()?.remove(0);
        let inputs = every_input(&table);
        prop_assert_eq!(proof.fits_some_input, inputs.iter().any(fits));
        prop_assert_eq!(proof.counterexample.is_some(), inputs.iter().any(refutes));
        if let Some(example) = proof.counterexample {
            let start = table.ask(&example.provider)?;
            let input = example.facts.iter().try_fold(start, |input, (fact, value)| input.with(fact, value))?;
            prop_assert!(refutes(&input));
            prop_assert_eq!(input.decide("asked")?.rule(), Some(&*example.rule));
        }
    }
}

#[test]
fn the_built_in_tables_prove_their_tests() {
    for table in [kkp::Rules::built_in().table(), cluster_api::Rules::built_in().table()] {
        let proofs = table.prove().unwrap();
        assert!(!proofs.is_empty());
        proofs.iter().for_each(|proof| assert!(proof.holds(), "{proof}"));
    }
}

#[test]
fn a_counterexample_is_a_query_that_gives_the_other_answer() {
    let table =
        edited_table("when: { supported: true }", "when: { supported: true, version: '>= 1.25' }");
    let folder = Scratch::with([("ours.yaml", table)]);
    let failed = folder.run("rules test ours.yaml");
    assert!(
        failed.status == 1 && failed.stdout.contains("rule `unsupported-version` says no"),
        "{failed}"
    );

    let query = failed.stdout.lines().find_map(|line| line.strip_prefix("  counterexample: "));
    let answer = folder.run(query.unwrap());
    assert!(answer.status == 1 && answer.stdout.contains("unsupported-version"), "{answer}");
}

#[test]
fn tests_are_not_inherited_and_must_be_sound() {
    let with = |test: &str| {
        let rule = "{ id: no-gcp, providers: [gcp], answer: false, reason: we have no project }";
        let start = "format: ccm-gates/v1, platform: kkp, extends: built-in";
        run_on(
            "rules test -",
            format!("{{ {start}, gates: {{ external-ccm: [{rule}] }}, tests: [{test}] }}"),
        )
    };
    assert_eq!(with("{ gate: external-ccm, providers: [gcp], answer: false }").status, 0);
    with("{ gate: external, answer: false }").assert_error("unknown gate");
    with("{ gate: otc, when: { colour: true }, answer: false }").assert_error("unknown fact");
    let empty = with("{ gate: otc, when: { version: '> 2, < 1' }, answer: false }");
    assert!(empty.status == 1 && empty.stdout.contains("no input fits"), "{empty}");
}
