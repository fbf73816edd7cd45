//! The CCMs that no add-on and no machine's file brings to a cluster: whose they are, and what is
//! wrong with those that are nobody's.

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexSet;

use super::report::Unread;
use super::texts::Remainder;
use crate::Version;
use crate::audit::ccm::{CcmTopic, Host, Install, Surroundings, Taint, apply_overlays};
use crate::audit::cluster::{Cluster, Platform, Rules};
use crate::audit::object::{Object, Reported, Subject};

const NOT_BUILT: &str =
    "it changes a CCM's image or scheduling, and was not built; pipe in what it builds";

#[derive(Default)]
pub(super) struct LooseInstalls {
    pub alone: Vec<Arc<Install>>,
    pub overlays: IndexSet<Unread>,
}

impl LooseInstalls {
    pub fn find(objects: &[&Object], texts: &[Remainder], rules: &Rules) -> Self {
        let catalog = &*rules.catalog;
        let mut installs = Vec::new();
        for object in objects {
            installs.extend(Install::of_manifest(object, catalog));
            installs.extend(catalog.charts_in(object, objects));
        }
        // What a file's objects have told, its text does not tell again.
        let key = |install: &Install| {
            (install.ccm.location.source.file().map(String::from), install.ccm.provider.clone())
        };
        let told: HashSet<_> = installs.iter().map(key).collect();
        let in_texts =
            texts.iter().flat_map(|Remainder { file, text }| Install::in_text(text, file, catalog));
        installs.extend(in_texts.filter(|install| !told.contains(&key(install))));

        let overlays = apply_overlays(&mut installs, objects, catalog).into_iter();
        let overlays = overlays
            .map(|location| Unread { location: location.clone(), reason: NOT_BUILT.into() });
        Self { overlays: overlays.collect(), alone: installs.into_iter().map(Arc::new).collect() }
    }

    /// They belong to the input's only cluster, if that is plain kubeadm's. The files of any other
    /// cluster go to a management cluster, so there they only could be its own.
    pub fn offer_to(&mut self, clusters: &mut [Cluster], has_other_clusters: bool) {
        if let [only] = clusters
            && only.platform == Platform::Kubeadm
            && !has_other_clusters
        {
            return only.addons.ccms.append(&mut self.alone);
        }
        let providers: HashSet<_> =
            self.alone.iter().map(|install| install.ccm.provider.as_str()).collect();
        for cluster in clusters.iter_mut().filter(|_| !providers.is_empty()) {
            cluster.addons.may_be_elsewhere |=
                cluster.provider.is_none_or(|own| providers.contains(own));
        }
    }

    pub fn findings(&self, rules: &Rules, target: Option<&Version>) -> Vec<Reported> {
        let new_node =
            Host { taints: vec![Taint::new(Taint::UNINITIALIZED, "true")], ..Host::any() };
        let new_nodes = [&new_node];
        let judge = |install: &Arc<Install>| {
            let cluster = Surroundings {
                // One with a kubeconfig may run beside another cluster's control plane.
                hosts: if install.has_kubeconfig() { &[] } else { &new_nodes },
                minor: target.map(Version::minor),
                is_at_target: true,
                ..Surroundings::default()
            };
            let location = &install.ccm.location;
            let subject = match install.name.as_str() {
                "" => Subject::new("File", location.source.file().unwrap_or_default(), location),
                name => Subject::new(&install.kind, name, location),
            };
            Arc::new(subject).report(
                rules.findings(Some(&install.ccm.provider), &CcmTopic::new(install, cluster)),
            )
        };
        self.alone.iter().flat_map(judge).collect()
    }
}
