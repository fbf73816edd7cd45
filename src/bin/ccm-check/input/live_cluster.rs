//! What `doctor` fetches from an API server.

use std::collections::BTreeSet;

use ccm_gates::audit::{self, Options};
use ccm_gates::manifest::{Content, Document, Item, read_log};

use super::files::unreadable;
use super::live::{EVERYWHERE, Server, is_forbidden, side_by_side};

const SYSTEM: &str = "kube-system";

/// The logs of more pods than this would say nothing new.
const MOST_LOGS: usize = 6;

#[derive(Clone, Copy)]
struct Listing<'a> {
    resource: &'a str,
    kind: &'a str,
    scope: &'a [&'a str],
    /// The least role does not allow it, so it may fail without an error.
    is_optional: bool,
}

const fn needed<'a>(resource: &'a str, kind: &'a str, scope: &'a [&'a str]) -> Listing<'a> {
    Listing { resource, kind, scope, is_optional: false }
}

const fn optional<'a>(resource: &'a str, kind: &'a str, scope: &'a [&'a str]) -> Listing<'a> {
    Listing { resource, kind, scope, is_optional: true }
}

const NODES: Listing = needed("nodes", "Node", &[]);
const OTHERS: [Listing; 9] = [
    needed("pods", "Pod", &["--namespace", SYSTEM]),
    needed("deployments.apps", "Deployment", &[EVERYWHERE]),
    needed("daemonsets.apps", "DaemonSet", &[EVERYWHERE]),
    needed("persistentvolumes", "PersistentVolume", &[]),
    needed("storageclasses.storage.k8s.io", "StorageClass", &[]),
    needed("csinodes.storage.k8s.io", "CSINode", &[]),
    needed("csidrivers.storage.k8s.io", "CSIDriver", &[]),
    optional("services", "Service", &[EVERYWHERE]),
    optional("events", "Event", &[EVERYWHERE, "--field-selector", "type=Warning"]),
];

impl Server<'_> {
    pub fn running(&self, options: &Options) -> Vec<Document> {
        // The first goes alone, so that a login is asked for once, and a server that is down once.
        let mut documents = match self.fetch(NODES) {
            Ok(nodes) => nodes,
            Err(problem) if is_forbidden(&problem) => vec![unreadable(self.source(), problem)],
            Err(problem) => return vec![unreadable(self.source(), problem)],
        };
        documents.extend(self.fetch_all(OTHERS.into()));

        let namespaces =
            documents.iter().filter_map(|document| document.running()?.ccm_namespace());
        let namespaces: BTreeSet<_> = namespaces.filter(|namespace| *namespace != SYSTEM).collect();
        let scopes: Vec<_> =
            namespaces.into_iter().map(|namespace| ["--namespace", namespace]).collect();
        let pods =
            self.fetch_all(scopes.iter().map(|scope| optional("pods", "Pod", scope)).collect());
        documents.extend(pods);

        if !audit::doctor(&documents, options).findings.is_empty() {
            documents.extend(self.logs(&documents, options));
        }
        documents
    }

    fn fetch_all(&self, listings: Vec<Listing>) -> Vec<Document> {
        let fetch = |listing: Listing| {
            self.fetch(listing).unwrap_or_else(|problem| match listing.scope {
                _ if !listing.is_optional => vec![unreadable(self.source(), problem)],
                ["--namespace", namespace] => {
                    vec![self.denied(&format!("{} of {namespace}", listing.resource))]
                }
                _ => vec![self.denied(listing.resource)],
            })
        };
        side_by_side(listings, fetch).into_iter().flatten().collect()
    }

    fn fetch(
        &self,
        Listing { resource, kind, scope, .. }: Listing,
    ) -> Result<Vec<Document>, String> {
        let found = self.list(resource, scope)?;
        // kubectl's empty list does not say what there is none of.
        let none = || {
            self.reader.read(self.source(), format!("{{ kind: {kind}List, items: [] }}").as_bytes())
        };
        Ok(if found.is_empty() { none() } else { found })
    }

    /// While a pod is ready between two crashes, only its previous log has the fatal line.
    fn logs(&self, documents: &[Document], options: &Options) -> Vec<Document> {
        let items = documents.iter().filter_map(Document::running);
        let pods =
            items.filter_map(|item| item.ccm_namespace().zip(item.ccm_pod())).take(MOST_LOGS);
        let calls = pods.flat_map(|(namespace, pod)| {
            [false, true].map(|is_previous| (namespace, pod, is_previous))
        });
        let fetch = |(namespace, pod, is_previous): (&str, &str, bool)| {
            let previous = format!("--previous={is_previous}");
            match self.output(&[
                "logs",
                &format!("pod/{pod}"),
                "--namespace",
                namespace,
                "--all-containers",
                "--tail=1000",
                &previous,
            ]) {
                Ok(log) => Some(read_log(
                    self.source().into(),
                    Some(pod),
                    &log,
                    options.cluster_api_rules(),
                )),
                // A pod that never started, or never failed, has no such log.
                Err(problem) => is_forbidden(&problem).then(|| self.denied("CCM's logs")),
            }
        };
        side_by_side(calls.collect(), fetch).into_iter().flatten().collect()
    }

    fn denied(&self, what: &str) -> Document {
        Document::new(self.source(), Content::Running(Item::denied(what).into()))
    }
}
