//! The report for a terminal.

use std::collections::HashMap;
use std::io::{self, Write};

use ccm_gates::Location;
use ccm_gates::audit::{Options, Report, Subject};

use super::groups::{Group, groups, routes};
use super::sections::sections;
use super::summary::{incomplete, summary};
use super::text::{BAD, BOLD, DIM, Palette, inert, label, paragraph, style_of};

/// Up to this many objects get a line each, with their location.
const MOST_LOCATED: usize = 4;
const MOST_NAMED: usize = 24;

pub fn write(
    out: &mut impl Write,
    palette: Palette,
    report: &Report,
    options: &Options,
    target: Option<&str>,
) -> io::Result<()> {
    for section in sections(report, target) {
        writeln!(out, "{}\n", palette.paint(BOLD, &section.title))?;
        if section.grid.rows.len() > 1 {
            section.grid.write(out, palette)?;
            writeln!(out, "{}\n", palette.paint(DIM, &section.legend))?;
        }
    }
    for (route, subjects) in routes(report) {
        paragraph(out, &format!("{} ", palette.paint(BOLD, "route:")), "  ", &route)?;
        write_names(out, subjects.into_iter())?;
        writeln!(out)?;
    }
    let groups = groups(report, || options.kkp_rules());
    let mut first_with = HashMap::new();
    for group in &groups {
        write_group(out, palette, group, first_with.entry(group.remedy).or_insert(group))?;
    }
    for line in summary(report, target) {
        writeln!(out, "{}", palette.paint(BOLD, &line))?;
    }
    incomplete(report.errors.len())
        .map_or(Ok(()), |line| writeln!(out, "{}", palette.paint(BAD.bold(), &line)))
}

/// `first` is the first group with this remedy, which is spelled out only once.
fn write_group(
    out: &mut impl Write,
    palette: Palette,
    group: &Group,
    first: &Group,
) -> io::Result<()> {
    let title = inert(&group.title);
    writeln!(out, "{}", palette.paint(group.severity.map_or(BOLD, style_of), &title))?;
    for (message, members) in &group.messages {
        paragraph(out, "  ", "  ", message)?;
        if members.len() > MOST_LOCATED {
            write_names(out, members.iter().map(|(subject, _)| *subject))?;
        } else {
            members
                .iter()
                .try_for_each(|(subject, location)| write_located(out, *subject, location))?;
        }
    }
    if !group.remedy.is_empty() {
        let remedy = match first.messages.values().flatten().next() {
            Some((subject, _)) if !std::ptr::eq(group, first) => {
                &format!("as for {} of {}, above", first.title, label(*subject))
            }
            _ => group.remedy,
        };
        paragraph(out, &format!("  {} ", palette.paint(BOLD, "remedy:")), "          ", remedy)?;
    }
    writeln!(out)
}

fn write_located(out: &mut impl Write, subject: Subject, location: &Location) -> io::Result<()> {
    let kind = if subject.kind == "Cluster" { String::new() } else { format!("{} ", subject.kind) };
    paragraph(out, "  - ", "    ", format!("{kind}{}  {location}", label(subject)).trim_end())
}

fn write_names<'a>(
    out: &mut impl Write,
    subjects: impl ExactSizeIterator<Item = Subject<'a>>,
) -> io::Result<()> {
    let more = subjects.len().saturating_sub(MOST_NAMED);
    let more = (more > 0).then(|| format!("and {more} more (-o json lists them all)"));
    paragraph(
        out,
        "  - ",
        "    ",
        &Vec::from_iter(subjects.take(MOST_NAMED).map(label).chain(more)).join(", "),
    )
}
