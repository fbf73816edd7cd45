//! `rules test`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ccm_gates::Severity;
use ccm_gates::analysis::Proof;

use super::query;
use crate::output::text::{Palette, count, inert, join, shell_word};
use crate::output::{self, diagnostic, emit};
use crate::{Failure, Status, input, problem};

pub fn run(files: &[PathBuf]) -> Result<Status, Failure> {
    let mut tables = Vec::new();
    let mut errors = Vec::new();
    for path in files {
        match prove(path) {
            Ok(proofs) => tables.push((path, proofs)),
            Err(Failure(more)) => errors.extend(more),
        }
    }
    let has_failed = tables.iter().flat_map(|(_, proofs)| proofs).any(|proof| !proof.holds());
    let status = emit(Status::new(has_failed, &errors), |out, palette| {
        tables.iter().try_for_each(|(path, proofs)| write_proofs(out, palette, path, proofs))
    });
    output::complain(&errors);
    status
}

fn prove(path: &Path) -> Result<Vec<Proof>, Failure> {
    let (file, _) = input::rules_file(path)?;
    let table =
        file.table().ok_or_else(|| input::failure(path, "this file has no gates to test"))?;
    table.prove().map_err(|error| input::failure(path, error))
}

fn write_proofs(
    out: &mut impl Write,
    palette: Palette,
    path: &Path,
    proofs: &[Proof],
) -> io::Result<()> {
    let mut location = input::location(path);
    let name = inert(&location.to_string()).into_owned();
    let failed: Vec<_> = proofs.iter().filter(|proof| !proof.holds()).collect();
    for proof in &failed {
        location.line = Some(proof.line as usize);
        write!(out, "{}", diagnostic(palette, Severity::Error, &problem(&location, proof)))?;
        if let Some(input) = &proof.counterexample {
            let mut words = query::arguments(&proof.gate, &input.provider, &input.facts);
            words.extend(["--rules".into(), path.to_string_lossy().into()]);
            writeln!(
                out,
                "  counterexample: query {}",
                join(words.iter().map(|word| shell_word(word)), " ")
            )?;
        }
    }
    match proofs.len() {
        0 => writeln!(out, "{name}: it has no tests"),
        all => writeln!(out, "{name}: {} of {} proved", all - failed.len(), count(all, "test")),
    }
}
