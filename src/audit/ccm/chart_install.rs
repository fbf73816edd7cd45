//! The CCMs whose charts an object or a file installs.

use super::catalog::Catalog;
use super::chart_release::Chosen;
use super::install::Install;
use super::installer::{Beside, Installer, ValuePaths};
use crate::audit::object::{Object, View};
use crate::tree::Node;

impl Installer {
    fn installs(&self, object: &Object, others: &[&Object], catalog: &Catalog) -> Vec<Install> {
        let listed = self.each.iter().filter_map(|path| object.view().get(path).ok().flatten());
        let whole = self.each.is_empty().then(|| object.view());
        let fields = listed.flat_map(View::one_or_many).chain(whole);
        fields.filter_map(|field| self.install(object, field, others, catalog)).collect()
    }

    fn install(
        &self,
        object: &Object,
        field: View,
        others: &[&Object],
        catalog: &Catalog,
    ) -> Option<Install> {
        let named = field.get(&self.chart).ok()??;
        let last = named.written().ok()?.trim_end_matches('/').rsplit('/').next()?;
        let (entry, chart, in_archive) = catalog.ccms.iter().find_map(|entry| {
            let chart = entry.chart.as_ref()?;
            Some((entry, chart, version_after(last.strip_prefix(&chart.name)?)?))
        })?;
        let wanted = match field.get_any(&self.version) {
            Ok(None) => in_archive.into(),
            Ok(Some(version)) => version.node().word().unwrap_or("unknown".into()),
            Err(_) => "unknown".into(),
        };

        let mut values = self.values_beside(object, field, others);
        values.add(&self.values, field);
        let Chosen { version, breakage } = chart.choose(entry, &wanted, &values.shown);
        Some(Install {
            breakage,
            has_hidden_values: values.are_some_hidden,
            ..Install::of_entry(entry, version, &object.kind, &object.name, named.location())
        })
    }

    fn values_beside<'o>(
        &self,
        object: &Object,
        field: View,
        others: &[&'o Object],
    ) -> ChartValues<'o> {
        let mut found = ChartValues::default();
        match &self.beside {
            Some(Beside::Object { kind, name, values }) => {
                let refers_here = |other: &&&Object| {
                    other.kind == *kind && other.view().written_at(name) == Ok(&object.name)
                };
                let referring = others.iter().filter(refers_here);
                let nearest = referring
                    .min_by_key(|other| folder_and_name(other).0 != folder_and_name(object).0);
                nearest.into_iter().for_each(|other| found.add(values, other.view()));
            }
            Some(Beside::File(name)) => {
                let key = field
                    .get_any(&["alias", &self.chart])
                    .ok()
                    .flatten()
                    .and_then(|key| key.written().ok());
                let file = others
                    .iter()
                    .find(|other| folder_and_name(other) == (folder_and_name(object).0, name));
                found
                    .shown
                    .extend(file.zip(key).and_then(|(file, key)| file.view().key(key).ok()?));
                found.are_some_hidden =
                    found.shown.is_empty() && field.has_content_at("alias") != Ok(false);
            }
            None => {}
        }
        found
    }
}

/// What follows a chart's name: nothing, or the version in the name of its archive.
fn version_after(rest: &str) -> Option<&str> {
    if rest.is_empty() { Some(rest) } else { rest.strip_circumfix('-', ".tgz") }
}

fn folder_and_name(object: &Object) -> (&str, &str) {
    let path = object.location.source.file().unwrap_or_default();
    path.rsplit_once(['/', '\\']).unwrap_or(("", path))
}

#[derive(Default)]
struct ChartValues<'o> {
    shown: Vec<View<'o>>,
    are_some_hidden: bool,
}

impl<'o> ChartValues<'o> {
    fn add(&mut self, paths: &ValuePaths, field: View<'o>) {
        self.shown.extend(paths.shown.iter().filter_map(|path| field.get(path).ok()?));
        self.are_some_hidden |=
            paths.hidden.iter().any(|path| field.has_content_at(path) != Ok(false));
    }
}

impl Catalog {
    /// The CCMs whose charts the object installs. Their values may be among the `others`.
    pub(crate) fn charts_in(&self, object: &Object, others: &[&Object]) -> Vec<Install> {
        let rows = self.installers.iter().filter(|row| row.kinds.contains(&object.kind));
        rows.flat_map(|row| row.installs(object, others, self)).collect()
    }

    /// Whether a document may install a CCM, give one its values, or patch one.
    pub(crate) fn bears_on_installs(&self, document: &Node) -> bool {
        let kind = document.child("kind").and_then(Node::text).unwrap_or_default();
        self.kinds_with_values().any(|own| own == kind)
            || super::overlay::may_be_overlay(document)
            || document.mentions(&|text| self.is_named_in(text))
    }

    /// The same of a file, before it is parsed.
    pub(crate) fn may_be_installed_by(&self, text: &str) -> bool {
        /// Patches and values are short, where definitions that name the same fields are long.
        const LONGEST_FRAGMENT: usize = 16 * 1024;
        let may_give_values = || self.kinds_with_values().any(|kind| text.contains(kind));
        self.is_named_in(text)
            || text.len() <= LONGEST_FRAGMENT
                && (may_give_values() || super::overlay::may_hold_overlay(text))
    }

    fn kinds_with_values(&self) -> impl Iterator<Item = &str> {
        self.installers.iter().filter_map(|row| match &row.beside {
            Some(Beside::Object { kind, .. }) => Some(kind.as_str()),
            _ => None,
        })
    }
}
