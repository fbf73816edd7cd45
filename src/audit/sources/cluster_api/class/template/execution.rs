//! Runs a parsed template, within limits.

use foldhash::HashMap;
use gotmpl::Value as Data;
use gotmpl::parse::{BranchNode, CommandNode, Expr, ListNode, Node, Number, PipeNode};

use super::data::{Evaluation, MAX_SIZE, TemplateFault, size, text};
use super::{go, semver, sprig};
use crate::tree::has_variable;

const MAX_STEPS: usize = 20_000;
const MAX_DEPTH: usize = 64;
const MAX_OUTPUT: usize = 4 * MAX_SIZE;

/// A function costs one more step for so many bytes of its arguments and its result.
const BYTES_PER_STEP: usize = 32;

/// The functions through which a placeholder passes as text, and stays recognisable.
const PASSING: [&str; 14] = [
    "print", "printf", "println", "quote", "squote", "toString", "toJson", "indent", "nindent",
    "trim", "list", "join", "dict", "append",
];

/// How a list of nodes ended.
#[derive(PartialEq)]
enum Flow {
    Done,
    Break,
    Continue,
}

pub(super) struct Execution<'t> {
    defined: &'t HashMap<String, ListNode>,
    /// The innermost last.
    variables: Vec<(&'t str, Data)>,
    output: String,
    steps: usize,
    depth: usize,
}

impl<'t> Execution<'t> {
    pub fn new(defined: &'t HashMap<String, ListNode>) -> Self {
        Self { defined, variables: Vec::new(), output: String::new(), steps: 0, depth: 0 }
    }

    pub fn render(mut self, main: &'t ListNode, data: &Data) -> Evaluation<String> {
        self.template(main, data)?;
        Ok(self.output)
    }

    fn spend(&mut self, steps: usize) -> Evaluation<()> {
        self.steps = self.steps.saturating_add(steps);
        let is_within =
            self.steps <= MAX_STEPS && self.depth <= MAX_DEPTH && self.output.len() <= MAX_OUTPUT;
        if is_within { Ok(()) } else { Err(TemplateFault::Limit) }
    }

    /// A template sees none of its caller's variables.
    fn template(&mut self, body: &'t ListNode, dot: &Data) -> Evaluation<()> {
        let outer = std::mem::replace(&mut self.variables, vec![("$", dot.clone())]);
        self.list(body, dot)?;
        self.variables = outer;
        Ok(())
    }

    fn list(&mut self, list: &'t ListNode, dot: &Data) -> Evaluation<Flow> {
        self.depth += 1;
        self.spend(1)?;
        let mut flow = Flow::Done;
        for node in &list.nodes {
            flow = self.node(node, dot)?;
            self.spend(1)?;
            if flow != Flow::Done {
                break;
            }
        }
        self.depth -= 1;
        Ok(flow)
    }

    fn node(&mut self, node: &'t Node, dot: &Data) -> Evaluation<Flow> {
        match node {
            Node::Text(node) => self.output += &node.text,
            Node::Action(action) => match self.pipeline(&action.pipe, dot)? {
                _ if !action.pipe.decl.is_empty() => {}
                Data::Nil => self.output += "<no value>",
                value => self.output += &go::show(&value),
            },
            Node::Template(call) => {
                let argument =
                    call.pipe.as_ref().map_or(Ok(Data::Nil), |pipe| self.pipeline(pipe, dot))?;
                self.template(
                    self.defined.get(call.name.as_str()).ok_or(TemplateFault::Fails)?,
                    &argument,
                )?;
            }
            Node::If(branch) | Node::With(branch) | Node::Range(branch) => {
                let outer = self.variables.len();
                let flow = self.branch(node, branch, dot);
                self.variables.truncate(outer);
                return flow;
            }
            Node::List(list) => return self.list(list, dot),
            Node::Break(_) => return Ok(Flow::Break),
            Node::Continue(_) => return Ok(Flow::Continue),
            Node::Define(_) => {}
        }
        Ok(Flow::Done)
    }

    fn branch(&mut self, node: &Node, branch: &'t BranchNode, dot: &Data) -> Evaluation<Flow> {
        let value = self.pipeline(&branch.pipe, dot)?;
        match node {
            Node::If(_) if given(&value)?.is_truthy() => self.list(&branch.body, dot),
            Node::With(_) if given(&value)?.is_truthy() => self.list(&branch.body, &value),
            Node::Range(_) if self.range(branch, given(&value)?)? => Ok(Flow::Done),
            _ => branch.else_body.as_ref().map_or(Ok(Flow::Done), |body| self.list(body, dot)),
        }
    }

    /// Gives whether there was anything to go through.
    fn range(&mut self, branch: &'t BranchNode, collection: &Data) -> Evaluation<bool> {
        let rounds: Vec<(Data, Data)> = match collection {
            Data::Nil => Vec::new(),
            Data::List(items) => (0..).map(Data::Int).zip(items.iter().cloned()).collect(),
            Data::Map(entries) if semver::of(collection).is_none() => {
                entries.iter().map(|(key, value)| (text(key), value.clone())).collect()
            }
            Data::Int(count) if *count > MAX_STEPS as i64 => return Err(TemplateFault::Limit),
            Data::Int(count) if branch.pipe.decl.len() < 2 => {
                (0..*count).map(|n| (Data::Nil, Data::Int(n))).collect()
            }
            _ => return Err(TemplateFault::Fails),
        };
        self.spend(rounds.len() / BYTES_PER_STEP)?;
        let outer = self.variables.len();
        for (key, item) in &rounds {
            // With one variable, it is the item.
            for (name, value) in branch.pipe.decl.iter().rev().zip([item, key]) {
                *self.variable(name)? = value.clone();
            }
            let flow = self.list(&branch.body, item)?;
            self.variables.truncate(outer);
            if flow == Flow::Break {
                break;
            }
        }
        Ok(!rounds.is_empty())
    }

    fn pipeline(&mut self, pipeline: &'t PipeNode, dot: &Data) -> Evaluation {
        let mut piped = None;
        self.depth += 1;
        for command in &pipeline.commands {
            self.spend(command.args.len())?;
            piped = Some(self.command(command, dot, piped)?);
        }
        self.depth -= 1;
        let value = piped.ok_or(TemplateFault::Syntax)?;
        for name in &pipeline.decl {
            if pipeline.is_assign {
                *self.variable(name)? = value.clone();
            } else {
                self.variables.push((name, value.clone()));
            }
        }
        Ok(value)
    }

    fn command(&mut self, command: &'t CommandNode, dot: &Data, piped: Option<Data>) -> Evaluation {
        let (head, operands) = command.args.split_first().ok_or(TemplateFault::Syntax)?;
        match head {
            Expr::Identifier(_, name) if name == "and" => {
                return self.first_that_is(false, operands, dot, piped);
            }
            Expr::Identifier(_, name) if name == "or" => {
                return self.first_that_is(true, operands, dot, piped);
            }
            Expr::Nil(_) => return Err(TemplateFault::Fails),
            _ => {}
        }
        let operands = operands.iter().map(|operand| self.expression(operand, dot, &[]));
        let arguments: Vec<_> = operands.chain(piped.map(Ok)).collect::<Evaluation<_>>()?;
        self.expression(head, dot, &arguments)
    }

    /// `and` and `or`, which evaluate no more than they must, and else give their last operand.
    fn first_that_is(
        &mut self,
        wanted: bool,
        operands: &'t [Expr],
        dot: &Data,
        piped: Option<Data>,
    ) -> Evaluation {
        let mut last = None;
        for operand in operands {
            let value = self.expression(operand, dot, &[])?;
            if given(&value)?.is_truthy() == wanted {
                return Ok(value);
            }
            last = Some(value);
        }
        piped.or(last).ok_or(TemplateFault::Fails)
    }

    /// Only a function or a method takes `arguments`.
    fn expression(&mut self, expression: &'t Expr, dot: &Data, arguments: &[Data]) -> Evaluation {
        let value = match expression {
            Expr::Identifier(_, name) => return self.call(name, arguments),
            Expr::Field(_, keys) => return fields(dot.clone(), keys, arguments),
            Expr::Variable(_, name, keys) => {
                return fields(self.variable(name)?.clone(), keys, arguments);
            }
            Expr::Chain(_, inner, keys) => {
                return fields(self.expression(inner, dot, &[])?, keys, arguments);
            }
            Expr::Pipe(_, pipeline) => self.pipeline(pipeline, dot)?,
            Expr::Dot(_) => dot.clone(),
            Expr::String(_, text) => Data::String(text.clone()),
            Expr::Number(_, Number::Int(number)) => Data::Int(*number),
            Expr::Number(_, Number::Float(number)) => Data::Float(*number),
            Expr::Number(_, Number::Uint(_)) => return Err(TemplateFault::Fails),
            Expr::Bool(_, flag) => Data::Bool(*flag),
            Expr::Nil(_) => Data::Nil,
        };
        if arguments.is_empty() { Ok(value) } else { Err(TemplateFault::Fails) }
    }

    fn call(&mut self, name: &str, arguments: &[Data]) -> Evaluation {
        let mut bytes = 0;
        for argument in arguments {
            bytes += size(argument)?;
            if !PASSING.contains(&name) {
                given(argument)?;
            }
        }
        // Looking into a list or comparing its items would take a placeholder for a value.
        if sprig::COMPARING.contains(&name)
            && arguments.iter().any(|argument| has_variable(&go::show(argument)))
        {
            return Err(TemplateFault::NotGiven);
        }
        let is_regex = name.starts_with("regex");
        self.spend(if is_regex { bytes * bytes / 1024 + 100 } else { bytes / BYTES_PER_STEP })?;
        let result = go::call(name, arguments).unwrap_or_else(|| sprig::call(name, arguments))?;
        self.spend(size(&result)? / BYTES_PER_STEP)?;
        Ok(result)
    }

    fn variable(&mut self, name: &str) -> Evaluation<&mut Data> {
        let found = self.variables.iter_mut().rfind(|(own, _)| *own == name);
        found.map(|(_, value)| value).ok_or(TemplateFault::Fails)
    }
}

/// The value, unless it is a placeholder.
fn given(value: &Data) -> Evaluation<&Data> {
    if value.as_str().is_some_and(has_variable) { Err(TemplateFault::NotGiven) } else { Ok(value) }
}

/// Follows `.a.b.c`. The last may be a method, which gets the `arguments`.
fn fields(mut value: Data, keys: &[impl AsRef<str>], mut arguments: &[Data]) -> Evaluation {
    for (place, key) in keys.iter().map(AsRef::as_ref).enumerate() {
        let is_last = place + 1 == keys.len();
        value = match (&value, semver::of(&value)) {
            (_, Some(version)) => semver::method(
                version,
                key,
                if is_last { std::mem::take(&mut arguments) } else { &[] },
            )?,
            (Data::Map(entries), _) => entries.get(key).cloned().unwrap_or(Data::Nil),
            // A field of what is missing is missing, and one of a placeholder is not given either.
            _ if value == Data::Nil || given(&value).is_err() => value,
            _ => return Err(TemplateFault::Fails),
        };
    }
    if arguments.is_empty() { Ok(value) } else { Err(TemplateFault::Fails) }
}
