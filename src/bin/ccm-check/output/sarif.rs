//! The report in SARIF 2.1.0, for code scanning.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use ccm_gates::audit::{Options, Report, Reported};
use ccm_gates::{FindingKind, Location, Severity, Table};
use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::json::{self, Stream};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub refuses a log with more.
const MOST_RESULTS: usize = 25_000;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Serialize)]
struct SarifLog<R> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<R>; 1],
}

#[derive(Serialize)]
struct Run<R> {
    tool: Value,
    invocations: Value,
    properties: Value,
    results: R,
}

/// A result, or without a rule a notification.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifResult<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    rule_id: Option<&'a str>,
    level: Severity,
    message: Message,
    locations: [SarifLocation; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    partial_fingerprints: Option<Fingerprints>,
}

/// GitHub reads only this one. Left to itself, it gives two findings on one line the same.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fingerprints {
    primary_location_line_hash: String,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifLocation {
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: Artifact,
    region: SarifRegion,
}

#[derive(Serialize)]
struct Artifact {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifRegion {
    start_line: usize,
}

pub fn write(out: &mut impl Write, report: &Report, options: &Options) -> io::Result<()> {
    let mut findings: Vec<_> = report.findings.iter().collect();
    let cut = cut_notice(report);
    if cut.is_some() {
        findings.sort_by_key(|found| Reverse(found.finding.severity));
        findings.truncate(MOST_RESULTS);
    }
    let errors = report
        .errors
        .iter()
        .map(|error| SarifResult::new(None, Severity::Error, &error.message, &error.location));
    let notices = cut
        .iter()
        .map(|text| SarifResult::new(None, Severity::Warning, text, &Location::default()));
    let results = findings.iter().zip(fingerprints(&findings));
    let run = Run {
        tool: json!({ "driver": {
            "name": "ccm-check",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": rules(options),
        } }),
        invocations: json!([{
            "executionSuccessful": report.errors.is_empty(),
            "toolExecutionNotifications": Stream(errors.chain(notices)),
        }]),
        properties: json!({ "kkp": report.release, "rules": report.rules }),
        results: Stream(results.map(|(found, fingerprint)| SarifResult::of(found, fingerprint))),
    };
    json::write(out, &SarifLog { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

/// What to say if some findings do not fit.
pub fn cut_notice(report: &Report) -> Option<String> {
    let all = report.findings.len();
    (all > MOST_RESULTS).then(|| {
        format!("the SARIF has the worst {MOST_RESULTS} of {all} findings, which is all that GitHub takes; -o json has the rest")
    })
}

/// One for each code.
fn rules(options: &Options) -> Vec<Value> {
    let tables = [options.kkp_rules().table(), options.cluster_api_rules().table()];
    let mut rules = IndexMap::new();
    for FindingKind { code, severity, summary, .. } in tables.into_iter().flat_map(Table::findings)
    {
        let help = format!(
            "{summary}. `ccm-check explain NAME PATH` shows the facts behind a result, and the \
             comment `# ccm-check: ignore {code}` accepts its line."
        );
        rules.entry(code).or_insert(json!({
            "id": code,
            "shortDescription": { "text": summary },
            "fullDescription": { "text": format!("{summary}. Each result says where, and what to do.") },
            "help": { "text": help },
            "defaultConfiguration": { "level": severity },
        }));
    }
    rules.into_values().collect()
}

/// One for each finding, which stays the same when lines move.
fn fingerprints(findings: &[&Reported]) -> Vec<String> {
    let mut seen = HashMap::<_, u32>::new();
    let fingerprint = |Reported { subject, location, finding, .. }: &Reported| {
        let parts = [
            &*finding.code,
            &subject.kind,
            &subject.namespace,
            &subject.name,
            &finding.message,
            location.source.file().unwrap_or_default(),
        ];
        // FNV-1a, since the standard library's hash may change between releases.
        let bytes = parts.iter().flat_map(|part| part.bytes().chain([0]));
        let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        format!("{hash:016x}:{}", seen.entry(hash).and_modify(|count| *count += 1).or_insert(1))
    };
    findings.iter().copied().map(fingerprint).collect()
}

impl<'a> SarifResult<'a> {
    fn of(Reported { subject, location, finding, .. }: &'a Reported, fingerprint: String) -> Self {
        let text =
            format!("{} {subject}: {}. Remedy: {}", subject.kind, finding.message, finding.remedy);
        Self {
            partial_fingerprints: Some(Fingerprints { primary_location_line_hash: fingerprint }),
            ..Self::new(Some(&finding.code), finding.severity, &text, location)
        }
    }

    /// GitHub refuses a whole log if one result has no location, so what is in no file gets a name.
    fn new(rule_id: Option<&'a str>, level: Severity, text: &str, location: &Location) -> Self {
        let (uri, text) = match (location.source.file(), location.to_string()) {
            (Some("-"), _) => ("stdin".into(), text.into()),
            (Some(file), _) => (uri(file), text.into()),
            (None, place) if place.is_empty() => ("input".into(), text.into()),
            (None, place) => {
                let context = location.source.context().unwrap_or("current");
                (
                    format!("live/{}", utf8_percent_encode(context, NON_ALPHANUMERIC)),
                    format!("{place}: {text}"),
                )
            }
        };
        let region = SarifRegion { start_line: location.line.unwrap_or(1) };
        let physical_location = PhysicalLocation { artifact_location: Artifact { uri }, region };
        // `[text](target)` is a link in a SARIF message.
        let text: String = if text.contains(']') { text.replace("](", "] (") } else { text };
        let locations = [SarifLocation { physical_location }];
        Self { rule_id, level, message: Message { text }, locations, partial_fingerprints: None }
    }
}

/// A path that climbs is made absolute, which code scanning maps back into its checkout.
fn uri(file: &str) -> String {
    let climbs = Path::new(file).components().any(|part| part == Component::ParentDir);
    let path = climbs
        .then(|| Path::new(file).canonicalize().ok())
        .flatten()
        .unwrap_or(PathBuf::from(file));
    let text = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let encoded =
        utf8_percent_encode(text.trim_start_matches("./").trim_start_matches('/'), ESCAPED);
    format!("{}{encoded}", if path.is_absolute() { "file:///" } else { "" })
}
