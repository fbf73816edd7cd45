//! Which variables some templates may look at.

use std::collections::BTreeSet;

use gotmpl::parse::{Expr, ListNode, Node, PipeNode};

/// Paths into the data, each standing for all that lies below it. The empty one is everything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reads(BTreeSet<Vec<String>>);

impl Reads {
    pub fn note(&mut self, keys: &[impl AsRef<str>]) {
        self.0.insert(keys.iter().map(|key| key.as_ref().into()).collect());
    }

    pub fn add(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub fn paths(&self) -> impl Iterator<Item = &[String]> {
        self.0.iter().map(Vec::as_slice)
    }

    pub fn is_everything(&self) -> bool {
        self.0.first().is_some_and(Vec::is_empty)
    }

    /// Whether they may see the value at this path, or a part of it.
    pub fn reaches(&self, path: &[&str]) -> bool {
        self.paths().any(|read| read.iter().zip(path).all(|(own, other)| own == other))
    }
}

/// Finding them in a parse tree. Within `with` or `range`, the dot is a part of what is noted already.
impl Reads {
    pub(super) fn note_list(&mut self, list: &ListNode, is_dot_root: bool) {
        for node in &list.nodes {
            match node {
                Node::List(inner) => self.note_list(inner, is_dot_root),
                Node::Action(action) => self.note_pipeline(&action.pipe, is_dot_root),
                Node::Template(call) => {
                    call.pipe.iter().for_each(|pipe| self.note_pipeline(pipe, is_dot_root))
                }
                Node::If(branch) | Node::With(branch) | Node::Range(branch) => {
                    self.note_pipeline(&branch.pipe, is_dot_root);
                    self.note_list(&branch.body, is_dot_root && matches!(node, Node::If(_)));
                    branch.else_body.iter().for_each(|body| self.note_list(body, is_dot_root));
                }
                _ => {}
            }
        }
    }

    fn note_pipeline(&mut self, pipeline: &PipeNode, is_dot_root: bool) {
        for expression in pipeline.commands.iter().flat_map(|command| &command.args) {
            self.note_expression(expression, is_dot_root);
        }
    }

    fn note_expression(&mut self, expression: &Expr, is_dot_root: bool) {
        match expression {
            Expr::Dot(_) if is_dot_root => self.note(&[""; 0]),
            Expr::Field(_, keys) if is_dot_root => self.note(keys),
            Expr::Variable(_, name, keys) if name == "$" => self.note(keys),
            Expr::Pipe(_, pipeline) => self.note_pipeline(pipeline, is_dot_root),
            Expr::Chain(_, inner, _) => self.note_expression(inner, is_dot_root),
            _ => {}
        }
    }
}
