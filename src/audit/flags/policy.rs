//! The history as a ValidatingAdmissionPolicy for KubeadmControlPlane, in CEL.

use serde_json::json;

use super::arguments::FEATURE_GATES;
use super::distribution::Distribution;
use super::history::{Fatal, History, Need};
use super::layout::Layout;
use crate::name::named;

named! {
    /// What an API server does with a write that the policy objects to.
    #[strum(serialize_all = "lowercase")]
    pub enum PolicyAction as "action" {
        /// It accepts the write, with a warning. A restore of a faulty object then still works.
        Warn,
        /// It refuses the write.
        Deny,
    }
}

/// The policy and its binding, as YAML. `block` is the path of the object's kubeadm block.
pub(crate) fn admission_policy(
    history: &History,
    layout: &Layout,
    distribution: &Distribution,
    block: &str,
    action: PolicyAction,
) -> String {
    let components = layout.components.iter().flat_map(|component| {
        component.lists.iter().map(|list| {
            let path = format!("{block}.{}", list.at).replace('.', ".?");
            let (name, program) = (json!(component.name), json!(component.program));
            format!("[dyn({name}), dyn({program}), dyn(o).?{path}.orValue(dyn({{}}))]")
        })
    });
    let names =
        history.terms.values().filter(|term| *term.name != *FEATURE_GATES).map(|term| &term.name);
    let lists = history.terms.values().filter(|term| !term.items.is_empty()).map(|term| &term.name);
    let flags = history.terms.values().filter(|term| !term.is_gate).map(|term| &term.name);
    let sorted = history.minors().filter(|minor| distribution.sorts_at(&minor.newest_patch()));
    let components = Vec::from_iter(components);
    let placeholders = [
        ("@INDICES@", json!(Vec::from_iter(0..components.len())).to_string()),
        ("@COMPONENTS@", components.join(",\n")),
        ("@FLAGS@", json!(Vec::from_iter(flags)).to_string()),
        ("@NAMES@", json!(Vec::from_iter(names)).to_string()),
        ("@LISTS@", json!(Vec::from_iter(lists)).to_string()),
        ("@SORTED@", json!(Vec::from_iter(sorted.map(|minor| minor.numbers().1))).to_string()),
        ("@ROWS@", Vec::from_iter(history.rows.iter().map(row)).join(",\n")),
        ("@ACTION@", if action == PolicyAction::Deny { "Deny" } else { "Warn" }.into()),
    ];
    let fill = |policy: String, (placeholder, text): (&str, String)| {
        policy.replace(placeholder, &text.replace('\n', "\n          "))
    };
    placeholders.into_iter().fold(include_str!("../../../rules/admission-policy.yaml").into(), fill)
}

/// A row as an expression, which is its objection or else empty. `c` is a component's settings.
fn row(row: &Fatal) -> String {
    let minor = |minor: crate::Minor| minor.numbers().1;
    let mut tests =
        vec![format!("c[0] in {}", json!(row.programs)), format!("minor >= {}", minor(row.from))];
    tests.extend(row.through.map(|last| format!("minor <= {}", minor(last))));
    tests.extend(row.culprits.iter().chain(&row.with).map(need));
    if !row.unless.is_empty() {
        tests.push(format!("!({})", Vec::from_iter(row.unless.iter().map(need)).join(" && ")));
    }
    let culprits =
        Vec::from_iter(row.culprits.iter().map(|need| need.name.as_str())).join(" with ");
    let objection = json!(format!("{culprits} is fatal from {}: {}", row.from, row.edit));
    format!("{} ? {objection} : ''", tests.join(" && "))
}

fn need(Need { name, is, is_not, .. }: &Need) -> String {
    let has_any = |values: &[String]| {
        let tests = values.iter().map(|value| format!("{} in c", json!(format!("{name}={value}"))));
        format!("({})", Vec::from_iter(tests).join(" || "))
    };
    let given =
        if is.is_empty() { format!("{} in c", json!(format!("--{name}"))) } else { has_any(is) };
    if is_not.is_empty() { given } else { format!("{given} && !{}", has_any(is_not)) }
}
