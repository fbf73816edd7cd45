//! JSON output.

use std::io::{self, BufWriter, Write};

use serde::{Serialize, Serializer};

use super::text::is_active;

pub fn write(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 * 1024, Inert(out));
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// Escapes the control characters that JSON allows raw, but that a terminal acts on.
struct Inert<W>(W);

impl<W: Write> Write for Inert<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().fold(true, |is_plain, byte| is_plain & (*byte < 0x7f)) {
            return self.0.write(bytes);
        }
        // Neither serde_json nor a buffer splits a character between two writes.
        let text = str::from_utf8(bytes).map_err(io::Error::other)?;
        let mut written = 0;
        for (at, c) in text.char_indices().filter(|&(_, c)| c != '\n' && is_active(c)) {
            write!(self.0, "{}\\u{:04x}", &text[written..at], u32::from(c))?;
            written = at + c.len_utf8();
        }
        self.0.write_all(&bytes[written..]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A list that is made as it is written.
pub struct Stream<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Stream<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}
