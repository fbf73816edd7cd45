//! The CCM in a Pod, or in a controller of pods.

use std::sync::Arc;

use super::catalog::{COMMON_NAME, Catalog};
use super::container::{command_line, pod_spec, programs};
use super::entry::Entry;
use super::image::Image;
use super::install::{Ccm, Install};
use super::scheduling::Placement;
use crate::audit::flags::{EXTERNAL, options};
use crate::audit::object::{Object, View};
use crate::tree::has_variable;

const CONTROLLERS: [&str; 4] = ["Deployment", "DaemonSet", "StatefulSet", "ReplicaSet"];

/// The names of the controller that initializes Nodes.
const NODE_CONTROLLER: [&str; 3] = ["cloud-node", "cloud-node-controller", "node"];

#[derive(Clone, Debug)]
pub(super) struct Pod {
    /// `None` if no scheduler has a say in where it runs, or if that is not known.
    pub placement: Option<Placement>,
    pub uses_cluster_dns: bool,
    /// `None` if it turns on a variable.
    pub has_default_name: Option<bool>,
    pub migrates_leadership: bool,
    pub has_kubeconfig: bool,
    pub runs_node_controller: bool,
    pub is_for_windows: bool,
}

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
            let is_named = container.node().mentions(&|text| catalog.is_named_in(text.as_bytes()));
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

    /// The same for a workload that stands by itself in a repository, and so may be a patch.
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
) -> Option<(&'a str, Option<&'a Arc<Entry>>)> {
    let runs = |entry: &&Arc<Entry>| {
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

fn option<'w>(words: &'w [String], name: &str) -> Option<&'w str> {
    Some(options(words).filter(|option| option.name == name).last()?.value)
}

impl Pod {
    fn read(spec: View, words: &[String], is_static: bool) -> Self {
        let has_hidden_flags =
            words.iter().any(|word| word.split('=').next().is_some_and(has_variable));
        let is_placed = is_static || spec.written_at("nodeName") != Ok("");
        Self {
            placement: (!is_placed).then(|| Placement::read(spec)),
            uses_cluster_dns: match spec.written_at("dnsPolicy") {
                Ok("" | "ClusterFirst") => spec.flag_at("hostNetwork") == Ok(false),
                policy => policy == Ok("ClusterFirstWithHostNet"),
            },
            has_default_name: match option(words, "cluster-name") {
                Some(name) => (!has_variable(name)).then_some(name == "kubernetes"),
                None => (!has_hidden_flags).then_some(true),
            },
            migrates_leadership: option(words, "enable-leader-migration")
                .is_some_and(|on| on != "false"),
            has_kubeconfig: option(words, "kubeconfig").is_some_and(|path| !path.is_empty()),
            runs_node_controller: runs_node_controller(words),
            is_for_windows: spec.written_at("nodeSelector[kubernetes.io/os]") == Ok("windows"),
        }
    }
}

/// `--controllers` may be given many times. The first item that names a controller decides.
fn runs_node_controller(words: &[String]) -> bool {
    let lists = options(words).filter(|option| option.name == "controllers");
    let items: Vec<_> = lists.flat_map(|list| list.value.split(',')).collect();
    match items.iter().find(|item| NODE_CONTROLLER.contains(&item.trim_start_matches('-'))) {
        Some(item) => !item.starts_with('-'),
        None => items.is_empty() || items.iter().any(|item| *item == "*" || has_variable(item)),
    }
}
