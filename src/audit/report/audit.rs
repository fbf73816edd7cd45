//! Objects that have been put together, and the report on them.

use std::sync::Arc;

use indexmap::IndexSet;

use super::installation::Installation;
use super::installs::LooseInstalls;
use super::report::Report;
use super::row::{Assessed, Row};
use super::texts::{LooseSettings, loose_settings, remainders};
use crate::audit::cluster::{Cluster, OrphanTopic, UnitTopic};
use crate::audit::manifest::{Content, Document};
use crate::audit::object::{InputError, Location, Reported, Subject};
use crate::audit::options::Options;
use crate::audit::sources::{Resolved, may_describe_a_cluster};
use crate::kkp::Release;
use crate::rules::Explanation;
use crate::{Fault, FaultKind, parallel};

const NOTHING_TO_JUDGE: &str = "nothing to judge. ccm-check looks for clusters of KKP, Cluster API, \
    Rancher and kubeadm, for installs of a cloud-controller-manager, and in any text for cloud \
    settings of Kubernetes' components, such as a kubelet's --cloud-provider";

/// Objects that have been put together into clusters, ready to be reported on or planned for.
pub struct Audit<'a> {
    documents: &'a [Document],
    pub(super) options: &'a Options,
    pub(super) kkp: Option<Installation<'a>>,
    /// The clusters that KKP does not run. Their positions are those of their documents.
    others: Resolved<'a>,
    loose: LooseSettings,
    installs: LooseInstalls,
    errors: Vec<InputError>,
}

impl<'a> Audit<'a> {
    /// Puts the objects together. What does not fit is among the errors of each result.
    pub fn new(documents: &'a [Document], options: &'a Options) -> Self {
        let mut errors = faults_among(documents);
        let has_kkp = documents.iter().any(|document| document.content.is_kkps());
        let kkp = has_kkp.then(|| Installation::new(documents, options, &mut errors)).flatten();
        let mut others = resolve_others(documents, options);

        let texts = remainders(documents, &others.told);
        let loose = match texts.is_empty() {
            true => LooseSettings::default(),
            false => loose_settings(
                documents,
                &texts,
                options.cluster_api_rules(),
                options.target_version(),
            ),
        };

        let installers: Vec<_> = documents.iter().filter_map(Document::other_object).collect();
        let mut installs = LooseInstalls::default();
        if !installers.is_empty() || !texts.is_empty() {
            installs = LooseInstalls::find(&installers, &texts, options.cluster_api_rules());
            installs.offer_to(&mut others.clusters, has_kkp);
        }
        installs.alone.append(&mut others.idle_ccms);

        let mut audit = Self { documents, options, kkp, others, loose, installs, errors };
        if !has_kkp && audit.has_nothing_to_judge() {
            audit
                .errors
                .push(Location::default().error(Fault::new(FaultKind::Empty, NOTHING_TO_JUDGE)));
        }
        audit
    }

    fn has_nothing_to_judge(&self) -> bool {
        let Resolved { clusters, orphans, .. } = &self.others;
        let is_unit = |document: &Document| matches!(document.content, Content::NotRendered { .. });
        self.errors.is_empty()
            && clusters.is_empty()
            && orphans.is_empty()
            && self.loose.count == 0
            && self.installs.alone.is_empty()
            && !self.documents.iter().any(is_unit)
    }

    /// What could not be read or put together.
    pub fn errors(&self) -> &[InputError] {
        &self.errors
    }

    /// The KKP release that is modelled, if KKP objects are judged.
    pub fn release(&self) -> Option<&Release> {
        Some(self.kkp.as_ref()?.engine.release())
    }

    /// The answers for every cluster, in the order of the input, and all findings.
    pub fn report(&self) -> Report {
        let mut report = Report::new(self.documents, self.options, self.release());
        let mut errors: IndexSet<_> = self.errors.iter().cloned().collect();

        let others = &self.others.clusters;
        let mut clusters =
            parallel::map(others, others.len() > parallel::MANY, |cluster| self.assess(cluster));
        clusters.extend(self.kkp.iter().flat_map(|kkp| kkp.assess(self.options)));
        clusters.sort_by_key(|cluster| cluster.position);
        for cluster in clusters {
            report.clusters.push(cluster.row);
            report.findings.extend(cluster.findings);
            errors.extend(cluster.errors);
        }

        if let Some(kkp) = &self.kkp {
            report.findings.extend(kkp.changes(self.options, &mut errors));
            report.findings.extend(kkp.findings());
        }
        for &orphan in &self.others.orphans {
            let findings = self.options.cluster_api_rules().findings(None, &OrphanTopic);
            report.findings.extend(Arc::new(Subject::from(orphan)).report(findings));
        }
        report.findings.extend(self.not_rendered());
        report.findings.extend_from_slice(&self.loose.findings);
        if !self.installs.alone.is_empty() {
            report.findings.extend(
                self.installs
                    .findings(self.options.cluster_api_rules(), self.options.target_version()),
            );
        }
        report.list_ccms(self.installs.alone.iter().map(|install| &install.ccm));
        report.unread.extend(self.installs.overlays.iter().cloned());
        report.loose_settings = self.loose.count;
        report.errors = errors.into_iter().collect();
        report.skipped += self.others.skipped;
        report.heed_comments(self.documents);
        report
    }

    /// The clusters of this name, each with the facts and traces behind its answers.
    pub fn explain(&self, name: &str) -> Vec<(Row, Explanation<'_>)> {
        let mut found: Vec<_> =
            self.kkp.iter().flat_map(|kkp| kkp.explain(name, self.options)).collect();
        for cluster in self
            .others
            .clusters
            .iter()
            .filter(|cluster| Subject::from(&*cluster.object).is_called(name))
        {
            let explanation =
                self.options.cluster_api_rules().explain(cluster, self.options.target_version());
            found.push((self.assess(cluster).row, explanation));
        }
        // A name outweighs a display name.
        if found.iter().any(|(row, _)| row.subject.name == name) {
            found.retain(|(row, _)| row.subject.name == name);
        }
        found
    }

    fn assess(&self, cluster: &Cluster) -> Assessed {
        let assessment =
            self.options.cluster_api_rules().assess(cluster, self.options.target_version());
        Assessed::of_components(cluster, assessment, None)
    }

    pub(super) fn not_rendered(&self) -> Vec<Reported> {
        let mut reported = Vec::new();
        for Document { location, content } in self.documents {
            if let Content::NotRendered { folder, cause, remedy } = content {
                let findings =
                    self.options.cluster_api_rules().findings(None, &UnitTopic { cause, remedy });
                reported
                    .extend(Arc::new(Subject::new("Folder", folder, location)).report(findings));
            }
        }
        reported
    }

    /// The errors of the input, and one more if it has nothing of KKP's.
    pub(super) fn kkp_errors(&self, what: &str) -> Vec<InputError> {
        if self.kkp.is_none() && self.errors.iter().all(InputError::is_nothing_to_judge) {
            return vec![InputError::lacking(format!(
                "{what} are for KKP clusters, and the input has no KKP object"
            ))];
        }
        self.errors.clone()
    }
}

/// The rules are compiled only if some object has a use for them.
fn resolve_others<'a>(documents: &'a [Document], options: &'a Options) -> Resolved<'a> {
    let mut objects = Vec::new();
    let mut positions = Vec::new();
    let mut without_addons = Vec::new();
    for (position, Document { location, content }) in documents.iter().enumerate() {
        match content {
            Content::ClusterApi(object) => {
                objects.push(&**object);
                positions.push(position);
            }
            Content::AddonsHidden => without_addons.push(&location.source),
            _ => {}
        }
    }
    if !objects.iter().any(|object| may_describe_a_cluster(object)) {
        return Resolved { skipped: objects.len(), ..Resolved::default() };
    }
    let mut resolved = options.cluster_api_rules().resolve_partly(objects, &without_addons);
    for cluster in &mut resolved.clusters {
        cluster.position = positions[cluster.position];
    }
    resolved
}

pub(super) fn faults_among(documents: &[Document]) -> Vec<InputError> {
    let mut errors = Vec::new();
    for Document { location, content } in documents {
        if let Content::Faulty(faults) = content {
            errors.extend(faults.iter().map(|fault| location.error(fault.clone())));
        }
    }
    errors
}
