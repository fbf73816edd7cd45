//! Puts a table together from its own text and what it inherits, and gives all its faults at once.

use std::collections::HashMap;

use super::classes::Classes;
use super::findings::FindingKind;
use super::schema::{Schema, Scope};
use super::syntax::RuleReader;
use super::table::{Gate, Rule, Table};
use crate::tree::Field;
use crate::{Fault, Faults};

const FORMAT: &str = "ccm-gates/v1";

/// The `platform` of a file whose format we know.
pub(crate) fn platform_of(root: Field<'_>) -> Result<Field<'_>, Fault> {
    match root.node.child("format").map(|format| format.text()) {
        None => Err(root.fault(format_args!("not a rules table: it lacks `format: {FORMAT}`"))),
        Some(Some(FORMAT)) => root.require("platform"),
        Some(_) => {
            Err(root.require("format")?.fault(format_args!("this release reads `{FORMAT}`")))
        }
    }
}

pub(crate) fn expect_platform(root: Field, expected: &str) -> Result<(), Fault> {
    let platform = platform_of(root)?;
    if platform.text()? == expected {
        return Ok(());
    }
    Err(platform.fault(format_args!("expected `{expected}`")))
}

/// Whether the table adds to the built-in one, where a full copy replaces it.
pub(crate) fn is_extension(root: Field) -> Result<bool, Fault> {
    match root.get("extends")? {
        Some(base) if base.text()? != "built-in" => Err(base.fault("expected `built-in`")),
        base => Ok(base.is_some()),
    }
}

impl Table {
    /// Reads what all tables share. `built_in` is the table that it inherits from, if any.
    pub(crate) fn read(
        root: Field,
        schema: Schema,
        built_in: Option<&Self>,
    ) -> Result<Self, Faults> {
        let mut faults = Faults::default();
        let optional = [
            ("extends", built_in.is_some()),
            ("findings", !schema.scopes.is_empty()),
            ("advice", schema.advice.is_some()),
        ];
        let optional = optional.into_iter().filter_map(|(key, is_known)| is_known.then_some(key));
        let keys = ["format", "platform", "gates", "tests"].into_iter().chain(optional);
        faults.keep(root.only(&keys.chain(schema.sections.iter().copied()).collect::<Vec<_>>()));
        let base = built_in.filter(|_| faults.keep(is_extension(root)) == Some(true));

        let own_gates =
            faults.keep(root.each_entry_at("gates", "gate", |name, _| Ok::<_, Fault>(name)));
        let Some(own_gates): Option<Vec<_>> = own_gates else { return faults.or(None) };
        let added = own_gates.into_iter().filter(|name| !schema.gates.contains(name));
        let names: Vec<_> = schema.gates.iter().copied().chain(added).collect();
        faults.keep(names.first().ok_or_else(|| root.missing("gates")));
        let reader = RuleReader { schema: &schema, gates: &names };
        let (gates, lines) = read_gates(root, reader, base, &mut faults);

        let findings =
            root.each_entry_at("findings", "finding", |code, field| reader.finding(code, field));
        let mut findings = faults.keep(findings).unwrap_or_default();
        for kind in built_in.iter().flat_map(|table| &table.findings) {
            inherit_finding(&mut findings, kind, schema.unchecked.contains(&&*kind.code));
        }

        let scope = schema.advice.as_ref().unwrap_or(const { &Scope::GATE });
        let own_advice = root.each_at("advice", |field| reader.rule(field, scope, "text", &[]));
        let mut advice: Vec<_> =
            base.iter().flat_map(|table| &table.advice).map(Rule::inherited).collect();
        advice.append(&mut faults.keep(own_advice).unwrap_or_default());

        let claims = root.each_at("tests", |field| reader.claim(field));
        let claims = faults.keep(claims).unwrap_or_default();

        let classes = Classes::default();
        let mut table =
            Self { schema, gates, findings, advice, claims, classes, lints: Vec::new() };
        faults.keep(table.validate(&lines));
        faults.or(Some(table))
    }
}

/// Each gate, and its line unless some rule of it is faulty.
fn read_gates(
    root: Field,
    reader: RuleReader,
    base: Option<&Table>,
    faults: &mut Faults,
) -> (Vec<Gate>, Vec<Option<u32>>) {
    let section = root.get("gates").ok().flatten();
    let mut lines_by_id = HashMap::new();
    let read_gate = |(place, &name): (usize, &&str)| {
        let before = faults.len();
        let field = section.and_then(|section| section.exact(name));
        let inherited = base.and_then(|base| base.gates.get(place));
        if field.is_none() && inherited.is_none() {
            faults.push(section.unwrap_or(root).missing(name));
        }
        let items = field.and_then(|field| faults.keep(field.items()));
        let items: Vec<_> = items.into_iter().flatten().collect();
        let own = items.iter().filter_map(|item| faults.keep(reader.gate_rule(*item))).collect();
        let line = (faults.len() == before).then(|| field.map_or(0, |field| field.node.line));

        for id in items.iter().filter_map(|item| item.get("id").ok()?) {
            if let Some(line) =
                id.node.text().and_then(|text| lines_by_id.insert(text, id.node.line))
            {
                faults.push(id.fault(format_args!("duplicate id; line {line} has it too")));
            }
        }
        let mut rules = extended(inherited.map_or(&[], |gate| &gate.rules), own);
        rules.iter_mut().enumerate().for_each(|(index, rule)| rule.index = index);
        (Gate { name: name.into(), rules }, line)
    };
    reader.gates.iter().enumerate().map(read_gate).unzip()
}

/// Rules with new ids come first. One with a built-in id takes that rule's place.
fn extended(built_in: &[Rule], own: Vec<Rule>) -> Vec<Rule> {
    let is_built_in = |rule: &Rule| built_in.iter().any(|old| old.id == rule.id);
    let (replacements, mut rules): (Vec<_>, Vec<_>) = own.into_iter().partition(is_built_in);
    let replacement = |old: &Rule| replacements.iter().find(|new| new.id == old.id);
    for old in built_in {
        rules.push(replacement(old).cloned().unwrap_or_else(|| old.inherited()));
    }
    // The last rule stays behind its replacement, since it leaves no input unanswered.
    rules.extend(built_in.last().filter(|last| replacement(last).is_some()).map(Rule::inherited));
    rules
}

/// A table's own finding replaces the built-in one of its code, but for the cases that must stay.
fn inherit_finding(findings: &mut Vec<FindingKind>, built_in: &FindingKind, must_stay: bool) {
    let cases = built_in.cases.iter().map(Rule::inherited);
    match findings.iter_mut().find(|own| own.code == built_in.code) {
        Some(own) if own.about == built_in.about => {
            own.cases.extend(cases.filter(|case| must_stay || case.stays));
            if must_stay {
                own.severity = own.severity.max(built_in.severity);
            }
        }
        Some(_) if !must_stay => {}
        _ => findings.push(FindingKind { cases: cases.collect(), ..built_in.clone() }),
    }
}
