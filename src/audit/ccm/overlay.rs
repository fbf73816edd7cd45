//! Overlays that were not built, and that change what is known of a CCM.

use std::sync::Arc;

use foldhash::HashMap;

use super::catalog::Catalog;
use super::image::Image;
use super::install::Install;
use super::workload::{CONTROLLERS, is_patch};
use crate::audit::object::{Location, Object, View};
use crate::tree::Node;

const PATCH_LISTS: [&str; 5] = [
    "patches",
    "patchesJson6902",
    "patchesStrategicMerge",
    "spec.patches",
    "spec.source.kustomize.patches",
];
const IMAGE_LISTS: [&str; 3] = ["images", "spec.images", "spec.source.kustomize.images"];
const SCHEDULING: [&str; 3] = ["tolerations", "nodeSelector", "affinity"];

/// Whether a file that names no CCM could still change one.
pub(super) fn may_hold_overlay(text: &str) -> bool {
    let has_any = |words: &[&str]| words.iter().any(|word| text.contains(word));
    text.contains("patches") || has_any(&SCHEDULING) && has_any(&CONTROLLERS)
}

pub(super) fn may_be_overlay(document: &Node) -> bool {
    let object = Object::default().with_root(document.clone());
    is_patch(&object) || items_of(&object, &PATCH_LISTS).next().is_some()
}

/// What one patch does.
#[derive(Clone, Copy)]
struct Change<'o> {
    by: &'o Location,
    sets_image: bool,
    sets_scheduling: bool,
}

/// Forgets what the overlays among `objects` change of each install, and gives their places.
pub(crate) fn apply_overlays<'o>(
    installs: &mut [Install],
    objects: &[&'o Object],
    catalog: &Catalog,
) -> Vec<&'o Location> {
    let mut by_name = HashMap::<_, Vec<_>>::default();
    let mut by_entry = HashMap::<_, Vec<_>>::default();
    for object in objects {
        for (name, change) in patches_in(object) {
            by_name.entry(name).or_default().push(change);
        }
        for image in items_of(object, &IMAGE_LISTS) {
            let name = image.written().or_else(|_| image.written_at("name")).unwrap_or_default();
            let entry = catalog.entry_of(&Image::new(name.split('=').next().unwrap_or_default()));
            let change = Change { by: &object.location, sets_image: true, sets_scheduling: false };
            by_entry.entry(entry.map(Arc::as_ptr)).or_default().push(change);
        }
    }

    let mut applied = Vec::new();
    for install in installs.iter_mut().filter(|install| !install.is_patch) {
        let of_entry =
            install.entry.as_ref().and_then(|entry| by_entry.get(&Some(Arc::as_ptr(entry))));
        for change in by_name.get(&install.name).into_iter().chain(of_entry).flatten() {
            if change.sets_image {
                install.breakage = None;
                install.ccm.version = None;
            }
            if let Some(pod) = install.pod.as_mut().filter(|_| change.sets_scheduling) {
                pod.placement = None;
            }
            applied.extend((change.sets_image || change.sets_scheduling).then_some(change.by));
        }
    }
    applied
}

fn items_of<'o>(object: &'o Object, lists: &[&str]) -> impl Iterator<Item = View<'o>> {
    lists.iter().flat_map(|path| object.view().items_at(path).unwrap_or_default())
}

/// Each with the name of the workload that it is aimed at.
fn patches_in(object: &Object) -> Vec<(String, Change<'_>)> {
    let change = |patch: &Node, is_unseen: bool| Change {
        by: &object.location,
        sets_image: is_unseen || patch.mentions(&|text| text.contains("image")),
        sets_scheduling: is_unseen
            || patch.mentions(&|text| SCHEDULING.iter().any(|key| text.contains(key))),
    };
    let listed = items_of(object, &PATCH_LISTS).filter_map(|patch| {
        let text = patch.written().or_else(|_| patch.written_at("patch")).unwrap_or_default();
        let in_text = || {
            crate::tree::parse_one(text.as_bytes())
                .ok()?
                .field()
                .object_name()
                .ok()
                .map(String::from)
        };
        let target = patch.written_at("target.name").ok().filter(|name| !name.is_empty());
        Some((target.map(String::from).or_else(in_text)?, change(patch.node(), text.is_empty())))
    });
    let own = is_patch(object).then(|| (object.name.clone(), change(&object.root, false)));
    listed.chain(own).collect()
}
