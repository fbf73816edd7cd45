//! From documents to a report.

mod about;
mod options;

mod row;

mod report;

mod doctor;
mod installation;
mod kkp_objects;
mod plans;
mod runbook;

use indexmap::IndexSet;

pub use crate::audit::object::{Reported, Subject};
pub use about::About;
pub use doctor::doctor;
pub use options::{Options, Target, TargetError};
pub use plans::Plans;
pub use report::{Ignore, Report, SCHEMA};
pub use row::{Answers, Components, Migration, OwnedDecision, Row, Upgrade};
pub use runbook::{FleetRunbook, Phase};

use crate::audit::cluster::{OrphanTopic, UnitTopic};
use crate::audit::manifest::{Content, Document};
use crate::audit::sources::may_describe_a_cluster;
use crate::cluster_api::{Cluster, Resolved};
use crate::kkp::Release;
use crate::{Explanation, Fault, FaultKind, InputError, Location, parallel};
use installation::Installation;
use row::Assessed;
use std::sync::Arc;

/// Objects that have been put together into clusters, ready to be reported on or planned for.
pub struct Audit<'a> {
    documents: &'a [Document],
    options: &'a Options,
    kkp: Option<Installation<'a>>,
    /// The clusters that KKP does not run. Their positions are those of their documents.
    others: Resolved<'a>,
    errors: Vec<InputError>,
}

impl<'a> Audit<'a> {
    /// Puts the objects together. What does not fit is among the errors of each result.
    pub fn new(documents: &'a [Document], options: &'a Options) -> Self {
        let (mut objects, mut positions, mut without_addons) = (Vec::new(), Vec::new(), Vec::new());
        let (mut errors, mut has_kkp, mut has_unit) = (faults_among(documents), false, false);
        for (position, Document { location, content }) in documents.iter().enumerate() {
            match content {
                Content::ClusterApi(object) => {
                    objects.push(&**object);
                    positions.push(position);
                }
                Content::AddonsHidden => without_addons.push(&location.source),
                Content::NotRendered { .. } => has_unit = true,
                Content::Cluster(_)
                | Content::Template(..)
                | Content::Seed(_)
                | Content::Configuration(_) => has_kkp = true,
                Content::Running(_) | Content::Skipped | Content::Empty | Content::Faulty(_) => {}
            }
        }
        let kkp = has_kkp.then(|| Installation::new(documents, options, &mut errors)).flatten();
        let mut others = match objects.iter().any(|object| may_describe_a_cluster(object)) {
            true => options.cluster_api_rules().resolve_partly(objects.clone(), &without_addons),
            false => Resolved { skipped: objects.len(), ..Resolved::default() },
        };
        others
            .clusters
            .iter_mut()
            .for_each(|cluster| cluster.position = positions[cluster.position]);

        let nothing_to_check = match objects.len() > others.skipped {
            _ if has_unit || !errors.is_empty() || !others.clusters.is_empty() => None,
            true => Some(
                "the input has Cluster API objects, but no Cluster or ClusterClass to check them by",
            ),
            false => (!has_kkp).then_some(
                "the input has no KKP or Cluster API object, and no Rancher or kubeadm cluster",
            ),
        };
        errors.extend(nothing_to_check.map(lacking));
        Self { documents, options, kkp, others, errors }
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
        let mut clusters = Vec::from_iter(self.kkp.iter().flat_map(|kkp| kkp.assess(self.options)));
        let others = &self.others.clusters;
        clusters.extend(parallel::map(others, others.len() > parallel::MANY, |cluster| {
            assess(cluster, self.options)
        }));
        clusters.sort_by_key(|cluster| cluster.position);

        let mut errors = IndexSet::<_>::from_iter(self.errors.iter().cloned());
        for Assessed { row, findings, errors: more, .. } in clusters {
            report.clusters.push(row);
            report.findings.extend(findings);
            errors.extend(more);
        }
        report
            .findings
            .extend(self.kkp.iter().flat_map(|kkp| kkp.changes(self.options, &mut errors)));
        report.findings.extend(self.kkp.iter().flat_map(Installation::findings));
        for &orphan in &self.others.orphans {
            let findings = self.options.cluster_api_rules().findings(None, &OrphanTopic);
            report.findings.extend(Arc::new(Subject::from(orphan)).report(findings));
        }
        report.findings.extend(self.not_rendered());
        report.errors = errors.into_iter().collect();
        report.skipped += self.others.skipped;
        report
    }

    /// The clusters of this name, each with the facts and traces behind its answers.
    pub fn explain(&self, name: &str) -> Vec<(Row, Explanation<'_>)> {
        let (rules, target) = (|| self.options.cluster_api_rules(), self.options.target_version());
        let others =
            self.others.clusters.iter().filter(|it| Subject::from(&*it.object).is_called(name));
        let mut found =
            Vec::from_iter(self.kkp.iter().flat_map(|kkp| kkp.explain(name, self.options)));
        found.extend(
            others.map(|cluster| {
                (assess(cluster, self.options).row, rules().explain(cluster, target))
            }),
        );
        if found.iter().any(|(row, _)| row.subject.name == name) {
            found.retain(|(row, _)| row.subject.name == name);
        }
        found
    }

    fn not_rendered(&self) -> Vec<Reported> {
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
    fn kkp_errors(&self, what: &str) -> Vec<InputError> {
        match self.kkp.is_none() && self.errors.is_empty() {
            true => vec![lacking(&format!(
                "{what} are for KKP clusters, and the input has no KKP object"
            ))],
            false => self.errors.clone(),
        }
    }
}

fn assess(cluster: &Cluster, options: &Options) -> Assessed {
    Assessed::of_components(
        cluster,
        options.cluster_api_rules().assess(cluster, options.target_version()),
        None,
    )
}

fn faults_among(documents: &[Document]) -> Vec<InputError> {
    let mut errors = Vec::new();
    for Document { location, content } in documents {
        if let Content::Faulty(faults) = content {
            errors.extend(faults.iter().map(|fault| location.error(fault.clone())));
        }
    }
    errors
}

/// An error about the input as a whole.
fn lacking(problem: &str) -> InputError {
    Location::default().error(Fault::new(FaultKind::Missing, problem))
}
