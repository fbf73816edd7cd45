//! JSON output. Its keys are a contract: add some, but never rename or remove one.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use ccm_gates::audit::{Answers, ClusterReport, Ignore, Report, Reported};
use ccm_gates::kkp::{Features, MigrationStatus, Release, Step, Verdict};
use ccm_gates::{
    Decision, Fact, InputError, Location, Minor, Platform, Provider, Severity, Version,
};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::summary::count_verdict;
use super::text::is_active;

pub const SCHEMA: u32 = 1;

pub fn write(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 * 1024, Inert(out));
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// Escapes the control characters that JSON allows raw, but that a terminal acts on.
struct Inert<W>(W);

impl<W: Write> Write for Inert<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().fold(true, |is_plain, byte| is_plain & (*byte < 0x7f)) {
            return self.0.write(bytes);
        }
        // Neither serde_json nor a buffer splits a character between two writes.
        let (text, mut written) = (str::from_utf8(bytes).map_err(io::Error::other)?, 0);
        for (at, c) in text.char_indices().filter(|&(_, c)| c != '\n' && is_active(c)) {
            write!(self.0, "{}\\u{:04x}", &text[written..at], u32::from(c))?;
            written = at + c.len_utf8();
        }
        self.0.write_all(&bytes[written..]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A list that is made as it is written.
pub struct Stream<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Stream<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

pub fn release(release: Release) -> Value {
    json!({ "release": release.minor(), "asOf": release.as_of(), "assumed": release.is_assumed() })
}

pub fn write_report(
    out: &mut impl Write,
    report: &Report,
    target: Option<&str>,
    unused: &[&Ignore],
) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Document<'a, C, F> {
        schema: u32,
        kkp: Option<Value>,
        clusters: C,
        findings: F,
        errors: &'a [InputError],
        unused_ignores: Vec<String>,
        summary: BTreeMap<&'a str, usize>,
    }
    let Report { clusters, findings, errors, skipped, ignored, .. } = report;
    let mut summary = BTreeMap::from([
        ("clusters", clusters.len()),
        ("skipped", *skipped),
        ("ignored", *ignored),
    ]);
    let verdicts = Verdict::ALL.iter().filter(|_| target.is_some());
    summary.extend(verdicts.map(|&verdict| (verdict.name(), count_verdict(report, Some(verdict)))));
    let document = Document {
        schema: SCHEMA,
        kkp: report.release.map(release),
        clusters: Stream(clusters.iter().map(|it| Cluster::new(it, target))),
        findings: Stream(findings.iter().map(Finding::from)),
        errors,
        unused_ignores: unused.iter().map(ToString::to_string).collect(),
        summary,
    };
    write(out, &document)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Cluster<'a> {
    platform: Platform,
    kind: &'a str,
    name: &'a str,
    location: &'a Location,
    provider: Option<Provider>,
    version: Option<&'a Version>,
    #[serde(serialize_with = "gates")]
    gates: &'a [Decision<'a>],
    #[serde(flatten)]
    details: Details<'a>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Details<'a> {
    Kkp {
        display_name: &'a str,
        datacenter: &'a str,
        new: bool,
        features: Features,
        migration_status: Option<MigrationStatus>,
        updates: Option<&'a [&'a Version]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        upgrade: Option<Upgrade<'a>>,
    },
    ClusterApi {
        namespace: &'a str,
        fails_from: Option<Minor>,
        components: Vec<Component<'a>>,
    },
}

#[derive(Serialize)]
struct Upgrade<'a> {
    target: &'a str,
    verdict: Option<Verdict>,
    steps: &'a [Step],
    #[serde(skip_serializing_if = "Option::is_none")]
    blocker: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Component<'a> {
    name: &'a str,
    known: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    version: Option<&'a Version>,
    cloud_provider: Option<&'a str>,
    fails_from: Option<Minor>,
}

impl<'a> Cluster<'a> {
    fn new(
        ClusterReport { subject, answers, .. }: &'a ClusterReport,
        target: Option<&'a str>,
    ) -> Self {
        let (platform, details) = match answers {
            Answers::Kkp { cluster, assessment, .. } => {
                let route = assessment.route.as_ref();
                let upgrade = target.map(|target| Upgrade {
                    target,
                    verdict: assessment.verdict(),
                    steps: route.map_or(&[], |route| &route.steps),
                    blocker: route.and_then(|route| Some(route.blocker.as_ref()?.cause.as_str())),
                });
                let details = Details::Kkp {
                    display_name: subject.display_name,
                    datacenter: &cluster.spec.cloud.datacenter,
                    new: cluster.is_new(),
                    features: assessment.features,
                    migration_status: assessment.migration_status,
                    updates: assessment.updates.as_deref(),
                    upgrade,
                };
                (Platform::Kkp, details)
            }
            Answers::ClusterApi { cluster, .. } => {
                let components = cluster.components.iter().map(|component| Component {
                    name: &component.name,
                    known: component.unknown().is_none(),
                    reason: component.unknown(),
                    version: component.version.as_ref(),
                    cloud_provider: component.cloud_provider(),
                    fails_from: component.fails_from(),
                });
                let (namespace, fails_from) = (&cluster.object.namespace, cluster.fails_from());
                (
                    Platform::ClusterApi,
                    Details::ClusterApi { namespace, fails_from, components: components.collect() },
                )
            }
        };
        let (provider, version, gates) = (answers.provider(), answers.version(), answers.gates());
        Self {
            platform,
            kind: subject.kind,
            name: subject.name,
            location: subject.location,
            provider,
            version,
            gates,
            details,
        }
    }
}

fn gates<S: Serializer>(decisions: &[Decision], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Gate<'a> {
        answer: Option<bool>,
        rule: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        missing: Option<Fact>,
    }
    serializer.collect_map(decisions.iter().map(|it| {
        let reason = it.reason().filter(|_| it.is_no());
        (
            it.gate(),
            Gate { answer: it.answer().known(), rule: it.rule(), reason, missing: it.missing() },
        )
    }))
}

#[derive(Serialize)]
struct Finding<'a> {
    code: &'a str,
    severity: Severity,
    kind: &'a str,
    name: &'a str,
    location: &'a Location,
    message: &'a str,
    remedy: &'a str,
}

impl<'a> From<&'a Reported<'a>> for Finding<'a> {
    fn from(Reported { subject, location, finding, .. }: &'a Reported) -> Self {
        let ccm_gates::Finding { code, severity, message, remedy, .. } = finding;
        Self {
            code,
            severity: *severity,
            kind: subject.kind,
            name: subject.name,
            location,
            message,
            remedy,
        }
    }
}
