//! `rules diff`.

use std::io::{self, Write};
use std::path::Path;

use ccm_gates::audit::Options;
use ccm_gates::kkp::{Difference, Subject};
use ccm_gates::{Answer, VersionSet};
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::source::Source;
use super::{matrix, query};
use crate::args::PlainFormat;
use crate::output::text::{count, describe_release, inert, paragraph, shell_word};
use crate::output::{emit, json};
use crate::{Failure, Status};

pub fn run(paths: [&Path; 2], format: PlainFormat, options: &Options) -> Result<Status, Failure> {
    let (old, new) = match paths.map(Source::open) {
        [Ok(old), Ok(new)] => (old, new),
        sources => {
            return Err(Failure(
                sources.into_iter().filter_map(Result::err).flat_map(|it| it.0).collect(),
            ));
        }
    };
    // A table is compared under the other side's release, so that only its own edits show.
    let engines =
        [old.engine(options, new.release(options)?)?, new.engine(options, old.release(options)?)?];
    let differences = engines[0].diff(&engines[1]).map_err(Failure::new)?;
    let [old, new] = engines.map(|engine| engine.release());
    emit(Status::new(!differences.is_empty(), &[]), |out, _| match format {
        PlainFormat::Table => {
            for (side, path, release) in [("old", paths[0], old), ("new", paths[1], new)] {
                writeln!(
                    out,
                    "{side}: {}: {}",
                    inert(&path.to_string_lossy()),
                    describe_release(release)
                )?;
            }
            write_text(out, &differences)
        }
        PlainFormat::Json => json::write(
            out,
            &json!({
                "schema": json::SCHEMA,
                "old": json::release(old),
                "new": json::release(new),
                "differences": Vec::from_iter(differences.iter().map(to_json)),
            }),
        ),
    })
}

fn witness(difference: &Difference) -> Option<Vec<String>> {
    let Subject::Gate(gate) = difference.subject else { return None };
    Some(query::arguments(gate, difference.witness.as_ref()?))
}

fn write_text(out: &mut impl Write, differences: &[Difference]) -> io::Result<()> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for difference in differences {
        groups.entry(describe(difference)).or_default().push(difference);
    }
    for (description, group) in groups {
        writeln!(out)?;
        paragraph(out, "", "    ", &description)?;
        paragraph(
            out,
            "  for ",
            "      ",
            &Vec::from_iter(group.iter().map(|it| it.provider.name())).join(", "),
        )?;
        for arguments in group.into_iter().filter_map(witness) {
            writeln!(
                out,
                "  witness: query {}",
                Vec::from_iter(arguments.iter().map(|it| shell_word(it))).join(" ")
            )?;
        }
    }
    let total = if differences.is_empty() {
        "No difference".into()
    } else {
        count(differences.len(), "difference")
    };
    writeln!(out, "\n{total} in the gates and the CREATE and UPGRADE incompatibilities.")
}

fn describe(Difference { subject, versions, when, condition, old, .. }: &Difference) -> String {
    let word = |answer: bool| match subject {
        Subject::Gate(_) => Answer::from(answer).name(),
        _ if answer => "allowed",
        _ => "forbidden",
    };
    let versions =
        if *versions == VersionSet::all() { "every version".into() } else { versions.to_string() };
    let when = condition.map_or(when.to_string(), |condition| condition.to_string());
    let when = if when.is_empty() { when } else { format!(", if {when}") };
    format!("{subject}: {} -> {} at {versions}{when}", word(*old), word(!old))
}

fn to_json(difference: &Difference) -> Value {
    let spelling = difference.versions.spelling();
    json!({
        "gate": difference.subject.to_string(),
        "provider": difference.provider,
        "prereleasesOnly": spelling.constraint.is_none(),
        "versions": spelling.constraint.or(spelling.prereleases),
        "when": matrix::conditions_json(&difference.when),
        "condition": difference.condition,
        "old": difference.old,
        "new": !difference.old,
        "witness": witness(difference),
    })
}
