//! What an audit finds. Its JSON keys are a contract: add some, but never rename or remove one.

use std::collections::BTreeMap;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::ignore::{Ignore, is_accepted_in};
use super::row::Row;
use crate::audit::ccm::Ccm;
use crate::audit::manifest::{Content, Document};
use crate::audit::object::Reported;
use crate::audit::options::{Options, Target};
use crate::kkp::{Release, Verdict};
use crate::{InputError, Location};

/// The `schema` of every JSON document.
pub const SCHEMA: u32 = 1;

/// The answers for a fleet.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The KKP release that was modelled, if KKP objects were judged.
    pub release: Option<Release>,
    /// The version that the clusters are to reach.
    pub target: Option<Target>,
    /// The rules files that were in force, besides the built-in ones.
    pub rules: Vec<String>,
    /// Every cluster, in the order of the input.
    pub clusters: Vec<Row>,
    /// Every CCM, once: those of the clusters, then those of none.
    pub ccms: Vec<Ccm>,
    /// The findings about the clusters, in that order, then all others.
    pub findings: Vec<Reported>,
    /// What could not be read or judged. If there is any, the report is not complete.
    pub errors: Vec<InputError>,
    /// How many objects and files were none of ours.
    pub skipped: usize,
    /// How many files were searched as text.
    pub searched_files: usize,
    /// How many cloud settings of components, harmless or not, that search found outside any cluster.
    pub loose_settings: usize,
    /// What may hold a cluster, and was not there to be read.
    pub unread: Vec<Unread>,
    /// Those of the files that were empty.
    pub empty_files: Vec<Location>,
    /// For running clusters: the Nodes and the CCM of each were seen and are well, or no CCM is needed.
    pub shows_health: bool,
    /// How many findings were ignored.
    pub ignored: usize,
    /// The ignores that matched no finding.
    pub unused_ignores: Vec<Ignore>,
}

/// Something that was not read.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct Unread {
    /// Where it is, or is named.
    pub location: Location,
    /// Why it was not.
    pub reason: String,
}

impl Report {
    pub(super) fn new(
        documents: &[Document],
        options: &Options,
        release: Option<&Release>,
    ) -> Self {
        let mut report = Self {
            release: release.cloned(),
            target: options.target.clone(),
            rules: options.rules_files.clone(),
            ..Self::default()
        };
        for Document { location, content } in documents {
            report.skipped += usize::from(matches!(content, Content::Skipped | Content::Empty));
            report.searched_files += usize::from(matches!(content, Content::Text(_)));
            if let Content::Unread(reason) = content {
                report
                    .unread
                    .push(Unread { location: location.clone(), reason: reason.to_string() });
            }
            report.empty_files.extend(matches!(content, Content::Empty).then(|| location.clone()));
        }
        report
    }

    /// Lists the CCMs of the clusters, and then these.
    pub(super) fn list_ccms<'a>(&'a mut self, others: impl IntoIterator<Item = &'a Ccm>) {
        let components = self.clusters.iter().filter_map(|row| row.answers.components.as_ref());
        let ccms: indexmap::IndexSet<_> =
            components.flat_map(|components| &components.ccms).chain(others).collect();
        self.ccms = ccms.into_iter().cloned().collect();
    }

    /// Leaves findings out, and counts them.
    pub fn ignore(&mut self, ignores: &[Ignore]) {
        self.ignore_by(ignores, Ignore::matches);
    }

    /// The same, with your own idea of what an ignore `matches`.
    pub fn ignore_by(&mut self, ignores: &[Ignore], matches: impl Fn(&Ignore, &Reported) -> bool) {
        let is_unused =
            |ignore: &&Ignore| !self.findings.iter().any(|found| matches(ignore, found));
        self.unused_ignores.extend(ignores.iter().filter(is_unused).cloned());
        self.leave_out(|found| ignores.iter().any(|ignore| matches(ignore, found)));
    }

    pub(super) fn heed_comments(&mut self, documents: &[Document]) {
        self.leave_out(is_accepted_in(documents));
    }

    fn leave_out(&mut self, is_accepted: impl Fn(&Reported) -> bool) {
        let before = self.findings.len();
        self.findings.retain(|found| !is_accepted(found));
        self.ignored += before - self.findings.len();
    }

    /// How many clusters have this verdict on the target.
    fn count_verdict(&self, verdict: Verdict) -> usize {
        self.clusters
            .iter()
            .filter_map(|row| row.answers.upgrade())
            .filter(|upgrade| upgrade.verdict == Some(verdict))
            .count()
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let counts = [
            ("clusters", self.clusters.len()),
            ("skipped", self.skipped),
            ("searchedFiles", self.searched_files),
            ("looseSettings", self.loose_settings),
            ("ignored", self.ignored),
        ];
        let verdicts = Verdict::ALL.iter().filter(|_| self.target.is_some());
        let verdicts = verdicts.map(|&verdict| (verdict.name(), self.count_verdict(verdict)));
        let mut report = serializer.serialize_struct("Report", 8)?;
        report.serialize_field("schema", &SCHEMA)?;
        report.serialize_field("kkp", &self.release)?;
        report.serialize_field("rules", &self.rules)?;
        report.serialize_field("clusters", &self.clusters)?;
        report.serialize_field("ccms", &self.ccms)?;
        report.serialize_field("findings", &self.findings)?;
        report.serialize_field("errors", &self.errors)?;
        report.serialize_field("unread", &self.unread)?;
        report.serialize_field("emptyFiles", &self.empty_files)?;
        report.serialize_field(
            "unusedIgnores",
            &self.unused_ignores.iter().map(Ignore::to_string).collect::<Vec<_>>(),
        )?;
        report.serialize_field(
            "summary",
            &counts.into_iter().chain(verdicts).collect::<BTreeMap<_, _>>(),
        )?;
        report.end()
    }
}
