//! `rules matrix`.

use std::io::{self, Write};
use std::path::Path;

use ccm_gates::analysis::Cell;
use ccm_gates::audit::{Options, SCHEMA};
use ccm_gates::manifest::RulesFile;
use ccm_gates::{Answer, Table};
use serde_json::{Value, json};

use super::source::GateSource;
use crate::args::DocumentFormat;
use crate::output::grid::{self, Grid};
use crate::output::text::{DOUBTFUL, Palette, describe_release, paragraph};
use crate::output::{emit, json, markdown};
use crate::{Failure, Status};

pub fn run(
    source: Option<&Path>,
    custom: Option<Table>,
    format: DocumentFormat,
    options: &Options,
) -> Result<Status, Failure> {
    let in_force = custom.map_or(GateSource::Rules(None), |table| {
        GateSource::Other(RulesFile::Custom(table.into()))
    });
    let gates = source
        .map_or(Ok(in_force), |path| GateSource::open(path, options))?
        .gates(options, None)?;
    let cells = gates.matrix()?;
    let release = gates.release();
    emit(Status::Fine, |out, palette| match format {
        DocumentFormat::Table => {
            release.map_or(Ok(()), |release| writeln!(out, "{}\n", describe_release(release)))?;
            write_table(out, palette, &cells)
        }
        DocumentFormat::Markdown => {
            markdown::write_grid(out, &grid(&cells, |cell| grid::Cell::plain(cell.to_string())))
        }
        DocumentFormat::Json => json::write(
            out,
            &json!({ "schema": SCHEMA, "kkp": release, "cells": cells.iter().map(cell_json).collect::<Vec<_>>() }),
        ),
    })
}

fn grid<'a>(cells: &[Cell<'a>], show: impl Fn(&Cell) -> grid::Cell<'a>) -> Grid<'a> {
    let rows = || cells.chunk_by(|a, b| a.provider == b.provider);
    let mut grid =
        Grid::new(["provider"].into_iter().chain(rows().take(1).flatten().map(|cell| cell.gate)));
    grid.rows.extend(rows().map(|row| {
        [grid::Cell::plain(row[0].provider)].into_iter().chain(row.iter().map(&show)).collect()
    }));
    grid
}

/// Conditions would make the rows too wide, so they follow the table.
fn write_table(out: &mut impl Write, palette: Palette, cells: &[Cell]) -> io::Result<()> {
    let show = |cell: &Cell| {
        cell.constant().map_or(grid::Cell::new("depends", DOUBTFUL), |yes| Answer::from(yes).into())
    };
    grid(cells, show).write(out, palette)?;
    writeln!(out)?;
    let mut conditional = cells.iter().filter(|cell| cell.constant().is_none());
    conditional.try_for_each(|cell| {
        paragraph(out, "", "  ", &format!("{}, {}: {cell}", cell.provider, cell.gate))
    })
}

fn cell_json(cell: &Cell) -> Value {
    let cases = cell.cases.iter().map(|case| json!({ "when": case.when, "answer": case.then }));
    json!({ "provider": cell.provider, "gate": cell.gate, "answer": cell.constant(), "cases": cases.collect::<Vec<_>>() })
}
