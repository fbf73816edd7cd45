//! Text for people: harmless, wrapped and coloured.

use std::borrow::Cow;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use ccm_gates::Severity;
use ccm_gates::kkp::Release;

pub const WIDTH: usize = 100;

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
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.,:/@+=".contains(c);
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

pub fn join(items: impl IntoIterator<Item: ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub fn describe_release(release: &Release) -> String {
    let assumed =
        if release.is_assumed() { " (assumed; name yours with --kkp-release)" } else { "" };
    format!("KKP {}{assumed}, built-in lists as of {}", release.minor(), release.as_of())
}

/// Nothing, if only the built-in rules are in force.
pub fn describe_rules(files: &[String]) -> Option<String> {
    (!files.is_empty()).then(|| format!("Rules in force: {}", files.join(", ")))
}
