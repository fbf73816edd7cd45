//! `rules diff`.

use std::io::{self, Write};
use std::path::Path;

use ccm_gates::analysis::Difference;
use ccm_gates::audit::{Options, SCHEMA};
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::query;
use super::source::GateSource;
use crate::args::PlainFormat;
use crate::output::text::{count, describe_release, inert, join, paragraph, shell_word};
use crate::output::{emit, json};
use crate::{Failure, Status};

pub fn run(paths: [&Path; 2], format: PlainFormat, options: &Options) -> Result<Status, Failure> {
    let (old, new) = match paths.map(|path| GateSource::open(path, options)) {
        [Ok(old), Ok(new)] => (old, new),
        sources => {
            return Err(Failure(
                sources.into_iter().filter_map(Result::err).flat_map(|failure| failure.0).collect(),
            ));
        }
    };
    // A table is compared under the other side's release, so that only its own edits show.
    let old_release = old.release(options)?;
    let new_release = new.release(options)?;
    let old = old.gates(options, new_release)?;
    let new = new.gates(options, old_release)?;
    let differences = old.diff(&new)?;
    emit(Status::new(!differences.is_empty(), &[]), |out, _| match format {
        PlainFormat::Table => {
            for (side, path, gates) in [("old", paths[0], &old), ("new", paths[1], &new)] {
                let release =
                    gates.release().map(|release| format!(": {}", describe_release(release)));
                writeln!(
                    out,
                    "{side}: {}{}",
                    inert(&path.to_string_lossy()),
                    release.unwrap_or_default()
                )?;
            }
            write_text(out, &differences)
        }
        PlainFormat::Json => {
            let differences: Vec<_> = differences.iter().map(to_json).collect();
            json::write(
                out,
                &json!({ "schema": SCHEMA, "old": old.release(), "new": new.release(), "differences": differences }),
            )
        }
    })
}

/// The arguments with which `query` shows the difference.
fn witness(Difference { subject, provider, witness, .. }: &Difference) -> Option<Vec<String>> {
    Some(query::arguments(subject, provider.as_ref()?, witness.as_ref()?))
}

fn write_text(out: &mut impl Write, differences: &[Difference]) -> io::Result<()> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for difference in differences {
        groups.entry(difference.to_string()).or_default().push(difference);
    }
    for (description, group) in groups {
        writeln!(out)?;
        paragraph(out, "", "    ", &description)?;
        let providers =
            join(group.iter().filter_map(|difference| difference.provider.as_ref()), ", ");
        if !providers.is_empty() {
            paragraph(out, "  for ", "      ", &providers)?;
        }
        // One is enough where a whole gate or provider comes or goes.
        let shown = if group[0].old.and(group[0].new).is_some() { group.len() } else { 1 };
        for arguments in group.into_iter().take(shown).filter_map(witness) {
            writeln!(
                out,
                "  witness: query {}",
                join(arguments.iter().map(|argument| shell_word(argument)), " ")
            )?;
        }
    }
    let total = if differences.is_empty() {
        "No difference".into()
    } else {
        count(differences.len(), "difference")
    };
    writeln!(out, "\n{total} in the gates and lists. Findings, kinds and wording are not compared.")
}

fn to_json(difference: &Difference) -> Value {
    let spelling = difference.versions.spelling();
    json!({
        "gate": difference.subject,
        "provider": difference.provider,
        "prereleasesOnly": spelling.constraint.is_none(),
        "versions": spelling.constraint.or(spelling.prereleases),
        "when": difference.when,
        "condition": difference.condition,
        "old": difference.old,
        "new": difference.new,
        "witness": witness(difference),
    })
}
