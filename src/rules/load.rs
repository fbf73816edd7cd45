//! Reads a table, and gives all its faults at once.

use std::collections::HashMap;

use super::findings::placeholders;
use super::table::{Rule, Table, Test};
use super::{Fact, FindingKind, Platform, Scope, Space};
use crate::provider::Providers;
use crate::tree::{Field, Value};
use crate::{AuthUrl, Fault, Faults, Provider, UnknownName};

const FORMAT: &str = "ccm-gates/v1";
/// Without this finding, "could not check" would look like "fine".
const UNDECIDED: &str = "undecided";

impl Platform {
    /// The platform of a table whose format we know.
    pub(crate) fn of_table(root: Field) -> Result<Self, Fault> {
        match root.node.child("format").map(|format| format.text()) {
            None => Err(root.fault(format_args!("not a rules table: it lacks `format: {FORMAT}`"))),
            Some(Some(FORMAT)) => root.require("platform")?.parse(),
            Some(_) => {
                Err(root.require("format")?.fault(format_args!("this release reads `{FORMAT}`")))
            }
        }
    }

    pub(crate) fn expect(self, root: Field) -> Result<(), Fault> {
        if Self::of_table(root)? == self {
            return Ok(());
        }
        Err(root.require("platform")?.fault(format_args!("expected `{self}`")))
    }
}

impl Table {
    /// Reads what all tables share. The platform reads its own `sections`.
    pub(crate) fn read(root: Field, platform: Platform, sections: &[&str]) -> Result<Self, Faults> {
        let mut faults = Faults::default();
        faults.keep(root.only(&[&["format", "platform", "gates", "findings"], sections].concat()));
        let findings = faults.keep(read_findings(root, platform)).unwrap_or_default();

        let (scope, mut ids) = (platform.gate_scope(), HashMap::new());
        let (mut gates, mut lines) = (Vec::new(), Vec::new());
        let Some(section) = faults.keep(root.require("gates")) else { return faults.or(None) };
        faults.keep(section.check_keys("gate", Some(scope.gates)));
        for name in scope.gates {
            let before = faults.len();
            let gate = faults.keep(section.require(name));
            let fields = gate.and_then(|gate| faults.keep(gate.items())).into_iter().flatten();
            let fields = Vec::from_iter(fields);
            let rules = fields.iter().filter_map(|it| faults.keep(read_gate_rule(*it, scope)));
            gates.push(rules.collect());
            lines.push(gate.filter(|_| faults.len() == before).map(|gate| gate.node.line));

            for id in fields.iter().filter_map(|field| field.get("id").ok()?) {
                if let Some(line) = id.node.text().and_then(|it| ids.insert(it, id.node.line)) {
                    faults.push(id.fault(format_args!("duplicate id; line {line} has it too")));
                }
            }
        }
        let mut table = Self { platform, gates, findings, space: Space::default(), lints: vec![] };
        faults.keep(table.validate(&lines));
        faults.or(Some(table))
    }
}

fn read_gate_rule(field: Field, scope: &Scope) -> Result<Rule, Faults> {
    let mut faults = Faults::default();
    let rule = faults.keep(read_rule(field, scope, "reason", &["id", "answer", "remedy"]));
    let id = faults.keep(field.require("id").and_then(Field::text));
    let answer = faults.keep(field.require("answer").and_then(Field::flag));
    let rule = rule.zip(id.zip(answer));
    faults.or(rule.map(|(rule, (id, answer))| Rule { id: id.into(), answer, ..rule }))
}

pub(crate) fn read_advice(root: Field) -> Result<Vec<Rule>, Faults> {
    root.require("advice")?;
    root.each_at("advice", |field| read_rule(field, &Scope::ADVICE, "text", &[]))
}

fn read_findings(root: Field, platform: Platform) -> Result<Vec<FindingKind>, Faults> {
    let (section, mut faults) = (root.require("findings")?, Faults::default());
    faults.keep(section.check_keys("finding", None));
    faults.keep(section.require(UNDECIDED));
    let findings = section.entries()?.map(|(code, field)| read_finding(code, field, platform));
    let findings = faults.keep(Faults::gather(findings));
    faults.or(findings)
}

fn read_finding(code: &str, field: Field, platform: Platform) -> Result<FindingKind, Faults> {
    let mut faults = Faults::default();
    faults.keep(field.only(&["severity", "about", "summary", "cases"]));
    let severity = faults.keep(field.require("severity").and_then(Field::parse));
    let summary = faults.keep(field.require("summary").and_then(Field::text));
    let scope = faults.keep(field.require("about").and_then(|about| read_scope(about, platform)));
    faults.keep(field.require("cases"));
    let finding = scope.and_then(|scope| {
        let cases = field.each_at("cases", |case| read_rule(case, scope, "message", &["remedy"]));
        let cases = faults.keep(cases)?;
        let (code, summary) = (code.into(), summary?.into());
        Some(FindingKind { code, severity: severity?, summary, scope, cases })
    });
    faults.or(finding)
}

fn read_scope(field: Field, platform: Platform) -> Result<&'static Scope, Fault> {
    let (name, scopes) = (field.text()?, platform.finding_scopes());
    let names = Vec::from_iter(scopes.iter().map(|scope| scope.name));
    let scope = scopes.iter().find(|scope| scope.name == name);
    scope.ok_or_else(|| field.fault(UnknownName::new("subject", name, &names)))
}

/// Reads the conditions and texts. `text` is the key of the main one.
fn read_rule(field: Field, scope: &Scope, text: &str, more: &[&str]) -> Result<Rule, Faults> {
    let _ = field.entries()?;
    let mut faults = Faults::default();
    faults.keep(field.only(&[&["providers", "when", text], more].concat()));
    let providers = faults.keep(match field.node.child("providers") {
        Some(_) => field.each_at("providers", Field::parse::<Provider>),
        None => Ok(Providers::ANY),
    });
    let tests = faults.keep(read_tests(field, scope));
    let text = faults.keep(field.require(text).and_then(|text| read_template(text, scope)));
    let remedy = field.get("remedy").ok().flatten();
    let remedy = faults.keep(remedy.map(|remedy| read_template(remedy, scope)).transpose());
    let rule = || {
        let (line, remedy) = (field.node.line, remedy?.unwrap_or_default());
        let (providers, tests, text) = (providers?, tests?, text?);
        Some(Rule { id: String::new(), line, providers, tests, answer: true, text, remedy })
    };
    faults.or(rule())
}

fn read_template(field: Field, scope: &Scope) -> Result<String, Fault> {
    let (template, known) = (field.text()?.trim(), scope.placeholders);
    match placeholders(template).filter_map(|(_, name)| name).find(|name| !known.contains(name)) {
        None => Ok(template.into()),
        Some(name) if known.is_empty() => {
            Err(field.fault(format_args!("`{{{name}}}`: this text takes no placeholders")))
        }
        Some(name) => {
            let unknown = UnknownName::new("placeholder", name, known);
            Err(field.fault(format_args!("`{{{name}}}`: {unknown}")))
        }
    }
}

fn read_tests(rule: Field, scope: &Scope) -> Result<Vec<Test>, Faults> {
    let Some(when) = rule.get("when").ok().flatten() else { return Ok(Vec::new()) };
    let (entries, mut faults) = (when.entries()?, Faults::default());
    let known = Vec::from_iter(scope.facts().map(Fact::name).chain(scope.gates.iter().copied()));
    faults.keep(when.check_keys("fact or gate", Some(&known)));
    let entries = entries.filter(|(key, _)| known.contains(key));
    let tests = faults.keep(Faults::gather(entries.map(|(key, it)| read_test(key, it, scope))));
    faults.or(tests)
}

fn read_test(key: &str, field: Field, scope: &Scope) -> Result<Test, Faults> {
    if let Some((gate, name)) = scope.gates.iter().enumerate().find(|(_, name)| **name == key) {
        return Ok(Test::Gate { gate, name, expected: field.flag()? });
    }
    let fact = key.parse().map_err(|unknown| field.fault(unknown))?;
    let supported =
        |version| field.flag().map(|expected| Test::Supported { flag: fact, version, expected });
    Ok(match fact {
        Fact::Version | Fact::ControlPlaneVersion => Test::Versions(fact, Box::new(field.parse()?)),
        Fact::Supported => supported(Fact::Version)?,
        Fact::ControlPlaneSupported => supported(Fact::ControlPlaneVersion)?,
        Fact::AuthHost => Test::Host(read_hosts(field)?),
        Fact::AuthHostEndsWith => Test::HostEndsWith(read_hosts(field)?),
        _ => Test::Flag(fact, field.flag()?),
    })
}

fn read_hosts(field: Field) -> Result<Vec<String>, Faults> {
    let read = |field: Field| match field.text()? {
        host if AuthUrl::from(format!("//{host}").as_str()).host() == host => Ok(host.to_owned()),
        _ => Err(field.fault("expected a host, perhaps with a port, but no scheme or path")),
    };
    match field.node.value {
        Value::List(_) => Faults::gather(field.items()?.map(read)),
        _ => Ok(vec![read(field)?]),
    }
}
