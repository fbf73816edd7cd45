//! What an audit finds. Its JSON keys are a contract: add some, but never rename or remove one.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Options, Row, Subject, Target};
use crate::audit::manifest::{Content, Document};
use crate::kkp::{Release, Verdict};
use crate::{Finding, InputError, Location, Severity};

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
    /// Every cluster, in the order of the input.
    pub clusters: Vec<Row>,
    /// The findings about the clusters, in that order, then all others.
    pub findings: Vec<Reported>,
    /// What could not be read or judged. If there is any, the report is not complete.
    pub errors: Vec<InputError>,
    /// How many objects and files were none of ours.
    pub skipped: usize,
    /// Those of the files that were empty.
    pub empty_files: Vec<Location>,
    /// How many findings were ignored.
    pub ignored: usize,
    /// The ignores that matched no finding.
    pub unused_ignores: Vec<Ignore>,
}

/// A finding, and the object that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reported {
    /// The object.
    pub subject: Arc<Subject>,
    /// The place to look, which may be within the object or in one that it refers to.
    pub location: Location,
    /// The finding.
    pub finding: Arc<OwnedFinding>,
}

/// A [`Finding`] that outlives its table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct OwnedFinding {
    /// Its stable name.
    pub code: String,
    /// How much it matters.
    pub severity: Severity,
    /// What is the matter.
    pub message: Arc<str>,
    /// What to do.
    pub remedy: Arc<str>,
}

/// Findings to leave out, written `CODE` or `CODE:NAME`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ignore {
    /// Their code.
    pub code: String,
    /// What their object [is called](Subject::is_called), or `None` for any.
    pub name: Option<String>,
}

impl Report {
    pub(super) fn new(
        documents: &[Document],
        options: &Options,
        release: Option<&Release>,
    ) -> Self {
        let mut report =
            Self { release: release.cloned(), target: options.target.clone(), ..Self::default() };
        for Document { location, content } in documents {
            report.skipped += usize::from(matches!(content, Content::Skipped | Content::Empty));
            report.empty_files.extend(matches!(content, Content::Empty).then(|| location.clone()));
        }
        report
    }

    /// Leaves findings out, and counts them.
    pub fn ignore(&mut self, ignores: &[Ignore]) {
        let unused =
            ignores.iter().filter(|ignore| !self.findings.iter().any(|it| ignore.matches(it)));
        self.unused_ignores.extend(unused.cloned());
        let before = self.findings.len();
        self.findings.retain(|reported| !ignores.iter().any(|ignore| ignore.matches(reported)));
        self.ignored += before - self.findings.len();
    }

    /// How many clusters have this verdict on the target.
    fn count_verdict(&self, verdict: Verdict) -> usize {
        self.clusters
            .iter()
            .filter_map(|row| row.answers.upgrade())
            .filter(|it| it.verdict == Some(verdict))
            .count()
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let counts = [
            ("clusters", self.clusters.len()),
            ("skipped", self.skipped),
            ("ignored", self.ignored),
        ];
        let verdicts = Verdict::ALL.iter().filter(|_| self.target.is_some());
        let verdicts = verdicts.map(|&verdict| (verdict.name(), self.count_verdict(verdict)));
        let mut report = serializer.serialize_struct("Report", 8)?;
        report.serialize_field("schema", &SCHEMA)?;
        report.serialize_field("kkp", &self.release)?;
        report.serialize_field("clusters", &self.clusters)?;
        report.serialize_field("findings", &self.findings)?;
        report.serialize_field("errors", &self.errors)?;
        report.serialize_field("emptyFiles", &self.empty_files)?;
        report.serialize_field(
            "unusedIgnores",
            &Vec::from_iter(self.unused_ignores.iter().map(Ignore::to_string)),
        )?;
        report
            .serialize_field("summary", &BTreeMap::from_iter(counts.into_iter().chain(verdicts)))?;
        report.end()
    }
}

impl Reported {
    pub(super) fn new(subject: &Arc<Subject>, finding: &Arc<OwnedFinding>) -> Self {
        Self {
            subject: subject.clone(),
            location: subject.location.clone(),
            finding: finding.clone(),
        }
    }

    pub(super) fn all(subject: impl Into<Arc<Subject>>, findings: &[Finding]) -> Vec<Self> {
        let subject = subject.into();
        OwnedFinding::all(findings).iter().map(|finding| Self::new(&subject, finding)).collect()
    }
}

impl Serialize for Reported {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut reported = serializer.serialize_struct("Reported", 8)?;
        reported.serialize_field("code", &self.finding.code)?;
        reported.serialize_field("severity", &self.finding.severity)?;
        reported.serialize_field("kind", &self.subject.kind)?;
        reported.serialize_field("name", &self.subject.name)?;
        reported.serialize_field("namespace", &self.subject.namespace)?;
        reported.serialize_field("location", &self.location)?;
        reported.serialize_field("message", &self.finding.message)?;
        reported.serialize_field("remedy", &self.finding.remedy)?;
        reported.end()
    }
}

impl OwnedFinding {
    pub(super) fn all(findings: &[Finding]) -> Vec<Arc<Self>> {
        findings.iter().map(|finding| Arc::new(finding.into())).collect()
    }
}

impl From<&Finding<'_>> for OwnedFinding {
    fn from(Finding { code, severity, message, remedy, .. }: &Finding) -> Self {
        Self {
            code: code.to_string(),
            severity: *severity,
            message: message.clone(),
            remedy: remedy.clone(),
        }
    }
}

impl Ignore {
    fn matches(&self, Reported { subject, finding, .. }: &Reported) -> bool {
        self.code == finding.code && self.name.as_ref().is_none_or(|name| subject.is_called(name))
    }
}

impl FromStr for Ignore {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let (code, name) =
            text.split_once(':').map_or((text, None), |(code, name)| (code, Some(name)));
        Ok(Self { code: code.into(), name: name.map(String::from) })
    }
}

impl fmt::Display for Ignore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.code)?;
        self.name.iter().try_for_each(|name| write!(f, ":{name}"))
    }
}
