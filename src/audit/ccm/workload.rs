//! The CCM in a Pod, or in a controller of pods.

use std::sync::Arc;

use super::catalog::{COMMON_NAME, Catalog};
use super::container::{command_line, pod_spec, programs};
use super::entry::KnownCcm;
use super::image::Image;
use super::install::{Ccm, Install};
use super::pod::{Pod, option};
use crate::audit::flags::EXTERNAL;
use crate::audit::object::{Location, Object};
use crate::tree::objects::{self, Found, PIECE_SIZE};
use crate::tree::{Shape, has_variable};

pub(super) const CONTROLLERS: [&str; 4] = ["Deployment", "DaemonSet", "StatefulSet", "ReplicaSet"];

/// An API server takes no controller without a selector.
pub(super) fn is_patch(object: &Object) -> bool {
    let is_controller =
        object.view().written_at("kind").is_ok_and(|kind| CONTROLLERS.contains(&kind));
    is_controller && matches!(object.view().get("spec.selector"), Ok(None))
}

impl Install {
    /// A static Pod needs no scheduler.
    pub fn of_workload(object: &Object, is_static: bool, catalog: &Catalog) -> Option<Self> {
        if object.kind != "Pod" && !CONTROLLERS.contains(&object.kind.as_str()) {
            return None;
        }
        let spec = pod_spec(object)?;
        spec.items_at("containers").ok()?.into_iter().find_map(|container| {
            let is_named = container.node().mentions(&|text| catalog.is_named_in(text));
            let written = container.written_at("image").ok().filter(|_| is_named)?;
            let image = Image::new(written);
            let words = command_line(container);
            let (provider, entry) = identify(&image, &words, catalog)?;
            // The tag of a build that is known only by its program may be anything.
            let released = catalog.entry_of(&image);
            let ccm = Ccm {
                provider: provider.into(),
                version: released.and(image.written_version()),
                image: Some(written.into()),
                location: object.location.clone(),
            };
            Some(Self {
                entry: entry.cloned(),
                breakage: entry.and_then(|entry| {
                    entry.breakage(|broken| released.is_some() && broken.has_image(&image))
                }),
                pod: Some(Pod::read(spec, &words, is_static)),
                ..Self::new(ccm, &object.kind, &object.name)
            })
        })
    }

    /// The CCMs among the manifests in a text, which stands at `location`. A Pod among the files on
    /// a machine is static.
    pub fn among_manifests(
        text: &str,
        is_on_machine: bool,
        location: &Location,
        catalog: &Catalog,
    ) -> Vec<Self> {
        if !catalog.is_named_in(text) {
            return Vec::new();
        }
        let objects =
            objects::read(text.as_bytes(), &Shape::All, PIECE_SIZE, |found| match found {
                Found::Object(node) => Some(Object::of_any(node, location.clone())),
                _ => None,
            });
        let objects: Vec<_> = objects.iter().collect();
        let mut installs = Vec::new();
        for object in &objects {
            installs.extend(Self::of_workload(
                object,
                is_on_machine && object.kind == "Pod",
                catalog,
            ));
            installs.extend(catalog.charts_in(object, &objects));
        }
        for install in &mut installs {
            install.ccm.location = location.clone();
        }
        installs
    }

    /// The CCM of a workload that stands by itself in a repository, and so may be a patch.
    pub fn of_manifest(object: &Object, catalog: &Catalog) -> Option<Self> {
        let is_static = object.kind == "Pod";
        let install = Self::of_workload(object, is_static, catalog)?;
        Some(if is_patch(object) { Self { pod: None, is_patch: true, ..install } } else { install })
    }
}

/// The provider of the CCM that a container runs, and its entry if it has one.
fn identify<'a>(
    image: &'a Image,
    words: &'a [String],
    catalog: &'a Catalog,
) -> Option<(&'a str, Option<&'a Arc<KnownCcm>>)> {
    let runs = |entry: &&Arc<KnownCcm>| {
        programs(words).any(|program| entry.commands.iter().any(|known| known == program))
    };
    if let Some(entry) = catalog.entry_of(image).or_else(|| catalog.ccms.iter().find(runs)) {
        let is_other = |other: &String| words.iter().any(|word| word.contains(other));
        return (!entry.not_with_command.iter().any(is_other))
            .then_some((&entry.provider, Some(entry)));
    }
    let names = programs(words).chain(image.path.rsplit('/').next());
    let prefix = names
        .filter_map(|name| name.strip_suffix(COMMON_NAME))
        .max_by_key(|prefix| prefix.len())?;
    let flag =
        option(words, "cloud-provider").filter(|flag| *flag != EXTERNAL && !has_variable(flag));
    let name = flag.or(prefix.strip_suffix('-')).unwrap_or("unknown");
    (!catalog.is_stub_scheme(name)).then(|| (catalog.provider_called(name).unwrap_or(name), None))
}
