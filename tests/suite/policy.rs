//! `policy`, as far as it can be told without an API server. The end-to-end test applies it to one.

use serde_json::{Value, json};

use crate::support::{run, run_on};

fn documents(printed: &str) -> Vec<Value> {
    printed.split("\n---\n").map(|document| serde_saphyr::from_str(document).unwrap()).collect()
}

#[test]
fn it_is_a_policy_and_its_binding_and_only_warns_by_default() {
    for (options, actions) in [("", json!(["Warn"])), ("--action deny", json!(["Deny"]))] {
        let [policy, binding] = &documents(&run(&format!("policy {options}")).stdout)[..] else {
            panic!("expected two documents")
        };
        assert_eq!(policy["kind"], "ValidatingAdmissionPolicy");
        assert_eq!(binding["spec"]["policyName"], policy["metadata"]["name"]);
        assert_eq!(binding["spec"]["validationActions"], actions);
    }
}

#[test]
fn it_follows_the_history_in_force_whose_texts_stay_text() {
    let row = r#"{ components: [api-server], flag: our-flag, from: "1.30", edit: "drop\u2028it" }"#;
    let history = format!(
        r#"{{ format: ccm-gates/v1, platform: kubernetes, knownFrom: "1.25", knownThrough: "1.37", fatal: [{row}] }}"#
    );
    let printed = run_on("policy --rules -", history);
    assert!(!printed.stdout.contains('\u{2028}'));
    assert!(documents(&printed.stdout)[0].to_string().contains("our-flag"), "{printed}");
}
