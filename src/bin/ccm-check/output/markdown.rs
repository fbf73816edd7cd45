//! The report in GitHub-flavoured Markdown.

use std::borrow::Cow;
use std::io::{self, Write};

use ccm_gates::audit::{Options, Report, Subject};

use super::grid::Grid;
use super::groups::{groups, routes};
use super::sections::sections;
use super::summary::{incomplete, summary};
use super::text::{inert, label};

pub fn write(
    out: &mut impl Write,
    report: &Report,
    options: &Options,
    target: Option<&str>,
) -> io::Result<()> {
    writeln!(out, "# ccm-check\n")?;
    if let Some(line) = incomplete(report.errors.len()) {
        writeln!(out, "**{line}:**\n")?;
        for error in report.errors {
            let line = format!("{}: {}", error.location, error.message);
            writeln!(out, "- {}", escape(line.trim_start_matches(": ")))?;
        }
        writeln!(out)?;
    }
    for line in summary(report, target) {
        writeln!(out, "{}.\n", escape(&line))?;
    }
    for section in sections(report, target) {
        writeln!(out, "## {}\n", escape(&section.title))?;
        write_grid(out, &section.grid)?;
        writeln!(out, "\n{}\n", escape(&section.legend))?;
    }
    for (route, subjects) in routes(report) {
        writeln!(out, "### route\n\n{}\n", escape(&route))?;
        write_names(out, subjects)?;
    }
    for group in groups(report, || options.kkp_rules()) {
        writeln!(out, "### {}\n", escape(&group.title))?;
        for (message, members) in group.messages {
            writeln!(out, "{}\n", escape(message))?;
            write_names(out, members.into_iter().map(|(subject, _)| subject))?;
        }
        if !group.remedy.is_empty() {
            writeln!(out, "**Remedy:** {}\n", escape(group.remedy))?;
        }
    }
    Ok(())
}

fn write_names<'a>(
    out: &mut impl Write,
    subjects: impl IntoIterator<Item = Subject<'a>>,
) -> io::Result<()> {
    let names = Vec::from_iter(subjects.into_iter().map(label)).join(", ");
    writeln!(out, "- For: {}\n", escape(&names))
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
fn escape(text: &str) -> Cow<'_, str> {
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
