//! The report in GitHub-flavoured Markdown.

use std::borrow::Cow;
use std::io::{self, Write};

use ccm_gates::InputError;
use ccm_gates::audit::Report;

use super::grid::Grid;
use super::groups::{Group, groups, labels, routes};
use super::sections::sections;
use super::summary::{incomplete, summary, unchecked};
use super::text::{describe_rules, inert, join};

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    writeln!(out, "# ccm-check\n")?;
    write_errors(out, &report.errors)?;
    for line in describe_rules(&report.rules).into_iter().chain(summary(report)) {
        writeln!(out, "{}.\n", escape(&line))?;
    }
    for section in sections(report) {
        writeln!(out, "## {}\n", escape(&section.title))?;
        write_grid(out, &section.grid)?;
        writeln!(out)?;
        if !section.legend.is_empty() {
            writeln!(out, "{}\n", escape(&section.legend))?;
        }
    }
    for (route, subjects) in routes(report) {
        writeln!(out, "### route\n\n{}\n", escape(&route))?;
        write_names(out, subjects)?;
    }
    write_groups(out, &groups(&report.findings, &report.clusters))?;
    for (title, sentences) in unchecked(report) {
        writeln!(out, "### {}\n", escape(&title))?;
        sentences.iter().try_for_each(|sentence| writeln!(out, "- {}", escape(sentence)))?;
        writeln!(out)?;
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
            write_names(out, labels(members))?;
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
