//! `rules matrix`.

use std::io::{self, Write};
use std::path::Path;

use ccm_gates::audit::Options;
use ccm_gates::kkp::{self, Gate};
use ccm_gates::{Answer, Conditions, Values};
use serde_json::{Value, json};

use super::source::Source;
use crate::args::MatrixFormat;
use crate::output::grid::{Cell, Grid};
use crate::output::text::{DOUBTFUL, Palette, describe_release, paragraph};
use crate::output::{emit, json, markdown};
use crate::{Failure, Status};

pub fn run(
    source: Option<&Path>,
    format: MatrixFormat,
    options: &Options,
) -> Result<Status, Failure> {
    let engine = source.map_or(Ok(Source::Rules(None)), Source::open)?.engine(options, None)?;
    let (cells, release) = (engine.matrix().map_err(Failure::new)?, engine.release());
    emit(Status::Fine, |out, palette| match format {
        MatrixFormat::Table => {
            writeln!(out, "{}\n", describe_release(release))?;
            write_table(out, palette, &cells)
        }
        MatrixFormat::Markdown => {
            markdown::write_grid(out, &grid(&cells, |it| Cell::plain(it.to_string())))
        }
        MatrixFormat::Json => {
            let cells = Vec::from_iter(cells.iter().map(cell_json));
            json::write(
                out,
                &json!({ "schema": json::SCHEMA, "kkp": json::release(release), "cells": cells }),
            )
        }
    })
}

fn grid(cells: &[kkp::Cell], show: impl Fn(&kkp::Cell) -> Cell<'static>) -> Grid<'static> {
    let mut grid = Grid::new(["provider"].iter().chain(Gate::NAMES).copied());
    for row in cells.chunks(Gate::ALL.len()) {
        grid.rows.push(
            [Cell::plain(row[0].provider.name())]
                .into_iter()
                .chain(row.iter().map(&show))
                .collect(),
        );
    }
    grid
}

/// Conditions would make the rows too wide, so they follow the table.
fn write_table(out: &mut impl Write, palette: Palette, cells: &[kkp::Cell]) -> io::Result<()> {
    let show = |cell: &kkp::Cell| {
        cell.constant().map_or(Cell::new("depends", DOUBTFUL), |it| Answer::from(it).into())
    };
    grid(cells, show).write(out, palette)?;
    writeln!(out)?;
    let mut conditional = cells.iter().filter(|cell| cell.constant().is_none());
    conditional.try_for_each(|cell| {
        paragraph(out, "", "  ", &format!("{}, {}: {cell}", cell.provider, cell.gate))
    })
}

fn cell_json(cell: &kkp::Cell) -> Value {
    let cases = cell
        .cases
        .iter()
        .map(|case| json!({ "when": conditions_json(&case.when), "answer": case.then }));
    json!({
        "provider": cell.provider,
        "gate": cell.gate,
        "answer": cell.constant(),
        "cases": Vec::from_iter(cases),
    })
}

pub fn conditions_json(Conditions(conditions): &Conditions) -> Value {
    let value = |values: &Values| match values {
        Values::Flag(flag) => json!(flag),
        Values::Hosts(hosts) => json!({ "in": hosts }),
        Values::OtherHosts(hosts) => json!({ "notIn": hosts }),
        Values::Versions(set) => {
            let spelling = set.spelling();
            json!({ "matches": spelling.constraint, "prereleases": spelling.prereleases })
        }
    };
    Value::Object(
        conditions.iter().map(|(fact, values)| (fact.to_string(), value(values))).collect(),
    )
}
