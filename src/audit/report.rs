//! What an audit finds.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::kkp::{self, Release};
use crate::{Decision, Finding, InputError, Location, Provider, Version, cluster_api};

/// The answers for a fleet.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report<'a> {
    /// The KKP release that was modelled, if KKP objects were judged.
    pub release: Option<Release>,
    /// Every cluster, in the order of the input.
    pub clusters: Vec<ClusterReport<'a>>,
    /// The findings about the clusters, in that order, then all others.
    pub findings: Vec<Reported<'a>>,
    /// What could not be read or judged. If there is any, the report is not complete.
    pub errors: &'a [InputError],
    /// How many objects were of other kinds.
    pub skipped: usize,
    /// How many findings were ignored.
    pub ignored: usize,
}

/// The object that an answer or a finding is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Subject<'a> {
    /// Its kind.
    pub kind: &'a str,
    /// Its name.
    pub name: &'a str,
    /// Its display name, or empty.
    pub display_name: &'a str,
    /// Where it starts.
    pub location: &'a Location,
}

/// One cluster of a report.
#[derive(Debug)]
#[non_exhaustive]
pub struct ClusterReport<'a> {
    /// The object.
    pub subject: Subject<'a>,
    /// Its platform's answers.
    pub answers: Answers<'a>,
}

/// A platform's answers for one cluster.
#[derive(Debug)]
pub enum Answers<'a> {
    /// KKP's.
    Kkp {
        /// The cluster as it was read.
        cluster: &'a kkp::Cluster,
        /// Its version, which may come from a default template.
        version: &'a Version,
        /// Shared by all clusters in the same situation.
        assessment: Arc<kkp::Assessment<'a>>,
    },
    /// Cluster API's.
    ClusterApi {
        /// The cluster as it was resolved.
        cluster: &'a cluster_api::Cluster<'a>,
        /// Its gates and findings.
        assessment: cluster_api::Assessment<'a>,
    },
}

/// A finding, and the object that it is about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reported<'a> {
    /// The object.
    pub subject: Subject<'a>,
    /// The place to look, which may be within the object or in one that it refers to.
    pub location: Location,
    /// The finding.
    pub finding: Finding<'a>,
}

/// Findings to leave out, written `CODE` or `CODE:NAME`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ignore {
    /// Their code.
    pub code: String,
    /// The name or display name of their object, or `None` for any.
    pub name: Option<String>,
}

impl<'a> Report<'a> {
    pub(super) fn new(release: Option<Release>, errors: &'a [InputError], skipped: usize) -> Self {
        Self { release, clusters: Vec::new(), findings: Vec::new(), errors, skipped, ignored: 0 }
    }

    pub(super) fn add(&mut self, cluster: ClusterReport<'a>) {
        let subject = cluster.subject;
        match &cluster.answers {
            Answers::Kkp { assessment, .. } => {
                self.findings.extend(
                    assessment.findings.iter().map(|it| Reported::new(subject, it.clone())),
                );
            }
            Answers::ClusterApi { assessment, .. } => {
                let findings = assessment.findings.iter().cloned();
                self.findings.extend(findings.map(|(location, finding)| Reported {
                    subject,
                    location,
                    finding,
                }));
            }
        }
        self.clusters.push(cluster);
    }

    /// The KKP clusters alone.
    pub fn kkp_clusters(
        &self,
    ) -> impl Iterator<Item = (Subject<'a>, &'a kkp::Cluster, &kkp::Assessment<'a>)> {
        self.clusters.iter().filter_map(|it| match &it.answers {
            Answers::Kkp { cluster, assessment, .. } => Some((it.subject, *cluster, &**assessment)),
            Answers::ClusterApi { .. } => None,
        })
    }

    /// Leaves findings out and counts them. Returns the ignores that matched none.
    pub fn ignore<'i>(&mut self, ignores: &'i [Ignore]) -> Vec<&'i Ignore> {
        let unused =
            ignores.iter().filter(|ignore| !self.findings.iter().any(|it| ignore.matches(it)));
        let (unused, before) = (unused.collect(), self.findings.len());
        self.findings.retain(|reported| !ignores.iter().any(|ignore| ignore.matches(reported)));
        self.ignored += before - self.findings.len();
        unused
    }
}

impl<'a> Answers<'a> {
    /// The provider, unless it is unknown or not on the list.
    pub fn provider(&self) -> Option<Provider> {
        match self {
            Self::Kkp { cluster, .. } => Some(cluster.spec.cloud.provider),
            Self::ClusterApi { cluster, .. } => cluster.provider,
        }
    }

    /// The desired version, unless it is absent or a variable.
    pub fn version(&self) -> Option<&'a Version> {
        match self {
            Self::Kkp { version, .. } => Some(version),
            Self::ClusterApi { cluster, .. } => cluster.version.as_ref(),
        }
    }

    /// The decision of each of the platform's gates.
    pub fn gates(&self) -> &[Decision<'a>] {
        match self {
            Self::Kkp { assessment, .. } => &assessment.gates,
            Self::ClusterApi { assessment, .. } => &assessment.gates,
        }
    }
}

impl Subject<'_> {
    /// Whether this is its name or its display name.
    pub fn is_called(&self, name: &str) -> bool {
        !name.is_empty() && (self.name == name || self.display_name == name)
    }
}

impl<'a> From<&'a cluster_api::Object> for Subject<'a> {
    fn from(object: &'a cluster_api::Object) -> Self {
        Self {
            kind: &object.kind,
            name: &object.name,
            display_name: "",
            location: &object.location,
        }
    }
}

impl<'a> Reported<'a> {
    pub(super) fn new(subject: Subject<'a>, finding: Finding<'a>) -> Self {
        Self { subject, location: subject.location.clone(), finding }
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
