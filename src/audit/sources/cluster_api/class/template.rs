//! Go templates, as Cluster API renders them, but within limits and never on a guess.
//!
//! `gotmpl` bounds neither steps nor memory, and takes a `${PLACEHOLDER}` for text like any other.
//! So each parse tree is rewritten to call guards of ours.

use std::fmt;

use gotmpl::parse::{CommandNode, Expr, ListNode, Node, Parser, PipeNode, Pos, TextNode};
use gotmpl::{TemplateError, Value};
use once_cell::sync::Lazy;

use super::reads::Reads;
use super::sprig::{FUNCTIONS, MAX_SIZE, failure};
use crate::tree::has_variable;

const MAX_STEPS: usize = 20_000;
const MAX_OUTPUT: usize = 4 * MAX_SIZE;
const MAX_ARGUMENTS: usize = 64;
const MAX_DEPTH: usize = 64;

/// No template can spell these names, nor text hold the tick.
const MAIN: &str = "\0";
const TICK: char = '\0';
const KNOWN: &str = "%known";
const CAPPED: &str = "%capped";
const FORMAT: &str = "%format";
const PLACEHOLDER: &str = "%placeholder";

/// The functions through which a placeholder passes as text, and stays recognisable.
const PASSING: [&str; 15] = [
    "print", "printf", "println", "quote", "squote", "toString", "toJson", "indent", "nindent",
    "trim", "list", "join", "index", "dict", "append",
];

static BASE: Lazy<gotmpl::Template> = Lazy::new(|| {
    let guard = |test: fn(&Value) -> bool, problem: &'static str| {
        move |args: &[Value]| {
            args.first().filter(|value| test(value)).cloned().ok_or_else(|| failure(problem))
        }
    };
    let base = gotmpl::Template::new("").max_range_iters(MAX_STEPS as u64);
    let base = FUNCTIONS.iter().fold(base, |base, (name, function)| base.func(name, *function));
    base.func(KNOWN, guard(|value| !value.as_str().is_some_and(has_variable), PLACEHOLDER))
        .func(CAPPED, guard(|value| room_after(value, MAX_SIZE, 0).is_some(), CAPPED))
        .func(
            FORMAT,
            guard(
                |value| value.as_str().is_none_or(|it| it.matches('%').count() <= MAX_ARGUMENTS),
                CAPPED,
            ),
        )
});

/// What is left of `room` once the value is in it.
fn room_after(value: &Value, room: usize, depth: usize) -> Option<usize> {
    let room =
        room.checked_sub(1 + value.as_str().map_or(0, str::len)).filter(|_| depth < MAX_DEPTH)?;
    match value {
        Value::List(items) => {
            items.iter().try_fold(room, |room, it| room_after(it, room, depth + 1))
        }
        Value::Map(entries) => entries.iter().try_fold(room, |room, (key, it)| {
            room_after(it, room.checked_sub(key.len())?, depth + 1)
        }),
        _ => Some(room),
    }
}

pub(super) struct Template {
    /// `None` if it does not parse.
    compiled: Option<gotmpl::Template>,
    pub reads: Reads,
}

impl Template {
    pub fn new(text: &str) -> Self {
        let mut rewriter = Rewriter { reads: Reads::default(), is_sound: !text.contains(TICK) };
        let parsed = Parser::new(text, "{{", "}}").and_then(Parser::parse);
        let compiled = parsed.ok().map(|(main, defined)| {
            let trees = defined
                .into_iter()
                .map(|it| (it.name.to_string(), it.body, false))
                .chain([(MAIN.into(), main, true)]);
            trees.fold(BASE.clone(), |all, (name, mut tree, is_dot_root)| {
                rewriter.list(&mut tree, is_dot_root);
                all.add_parse_tree(&name, tree)
            })
        });
        Self { compiled: compiled.filter(|_| rewriter.is_sound), reads: rewriter.reads }
    }

    /// The error says why not, and quotes no value.
    pub fn render(&self, data: &Value) -> Result<String, String> {
        const LIMIT: &str = "passes the limit on steps, depth or output";
        let (compiled, mut output) = (
            self.compiled.as_ref().ok_or("has a template that does not parse")?,
            Output::default(),
        );
        match compiled.execute_template_fmt(&mut output, MAIN, data) {
            Ok(()) => Ok(output.text),
            Err(TemplateError::UndefinedFunction(name)) => {
                Err(format!("calls `{name}`, which is not implemented here"))
            }
            Err(TemplateError::Exec(guard)) if guard == PLACEHOLDER => {
                Err("turns on a value that the files do not give".into())
            }
            Err(TemplateError::Exec(guard)) if guard == CAPPED => Err(LIMIT.into()),
            Err(TemplateError::RecursionLimit | TemplateError::RangeIterLimit) => Err(LIMIT.into()),
            Err(_) if output.is_full() => Err(LIMIT.into()),
            Err(_) => Err("has a template that fails".into()),
        }
    }
}

/// Counts the ticks, and keeps the rest.
#[derive(Default)]
struct Output {
    text: String,
    steps: usize,
}

impl Output {
    fn is_full(&self) -> bool {
        self.steps > MAX_STEPS || self.text.len() > MAX_OUTPUT
    }
}

impl fmt::Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text.starts_with(TICK) {
            self.steps += text.len()
        } else {
            self.text += text
        }
        if self.is_full() { Err(fmt::Error) } else { Ok(()) }
    }
}

struct Rewriter {
    reads: Reads,
    is_sound: bool,
}

fn call(name: &str, arguments: Vec<Expr>, pos: Pos) -> CommandNode {
    CommandNode { pos, args: [vec![Expr::Identifier(pos, name.into())], arguments].concat() }
}

fn guarded(guard: &str, operand: &mut Expr) {
    let pos = operand.pos();
    let commands = vec![call(guard, vec![operand.clone()], pos)];
    *operand = Expr::Pipe(pos, PipeNode { pos, decl: Vec::new(), commands, is_assign: false });
}

impl Rewriter {
    /// Each list begins by writing a tick for each of its own commands.
    fn list(&mut self, list: &mut ListNode, is_dot_root: bool) {
        let mut steps = 1;
        for node in &mut list.nodes {
            let keeps_dot = matches!(node, Node::If(_));
            match node {
                Node::List(inner) => self.list(inner, is_dot_root),
                Node::Action(action) => steps += self.pipe(&mut action.pipe, is_dot_root),
                Node::Template(call) => {
                    steps += 1 + call.pipe.as_mut().map_or(0, |it| self.pipe(it, is_dot_root))
                }
                Node::If(branch) | Node::With(branch) | Node::Range(branch) => {
                    steps += self.pipe(&mut branch.pipe, is_dot_root);
                    branch.pipe.commands.push(call(KNOWN, Vec::new(), branch.pos));
                    self.list(&mut branch.body, is_dot_root && keeps_dot);
                    branch.else_body.iter_mut().for_each(|body| self.list(body, is_dot_root));
                }
                _ => {}
            }
        }
        let text = String::from_iter(std::iter::repeat_n(TICK, steps)).into();
        list.nodes.insert(0, Node::Text(TextNode { pos: list.pos, text }));
    }

    /// Gives the number of commands.
    fn pipe(&mut self, pipe: &mut PipeNode, is_dot_root: bool) -> usize {
        let mut steps = 0;
        for mut command in std::mem::take(&mut pipe.commands) {
            steps +=
                1 + command.args.iter_mut().map(|it| self.operand(it, is_dot_root)).sum::<usize>();
            self.is_sound &= command.args.len() <= MAX_ARGUMENTS;
            let pos = command.pos;
            let Some((Expr::Identifier(_, function), operands)) = command.args.split_first_mut()
            else {
                pipe.commands.push(command);
                continue;
            };
            if !PASSING.contains(&function.as_str()) {
                operands
                    .iter_mut()
                    .filter(|it| !matches!(it, Expr::Nil(_)))
                    .for_each(|it| guarded(KNOWN, it));
                pipe.commands
                    .extend((!pipe.commands.is_empty()).then(|| call(KNOWN, Vec::new(), pos)));
            } else if function == "printf" {
                operands.iter_mut().take(1).for_each(|format| guarded(FORMAT, format));
            }
            pipe.commands.extend([command, call(CAPPED, Vec::new(), pos)]);
        }
        steps
    }

    fn operand(&mut self, operand: &mut Expr, is_dot_root: bool) -> usize {
        match operand {
            Expr::Dot(_) if is_dot_root => self.reads.note(&[""; 0]),
            Expr::Field(_, keys) => self.reads.note(keys),
            Expr::Variable(_, name, keys) if name == "$" => self.reads.note(keys),
            Expr::Pipe(_, pipe) => return self.pipe(pipe, is_dot_root),
            Expr::Chain(_, inner, _) => return self.operand(inner, is_dot_root),
            _ => {}
        }
        0
    }
}
