//! From objects to a report on the whole fleet.
//!
//! ```
//! use ccm_gates::audit::{Audit, Options};
//! use ccm_gates::{Source, manifest};
//!
//! let text = "
//! apiVersion: kubermatic.k8c.io/v1
//! kind: Cluster
//! metadata: { name: shop }
//! spec: { version: 1.35.8, cloud: { dc: one, openstack: {} } }
//! ";
//! let documents = manifest::read(Source::File("shop.yaml".into()), text.as_bytes());
//! let options = Options::default();
//! let audit = Audit::new(&documents, &options);
//! assert_eq!(audit.report().findings[0].finding.code, "undecided"); // there is no Seed
//! ```

mod installation;
mod report;

use std::collections::HashMap;
use std::ptr;
use std::sync::Arc;

use once_cell::sync::OnceCell;

pub use report::{Answers, ClusterReport, Ignore, Report, Reported, Subject};

use crate::kkp::{self, Plan, Release};
use crate::manifest::{Content, Document};
use crate::{Explanation, Fault, InputError, Location, Version, cluster_api};
use installation::Installation;

/// How to judge. The default takes everything from the input and the built-in rules.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The KKP release to model, whatever the input says.
    pub release: Option<Release>,
    /// The version that the clusters are to reach.
    pub target: Option<Version>,
    kkp_rules: OnceCell<Arc<kkp::Rules>>,
    cluster_api_rules: OnceCell<Arc<cluster_api::Rules>>,
}

impl Options {
    /// Replaces the built-in table for KKP.
    pub fn set_kkp_rules(&mut self, rules: impl Into<Arc<kkp::Rules>>) {
        self.kkp_rules = rules.into().into();
    }

    /// Replaces the built-in table for Cluster API.
    pub fn set_cluster_api_rules(&mut self, rules: impl Into<Arc<cluster_api::Rules>>) {
        self.cluster_api_rules = rules.into().into();
    }

    /// The table for KKP. A built-in table is compiled only when it is asked for.
    pub fn kkp_rules(&self) -> &Arc<kkp::Rules> {
        self.kkp_rules.get_or_init(kkp::Rules::built_in)
    }

    /// The table for Cluster API.
    pub fn cluster_api_rules(&self) -> &cluster_api::Rules {
        self.cluster_api_rules.get_or_init(cluster_api::Rules::built_in)
    }
}

/// Objects that have been put together into clusters, ready to be reported on or planned for.
pub struct Audit<'a> {
    documents: &'a [Document],
    options: &'a Options,
    kkp: Option<Installation<'a>>,
    cluster_api: cluster_api::Resolved<'a>,
    errors: Vec<InputError>,
}

impl<'a> Audit<'a> {
    /// Puts the objects together. What does not fit is among the [`errors`](Self::errors).
    pub fn new(documents: &'a [Document], options: &'a Options) -> Self {
        let (mut errors, mut objects, mut has_kkp) = (Vec::new(), Vec::new(), false);
        for Document { location, content } in documents {
            match content {
                Content::Faulty(faults) => {
                    errors.extend(faults.iter().map(|it| location.error(it.clone())))
                }
                Content::ClusterApi(object) => objects.push(&**object),
                Content::Skipped => {}
                _ => has_kkp = true,
            }
        }
        let kkp = has_kkp.then(|| Installation::new(documents, options, &mut errors)).flatten();
        let resolve = || options.cluster_api_rules().resolve(objects.iter().copied());
        let mut cluster_api = (!objects.is_empty()).then(resolve).unwrap_or_default();
        errors.append(&mut cluster_api.errors);

        let has_cluster_api = objects.len() > cluster_api.skipped;
        let nothing_to_check = match (has_cluster_api, has_kkp) {
            (true, _) if cluster_api.clusters.is_empty() => Some(
                "the input has Cluster API objects, but no Cluster or ClusterClass to check them by",
            ),
            (false, false) => Some("the input has no KKP or Cluster API object"),
            _ => None,
        };
        let nothing_to_check = nothing_to_check.filter(|_| errors.is_empty());
        errors.extend(
            nothing_to_check.map(|problem| Location::default().error(Fault::invalid(problem))),
        );
        Self { documents, options, kkp, cluster_api, errors }
    }

    /// Everything that could not be read or judged. If there is any, no result is complete.
    pub fn errors(&self) -> &[InputError] {
        &self.errors
    }

    /// The KKP release that is modelled, if KKP objects are judged.
    pub fn release(&self) -> Option<Release> {
        Some(self.kkp.as_ref()?.engine.release())
    }

    /// The answers for every cluster, in the order of the input, and all findings.
    pub fn report(&self) -> Report<'_> {
        let target = self.options.target.as_ref();
        let mut kkp = self.kkp.iter().flat_map(|kkp| kkp.assess(target)).peekable();
        let resolved = self.cluster_api.clusters.iter().map(|it| (ptr::from_ref(it.object), it));
        let resolved = HashMap::<_, _>::from_iter(resolved);

        let skipped =
            self.documents.iter().filter(|it| matches!(it.content, Content::Skipped)).count();
        let mut report =
            Report::new(self.release(), &self.errors, skipped + self.cluster_api.skipped);
        for document in self.documents {
            if let Some(cluster) =
                kkp.next_if(|it| ptr::eq(it.subject.location, &document.location))
            {
                report.add(cluster);
            } else if let Content::ClusterApi(object) = &document.content
                && let Some(&cluster) = resolved.get(&ptr::from_ref(&**object))
            {
                let assessment = self.options.cluster_api_rules().assess(cluster, target);
                report.add(ClusterReport {
                    subject: cluster.object.into(),
                    answers: Answers::ClusterApi { cluster, assessment },
                });
            }
        }
        report.findings.extend(self.kkp.iter().flat_map(Installation::findings));
        for &orphan in &self.cluster_api.orphans {
            let findings = self.options.cluster_api_rules().orphan_findings();
            report.findings.extend(findings.into_iter().map(|it| Reported::new(orphan.into(), it)));
        }
        report
    }

    /// A plan for every KKP cluster, in the order of the input.
    pub fn plans(&self) -> Vec<(Subject<'_>, Plan<'_>)> {
        self.kkp.iter().flat_map(Installation::plans).collect()
    }

    /// The facts and traces behind a cluster of this audit's report.
    pub fn explain(&self, cluster: &ClusterReport) -> Option<Explanation<'_>> {
        match cluster.answers {
            Answers::Kkp { cluster, .. } => self.kkp.as_ref()?.explain(cluster),
            Answers::ClusterApi { cluster, .. } => Some(
                self.options.cluster_api_rules().explain(cluster, self.options.target.as_ref()),
            ),
        }
    }
}
