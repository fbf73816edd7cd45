//! From bytes to text, and from text to its documents.

use std::borrow::Cow;

use memchr::memmem;

use crate::{Fault, FaultKind, parallel};

/// From this size on, even a plain search is worth sharing out.
const LARGE: usize = 4 << 20;

/// Part of a file.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    pub text: &'a str,
    pub first_line: u32,
}

impl Span<'_> {
    pub fn looks_like_json(self) -> bool {
        self.text.trim_start().starts_with(['{', '['])
    }
}

/// Adding up bytes compiles to vector instructions, so the text is counted in short runs.
pub(crate) fn count_lines(text: impl AsRef<[u8]>) -> u32 {
    /// The largest multiple of 32 whose count fits in a byte.
    const RUN: usize = 224;
    let in_run = |run: &[u8]| run.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    text.as_ref().chunks(RUN).map(|run| u32::from(in_run(run))).sum()
}

/// UTF-8, or UTF-16 with a byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    // One pass finds both a NUL and the first byte of a later byte-order mark.
    let is_plain = memchr::memchr2(0, 0xef, text.as_bytes()).is_none();
    let bad = if malformed { '\u{FFFD}' } else { '\0' };
    if let Some(offset) = (!is_plain).then(|| text.find(bad)).flatten() {
        let problem = "binary data, or text in another encoding; save it as UTF-8";
        return Err(Fault::new(FaultKind::Syntax, problem).at(1 + count_lines(&text[..offset])));
    } else if text.trim_start().is_empty() {
        return Err(Fault::new(FaultKind::Empty, "the input is empty"));
    }
    // Files that were joined keep their marks.
    const MARKED: &str = "\n\u{feff}";
    Ok(if is_plain || !text.contains(MARKED) { text } else { text.replace(MARKED, "\n").into() })
}

/// Splits a stream at its `---` and `...` lines, which YAML allows nowhere else.
pub(super) fn documents(text: &str) -> Vec<Span<'_>> {
    let find = |marker: &&str| memmem::find_iter(text.as_bytes(), marker).collect::<Vec<_>>();
    let markers = parallel::map(&["---", "..."], text.len() > LARGE, find);
    let mut cuts: Vec<_> = markers
        .into_iter()
        .flatten()
        .filter_map(|at| {
            let before = &text[..at];
            let after = &text[at + 3..];
            let ends_marker = after.is_empty() || after.starts_with([' ', '\t', '\r', '\n']);
            let cut = if text[at..].starts_with('-') { at } else { at + 3 };
            (before.ends_with(['\n', '\r']) && ends_marker).then_some(cut)
        })
        .collect();
    cuts.sort_unstable();

    let mut spans = Vec::new();
    let mut start = 0;
    let mut first_line = 1;
    let mut in_directives = false;
    for cut in cuts {
        let text = &text[start..cut];
        // Directives belong to the document after them.
        let content = text.lines().find(|line| !line.is_empty() && !line.starts_with('#'));
        in_directives = !in_directives && content.is_some_and(|line| line.starts_with('%'));
        if !in_directives {
            spans.push(Span { text, first_line });
            start = cut;
            first_line += count_lines(text);
        }
    }
    spans.push(Span { text: &text[start..], first_line });
    spans
}
