//! The comments that accept a finding on one line: `# ccm-check: ignore CODE`.

use memchr::memmem;

use super::document::{Content, Document};
use super::encoding::{as_utf8, with_newlines};
use crate::audit::object::{Location, Source};

const MARK: &str = "ccm-check:";
const COMMENT_SIGNS: [&str; 2] = ["#", "//"];

/// A document for each code that a comment accepts, at the line that it accepts.
pub(super) fn acceptances(source: &Source, bytes: &[u8]) -> Vec<Document> {
    let bytes = as_utf8(bytes);
    // The largest dumps are JSON, which has no comments.
    let is_json = bytes
        .trim_ascii_start()
        .strip_prefix(b"{")
        .is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""));
    if is_json || memmem::find(&bytes, MARK.as_bytes()).is_none() {
        return Vec::new();
    }
    let file = Location::from(source.clone());
    let mut documents = Vec::new();
    for (number, line) in (1..).zip(with_newlines(String::from_utf8_lossy(&bytes)).lines()) {
        let Some((content, codes)) = split_at_comment(line) else { continue };
        let location = file.at(if content.trim().is_empty() { number + 1 } else { number });
        let accepted = |code: &str| Document {
            location: location.clone(),
            content: Content::Accepted(code.into()),
        };
        documents.extend(codes.map(accepted));
    }
    // What was built, or read live, has no lines to accept.
    documents.retain(|document| document.location.line.is_some());
    documents
}

/// What stands before such a comment, and its codes. They are parted by commas, and a reason may follow.
fn split_at_comment(line: &str) -> Option<(&str, impl Iterator<Item = &str>)> {
    let (before, after) = line.rsplit_once(MARK)?;
    let content = COMMENT_SIGNS.iter().find_map(|sign| before.trim_end().strip_suffix(sign))?;
    let codes = after.trim_start().strip_prefix("ignore ")?.split(',');
    let is_in_string = content.replace("\\\"", "").matches('"').count() % 2 == 1;
    (!is_in_string).then_some((content, codes.filter_map(|code| code.split_whitespace().next())))
}
