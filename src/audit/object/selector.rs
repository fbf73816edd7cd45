//! Kubernetes' label selectors, where a label or a value may be unknown.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::labels::{Label, Labels};
use super::unknown::Known;
use super::view::View;
use crate::tree::has_variable;

/// Requirements that must all hold. An empty one matches everything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selector {
    requirements: Vec<Requirement>,
    /// Some of it could not be read, and may require anything.
    is_partial: bool,
}

#[derive(Clone, Debug)]
struct Requirement {
    key: String,
    operator: Operator,
    values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

impl Selector {
    /// The `matchLabels` and `matchExpressions` at `path`.
    pub fn read(parent: View, path: &str) -> Self {
        let labels = Self::of_labels(parent, &format!("{path}.matchLabels"));
        labels.and(Self::of_expressions(parent, &format!("{path}.matchExpressions")))
    }

    /// Requires each label of the map at `path`.
    pub fn of_labels(parent: View, path: &str) -> Self {
        let requirement = |(key, value): (&str, View)| {
            let values = vec![value.word().ok()?.into()];
            Some(Requirement { key: key.into(), operator: Operator::In, values })
        };
        Self::of(parent.entries_at(path), requirement)
    }

    /// Requires each expression of the list at `path`.
    pub fn of_expressions(parent: View, path: &str) -> Self {
        let requirement = |expression: View| {
            let values = expression.items_at("values").ok()?.into_iter();
            Some(Requirement {
                key: expression.text_at("key").ok()?.into(),
                operator: expression.text_at("operator").ok()?.parse().ok()?,
                values: values
                    .map(|value| value.word().ok().map(String::from))
                    .collect::<Option<_>>()?,
            })
        };
        Self::of(parent.items_at(path), requirement)
    }

    fn of<T>(parts: Known<Vec<T>>, read: impl Fn(T) -> Option<Requirement>) -> Self {
        let Ok(parts) = parts else { return Self { is_partial: true, ..Self::default() } };
        let count = parts.len();
        let requirements: Vec<_> =
            parts.into_iter().filter_map(read).filter(|read| !has_variable(&read.key)).collect();
        Self { is_partial: requirements.len() < count, requirements }
    }

    pub fn and(mut self, other: Self) -> Self {
        self.requirements.extend(other.requirements);
        self.is_partial |= other.is_partial;
        self
    }

    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty() && !self.is_partial
    }

    /// Whether it matches, unless that turns on something unknown.
    pub fn matches(&self, labels: &Labels) -> Option<bool> {
        if self.unmet_key(labels).is_some() {
            return Some(false);
        }
        let are_all_met =
            self.requirements.iter().all(|wanted| wanted.is_met(labels) == Some(true));
        (are_all_met && !self.is_partial).then_some(true)
    }

    /// The first label in which these surely fall short.
    pub fn unmet_key(&self, labels: &Labels) -> Option<&str> {
        Some(&self.requirements.iter().find(|wanted| wanted.is_met(labels) == Some(false))?.key)
    }

    fn needed_values(&self) -> impl Iterator<Item = &Requirement> {
        self.requirements.iter().filter(|wanted| wanted.operator == Operator::In)
    }
}

impl Requirement {
    fn is_met(&self, labels: &Labels) -> Option<bool> {
        let value = match labels.get(&self.key) {
            Label::Unknown => return None,
            Label::Absent => None,
            Label::Is(value) => Some(value),
        };
        let is_listed = value.is_some_and(|value| self.values.iter().any(|listed| listed == value));
        Some(match self.operator {
            Operator::In => is_listed,
            Operator::NotIn => !is_listed,
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
        })
    }
}

/// Many selectors, of which only a few need be tried on any one set of labels.
///
/// Each is filed under the label that it needs and that the fewest others need too.
#[derive(Default)]
pub(crate) struct SelectorIndex {
    by_label: HashMap<String, HashMap<String, Vec<usize>>>,
    /// Those that need no label to have a certain value.
    unfiled: Vec<usize>,
}

impl SelectorIndex {
    /// Each selector comes with the number by which its caller knows it.
    pub fn new(selectors: &[(usize, &Selector)]) -> Self {
        let mut demand = HashMap::<_, usize>::default();
        for needed in selectors.iter().flat_map(|(_, selector)| selector.needed_values()) {
            *demand.entry((&needed.key, &needed.values)).or_default() += 1;
        }
        let mut index = Self::default();
        for &(number, selector) in selectors {
            let needed = selector.needed_values();
            let Some(rarest) = needed.min_by_key(|needed| demand[&(&needed.key, &needed.values)])
            else {
                index.unfiled.push(number);
                continue;
            };
            let by_value = index.by_label.entry(rarest.key.clone()).or_default();
            for value in &rarest.values {
                by_value.entry(value.clone()).or_default().push(number);
            }
        }
        index
    }

    /// The numbers of all selectors that could match, in order.
    pub fn candidates(&self, labels: &Labels) -> BTreeSet<usize> {
        let keys: Vec<&str> = match labels.is_open() {
            true => self.by_label.keys().map(String::as_str).collect(),
            false => labels.keys().collect(),
        };
        let mut candidates: BTreeSet<_> = self.unfiled.iter().copied().collect();
        for key in keys {
            let Some(by_value) = self.by_label.get(key) else { continue };
            match labels.get(key) {
                Label::Is(value) => candidates.extend(by_value.get(&**value).into_iter().flatten()),
                Label::Unknown => candidates.extend(by_value.values().flatten()),
                Label::Absent => {}
            }
        }
        candidates
    }
}
