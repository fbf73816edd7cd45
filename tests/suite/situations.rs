//! Recorded situations, each with the answer that is right for it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Run, read};

/// Those that build a chart or a kustomization need helm and kubectl.
fn assert_right(topic: &str, is_rendered: bool) {
    let folder = format!("tests/data/situations/{topic}");
    let cases: Vec<Value> = serde_json::from_str(&read(&format!("{folder}/cases.json"))).unwrap();
    let cases = Vec::from_iter(
        cases.iter().filter(|it| words(&it["run"]).contains(&"--render") == is_rendered),
    );
    assert!(!cases.is_empty());
    for case in cases {
        let mut command = Run::command(&format!("{} -o json", words(&case["run"]).join(" ")));
        let run = Run::of(command.current_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))));
        for (key, wanted) in case
            .as_object()
            .unwrap()
            .iter()
            .filter(|(key, _)| !["why", "run"].contains(&key.as_str()))
        {
            assert_eq!(&observe(&run, key, wanted), wanted, "`{key}` of {case}\n{run}");
        }
    }
}

fn words(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect()
}

fn observe(run: &Run, key: &str, wanted: &Value) -> Value {
    let those = |holds: &dyn Fn(&str) -> bool| {
        json!(Vec::from_iter(words(wanted).into_iter().filter(|it| holds(it))))
    };
    let picked = |value: &dyn Fn(&str) -> Value| {
        Value::from_iter(wanted.as_object().unwrap().keys().map(|key| (key.clone(), value(key))))
    };
    let first = || run.json()["clusters"][0].clone();
    match key {
        "status" => json!(run.status),
        "raises" => those(&|code| run.codes().contains(&json!(code))),
        "lacks" => those(&|code| !run.codes().contains(&json!(code))),
        "mentions" => those(&|word| {
            run.stderr.contains(word) || run.json()["findings"].to_string().contains(word)
        }),
        "hides" => those(&|word| !run.to_string().contains(word)),
        "quiet" => json!(
            run.stderr.is_empty()
                && run.column("findings", "severity").iter().all(|it| it == "note")
        ),
        "starts" => run
            .column("clusters", "gates")
            .iter()
            .map(|gates| gates["starts"]["answer"].clone())
            .collect(),
        "rows" => json!(run.column("clusters", "name").len()),
        "flags" => picked(&|name| cloud_provider(&first(), name)),
        "ccm" if wanted.is_object() => picked(&|key| first()["ccm"][key].clone()),
        _ => first().get(key).unwrap().clone(),
    }
}

/// `kubelets` stands for all of them.
fn cloud_provider(cluster: &Value, name: &str) -> Value {
    let is_meant = |own: &str| own == name || name == "kubelets" && own.starts_with("kubelet");
    let meant = cluster["components"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| is_meant(it["name"].as_str().unwrap()));
    let values = BTreeSet::from_iter(meant.map(|it| {
        if it["known"] == true { it["cloudProvider"].as_str() } else { Some("unknown") }
    }));
    if values.len() == 1 { json!(values.first()) } else { json!(values) }
}

#[test]
fn every_situation_has_its_right_answer() {
    for topic in ["answers", "ccm", "classes", "distributions", "doctor", "files", "repositories"] {
        assert_right(topic, false);
    }
}

#[test]
#[ignore = "needs helm and kubectl on the PATH"]
fn so_has_every_one_that_is_rendered() {
    assert_right("repositories", true);
}
