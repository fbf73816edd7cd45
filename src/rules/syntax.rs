//! How one rule or finding is written.

use super::findings::{FindingKind, placeholders};
use super::schema::{Fact, Schema, Scope, TextCheck, Type};
use super::table::{Check, Claim, Rule, Test};
use crate::tree::Field;
use crate::{Constraint, Fault, Faults, UnknownName};

/// The names that a table's rules may use.
#[derive(Clone, Copy)]
pub(super) struct RuleReader<'a> {
    pub schema: &'a Schema,
    pub gates: &'a [&'a str],
}

impl RuleReader<'_> {
    pub fn gate_rule(self, field: Field) -> Result<Rule, Faults> {
        let mut faults = Faults::default();
        let rule =
            faults.keep(self.rule(field, &Scope::GATE, "reason", &["id", "answer", "remedy"]));
        let id = faults.keep(field.require("id").and_then(Field::text));
        let answer = faults.keep(field.require("answer").and_then(Field::flag));
        let rule = rule.zip(id.zip(answer));
        faults.or(rule.map(|(rule, (id, answer))| Rule { id: id.into(), answer, ..rule }))
    }

    pub fn claim(self, field: Field) -> Result<Claim, Faults> {
        let mut faults = Faults::default();
        let rule = faults.keep(self.conditions(field, &Scope::GATE, &["gate", "answer"]));
        let gate = faults.keep(field.require("gate").and_then(|name| self.gate(name)));
        let answer = faults.keep(field.require("answer").and_then(Field::flag));
        let claim = || Some(Claim { gate: gate?, rule: Rule { answer: answer?, ..rule? } });
        faults.or(claim())
    }

    fn gate(self, field: Field) -> Result<usize, Fault> {
        let name = field.text()?;
        let place = self.gates.iter().position(|gate| *gate == name);
        place.ok_or_else(|| field.refused(UnknownName::new("gate", name, self.gates)))
    }

    pub fn finding(self, code: &str, field: Field) -> Result<FindingKind, Faults> {
        let mut faults = Faults::default();
        faults.keep(field.only(&["severity", "about", "summary", "cases"]));
        let severity = faults.keep(field.require("severity").and_then(Field::parse));
        let summary = faults.keep(field.require("summary").and_then(Field::text));
        let scope = faults.keep(field.require("about").and_then(|about| self.scope(about)));
        faults.keep(field.require("cases"));
        let finding = scope.and_then(|scope| {
            let cases = field.each_at("cases", |case| {
                let rule = self.rule(case, scope, "message", &["remedy", "stays"])?;
                Ok::<_, Faults>(Rule { stays: case.flag_at("stays")? == Some(true), ..rule })
            });
            let cases = faults.keep(cases)?;
            let code = code.into();
            let summary = summary?.into();
            Some(FindingKind { code, severity: severity?, summary, about: scope.name, cases })
        });
        faults.or(finding)
    }

    /// Reads the conditions and texts. `text` is the key of the main one.
    pub fn rule(
        self,
        field: Field,
        scope: &Scope,
        text: &str,
        more: &[&str],
    ) -> Result<Rule, Faults> {
        let _ = field.entries()?;
        let mut faults = Faults::default();
        let rule = faults.keep(self.conditions(field, scope, &[&[text], more].concat()));
        let text = faults.keep(field.require(text).and_then(|text| template(text, scope)));
        let remedy = field.get("remedy").ok().flatten();
        let remedy = faults.keep(remedy.map(|remedy| template(remedy, scope)).transpose());
        let rule = || Some(Rule { text: text?, remedy: remedy?.unwrap_or_default(), ..rule? });
        faults.or(rule())
    }

    /// Reads `providers` and `when`, and allows no other keys but `more`.
    fn conditions(self, field: Field, scope: &Scope, more: &[&str]) -> Result<Rule, Faults> {
        let mut faults = Faults::default();
        faults.keep(field.only(&[&["providers", "when"], more].concat()));
        let providers = field.exact("providers").map(|list| self.providers(list));
        let providers = faults.keep(providers.transpose());
        let when = field.exact("when").map(|when| self.tests(when, scope));
        let tests = faults.keep(when.unwrap_or(Ok(Vec::new())));
        let line = Some(field.node.line);
        let rule = || Some(Rule { line, providers: providers?, tests: tests?, ..Rule::BLANK });
        faults.or(rule())
    }

    fn providers(self, list: Field) -> Result<Vec<bool>, Faults> {
        let mut is_listed = vec![false; self.schema.providers.len()];
        let mark = |item| self.schema.read_provider(item).map(|place| is_listed[place] = true);
        Faults::gather::<_, _, ()>(list.items()?.map(mark))?;
        Ok(is_listed)
    }

    fn tests(self, when: Field, scope: &Scope) -> Result<Vec<Test>, Faults> {
        let own_facts = (self.schema.facts.len()..).zip(&scope.facts);
        let gate_facts = self.schema.facts.iter().enumerate().filter(|_| scope.sees_gates);
        let facts = gate_facts.chain(own_facts);
        let gates = if scope.sees_gates { self.gates } else { &[] };

        when.each_entry_at("", "fact or gate", |key, field| {
            let gate = gates.iter().position(|gate| *gate == key);
            let (place, check) = match (gate, facts.clone().find(|(_, fact)| *fact.name == *key)) {
                (Some(gate), _) => (gate, Check::Gate(field.flag()?)),
                (_, Some((place, fact))) => (place, self.check(fact, field)?),
                _ => {
                    let known =
                        facts.clone().map(|(_, fact)| &*fact.name).chain(gates.iter().copied());
                    let unknown = UnknownName::new("fact or gate", key, &known.collect::<Vec<_>>());
                    return Err(Faults::from(field.fault(unknown)));
                }
            };
            Ok(Test { name: key.into(), place, check })
        })
    }

    fn check(self, fact: &Fact, field: Field) -> Result<Check, Faults> {
        Ok(match fact.kind {
            Type::Flag => Check::Flag(field.flag()?),
            Type::Version => {
                let range = Constraint::parse(field.text()?, self.schema.dialect);
                Check::Versions(Box::new(range.map_err(|error| field.refused(error))?))
            }
            Type::Text(check) => Check::OneOf(texts(field, check)?),
            Type::Ending(check) => Check::EndsWith(texts(field, check)?),
            Type::Outside(name) => {
                let version = self.schema.facts.iter().position(|fact| *fact.name == *name);
                Check::Outside { version: version.unwrap_or_default(), expected: field.flag()? }
            }
        })
    }
}

impl<'a> RuleReader<'a> {
    fn scope(self, field: Field) -> Result<&'a Scope, Fault> {
        let name = field.text()?;
        let scopes = &self.schema.scopes;
        scopes.iter().find(|scope| scope.name == name).ok_or_else(|| {
            let names: Vec<_> = scopes.iter().map(|scope| scope.name).collect();
            field.fault(UnknownName::new("subject", name, &names))
        })
    }
}

impl Schema {
    pub fn read_provider(&self, field: Field) -> Result<usize, Fault> {
        let name = field.text()?;
        self.provider(name).ok_or_else(|| {
            let known: Vec<_> = self.providers.iter().map(String::as_str).collect();
            field.refused(UnknownName::new("provider", name, &known))
        })
    }
}

fn texts(field: Field, check: TextCheck) -> Result<Vec<String>, Faults> {
    Faults::gather(field.one_or_many().map(|item| {
        let text = item.text()?;
        check(text).map(|()| text.to_owned()).map_err(|problem| item.fault(problem))
    }))
}

fn template(field: Field, scope: &Scope) -> Result<String, Fault> {
    let template = field.text()?.trim();
    let known = scope.placeholders;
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
