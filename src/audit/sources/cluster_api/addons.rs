//! The CCMs that ClusterResourceSets and HelmChartProxies bring to the Clusters that they select.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::audit::ccm::{Catalog, Install};
use crate::audit::cluster::{Cluster, Rules};
use crate::audit::object::{
    CoreKind, Id, Index, Label, Labels, NamespaceScope, Object, Reference, Region, Selector,
    SelectorIndex, Source,
};
use crate::tree::has_variable;

/// One that Cluster API puts on a Cluster with a topology.
const NAME_LABEL: &str = "cluster.x-k8s.io/cluster-name";

/// An add-on that holds a CCM.
struct Addon<'o> {
    object: &'o Object,
    selector: Selector,
    /// It and its ConfigMaps.
    parts: Vec<Id>,
    ccms: Vec<Arc<Install>>,
}

pub(super) struct AddonIndex<'o> {
    addons: Vec<Addon<'o>>,
    /// The add-ons that a Cluster finds in each scope, by their places.
    by_scope: HashMap<NamespaceScope<'o>, Vec<usize>>,
}

impl<'o> AddonIndex<'o> {
    pub fn new(rules: &Rules, index: &Index<'o>) -> Self {
        let mut by_config_map = HashMap::default();
        let ids = index.select(|object| object.core_kind().is_some_and(CoreKind::is_addon));
        let read = |id| Addon::read(&rules.catalog, index, id, &mut by_config_map);
        let addons: Vec<_> =
            ids.into_iter().map(read).filter(|addon| !addon.ccms.is_empty()).collect();

        let raw_templates: HashSet<_> = (index.objects.iter())
            .filter(|object| {
                has_variable(&object.name) && object.core_kind() == Some(CoreKind::Cluster)
            })
            .map(|cluster| &cluster.location.source)
            .collect();
        let mut by_scope = HashMap::<_, Vec<_>>::default();
        for (place, Addon { object, .. }) in addons.iter().enumerate() {
            // Raw templates all look alike, so each keeps its add-ons to itself.
            let source = &object.location.source;
            let regions = Region::around(source).take(if raw_templates.contains(source) {
                1
            } else {
                usize::MAX
            });
            for scope in regions.flat_map(|region| region.scopes_holding(&object.namespace)) {
                by_scope.entry(scope).or_default().push(place);
            }
        }
        Self { addons, by_scope }
    }

    /// Gives each Cluster the CCMs of the nearest add-ons that select it, and tells it of one beside
    /// it that selects no Cluster. `without_addons` are the sources whose add-ons could not be read.
    /// What is left are the CCMs that no Cluster gets.
    pub fn give_to(
        &self,
        clusters: &mut [Cluster<'o>],
        without_addons: &[&Source],
    ) -> Vec<Arc<Install>> {
        let selectors = self.selectors_by_scope();
        let mut is_used = vec![false; self.addons.len()];
        for cluster in clusters.iter_mut() {
            cluster.addons.are_hidden = without_addons.contains(&&cluster.object.location.source);
            for place in self.nearest_selecting(&cluster.object, &selectors) {
                is_used[place] = true;
                cluster.parts.extend(&self.addons[place].parts);
                cluster.addons.ccms.extend_from_slice(&self.addons[place].ccms);
            }
        }

        // While another one is in use, an idle one is a spare.
        let has_used_one = is_used.contains(&true);
        let first_idle = |places: &Vec<usize>| places.first().copied().filter(|_| !has_used_one);
        let idle: HashMap<_, _> = self
            .by_scope
            .iter()
            .filter_map(|(scope, places)| Some((*scope, first_idle(places)?)))
            .collect();
        for cluster in clusters {
            let Object { location, namespace, .. } = &*cluster.object;
            let scopes = Region::searched_by(&location.source, false)
                .flat_map(|region| region.scopes_for(namespace));
            let place = scopes.filter_map(|scope| idle.get(&scope).copied()).next();
            cluster.addons.idle = place.map(|place| self.addons[place].object.to_string());
        }
        let unused = self.addons.iter().zip(is_used).filter(|(_, is_used)| !is_used);
        unused.flat_map(|(addon, _)| addon.ccms.iter().cloned()).collect()
    }

    fn selectors_by_scope(&self) -> HashMap<NamespaceScope<'o>, SelectorIndex> {
        let index = |places: &Vec<usize>| {
            let selectors: Vec<_> =
                places.iter().map(|&place| (place, &self.addons[place].selector)).collect();
            SelectorIndex::new(&selectors)
        };
        self.by_scope.iter().map(|(scope, places)| (*scope, index(places))).collect()
    }

    fn nearest_selecting(
        &self,
        cluster: &Object,
        selectors: &HashMap<NamespaceScope, SelectorIndex>,
    ) -> BTreeSet<usize> {
        if self.addons.is_empty() {
            return BTreeSet::new();
        }
        let labels = labels_of(cluster);
        let selecting_in = |region: Region| -> BTreeSet<usize> {
            let indexes =
                region.scopes_for(&cluster.namespace).filter_map(|scope| selectors.get(&scope));
            let candidates = indexes.flat_map(|index| index.candidates(&labels));
            candidates.filter(|&place| self.addons[place].may_select(&labels)).collect()
        };
        let mut by_region = Region::searched_by(&cluster.location.source, false).map(selecting_in);
        by_region.find(|places| !places.is_empty()).unwrap_or_default()
    }
}

fn labels_of(cluster: &Object) -> Labels {
    let labels = Labels::read(cluster.view(), "metadata.labels");
    let has_topology = !matches!(cluster.view().get("spec.topology"), Ok(None));
    if has_topology && *labels.get(NAME_LABEL) == Label::Absent {
        return labels.with(NAME_LABEL, Label::of_text(&cluster.name));
    }
    labels
}

impl<'o> Addon<'o> {
    fn read(
        catalog: &Catalog,
        index: &Index<'o>,
        id: Id,
        by_config_map: &mut HashMap<Id, Vec<Arc<Install>>>,
    ) -> Self {
        let object = index.objects[id];
        let mut addon = Self {
            object,
            selector: Selector::read(object.view(), "spec.clusterSelector"),
            parts: vec![id],
            ccms: catalog.charts_in(object, &[]).into_iter().map(Arc::new).collect(),
        };
        for name in object.config_maps() {
            if let Ok(id) = index.resolve(Reference::new(object, "ConfigMap", name)) {
                let ccms =
                    by_config_map.entry(id).or_insert_with(|| ccms_in(index.objects[id], catalog));
                addon.ccms.extend_from_slice(ccms);
                addon.parts.push(id);
            }
        }
        addon
    }

    /// An empty selector matches no Cluster in a ClusterResourceSet, and all in a HelmChartProxy.
    fn may_select(&self, labels: &Labels) -> bool {
        let selects_none = self.selector.is_empty()
            && self.object.core_kind() == Some(CoreKind::ClusterResourceSet);
        !selects_none && self.selector.matches(labels) != Some(false)
    }
}

fn ccms_in(config_map: &Object, catalog: &Catalog) -> Vec<Arc<Install>> {
    let mut ccms = Vec::new();
    for (_, file) in config_map.view().entries_at("data").unwrap_or_default() {
        let found = Install::among_manifests(
            file.written().unwrap_or_default(),
            false,
            &file.location(),
            catalog,
        );
        ccms.extend(found.into_iter().map(Arc::new));
    }
    ccms
}

impl Object {
    /// The names of the ConfigMaps that it applies, if it is a ClusterResourceSet.
    pub fn config_maps(&self) -> impl Iterator<Item = &str> {
        let is_set = self.core_kind() == Some(CoreKind::ClusterResourceSet);
        let resources = self.view().items_at("spec.resources").ok().filter(|_| is_set);
        let references = resources.into_iter().flatten().flat_map(Reference::read);
        references.filter(|reference| reference.kind == "ConfigMap").map(|reference| reference.name)
    }
}
