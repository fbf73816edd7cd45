//! A reference from one object to another.

use super::Object;
use super::object::{Halt, View};

#[derive(Clone, Copy)]
pub(super) struct Reference<'o> {
    pub from: &'o Object,
    /// `apiVersion`, or from v1beta2 on perhaps just `apiGroup`. Empty if neither is given.
    pub api_version: &'o str,
    pub kind: &'o str,
    pub name: &'o str,
    /// Empty for that of the referring object.
    pub namespace: &'o str,
}

impl<'o> Reference<'o> {
    pub fn new(from: &'o Object, kind: &'o str, name: &'o str) -> Self {
        Self { from, api_version: "", kind, name, namespace: "" }
    }

    /// The reference at the first of `paths` that is present.
    pub fn read(parent: View<'o>, paths: &[&str]) -> Result<Self, Halt> {
        let Some(view) = parent.get_any(paths)? else {
            let (path, within) = (paths.join("` or `"), parent.field.path());
            let within = if within.is_empty() { within } else { format!(" in `{within}`") };
            return Err(Halt::Unknown(format!("{} has no `{path}`{within}", parent.object)));
        };
        let api_version = view.get_any(&["apiVersion", "apiGroup"])?;
        let kind = view.get("kind")?.ok_or_else(|| view.faulty(view.field.missing("kind")))?;
        Ok(Self {
            from: view.object,
            api_version: api_version.map_or(Ok(""), View::name)?,
            kind: kind.read(|kind| kind.text())?,
            name: view.name_at("name")?,
            namespace: view.name_at("namespace")?,
        })
    }
}
