//! Go templates, as Cluster API renders them: exactly as Go and Sprig would, or not at all.
//!
//! `gotmpl` parses them. They are run here, since it bounds neither steps nor memory, has no
//! methods, and takes a `${PLACEHOLDER}` for text like any other.

mod data;
mod execution;
mod go;
mod pattern;
mod reads;
mod semver;
mod sprig;

use foldhash::HashMap;
use gotmpl::Value as Data;
use gotmpl::parse::{ListNode, Parser};

pub(super) use data::{map, text};
pub(super) use reads::Reads;

use data::TemplateFault;
use execution::Execution;

/// The parser takes a level of the stack for each `else if`.
const MAX_ELSE_BRANCHES: usize = 200;

pub(super) struct Template {
    trees: Result<Trees, TemplateFault>,
    pub reads: Reads,
}

struct Trees {
    main: ListNode,
    defined: HashMap<String, ListNode>,
}

impl Template {
    pub fn new(text: &str) -> Self {
        let trees = parse(text);
        let mut reads = Reads::default();
        // A defined template sees only what it is handed, which is noted there.
        trees.iter().for_each(|trees| reads.note_list(&trees.main, true));
        Self { trees, reads }
    }

    pub fn render(&self, data: &Data) -> Result<String, TemplateFault> {
        let trees = self.trees.as_ref().map_err(TemplateFault::clone)?;
        Execution::new(&trees.defined).render(&trees.main, data)
    }
}

fn parse(text: &str) -> Result<Trees, TemplateFault> {
    if text.matches("else").count() > MAX_ELSE_BRANCHES {
        return Err(TemplateFault::Limit);
    }
    let (main, defined) =
        Parser::new(text, "{{", "}}").and_then(Parser::parse).or(Err(TemplateFault::Syntax))?;
    let defined = defined.into_iter().map(|template| (template.name.to_string(), template.body));
    Ok(Trees { main, defined: defined.collect() })
}
