//! What the end of a CCM's log says. No line of it is kept.

use crate::audit::ccm::Catalog;
use crate::audit::object::Location;
use crate::tree::count_lines;

/// Only so many bytes at the end of a log are read.
pub(crate) const LOG_TAIL: usize = 256 * 1024;

#[derive(Debug)]
pub(crate) struct Log {
    /// `None` if it may be any CCM's.
    pub pod: Option<String>,
    /// The last line that a cause matches, with that cause's place in the catalog.
    pub cause: Option<(Location, usize)>,
    pub last_error: Option<Location>,
}

impl Log {
    /// `start` is where the log starts. Without a line there, its lines are not counted.
    pub fn read(pod: Option<&str>, bytes: &[u8], start: &Location, catalog: &Catalog) -> Self {
        let (head, tail) = bytes.split_at(bytes.len().saturating_sub(LOG_TAIL));
        let first_line = start.line.map(|line| line + count_lines(head) as usize);
        let place = |index: usize| Location {
            line: first_line.map(|first| first + index),
            ..start.clone()
        };

        let text = encoding_rs::UTF_8.decode(tail).0;
        let lines: Vec<_> = text.lines().enumerate().collect();
        let newest_first = || lines.iter().rev();
        Self {
            pod: pod.map(String::from),
            cause: newest_first()
                .find_map(|&(index, line)| Some((catalog.cause_of_line(line)?, index)))
                .map(|(cause, index)| (place(index), cause)),
            last_error: newest_first()
                .find(|(_, line)| is_error(line))
                .map(|&(index, _)| place(index)),
        }
    }
}

/// As klog starts one, or as Go ends a program.
fn is_error(line: &str) -> bool {
    let is_klog_error =
        |word: &str| matches!(word.as_bytes(), [b'E' | b'F', b'0' | b'1', b'0'..=b'9', _, _]);
    line.split(' ').take(2).any(is_klog_error)
        || line.starts_with("panic:")
        || line.starts_with("Error:")
}
