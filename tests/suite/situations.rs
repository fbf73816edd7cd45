//! Recorded situations, each with the answer that is right for it.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::support::{Run, read};

/// A test for each folder of situations.
macro_rules! topics {
    ($($topic:ident),*) => {$(
        #[test]
        fn $topic() {
            assert_right(&[&stringify!($topic).replace('_', "-")], false);
        }
    )*};
}

topics!(
    answers,
    causes,
    ccm,
    classes,
    distributions,
    doctor,
    files,
    installed,
    kkp,
    misread,
    passed_over,
    repositories
);

#[test]
#[ignore = "needs helm and kubectl on the PATH"]
fn those_that_are_rendered() {
    assert_right(&["passed-over", "repositories"], true);
}

/// Fails with every wrong answer, not just the first.
fn assert_right(topics: &[&str], is_rendered: bool) {
    let mut wrong = Vec::new();
    for topic in topics {
        let folder = format!("{}/tests/data/situations/{topic}", env!("CARGO_MANIFEST_DIR"));
        let mut cases: Vec<Map<String, Value>> =
            serde_json::from_str(&read(&format!("{folder}/cases.json"))).unwrap();
        cases.retain(|case| words(&case["run"]).contains(&"--render") == is_rendered);
        assert!(!cases.is_empty());
        wrong.extend(cases.iter().flat_map(|case| wrong_answers(&folder, case)));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn wrong_answers(folder: &str, case: &Map<String, Value>) -> Vec<String> {
    let call = words(&case["run"]).join(" ");
    let run = Run::of(Run::command(&format!("{call} -o json")).current_dir(folder));
    let mut wrong = Vec::new();
    for (key, wanted) in case.iter().filter(|(key, _)| !["why", "run"].contains(&key.as_str())) {
        let found = observe(&run, key, wanted);
        if found != *wanted {
            wrong.push(format!("{call}: `{key}` is {found}, not {wanted}"));
        }
    }
    wrong
}

fn words(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect()
}

/// What the run shows of one key of a case, in the form of what is `wanted`.
fn observe(run: &Run, key: &str, wanted: &Value) -> Value {
    let those = |holds: &dyn Fn(&str) -> bool| -> Value {
        words(wanted).into_iter().filter(|word| holds(word)).collect()
    };
    let picked = |value: &dyn Fn(&str) -> Value| -> Value {
        wanted.as_object().unwrap().keys().map(|key| (key.clone(), value(key))).collect()
    };
    let first = || run.json()["clusters"][0].clone();
    let causes = || run.column("findings", "cause").into_iter().filter(Value::is_string);
    match key {
        "status" if wanted.as_array().is_some_and(|any| any.contains(&json!(run.status))) => {
            wanted.clone()
        }
        "status" => json!(run.status),
        "raises" => those(&|code| run.codes().contains(&json!(code))),
        "lacks" => those(&|code| !run.codes().contains(&json!(code))),
        "mentions" => those(&|word| {
            run.stderr.contains(word) || run.json()["findings"].to_string().contains(word)
        }),
        "hides" => those(&|word| !run.to_string().contains(word)),
        "quiet" => {
            let severities = run.column("findings", "severity");
            json!(run.stderr.is_empty() && severities.iter().all(|severity| severity == "note"))
        }
        "starts" => {
            let gates = run.column("clusters", "gates");
            gates.iter().map(|gates| gates["starts"]["answer"].clone()).collect()
        }
        "rows" => json!(run.column("clusters", "name").len()),
        "flags" => picked(&|name| cloud_provider(&first(), name)),
        "ccm" if wanted.is_object() => picked(&|key| first()["ccm"][key].clone()),
        "ccms" => {
            let ccms =
                run.column("ccms", "provider").into_iter().zip(run.column("ccms", "version"));
            ccms.map(|ccm| json!(ccm)).collect()
        }
        "causes" if words(wanted).is_empty() => causes().collect(),
        "causes" => those(&|cause| causes().any(|found| found == cause)),
        "at" => those(&|place| run.places().iter().any(|found| found.ends_with(place))),
        _ => first().get(key).unwrap().clone(),
    }
}

/// `kubelets` stands for all of them.
fn cloud_provider(cluster: &Value, name: &str) -> Value {
    let mut values = BTreeSet::new();
    for component in cluster["components"].as_array().unwrap() {
        let own = component["name"].as_str().unwrap();
        if own == name || name == "kubelets" && own.starts_with("kubelet") {
            let is_known = component["known"] == true;
            values.insert(if is_known {
                component["cloudProvider"].as_str()
            } else {
                Some("unknown")
            });
        }
    }
    if values.len() == 1 { json!(values.first()) } else { json!(values) }
}
