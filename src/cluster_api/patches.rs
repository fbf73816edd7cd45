//! Whether a ClusterClass's patches could change a field. They are never applied.

use super::Object;
use super::object::{Halt, View, is_variable};
use super::reference::Reference;
use crate::tree::Field;

/// The part that a template plays in its ClusterClass.
#[derive(Clone, Copy)]
pub(super) enum Part<'o> {
    ControlPlane,
    Infrastructure,
    /// The selector's key for this sort of worker, and the worker class.
    Worker(&'static str, &'o str),
}

/// A ClusterClass, as it bears on one of its templates.
#[derive(Clone, Copy)]
pub(super) struct Patches<'o> {
    pub class: &'o Object,
    pub part: Part<'o>,
}

impl Patches<'_> {
    /// Halts if a patch is on `path`, on an ancestor, or on a child that `matters`.
    pub fn check(
        self,
        reference: Reference,
        template: &Object,
        path: &str,
        matters: impl Fn(&str) -> bool,
    ) -> Result<(), Halt> {
        for patch in self.class.view().items_at("spec.patches")? {
            let unknown = |what| {
                let name = patch.name_at("name")?;
                Err(Halt::Unknown(format!("patch `{name}` of {} {what}", self.class)))
            };
            if patch.get("external")?.is_some() {
                return unknown("is external, so it could change anything".into());
            }
            for definition in patch.items_at("definitions")? {
                if !self.is_selected(definition, reference, template)? {
                    continue;
                }
                for operation in definition.items_at("jsonPatches")? {
                    if touches(operation.name_at("path")?, path, &matters) {
                        return unknown(format!("may overwrite the field in {template}"));
                    }
                }
            }
        }
        Ok(())
    }

    fn is_selected(
        self,
        definition: View,
        reference: Reference,
        template: &Object,
    ) -> Result<bool, Halt> {
        let Some(selector) = definition.get("selector")? else { return Ok(false) };
        let (kind, api_version) = (selector.name_at("kind")?, selector.name_at("apiVersion")?);
        let is_of_type = (kind == template.kind || is_variable(kind))
            && ([reference.api_version, &template.api_version].contains(&api_version)
                || is_variable(api_version));
        let Some(resources) = selector.get("matchResources")?.filter(|_| is_of_type) else {
            return Ok(false);
        };
        let is_set = |key| resources.get(key)?.map_or(Ok(false), |flag| flag.read(Field::flag));
        match self.part {
            Part::ControlPlane => is_set("controlPlane"),
            Part::Infrastructure => is_set("infrastructureCluster"),
            Part::Worker(key, class) => {
                let patterns =
                    resources.items_at(&format!("{key}.names"))?.into_iter().map(View::name);
                Ok(patterns.collect::<Result<Vec<_>, _>>()?.into_iter().any(|pattern| {
                    pattern == class
                        || pattern.strip_prefix('*').is_some_and(|end| class.ends_with(end))
                        || pattern.strip_suffix('*').is_some_and(|start| class.starts_with(start))
                }))
            }
        }
    }
}

/// Compares a JSON pointer with a dotted path.
fn touches(pointer: &str, path: &str, matters: impl Fn(&str) -> bool) -> bool {
    let mut keys = path.split('.');
    for segment in pointer.split('/').filter(|segment| !segment.is_empty()) {
        match keys.next() {
            _ if is_variable(segment) => return true,
            Some(key) if key == segment => {}
            Some(_) => return false,
            None => return matters(segment),
        }
    }
    true
}
