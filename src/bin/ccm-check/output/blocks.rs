//! A report for people, as the blocks that the terminal and Markdown both print.

use ccm_gates::audit::{Report, Subject};

use super::groups::{Group, groups, routes};
use super::sections::{Section, sections};
use super::summary::summary;
use super::text::describe_rules;

const WELL: &str = "Nothing is wrong with the Nodes or the CCM.";
const NOT_KNOWN_WELL: &str =
    "Nothing was found, but the Nodes and the CCM could not all be told to be well.";

pub enum Block<'a> {
    /// A sentence that bears on all that follows.
    Lead(String),
    Table(Section<'a>),
    /// The steps that these clusters share.
    Route(String, Vec<&'a Subject>),
    Findings(Vec<Group<'a>>),
    /// A title, and sentences under it.
    List(String, Vec<String>),
    Summary(Vec<String>),
}

/// The clusters, then what to do about them.
pub fn of_audit(report: &Report) -> Vec<Block<'_>> {
    let mut blocks: Vec<_> = describe_rules(&report.rules).map(Block::Lead).into_iter().collect();
    blocks.extend(sections(report).into_iter().map(Block::Table));
    blocks
        .extend(routes(report).into_iter().map(|(steps, clusters)| Block::Route(steps, clusters)));
    blocks.push(Block::Findings(groups(&report.findings, &report.clusters)));
    blocks.extend(ending(report));
    blocks
}

/// The likeliest cause first, with what follows from it underneath.
pub fn of_diagnosis(report: &Report) -> Vec<Block<'_>> {
    let mut blocks: Vec<_> = describe_rules(&report.rules).map(Block::Lead).into_iter().collect();
    if report.findings.is_empty() && report.errors.is_empty() {
        let is_well = report.shows_health && report.ignored == 0;
        blocks.push(Block::Lead(if is_well { WELL } else { NOT_KNOWN_WELL }.into()));
    }
    blocks.push(Block::Findings(groups(&report.findings, &[])));
    blocks.extend(sections(report).into_iter().map(Block::Table));
    blocks.extend(ending(report));
    blocks
}

/// What was not read, what could not be seen of each running cluster, and the numbers.
fn ending(report: &Report) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    if !report.unread.is_empty() {
        let unread =
            report.unread.iter().map(|unread| format!("{}: {}", unread.location, unread.reason));
        blocks.push(Block::List("Not read".into(), unread.collect()));
    }
    for row in &report.clusters {
        let unchecked =
            row.answers.components.as_ref().and_then(|components| components.unchecked.clone());
        let title = || match report.clusters.len() {
            1 => "Not checked".into(),
            _ => format!("Not checked in {}", row.subject),
        };
        blocks.extend(
            unchecked.filter(|lines| !lines.is_empty()).map(|lines| Block::List(title(), lines)),
        );
    }
    blocks.push(Block::Summary(summary(report)));
    blocks
}
