//! An object or its template, read through the same code.

use super::index::Index;
use super::object::{Halt, View, known};
use super::patches::Patches;
use super::reference::Reference;
use super::rules::{Kind, Role};
use super::{Object, Rules};
use crate::Version;
use crate::name::right_case;
use crate::tree::Field;

/// A reference, and the patches that bear on its object if it comes from a ClusterClass.
#[derive(Clone, Copy)]
pub(super) struct Link<'o> {
    pub reference: Reference<'o>,
    pub patches: Option<Patches<'o>>,
}

/// A link that was followed.
#[derive(Clone, Copy)]
pub(super) struct Referent<'o> {
    pub object: &'o Object,
    pub kind: &'o Kind,
    link: Link<'o>,
}

impl<'o> From<Reference<'o>> for Link<'o> {
    fn from(reference: Reference<'o>) -> Self {
        Self { reference, patches: None }
    }
}

impl<'o> Link<'o> {
    /// What the table knows of the kind, if it knows it in one of these `roles`.
    pub fn kind(self, rules: &'o Rules, roles: &[Role]) -> Result<&'o Kind, Halt> {
        let Reference { from, kind, .. } = self.reference;
        rules.kind(kind).filter(|kind| roles.contains(&kind.role)).ok_or_else(|| {
            let known = Vec::from_iter(rules.kinds());
            match right_case(kind, &Vec::from_iter(known.iter().map(String::as_str))) {
                Some(right) => from.view().faulty(crate::Fault::invalid(format!(
                    "a reference's kind is spelled `{right}`"
                ))),
                None => Halt::Unknown(format!("the rules do not know how to read a {kind}")),
            }
        })
    }

    pub fn follow(self, index: &Index<'o>, kind: &'o Kind) -> Result<Referent<'o>, Halt> {
        Ok(Referent { object: index.resolve(self.reference)?, kind, link: self })
    }
}

impl<'o> Referent<'o> {
    /// The full form of a path below the spec.
    pub fn path(self, path: &str) -> String {
        let is_template = self.object.kind.ends_with("Template");
        format!("{}.{path}", if is_template { "spec.template.spec" } else { "spec" })
    }

    /// The field at a full path, unless a patch could change it or a child that `matters`.
    pub fn get(self, path: &str, matters: impl Fn(&str) -> bool) -> Result<Option<View<'o>>, Halt> {
        if let Some(patches) = self.link.patches {
            patches.check(self.link.reference, self.object, path, matters)?;
        }
        self.object.view().get(path)
    }

    pub fn version(self) -> Result<Option<Version>, Halt> {
        for path in self.kind.version_paths.iter().map(|path| self.path(path)) {
            let view = self.object.view();
            // Clouds take aliases such as `latest` too.
            let text = known(view.name_at(&path))?.unwrap_or_default();
            if self.kind.role == Role::ManagedControlPlane && text.parse::<Version>().is_err() {
                continue;
            } else if let Some(version) = view.version_at(&path)? {
                return Ok(Some(version));
            }
        }
        Ok(None)
    }

    /// Whether it asks for a load balancer for the API server, and the field that says so.
    pub fn load_balancer(self) -> Result<(bool, String), Halt> {
        let (object, version) = (self.object, self.object.group_and_version().1);
        let flag = self
            .kind
            .load_balancer
            .iter()
            .find(|it| it.api_versions.iter().any(|it| it == version));
        let flag = flag.ok_or_else(|| {
            Halt::Unknown(format!("the rules do not know the API version of {object}"))
        })?;
        let path = self.path(&flag.path);
        let is_on = match (self.get(&path, |_| true)?, path.rsplit_once('.')) {
            (Some(flag), _) => flag.read(Field::flag)?,
            (None, Some((block, _))) if flag.on_by_default => object.view().get(block)?.is_some(),
            (None, _) => false,
        };
        Ok((is_on, format!("{object}, {path}")))
    }
}
