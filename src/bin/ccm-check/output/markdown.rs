//! The report in GitHub-flavoured Markdown.

use std::borrow::Cow;
use std::io::{self, Write};

use ccm_gates::InputError;

use super::blocks::Block;
use super::grid::Grid;
use super::groups::{Group, located};
use super::summary::incomplete;
use super::text::{inert, join};

pub fn write(
    out: &mut impl Write,
    mut blocks: Vec<Block>,
    errors: &[InputError],
) -> io::Result<()> {
    writeln!(out, "# ccm-check\n")?;
    write_errors(out, errors)?;
    // A page is read from its top, where a terminal shows its end.
    blocks.sort_by_key(|block| !matches!(block, Block::Lead(_) | Block::Summary(_)));
    for block in blocks {
        match block {
            Block::Lead(sentence) => writeln!(out, "{}\n", escape(&sentence))?,
            Block::Table(section) => {
                writeln!(out, "## {}\n", escape(&section.title))?;
                write_grid(out, &section.grid)?;
                writeln!(out)?;
                if !section.legend.is_empty() {
                    writeln!(out, "{}\n", escape(&section.legend))?;
                }
            }
            Block::Route(steps, clusters) => {
                writeln!(out, "### route\n\n{}\n", escape(&steps))?;
                write_names(out, clusters)?;
            }
            Block::Findings(groups) => write_groups(out, &groups)?,
            Block::List(title, sentences) => {
                writeln!(out, "### {}\n", escape(&title))?;
                sentences
                    .iter()
                    .try_for_each(|sentence| writeln!(out, "- {}", escape(sentence)))?;
                writeln!(out)?;
            }
            Block::Summary(lines) => {
                lines.iter().try_for_each(|line| writeln!(out, "{}.\n", escape(line)))?
            }
        }
    }
    Ok(())
}

pub fn write_errors(out: &mut impl Write, errors: &[InputError]) -> io::Result<()> {
    if errors.is_empty() {
        return Ok(());
    }
    let line = incomplete(errors).unwrap_or("No answer".into());
    writeln!(out, "**{line}:**\n")?;
    errors.iter().try_for_each(|error| writeln!(out, "- {}", escape(&error.to_string())))?;
    writeln!(out)
}

pub fn write_groups(out: &mut impl Write, groups: &[Group]) -> io::Result<()> {
    for group in groups {
        writeln!(out, "### {}\n", escape(&group.title))?;
        for (message, members) in &group.messages {
            writeln!(out, "{}\n", escape(message))?;
            members
                .iter()
                .try_for_each(|member| writeln!(out, "- {}", escape(&located(member, ", at "))))?;
            writeln!(out)?;
        }
        if !group.remedy.is_empty() {
            writeln!(out, "**Remedy:** {}\n", escape(group.remedy))?;
        }
        for follower in &group.followers {
            writeln!(out, "Hence {}\n", escape(follower))?;
        }
    }
    Ok(())
}

fn write_names(
    out: &mut impl Write,
    subjects: impl IntoIterator<Item: ToString>,
) -> io::Result<()> {
    writeln!(out, "- For: {}\n", escape(&join(subjects, ", ")))
}

pub fn write_grid(out: &mut impl Write, grid: &Grid) -> io::Result<()> {
    for (index, row) in grid.rows.iter().enumerate() {
        row.iter().try_for_each(|cell| write!(out, "| {} ", escape(&cell.text)))?;
        writeln!(out, "|")?;
        if index == 0 {
            writeln!(out, "{}|", "|---".repeat(row.len()))?;
        }
    }
    Ok(())
}

/// Leaves nothing that could become markup, a link, a mention or a new cell.
pub fn escape(text: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| {
        byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'.' | b'-' | b',' | b'(' | b')')
    };
    if text.bytes().all(is_plain) && !text.contains("www.") {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in inert(text).chars() {
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '@' | '$' => {
                escaped.extend(['\\', c])
            }
            _ => escaped.push(c),
        }
    }
    escaped.replace("://", "\\://").replace("www.", "www\\.").into()
}
