//! Kubernetes' label selectors, where a label or a value may be unknown.

use std::borrow::Cow;

use crate::audit::flags::is_variable;
use crate::tree::Node;

/// What is known of one label.
pub(crate) enum Label<'a> {
    Absent,
    Is(Cow<'a, str>),
    Unknown,
}

impl<'a> Label<'a> {
    pub fn among(labels: &'a Node, key: &str) -> Self {
        match labels.child(key).and_then(Node::word) {
            Some(value) if !is_variable(&value) => Self::Is(value),
            None if !labels.entries().iter().any(|(key, _)| is_variable(key))
                && labels.text().is_none() =>
            {
                Self::Absent
            }
            _ => Self::Unknown,
        }
    }
}

pub(crate) fn is_empty(selector: &Node) -> bool {
    ["matchLabels", "matchExpressions"]
        .iter()
        .all(|key| selector.at(key).children().next().is_none())
}

/// The first label that must have one of some values, all of them known.
pub(crate) fn first_needed(selector: &Node) -> Option<(&str, Vec<&str>)> {
    let labels = selector
        .at("matchLabels")
        .entries()
        .iter()
        .map(|(key, value)| (key.as_str(), std::slice::from_ref(value)));
    let expressions =
        selector.at("matchExpressions").items().iter().filter(|it| it.text_at("operator") == "In");
    let mut needed =
        labels.chain(expressions.map(|it| (it.text_at("key"), it.at("values").items())));
    needed.find_map(|(key, values)| {
        let known = values.iter().map(|value| value.text().filter(|text| !is_variable(text)));
        Some((key, known.collect::<Option<_>>().filter(|_| !is_variable(key))?))
    })
}

/// Whether the selector matches, unless that turns on something unknown. An empty one does.
pub(crate) fn matches<'a>(selector: &Node, label: impl Fn(&str) -> Label<'a>) -> Option<bool> {
    let test = |key: &str, operator: &str, values: &[Node]| {
        let (is_present, is_listed) = match if is_variable(key) {
            Label::Unknown
        } else {
            label(key)
        } {
            Label::Unknown => return None,
            Label::Absent => (false, Some(false)),
            Label::Is(own) if values.iter().any(|value| value.word().as_ref() == Some(&own)) => {
                (true, Some(true))
            }
            Label::Is(_) => {
                (true, (!values.iter().any(|value| value.mentions(&is_variable))).then_some(false))
            }
        };
        match operator {
            "In" => is_listed,
            "NotIn" => is_listed.map(|is_listed| !is_listed),
            "Exists" => Some(is_present),
            "DoesNotExist" => Some(!is_present),
            _ => None,
        }
    };
    let labels = selector.at("matchLabels").entries().iter();
    let labels = labels.map(|(key, value)| test(key, "In", std::slice::from_ref(value)));
    let expressions = selector.at("matchExpressions").items().iter();
    let expressions = expressions
        .map(|it| test(it.text_at("key"), it.text_at("operator"), it.at("values").items()));
    let results = Vec::from_iter(labels.chain(expressions));
    if results.contains(&Some(false)) {
        Some(false)
    } else {
        (!results.contains(&None)).then_some(true)
    }
}
