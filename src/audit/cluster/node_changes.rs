//! What a cluster's objects change of the distribution's own labels and taints.

use std::sync::LazyLock;

use crate::audit::ccm::CONTROL_PLANE_ROLES;
use crate::audit::object::{Finder, Object};

/// Each of these, in a key or a script, changes the control plane's taints.
const TAINT_WORDS: [&str; 5] = ["taints", "Taints", " taint ", "allowSchedulingOn", "--single"];

#[derive(Clone, Copy, Default)]
pub(crate) struct NodeChanges {
    pub(super) sets_taints: bool,
    pub(super) sets_roles: bool,
}

impl NodeChanges {
    pub fn in_object(object: &Object) -> Self {
        static TAINTS: LazyLock<Finder> = LazyLock::new(|| Finder::new(TAINT_WORDS));
        static ROLES: LazyLock<Finder> = LazyLock::new(|| Finder::new(CONTROL_PLANE_ROLES));
        let sets_role =
            |text: &str| ROLES.find_iter(text).any(|role| text[role.end()..].starts_with('='));
        Self {
            sets_taints: object.root.mentions(&|text| TAINTS.is_match(text)),
            sets_roles: object.root.mentions(&sets_role),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            sets_taints: self.sets_taints || other.sets_taints,
            sets_roles: self.sets_roles || other.sets_roles,
        }
    }
}
