//! Cells in aligned columns.

use std::borrow::Cow;
use std::io::{self, Write};

use anstyle::Style;
use ccm_gates::Answer;
use terminal_size::{Width, terminal_size_of};
use unicode_width::UnicodeWidthStr;

use super::text::{BOLD, DIM, DOUBTFUL, PLAIN, Palette, inert, is_active};

const GAP: usize = 2;
/// A name that is cut shorter tells nothing.
const NARROWEST: usize = 24;

#[derive(PartialEq)]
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

    pub fn blank() -> Self {
        Self::new("-", DIM)
    }

    fn width(&self) -> usize {
        if self.text.is_ascii() { self.text.len() } else { self.text.width() }
    }

    /// Cuts out the middle, since the names of files differ at their ends.
    fn shorten_to(&mut self, width: usize) {
        if self.width() > width {
            let mut head: String = self.text.chars().take(width / 3).collect();
            let mut tail: Vec<_> = self.text.chars().rev().take(width).collect();
            while head.width() + tail.iter().collect::<String>().width() >= width
                && tail.pop().is_some()
            {}
            head.extend(['…'].iter().chain(tail.iter().rev()));
            self.text = head.into();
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
    /// The column that gives way when the rows are wider than the terminal.
    pub elastic: Option<usize>,
}

impl<'a> Grid<'a> {
    pub fn new<T: Into<Cow<'a, str>>>(header: impl IntoIterator<Item = T>) -> Self {
        Self {
            rows: vec![header.into_iter().map(|heading| Cell::new(heading, BOLD)).collect()],
            elastic: None,
        }
    }

    pub fn write(mut self, out: &mut impl Write, palette: Palette) -> io::Result<()> {
        let widest =
            |column: usize| self.rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let mut widths: Vec<_> = (0..self.rows[0].len()).map(widest).collect();
        if let Some((column, (Width(screen), _))) = self.elastic.zip(terminal_size_of(io::stdout()))
        {
            let needed = widths.iter().sum::<usize>() + GAP * (widths.len() - 1);
            let left = widths[column].saturating_sub(needed.saturating_sub(screen.into()));
            widths[column] = widths[column].min(left.max(NARROWEST));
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
