//! The report in SARIF 2.1.0, for code scanning.

use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};

use ccm_gates::audit::{Options, Report, Reported};
use ccm_gates::{Location, Severity, Source};
use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::json::{self, Stream};
use super::text::label;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Serialize)]
struct Log<R> {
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
struct Entry<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    rule_id: Option<&'a str>,
    level: Severity,
    message: Message,
    locations: Vec<Place>,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Place {
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: Artifact,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<Region>,
}

#[derive(Serialize)]
struct Artifact {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
}

pub fn write(out: &mut impl Write, report: &Report, options: &Options) -> io::Result<()> {
    let mut rules = IndexMap::new();
    for kind in [options.kkp_rules().table(), options.cluster_api_rules().table()]
        .into_iter()
        .flat_map(|it| it.findings())
    {
        rules.entry(&kind.code).or_insert_with(|| {
            json!({
                "id": kind.code,
                "shortDescription": { "text": kind.summary },
                "defaultConfiguration": { "level": kind.severity },
            })
        });
    }
    let notifications =
        report.errors.iter().map(|it| Entry::new(None, Severity::Error, &it.message, &it.location));
    let run = Run {
        tool: json!({ "driver": {
            "name": "ccm-check",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": Stream(rules.values()),
        } }),
        invocations: json!([{
            "executionSuccessful": report.errors.is_empty(),
            "toolExecutionNotifications": Stream(notifications),
        }]),
        properties: json!({ "kkp": report.release.map(json::release) }),
        results: Stream(report.findings.iter().map(
            |Reported { subject, location, finding, .. }| {
                let text = format!(
                    "{} {}: {}. Remedy: {}",
                    subject.kind,
                    label(*subject),
                    finding.message,
                    finding.remedy
                );
                Entry::new(Some(finding.code), finding.severity, &text, location)
            },
        )),
    };
    json::write(out, &Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

impl<'a> Entry<'a> {
    fn new(rule_id: Option<&'a str>, level: Severity, text: &str, location: &Location) -> Self {
        let (text, locations) = match &location.source {
            Source::File(file) => {
                let region = location.line.map(|start_line| Region { start_line });
                let artifact_location = Artifact { uri: uri(file) };
                (
                    text.into(),
                    vec![Place {
                        physical_location: PhysicalLocation { artifact_location, region },
                    }],
                )
            }
            Source::Context(_) => (format!("{location}: {text}"), Vec::new()),
            Source::None => (text.into(), Vec::new()),
        };
        // `[text](target)` is a link in a SARIF message.
        let text: String = if text.contains(']') { text.replace("](", "] (") } else { text };
        Self { rule_id, level, message: Message { text }, locations }
    }
}

fn uri(file: &str) -> String {
    let path = file.replace(MAIN_SEPARATOR, "/");
    let encoded =
        utf8_percent_encode(path.trim_start_matches("./").trim_start_matches('/'), ESCAPED);
    format!("{}{encoded}", if Path::new(file).is_absolute() { "file:///" } else { "" })
}
