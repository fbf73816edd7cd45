//! Matrix, diff and lint over generated tables and configurations, against the evaluator.

use std::sync::Arc;

use ccm_gates::Version;
use ccm_gates::analysis::{Conditions, Values};
use ccm_gates::kkp::{Configuration, Engine, Gate, Question, Release, Rules, VersionLists};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};

use crate::support::objects::Edit;
use crate::support::seeded;
use crate::support::strategies::{HOSTS, boundaries, constraint, lists, provider, question};

/// The rules of each gate.
type Gates = Vec<Vec<Value>>;

/// A rule may ask only the gates after its own, so there is no circle.
fn rule(gate: usize) -> impl Strategy<Value = Value> {
    let flags = ["supported", "controlPlaneSupported", "clusterNetwork", "datacenterNetwork"];
    let flags = [&flags, &Gate::NAMES[gate + 1..]].concat();
    let test = prop_oneof![
        3 => (select(flags), any::<bool>().prop_map(Value::from)),
        3 => (
            select(&["version", "controlPlaneVersion"][..]),
            constraint().prop_map(|range| range.to_string().into())
        ),
        1 => (Just("authHost"), subsequence(&HOSTS[..], 1..3).prop_map(Value::from)),
    ];
    (option::of(vec(provider(), 1..3)), vec(test, 0..3), any::<bool>()).prop_map(
        |(providers, tests, answer)| {
            let rule = json!({ "when": Value::from_iter(tests), "answer": answer });
            rule.with(json!({ "providers": providers }))
        },
    )
}

fn gates() -> impl Strategy<Value = Gates> {
    let gate = |gate| {
        (vec(rule(gate), 0..4), any::<bool>()).prop_map(move |(rules, otherwise)| {
            let rules = rules.into_iter().chain([json!({ "answer": otherwise })]).enumerate();
            let named = |(index, rule): (_, Value)| {
                rule.with(json!({ "id": format!("r{gate}-{index}"), "reason": "why" }))
            };
            rules.map(named).collect()
        })
    };
    (0..Gate::ALL.len()).map(gate).collect::<Vec<_>>()
}

fn rules(gates: &Gates) -> Arc<Rules> {
    let table = json!({
        "format": "ccm-gates/v1",
        "platform": "kkp",
        "providers": { "haveCcm": ccm_gates::Provider::NAMES },
        "gates": Value::from_iter(Gate::NAMES.iter().copied().zip(gates.clone())),
        "advice": [],
        "findings": { "undecided": { "severity": "error", "about": "cluster", "summary": "s", "cases": [] } },
    });
    Rules::parse(table.to_string().as_bytes()).unwrap().into()
}

fn engine(gates: &Gates, lists: &VersionLists) -> Engine {
    Engine::new(rules(gates), Release::newest(), lists).unwrap()
}

/// Each question with every gate, and the first few again at every boundary of a range.
fn probes(questions: &[Question]) -> impl Iterator<Item = (Gate, Question)> {
    let moved = boundaries().into_iter().flat_map(|version| {
        let [mut desired, mut running] = [questions[0].clone(), questions[1].clone()];
        desired.version = Some(version.clone());
        running.control_plane_version = Some(version);
        [desired, running]
    });
    let all = questions.iter().cloned().chain(moved);
    all.flat_map(|question| Gate::ALL.iter().map(move |&gate| (gate, question.clone())))
}

fn meets(question: &Question, conditions: &Conditions) -> bool {
    let host = question.auth_url.as_ref().unwrap().host();
    conditions.iter().all(|(fact, values)| match (fact, values) {
        ("version", Values::Versions(set)) => set.contains(question.version.as_ref().unwrap()),
        (_, Values::Versions(set)) => {
            set.contains(question.control_plane_version.as_ref().unwrap())
        }
        ("clusterNetwork", Values::Flag(flag)) => question.cluster_network == Some(*flag),
        (_, Values::Flag(flag)) => question.datacenter_network == Some(*flag),
        (_, Values::Texts(hosts)) => hosts.contains(host),
        (_, Values::OtherTexts(hosts)) => !hosts.contains(host),
        _ => unreachable!(),
    })
}

/// Whether the incompatibilities leave a cluster an upgrade to `version`.
fn may_upgrade(engine: &Engine, question: &Question, is_external: bool) -> bool {
    let updates = engine.updates(question.provider, &Version::new(0, 1, 0), is_external);
    updates.contains(question.version.as_ref().unwrap())
}

/// Lists in which only the incompatibilities stand between any two versions.
fn wide_open(lists: VersionLists) -> VersionLists {
    let open = json!({ "updates": [{ "from": "*", "to": ">=0.0.0-0" }], "versions": boundaries() });
    let provider_incompatibilities = lists.provider_incompatibilities;
    VersionLists { provider_incompatibilities, ..serde_json::from_value(open).unwrap() }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_matrix_agrees_with_the_evaluator(
        gates in gates(),
        lists in lists(),
        questions in vec(question(), 40),
    ) {
        let engine = engine(&gates, &lists);
        let matrix = engine.matrix()?;
        for (gate, question) in probes(&questions) {
            let cell = matrix.iter().find(|cell| (cell.provider, cell.gate) == (question.provider.name(), gate.name()));
            let met = cell.unwrap().cases.iter().filter(|case| meets(&question, &case.when));
            let mut answers: Vec<_> = met.map(|case| case.then).collect();
            answers.dedup();
            prop_assert_eq!(answers, [engine.decide(gate, &question).is_yes()], "{} {:?}", gate, question);
        }
    }

    #[test]
    fn a_diff_has_true_witnesses_and_misses_nothing(
        [old_gates, mut new_gates] in [gates(), gates()],
        kept in 0..=4_usize,
        [old_lists, new_lists] in [lists(), lists()],
        questions in vec(question(), 40),
    ) {
        new_gates[4 - kept..].clone_from_slice(&old_gates[4 - kept..]);
        let old = engine(&old_gates, &old_lists);
let new = engine(&new_gates, &new_lists);
        let differences = old.diff(&new)?;
        prop_assert_eq!(old.diff(&old)?, []);

        for difference in &differences {
            if !Gate::NAMES.contains(&&*difference.subject) {
                continue;
            }
            // As `query` would be called: with only the facts that the witness has.
            let answer = |engine: &Engine| {
                let inquiry = engine.ask(difference.provider.as_ref().unwrap().parse().unwrap());
                let facts = difference.witness.as_ref().unwrap().iter();
                let inquiry = facts.fold(inquiry, |inquiry, (fact, value)| inquiry.with(fact, value).unwrap());
                inquiry.decide(&difference.subject).unwrap().answer().known()
            };
            prop_assert_eq!([answer(&old), answer(&new)], [difference.old, difference.old.map(|old| !old)]);
            prop_assert_eq!(answer(&new), Some(difference.new.unwrap()));
        }
        for (gate, question) in probes(&questions) {
            let is_reported = differences.iter().any(|difference| {
                let mut versions = question.version.iter().chain(&question.control_plane_version);
                (&*difference.subject, difference.provider.as_deref()) == (gate.name(), Some(question.provider.name()))
                    && meets(&question, &difference.when)
                    && versions.any(|version| difference.versions.contains(version))
            });
            let differs = old.decide(gate, &question).answer() != new.decide(gate, &question).answer();
            prop_assert!(is_reported || !differs, "{} {:?}", gate, question);
        }
    }

    #[test]
    fn a_diff_has_exactly_the_upgrades_that_change(lists in [lists(), lists()], questions in vec(question(), 40)) {
        let [old, new] = lists.map(|lists| Engine::for_kkp(Release::newest(), &wide_open(lists)).unwrap());
        let differences = old.diff(&new)?;
        for question in &questions {
            let is_reported = differences.iter().any(|difference| {
                (&*difference.subject, difference.provider.as_deref()) == ("upgrade", Some(question.provider.name()))
                    && difference.versions.contains(question.version.as_ref().unwrap())
            });
            let differs = |is_external| may_upgrade(&old, question, is_external) != may_upgrade(&new, question, is_external);
            prop_assert_eq!(is_reported, differs(true) || differs(false));
        }
    }

    #[test]
    fn removing_dead_rules_changes_no_answer(gates in gates(), lists in lists(), questions in vec(question(), 40)) {
        let lints = rules(&gates).table().lint().iter().map(ToString::to_string).collect::<Vec<_>>().concat();
        let mut alive = gates.clone();
        for rules in &mut alive {
            rules.retain(|rule| !lints.contains(&format!("`{}`", rule["id"].as_str().unwrap())));
        }
        let before = engine(&gates, &lists);
let after = engine(&alive, &lists);
        prop_assert_eq!(after.rules().table().lint(), []);
        for (gate, question) in probes(&questions) {
            prop_assert_eq!(before.decide(gate, &question).rule(), after.decide(gate, &question).rule());
        }
    }

    #[test]
    fn removing_idle_entries_changes_no_answer(lists in lists()) {
        let mut configuration = Configuration::default();
        configuration.spec.versions = lists.clone();
        let lints = configuration.lint(Rules::built_in(), Release::newest())?;
        let is_idle = |index| lints.iter().any(|lint| lint.message.contains(&format!("Incompatibilities[{index}]")));

        let entries = lists.provider_incompatibilities.iter().cloned().enumerate();
        let kept: Vec<_> = entries.filter(|(index, _)| !is_idle(*index)).map(|(_, it)| it).collect();
        prop_assume!(!kept.is_empty());
        let fewer = VersionLists { provider_incompatibilities: kept, ..lists.clone() };
        let [before, after] = [lists, fewer].map(|lists| Engine::for_kkp(Release::newest(), &lists).unwrap());
        prop_assert_eq!(before.diff(&after)?, []);
    }
}
