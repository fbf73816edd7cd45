//! Text for people: harmless, wrapped, aligned and coloured.

use std::borrow::Cow;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use ccm_gates::audit::Subject;
use ccm_gates::kkp::Release;
use ccm_gates::{Answer, Severity};
use unicode_width::UnicodeWidthStr;

pub const WIDTH: usize = 100;
const GAP: usize = 2;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

#[derive(Clone, Copy)]
pub struct Palette {
    pub is_coloured: bool,
}

impl Palette {
    pub fn paint(self, style: Style, text: &str) -> Cow<'_, str> {
        if self.is_coloured && style != PLAIN {
            format!("{style}{text}{style:#}").into()
        } else {
            text.into()
        }
    }
}

pub fn style_of(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD.bold(),
        Severity::Warning => DOUBTFUL.bold(),
        Severity::Note => BOLD,
    }
}

/// Whether a terminal or viewer would act on the character, where it should show it.
pub fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out control characters, so that text from the input stays text.
pub fn inert(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_active(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// One word for a POSIX shell.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.,:/@+".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.into();
    }
    format!("'{}'", inert(text).replace('\'', r"'\''")).into()
}

/// Wraps `text`, with `first` before its first line and `rest` before the others.
pub fn paragraph(out: &mut impl Write, first: &str, rest: &str, text: &str) -> io::Result<()> {
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(first)
        .subsequent_indent(rest)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&inert(text), options).iter().try_for_each(|line| writeln!(out, "{line}"))
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `name (display name)`.
pub fn label(Subject { name, display_name, .. }: Subject) -> String {
    if display_name.is_empty() || display_name == name {
        name.into()
    } else {
        format!("{name} ({display_name})")
    }
}

pub fn describe_release(release: Release) -> String {
    let assumed =
        if release.is_assumed() { " (assumed; name yours with --kkp-release)" } else { "" };
    format!("KKP {}{assumed}, built-in lists as of {}", release.minor(), release.as_of())
}

pub struct Cell<'a> {
    pub text: Cow<'a, str>,
    pub style: Style,
}

impl<'a> Cell<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>, style: Style) -> Self {
        let text = text.into();
        let text = if text.contains(is_active) { inert(&text).into_owned().into() } else { text };
        Self { text, style }
    }

    pub fn plain(text: impl Into<Cow<'a, str>>) -> Self {
        Self::new(text, PLAIN)
    }

    pub fn unknown() -> Self {
        Self::new("?", DOUBTFUL.bold())
    }

    fn width(&self) -> usize {
        if self.text.is_ascii() { self.text.len() } else { self.text.width() }
    }

    fn shorten_to(&mut self, width: usize) {
        if self.width() > width {
            let mut kept = String::from_iter(self.text.chars().take(width));
            while kept.width() >= width && kept.pop().is_some() {}
            self.text = (kept + "…").into();
        }
    }
}

impl From<Answer> for Cell<'_> {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Yes => Self::plain("yes"),
            Answer::No => Self::new("no", DIM),
            Answer::Unknown => Self::unknown(),
        }
    }
}

/// Rows under a header, which is the first of them.
pub struct Grid<'a> {
    pub rows: Vec<Vec<Cell<'a>>>,
    /// The column that gives way when the rows are too wide.
    pub elastic: Option<usize>,
}

impl<'a> Grid<'a> {
    pub fn new<T: Into<Cow<'a, str>>>(header: impl IntoIterator<Item = T>) -> Self {
        Self {
            rows: vec![header.into_iter().map(|it| Cell::new(it, BOLD)).collect()],
            elastic: None,
        }
    }

    pub fn write(mut self, out: &mut impl Write, palette: Palette) -> io::Result<()> {
        let widest =
            |column: usize| self.rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let mut widths = Vec::from_iter((0..self.rows[0].len()).map(widest));
        if let Some(column) = self.elastic {
            let excess =
                (widths.iter().sum::<usize>() + GAP * (widths.len() - 1)).saturating_sub(WIDTH);
            widths[column] =
                widths[column].saturating_sub(excess).max(self.rows[0][column].width());
            self.rows.iter_mut().for_each(|row| row[column].shorten_to(widths[column]));
        }
        let mut line = String::new();
        for row in &self.rows {
            line.clear();
            for (cell, width) in row.iter().zip(&widths) {
                line += &palette.paint(cell.style, &cell.text);
                line.extend(std::iter::repeat_n(' ', (width + GAP).saturating_sub(cell.width())));
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
