//! What a kustomization draws on, and whether it must be built to be known.

use super::is_our_group;
use crate::Fault;
use crate::tree::{self, Node};

const RESOURCES: [&str; 3] = ["resources", "bases", "components"];
const HARMLESS: [&str; 5] = ["apiVersion", "kind", "metadata", "sortOptions", "buildMetadata"];
const PATCHES: [&str; 6] = [
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
    "replacements",
    "transformers",
    "configurations",
];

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
    /// Whether a patch is aimed at one of our API groups.
    pub targets_our_group: bool,
    /// Whether it is a Component, which cannot be built alone.
    pub is_component: bool,
}

impl Kustomization {
    /// Reads one.
    ///
    /// # Errors
    /// If it is not one YAML document.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let root = tree::parse_one(bytes)?;
        let entries = |keys: &'static [&str]| keys.iter().flat_map(|key| root.at(key).items());
        let path = |entry: &Node| entry.text().or(entry.at("path").text()).map(String::from);
        let only_lists =
            |key: &str| key != "components" && RESOURCES.contains(&key) || HARMLESS.contains(&key);
        Ok(Self {
            resources: entries(&RESOURCES).filter_map(path).collect(),
            patches: entries(&PATCHES).filter_map(path).collect(),
            changes_objects: root
                .entries()
                .iter()
                .any(|(key, value)| !only_lists(key) && value.has_content()),
            targets_our_group: entries(&PATCHES)
                .any(|patch| is_our_group(patch.text_at("target.group"))),
            is_component: root.text_at("kind") == "Component",
        })
    }
}
