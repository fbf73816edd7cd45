//! A runbook for a terminal.

use std::io::{self, Write};

use ccm_gates::audit::{FleetRunbook, Phase};

use super::sentences::{self, NO_MOVE, PRECONDITIONS, WHY_NODES, grouped};
use crate::output::groups::groups;
use crate::output::terminal;
use crate::output::text::{BOLD, Palette, join, paragraph};

pub fn write_table(
    out: &mut impl Write,
    palette: Palette,
    runbook: &FleetRunbook,
) -> io::Result<()> {
    sentences::opening(runbook).iter().try_for_each(|line| paragraph(out, "", "", line))?;
    if !runbook.phases.is_empty() {
        writeln!(out, "\n{}", palette.paint(BOLD, PRECONDITIONS))?;
    }
    sentences::preconditions(runbook)
        .iter()
        .try_for_each(|line| paragraph(out, "  - ", "    ", line))?;
    for (index, phase) in runbook.phases.iter().enumerate() {
        for (blocker, subjects) in grouped(&phase.blockers, |blocker| blocker) {
            let title = format!("Stops {}", sentences::goal_after(runbook, index));
            writeln!(out, "\n{}", palette.paint(BOLD, &title))?;
            terminal::write_names(out, subjects.into_iter())?;
            paragraph(out, "  ", "  ", &blocker.cause)?;
            paragraph(out, "  remedy: ", "          ", &blocker.way_out)?;
        }
    }
    writeln!(out)?;
    terminal::write_groups(out, palette, &groups(&runbook.findings, &[]))?;
    for (index, phase) in runbook.phases.iter().enumerate() {
        writeln!(out, "{}", palette.paint(BOLD, &sentences::title(index, phase)))?;
        write_moves(out, phase)?;
        let upgrade = sentences::kkp_upgrade(runbook, index);
        upgrade.iter().chain(&phase.guide).try_for_each(|line| paragraph(out, "  ", "  ", line))?;
        writeln!(out)?;
    }
    if !runbook.phases.is_empty() {
        writeln!(out, "{WHY_NODES}, and a switch cannot be undone.")?;
        writeln!(out, "-o markdown has the cautions, and every command.")?;
    }
    terminal::write_incomplete(out, palette, &runbook.errors)
}

fn write_moves(out: &mut impl Write, phase: &Phase) -> io::Result<()> {
    for ((steps, node_update), subjects) in
        grouped(&phase.clusters, |leg| (&leg.steps, &leg.node_update))
    {
        let nodes = node_update
            .as_ref()
            .map(|how| format!(". After each upgrade, update the nodes: {how}"));
        paragraph(out, "  ", "  ", &(join(steps, ", then ") + &nodes.unwrap_or_default()))?;
        terminal::write_names(out, subjects.into_iter())?;
    }
    if phase.clusters.is_empty() {
        writeln!(out, "  {NO_MOVE}")?;
    }
    Ok(())
}
