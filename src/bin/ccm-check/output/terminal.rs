//! The report for a terminal.

use std::collections::HashMap;
use std::io::{self, Write};

use ccm_gates::audit::{Report, Subject};
use ccm_gates::{InputError, Location};

use super::groups::{Group, groups, is_nameless, labels, routes};
use super::sections::sections;
use super::summary::{incomplete, summary, unchecked};
use super::text::{BAD, BOLD, DIM, Palette, describe_rules, inert, join, paragraph, style_of};

/// Up to this many objects get a line each, with their location.
const MOST_LOCATED: usize = 4;
const MOST_NAMED: usize = 24;
/// A remedy up to this long is repeated, where a longer one is referred to.
const SHORT: usize = 90;

/// The clusters, then what to do about them.
pub fn write_audit(out: &mut impl Write, palette: Palette, report: &Report) -> io::Result<()> {
    write_sections(out, palette, report)?;
    for (route, subjects) in routes(report) {
        paragraph(out, &format!("{} ", palette.paint(BOLD, "route:")), "  ", &route)?;
        write_names(out, subjects.into_iter())?;
        writeln!(out)?;
    }
    write_groups(out, palette, &groups(&report.findings, &report.clusters))?;
    write_summary(out, palette, report)
}

/// The likeliest cause first, with what follows from it underneath.
pub fn write_diagnosis(out: &mut impl Write, palette: Palette, report: &Report) -> io::Result<()> {
    if report.findings.is_empty() && report.errors.is_empty() {
        let verdict = match report.shows_health && report.ignored == 0 {
            true => "Nothing is wrong with the Nodes or the CCM.",
            false => {
                "Nothing was found, but the Nodes and the CCM could not all be told to be well."
            }
        };
        writeln!(out, "{}\n", palette.paint(BOLD, verdict))?;
    }
    write_groups(out, palette, &groups(&report.findings, &[]))?;
    write_sections(out, palette, report)?;
    write_summary(out, palette, report)
}

fn write_sections(out: &mut impl Write, palette: Palette, report: &Report) -> io::Result<()> {
    describe_rules(&report.rules).map_or(Ok(()), |line| paragraph(out, "", "", &line))?;
    for section in sections(report) {
        writeln!(out, "{}\n", palette.paint(BOLD, &section.title))?;
        section.grid.write(out, palette)?;
        if !section.legend.is_empty() {
            writeln!(out, "{}", palette.paint(DIM, &section.legend))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_summary(out: &mut impl Write, palette: Palette, report: &Report) -> io::Result<()> {
    for (title, sentences) in unchecked(report) {
        writeln!(out, "{}", palette.paint(BOLD, &inert(&title)))?;
        sentences.iter().try_for_each(|sentence| paragraph(out, "  - ", "    ", sentence))?;
        writeln!(out)?;
    }
    summary(report)
        .iter()
        .try_for_each(|line| writeln!(out, "{}", palette.paint(BOLD, &inert(line))))?;
    write_incomplete(out, palette, &report.errors)
}

pub fn write_incomplete(
    out: &mut impl Write,
    palette: Palette,
    errors: &[InputError],
) -> io::Result<()> {
    incomplete(errors).map_or(Ok(()), |line| writeln!(out, "{}", palette.paint(BAD.bold(), &line)))
}

pub fn write_groups(out: &mut impl Write, palette: Palette, groups: &[Group]) -> io::Result<()> {
    let mut told_at = HashMap::new();
    for group in groups {
        writeln!(
            out,
            "{}",
            palette.paint(group.severity.map_or(BOLD, style_of), &inert(&group.title))
        )?;
        for (message, members) in &group.messages {
            paragraph(out, "  ", "  ", message)?;
            if members.len() > MOST_LOCATED {
                write_names(out, labels(members))?;
            } else {
                members
                    .iter()
                    .try_for_each(|(subject, location)| write_located(out, subject, location))?;
            }
        }
        let earlier = told_at.get(group.remedy).filter(|_| group.remedy.len() > SHORT);
        let remedy = earlier.map_or(group.remedy, String::as_str);
        if !remedy.is_empty() {
            paragraph(
                out,
                &format!("  {} ", palette.paint(BOLD, "remedy:")),
                "          ",
                remedy,
            )?;
        }
        for follower in &group.followers {
            paragraph(out, "  hence ", "        ", follower)?;
        }
        writeln!(out)?;
        told_at.entry(group.remedy).or_insert_with(|| {
            format!("as for {} of {}, above", group.title, group.messages[0][0].0)
        });
    }
    Ok(())
}

fn write_located(out: &mut impl Write, subject: &Subject, location: &Location) -> io::Result<()> {
    if is_nameless(subject) {
        return paragraph(out, "  - ", "    ", &location.to_string());
    }
    let kind = if subject.kind == "Cluster" { String::new() } else { format!("{} ", subject.kind) };
    paragraph(out, "  - ", "    ", format!("{kind}{subject}  {location}").trim_end())
}

pub fn write_names(
    out: &mut impl Write,
    subjects: impl ExactSizeIterator<Item: ToString>,
) -> io::Result<()> {
    let more = subjects.len().saturating_sub(MOST_NAMED);
    let more = (more > 0).then(|| format!("and {more} more (-o json lists them all)"));
    paragraph(
        out,
        "  - ",
        "    ",
        &join(subjects.take(MOST_NAMED).map(|subject| subject.to_string()).chain(more), ", "),
    )
}
