//! The history as a ValidatingAdmissionPolicy for KubeadmControlPlane, in CEL.

use serde_json::{Value, json};

use super::arguments::FEATURE_GATES;
use super::distribution::{Distribution, Order};
use super::fatal::{FatalRow, Pattern};
use super::history::{History, Term};
use super::layout::Layout;
use crate::name::named;
use crate::{Minor, Version};

const FRAME: &str = include_str!("../../../rules/admission-policy.yaml");

/// A line break, and the indentation of the frame's expressions.
const NEXT_LINE: &str = ",\n          ";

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
    let names = |is_wanted: fn(&Term) -> bool| {
        let terms = history.terms.values().filter(|term| is_wanted(term));
        literal(terms.map(|term| &*term.name).collect())
    };
    let minors = |is_wanted: &dyn Fn(&Version) -> bool| {
        let minors = history.minors().filter(|minor| is_wanted(&minor.newest_patch()));
        literal(minors.map(Minor::number).collect())
    };
    let components = components(layout, block);
    let rows: Vec<_> = history.rows.iter().map(objection).collect();

    FRAME
        .replace("@ACTION@", if action == PolicyAction::Deny { "Deny" } else { "Warn" })
        .replace("@INDICES@", &literal((0..components.len()).collect()))
        .replace("@COMPONENTS@", &components.join(NEXT_LINE))
        .replace("@FLAGS@", &names(|term| !term.is_gate))
        .replace("@NAMES@", &names(|term| *term.name != *FEATURE_GATES))
        .replace("@LISTS@", &names(|term| !term.items.is_empty()))
        .replace("@MAY_SORT@", &minors(&|version| distribution.order_at(version) != Order::Kept))
        .replace(
            "@SURELY_SORTED@",
            &minors(&|version| distribution.order_at(version) == Order::Sorted),
        )
        .replace("@ROWS@", &rows.join(NEXT_LINE))
}

/// For each field of arguments: its component's name, the program, and the field of the object `o`.
fn components(layout: &Layout, block: &str) -> Vec<String> {
    let mut components = Vec::new();
    for component in &layout.components {
        let name = literal(json!(component.name));
        let program = literal(json!(component.program));
        for field in &component.fields {
            let path = format!("{block}.{}", field.at).replace('.', ".?");
            components
                .push(format!("[dyn({name}), dyn({program}), dyn(o).?{path}.orValue(dyn({{}}))]"));
        }
    }
    components
}

/// A row as an expression, which is its objection or else empty. `c` is a component's settings.
fn objection(row: &FatalRow) -> String {
    let mut tests = vec![format!("c[0] in {}", literal(json!(row.programs)))];
    tests.push(format!("minor >= {}", row.from.number()));
    tests.extend(row.through.map(|last| format!("minor <= {}", last.number())));
    tests.extend(row.culprits.iter().chain(&row.with).map(is_given));
    if !row.unless.is_empty() {
        let excuses: Vec<_> = row.unless.iter().map(is_given).collect();
        tests.push(format!("!({})", excuses.join(" && ")));
    }
    let culprits: Vec<_> = row.culprits.iter().map(|culprit| culprit.name.as_str()).collect();
    let message = format!("{} is fatal from {}: {}", culprits.join(" with "), row.from, row.edit);
    format!("{} ? {} : ''", tests.join(" && "), literal(message.into()))
}

fn is_given(Pattern { name, is, is_not, .. }: &Pattern) -> String {
    let has = |setting: String| format!("{} in c", literal(setting.into()));
    let has_any = |values: &[String]| {
        let tests: Vec<_> = values.iter().map(|value| has(format!("{name}={value}"))).collect();
        format!("({})", tests.join(" || "))
    };
    let given = if is.is_empty() { has(format!("--{name}")) } else { has_any(is) };
    if is_not.is_empty() { given } else { format!("{given} && !{}", has_any(is_not)) }
}

/// A value in CEL. It is plain ASCII, since YAML takes some other characters for a line's end.
fn literal(value: Value) -> String {
    let escape = |c: char| {
        if matches!(c, ' '..='~') { c.into() } else { format!("\\U{:08x}", u32::from(c)) }
    };
    value.to_string().chars().map(escape).collect()
}
