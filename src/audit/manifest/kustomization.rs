//! What a kustomization draws on, and whether its patches, or Flux's or Argo CD's, are aimed at us.

use super::groups::{is_our_group, is_our_kind, names_our_group};
use crate::Fault;
use crate::audit::cluster::Rules;
use crate::audit::object::{CoreKind, Object, View};
use crate::kkp::objects::KINDS;
use crate::tree::{self, Node};

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const RESOURCES: [&str; 3] = ["resources", "bases", "components"];
const ONLY_LISTING: [&str; 7] =
    ["resources", "bases", "apiVersion", "kind", "metadata", "sortOptions", "buildMetadata"];
const PATCHES: [&str; 6] = [
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
    "replacements",
    "transformers",
    "configurations",
];

/// The groups of Flux's Kustomization and of Argo CD's Application, which can patch what they apply.
const PATCHING_GROUPS: [&str; 2] = ["kustomize.toolkit.fluxcd.io", "argoproj.io"];

/// A `kustomization.yaml`. Its paths are as written, relative to its folder.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Kustomization {
    /// The files, folders and URLs that its objects come from.
    pub resources: Vec<String>,
    /// The files that say how to change them, and that are no objects themselves.
    pub patches: Vec<String>,
    /// Whether it does more than list its resources.
    pub changes_objects: bool,
    /// What its own patches are aimed at.
    pub aim: Aim,
    /// Whether it is a Component, which cannot be built alone.
    pub is_component: bool,
}

/// Whether some patch is aimed at one of our kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aim {
    /// None is.
    #[default]
    Elsewhere,
    /// One names a kind that others have too, such as Cluster, and no group.
    Perhaps,
    /// One is.
    AtOurKinds,
}

impl Kustomization {
    /// The names that its file may have.
    pub const FILE_NAMES: [&str; 3] = FILE_NAMES;

    /// Reads one.
    ///
    /// # Errors
    /// If it is not one YAML document, or its lists cannot be read.
    pub fn read(bytes: &[u8], rules: &Rules) -> Result<Self, Fault> {
        let object = Object::default().with_root(tree::parse_one(bytes)?);
        let root = object.view();
        let paths = |keys: &[&str]| {
            let lists = keys.iter().map(|key| root.items_at(key)).collect::<Result<Vec<_>, _>>();
            let entries = lists.map_err(|why| Fault::invalid(why.reason()))?.into_iter().flatten();
            let paths = entries
                .filter_map(|entry| entry.written().or_else(|_| entry.written_at("path")).ok());
            Ok::<_, Fault>(
                paths
                    .filter(|path| !path.is_empty() && !path.contains('\n'))
                    .map(String::from)
                    .collect(),
            )
        };
        let changes = |(key, value): &(_, Node)| {
            !ONLY_LISTING.iter().any(|own| key == own) && value.has_content()
        };
        Ok(Self {
            resources: paths(&RESOURCES)?,
            patches: paths(&PATCHES)?,
            changes_objects: object.root.entries().iter().any(changes),
            aim: aim_of_patches_in(root, rules),
            is_component: root.written_at("kind") == Ok("Component"),
        })
    }
}

/// Whether it is a Flux Kustomization or an Argo CD Application whose own patches name one of our kinds.
pub(super) fn patches_our_kinds(object: &Object, rules: &Rules) -> bool {
    PATCHING_GROUPS.contains(&object.group())
        && aim_of_patches_in(object.view(), rules) != Aim::Elsewhere
}

pub(super) fn may_patch(group: &str) -> bool {
    PATCHING_GROUPS.contains(&group)
}

/// The aim of the patches at any depth below the field.
fn aim_of_patches_in(field: View, rules: &Rules) -> Aim {
    let of_entry = |(key, value)| {
        if PATCHES.contains(&key) {
            aim_of_patch(value, rules)
        } else {
            aim_of_patches_in(value, rules)
        }
    };
    let entries =
        field.is_map().then(|| field.entries()).into_iter().flatten().flatten().map(of_entry);
    let items = field.is_list().then(|| field.one_or_many()).into_iter().flatten();
    entries.chain(items.map(|item| aim_of_patches_in(item, rules))).max().unwrap_or_default()
}

/// A patch names its kind in a `target` or a `select`, or in its own text.
fn aim_of_patch(patch: View, rules: &Rules) -> Aim {
    if let Some(text) = patch.node().text() {
        return if names_our_group(text) { Aim::AtOurKinds } else { Aim::Elsewhere };
    } else if patch.is_list() {
        return patch.one_or_many().map(|item| aim_of_patch(item, rules)).max().unwrap_or_default();
    }
    let group = patch
        .get_any(&["group", "apiVersion"])
        .ok()
        .flatten()
        .and_then(|group| group.written().ok());
    // A target's kind is a regular expression, of which alternatives are the usual use.
    let kinds = patch.written_at("kind").unwrap_or_default().split(['|', '(', ')', '^', '$']);
    let own =
        match group.and_then(|group| group.split('/').next()).filter(|group| !group.is_empty()) {
            Some(group) if is_our_group(group) => Aim::AtOurKinds,
            Some(_) => Aim::Elsewhere,
            None => kinds.map(|kind| aim_at_kind(kind, rules)).max().unwrap_or_default(),
        };
    let below = patch
        .entries()
        .unwrap_or_default()
        .into_iter()
        .filter(|(key, _)| !["source", "reject"].contains(key));
    below.map(|(_, value)| aim_of_patch(value, rules)).fold(own, Aim::max)
}

fn aim_at_kind(kind: &str, rules: &Rules) -> Aim {
    if kind == CoreKind::Cluster.name() {
        Aim::Perhaps
    } else if is_our_kind(kind, rules) || KINDS.contains(&kind) {
        Aim::AtOurKinds
    } else {
        Aim::Elsewhere
    }
}
