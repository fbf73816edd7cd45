//! The report for a terminal.

use std::collections::HashMap;
use std::io::{self, Write};

use ccm_gates::InputError;

use super::blocks::Block;
use super::groups::{Group, labels, located};
use super::summary::incomplete;
use super::text::{BAD, BOLD, DIM, Palette, inert, join, paragraph, style_of};

/// Up to this many objects get a line each, with their location.
const MOST_LOCATED: usize = 4;
const MOST_NAMED: usize = 24;
/// A remedy up to this long is repeated, where a longer one is referred to.
const SHORT: usize = 90;

pub fn write(
    out: &mut impl Write,
    palette: Palette,
    blocks: Vec<Block>,
    errors: &[InputError],
) -> io::Result<()> {
    let bold = |text: &str| palette.paint(BOLD, &inert(text)).into_owned();
    for block in blocks {
        match block {
            Block::Lead(sentence) => writeln!(out, "{}\n", bold(&sentence))?,
            Block::Table(section) => {
                writeln!(out, "{}\n", bold(&section.title))?;
                section.grid.write(out, palette)?;
                if !section.legend.is_empty() {
                    writeln!(out, "{}", palette.paint(DIM, &section.legend))?;
                }
                writeln!(out)?;
            }
            Block::Route(steps, clusters) => {
                paragraph(out, &format!("{} ", bold("route:")), "  ", &steps)?;
                write_names(out, clusters.into_iter())?;
                writeln!(out)?;
            }
            Block::Findings(groups) => write_groups(out, palette, &groups)?,
            Block::List(title, sentences) => {
                writeln!(out, "{}", bold(&title))?;
                sentences
                    .iter()
                    .try_for_each(|sentence| paragraph(out, "  - ", "    ", sentence))?;
                writeln!(out)?;
            }
            Block::Summary(lines) => {
                lines.iter().try_for_each(|line| writeln!(out, "{}", bold(line)))?
            }
        }
    }
    write_incomplete(out, palette, errors)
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
                members.iter().try_for_each(|member| {
                    paragraph(out, "  - ", "    ", &located(member, "  "))
                })?;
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
