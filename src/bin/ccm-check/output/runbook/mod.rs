//! A runbook, as an overview for a terminal and as a checklist in Markdown.

mod checklist;
mod overview;
mod sentences;

pub use checklist::write_markdown;
pub use overview::write_table;
