//! The CCMs that ClusterResourceSets and HelmChartProxies bring to the Clusters that they select.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::audit::ccm::Workload;
use crate::audit::cluster::cluster::{Addons, Cluster};
use crate::audit::cluster::rules::Rules;
use crate::audit::flags::{Object, Source, is_variable};
use crate::audit::object::groups::{ADDON_KINDS, Family};
use crate::audit::object::index::{Id, Index, Namespace, Reach, Reference};
use crate::audit::object::selector::{self, Label};

/// One that Cluster API puts on a Cluster with a topology.
const NAME_LABEL: &str = "cluster.x-k8s.io/cluster-name";

/// An add-on that holds a CCM.
struct Addon<'o> {
    object: &'o Object,
    /// It and its ConfigMaps.
    ids: Vec<Id>,
    ccms: Vec<Arc<Workload>>,
    selects_some: bool,
}

/// Where add-ons are looked up, so that a Cluster tries only those that could select it.
type Bin<'o> = (Reach<'o>, Namespace<'o>, Key<'o>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'o> {
    /// The first label that the selector needs, with a value that fits.
    Label(&'o str, &'o str),
    /// The same, for a Cluster whose value is a variable.
    AnyValue(&'o str),
    /// A selector that needs no one label.
    Other,
    /// Any selector at all.
    All,
}

pub(crate) struct AddonIndex<'a, 'o> {
    addons: Vec<Addon<'o>>,
    bins: HashMap<Bin<'o>, Vec<usize>>,
    without_addons: &'a [&'a Source],
}

impl<'a, 'o> AddonIndex<'a, 'o> {
    pub fn new(rules: &Rules, index: &Index<'o>, without_addons: &'a [&'a Source]) -> Self {
        let mut all = Self { addons: Vec::new(), bins: HashMap::default(), without_addons };
        let raw = index.objects.iter().filter(|it| it.kind == "Cluster" && is_variable(&it.name));
        let raw_templates: HashSet<_> = raw.map(|cluster| &cluster.location.source).collect();
        let mut by_config_map = HashMap::default();
        for (id, &object) in index.objects.iter().enumerate() {
            let Some(addon) = Addon::read(rules, index, id, &mut by_config_map) else { continue };
            let mut keys = vec![Key::All];
            match selector::first_needed(object.root.at("spec.clusterSelector")) {
                Some((key, values)) => keys.extend(
                    values
                        .into_iter()
                        .map(|value| Key::Label(key, value))
                        .chain([Key::AnyValue(key)]),
                ),
                None => keys.push(Key::Other),
            }
            // Raw templates all look alike, so each keeps its add-ons to itself.
            let source = &object.location.source;
            for reach in Reach::around(source).take(if raw_templates.contains(source) {
                1
            } else {
                usize::MAX
            }) {
                for namespace in Namespace::finding(&object.namespace) {
                    keys.iter().for_each(|&key| {
                        all.bins.entry((reach, namespace, key)).or_default().push(all.addons.len())
                    });
                }
            }
            all.addons.push(addon);
        }
        all
    }

    /// The CCMs of the nearest add-ons that select the Cluster. Their objects are added to `used`.
    pub fn of(&mut self, cluster: &'o Object, used: &mut Vec<Id>) -> Addons {
        let mut found = Addons {
            are_hidden: self.without_addons.contains(&&cluster.location.source),
            ..Addons::default()
        };
        if self.addons.is_empty() || cluster.kind != "Cluster" {
            return found;
        }
        let (labels, has_topology) =
            (cluster.labels(), !cluster.root.at("spec.topology").is_null());
        let label = |key: &str| match Label::among(labels, key) {
            Label::Absent if key == NAME_LABEL && has_topology && is_variable(&cluster.name) => {
                Label::Unknown
            }
            Label::Absent if key == NAME_LABEL && has_topology => {
                Label::Is(cluster.name.as_str().into())
            }
            label => label,
        };
        let keys = labels.entries().iter().map(|(key, value)| {
            match value.text().filter(|it| !is_variable(it)) {
                _ if is_variable(key) => Key::All,
                Some(value) => Key::Label(key, value),
                None => Key::AnyValue(key),
            }
        });
        let own_name = if is_variable(&cluster.name) {
            Key::AnyValue(NAME_LABEL)
        } else {
            Key::Label(NAME_LABEL, &cluster.name)
        };
        let keys = Vec::from_iter(keys.chain([own_name, Key::Other]));

        for reach in Reach::searched_by(&cluster.location.source, "") {
            let bins = Namespace::searched_by(&cluster.namespace)
                .flat_map(|it| keys.iter().map(move |&key| (reach, it, key)));
            let candidates: std::collections::BTreeSet<usize> =
                bins.filter_map(|bin| self.bins.get(&bin)).flatten().copied().collect();
            for place in candidates {
                let addon = &mut self.addons[place];
                let selector = addon.object.root.at("spec.clusterSelector");
                let selects_none =
                    addon.object.kind == "ClusterResourceSet" && selector::is_empty(selector);
                if !selects_none && selector::matches(selector, label) != Some(false) {
                    addon.selects_some = true;
                    used.extend(&addon.ids);
                    found.ccms.extend(addon.ccms.iter().cloned());
                }
            }
            if !found.ccms.is_empty() {
                break;
            }
        }
        found
    }

    /// Tells each Cluster of an add-on beside it that holds a CCM, but selects no Cluster.
    pub fn note_idle(&self, clusters: &mut [Cluster<'o>]) {
        let bins = self.bins.iter().filter(|((.., key), _)| *key == Key::All);
        let idle: HashMap<_, _> = bins
            .filter_map(|(bin, places)| {
                Some((*bin, places.iter().map(|&it| &self.addons[it]).find(|it| !it.selects_some)?))
            })
            .collect();
        for cluster in clusters
            .iter_mut()
            .filter(|cluster| cluster.object.kind == "Cluster" && !idle.is_empty())
        {
            let Object { location, namespace, .. } = &*cluster.object;
            let mut bins = Reach::searched_by(&location.source, "").flat_map(|reach| {
                Namespace::searched_by(namespace).map(move |it| (reach, it, Key::All))
            });
            cluster.addons.idle = bins.find_map(|bin| Some(idle.get(&bin)?.object.to_string()));
        }
    }
}

impl<'o> Addon<'o> {
    fn read(
        rules: &Rules,
        index: &Index<'o>,
        id: Id,
        by_config_map: &mut HashMap<Id, Vec<Arc<Workload>>>,
    ) -> Option<Self> {
        let object = index.objects[id];
        if !ADDON_KINDS.contains(&&*object.kind) || object.family() != Some(Family::ClusterApi) {
            return None;
        }
        let (spec, catalog) = (object.root.at("spec"), &rules.catalog);
        let chart = Workload::of_chart(
            object.to_string(),
            spec.text_at("chartName"),
            spec,
            &object.location,
            catalog,
        );
        let (mut ids, mut ccms) = (vec![id], Vec::from_iter(chart.map(Arc::new)));
        for name in object.config_maps() {
            let Ok(id) = index.resolve(Reference::new(object, "ConfigMap", name)) else { continue };
            let Object { root, location, .. } = index.objects[id];
            let read = || {
                let files = root.at("data").children();
                let ccms = files.flat_map(|it| {
                    Workload::all_in(
                        it.text().unwrap_or_default(),
                        false,
                        &location.at(it.line),
                        catalog,
                    )
                });
                ccms.map(Arc::new).collect()
            };
            ccms.extend(by_config_map.entry(id).or_insert_with(read).iter().cloned());
            ids.push(id);
        }
        (!ccms.is_empty()).then_some(Self { object, ids, ccms, selects_some: false })
    }
}

impl Object {
    /// The names of the ConfigMaps that it applies, if it is a ClusterResourceSet.
    pub fn config_maps(&self) -> impl Iterator<Item = &str> {
        let resources = if self.kind == "ClusterResourceSet" {
            self.root.at("spec.resources").items()
        } else {
            &[]
        };
        resources.iter().filter(|it| it.text_at("kind") == "ConfigMap").map(|it| it.text_at("name"))
    }
}
