//! One template of a class, with the patches on it that could bear on a cloud setting.
//!
//! The others are never evaluated, so that an exotic function elsewhere costs nothing.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use gotmpl::Value as Data;
use indexmap::IndexSet;

use super::super::block::Block;
use super::builtin;
use super::operation::Operation;
use super::template::Reads;
use super::variables::Bindings;
use crate::Version;
use crate::audit::cluster::{Contents, Kind, Knowledge};
use crate::audit::object::{Known, Memo, Object};
use crate::tree::patch::is_position;
use crate::tree::{Node, has_variable, keys};

pub(super) struct PatchedTemplate<'o> {
    knowledge: Knowledge<'o>,
    kind: &'o Kind,
    template: &'o Object,
    block: Block,
    operations: Vec<(Operation<'o>, Bearing)>,
    condition_reads: Reads,
    value_reads: Reads,
    /// By the data that the conditions see.
    enabled: Memo<DataKey, Enabled>,
    /// By the data that the values see, and by which operations are enabled. Like clusters share one.
    results: Memo<(DataKey, Enabled), Arc<Contents>>,
    hasher: RandomState,
}

/// Equal where templates see equal data: the fingerprint of the variables, and the version if it is read.
type DataKey = (u64, Option<String>);

/// Whether each operation is enabled.
type Enabled = Arc<[Known<bool>]>;

/// Why an operation is evaluated.
#[derive(Clone, Copy, PartialEq)]
enum Bearing {
    /// It writes where a row reads.
    Read,
    /// It writes elsewhere, as into a command, but perhaps something that the search would find.
    Searched,
}

impl<'o> PatchedTemplate<'o> {
    pub fn new(
        knowledge: Knowledge<'o>,
        kind: &'o Kind,
        template: &'o Object,
        block: Block,
        operations: Vec<Operation<'o>>,
        are_variables_suspect: bool,
    ) -> Self {
        let mut patched = Self {
            knowledge,
            kind,
            template,
            block,
            operations: Vec::new(),
            condition_reads: Reads::default(),
            value_reads: Reads::default(),
            enabled: Memo::default(),
            results: Memo::default(),
            hasher: RandomState::new(),
        };
        for operation in operations {
            let bearing = if patched.writes_where_rows_read(&operation) {
                Bearing::Read
            } else if patched.may_change_what_is_found(&operation, are_variables_suspect) {
                Bearing::Searched
            } else {
                continue;
            };
            patched.condition_reads.add(&operation.condition_reads());
            patched.value_reads.add(&operation.value_reads());
            patched.operations.push((operation, bearing));
        }
        patched
    }

    fn writes_where_rows_read(&self, operation: &Operation) -> bool {
        let block = self.block.path(self.kind, self.template);
        let below = |path: &str| keys_below(&operation.keys, keys(&block).chain(keys(path)));
        let touches = |path: &str| below(path).is_some();
        let may_be_read =
            |name: &str| self.knowledge.history.reads(name) || name.ends_with("-args");
        let reaches_arguments = |path: &str| match below(path) {
            // One more argument matters only if it is one that is read.
            Some([key]) if is_position(key) => operation.argument_name().is_none_or(may_be_read),
            Some([key]) => may_be_read(key) || has_variable(key),
            below => below.is_some(),
        };
        self.kind.is_talos && touches("")
            || self.kind.layout.argument_paths().any(reaches_arguments)
            || self.kind.layout.setting_paths().chain(self.kind.load_balancer_paths()).any(touches)
    }

    fn may_change_what_is_found(&self, operation: &Operation, are_variables_suspect: bool) -> bool {
        let is_suspect = |node: &Node| self.knowledge.is_worth_searching(node);
        is_suspect(operation.entry.node())
            || are_variables_suspect && operation.value_reads().paths().next().is_some()
            || self.template.root.pointed_at(&operation.keys).is_some_and(is_suspect)
    }

    /// What cannot be worked out is written as unknown, so it costs only the fields that it reaches.
    fn apply(&self, data: &Data, enabled: &[Known<bool>]) -> Object {
        let mut result = self.template.clone();
        for ((operation, bearing), is_enabled) in self.operations.iter().zip(enabled) {
            if *is_enabled == Ok(false) {
                continue;
            }
            let origin = result.add_origin(operation.origin.clone());
            let literal = operation.keys.iter().take_while(|key| !has_variable(key)).count();
            let keys = &operation.keys[..literal];
            let value = match (bearing, operation.value(data, origin), is_enabled) {
                // What may be gone is still searched, and so is what may be written.
                (Bearing::Searched, _, Err(_)) if operation.removes() => continue,
                (Bearing::Searched, Err(_), _) => Ok(Some(operation.ingredients(data, origin))),
                (Bearing::Searched, value, _) => value,
                _ if literal < operation.keys.len() => {
                    Err(operation.unknown("has a variable in its path"))
                }
                (_, Ok(value), Err(why))
                    if self.could_matter(keys, value.as_ref(), &result.root) =>
                {
                    Err(why.clone())
                }
                (_, value, _) => value,
            };
            let misfit = Node::unknown(
                operation.unknown("does not fit the template as it is written here").reason(),
            );
            match value {
                Ok(Some(value)) if *bearing == Bearing::Searched => {
                    result.root.insert(&operation.keys, value.clone(), &value)
                }
                Ok(Some(value)) => result.root.insert(keys, value, &misfit),
                Ok(None) => result.root.remove(&operation.keys),
                Err(why) => result.root.insert(keys, Node::unknown(why.reason()), &misfit),
            }
        }
        result
    }

    /// Whether it could matter if `new` stood at `keys` of the `root`, in place of what is there.
    fn could_matter(&self, keys: &[String], new: Option<&Node>, root: &Node) -> bool {
        let is_read = |text: &str| self.kind.layout.is_read_in(self.knowledge.history, text);
        let may_be_read = |text: &str| is_read(text) || has_variable(text);
        self.kind.load_balancer_paths().next().is_some()
            || keys.last().is_some_and(|key| is_read(key))
            || new.is_some_and(|new| new.mentions(&is_read))
            || root
                .pointed_at(keys)
                .is_some_and(|old| old.mentions(&may_be_read) || old.has_unknown())
    }
}

/// The keys of a pointer that lie below a path: none if it points at the path or above it, and
/// `None` if it leads elsewhere. A key that is a variable or in another case may lead anywhere.
fn keys_below<'k, 'p>(
    mut pointer: &'k [String],
    path: impl Iterator<Item = &'p str>,
) -> Option<&'k [String]> {
    for wanted in path {
        match pointer.split_first() {
            Some((key, rest)) if key == wanted => pointer = rest,
            Some((key, _)) if !has_variable(key) && !key.eq_ignore_ascii_case(wanted) => {
                return None;
            }
            _ => return Some(&[]),
        }
    }
    Some(pointer)
}

/// A template with the variables of one topology, which lacks only a version.
pub(super) struct Draft<'o> {
    template: Arc<PatchedTemplate<'o>>,
    bindings: Bindings<'o>,
    seen_by_conditions: u64,
    seen_by_values: u64,
}

impl<'o> Draft<'o> {
    pub fn new(template: Arc<PatchedTemplate<'o>>, bindings: Bindings<'o>) -> Self {
        let fingerprint = |reads| template.hasher.hash_one(bindings.seen_by(reads));
        Self {
            seen_by_conditions: fingerprint(&template.condition_reads),
            seen_by_values: fingerprint(&template.value_reads),
            template,
            bindings,
        }
    }

    pub fn turns_on_version(&self) -> bool {
        builtin::shows_version(&self.template.condition_reads)
            || builtin::shows_version(&self.template.value_reads)
    }

    pub fn contents(&self, version: Option<&Version>) -> Arc<Contents> {
        let PatchedTemplate { knowledge, kind, block, value_reads, results, .. } = &*self.template;
        results.get(
            (data_key(self.seen_by_values, value_reads, version), self.enabled(version)),
            || {
                let object = self.object(version);
                let patches: IndexSet<_> =
                    object.origins.iter().map(|origin| origin.name.clone()).collect();
                Contents {
                    patches: patches.into_iter().collect(),
                    ..block.read(*knowledge, kind, &object)
                }
                .into()
            },
        )
    }

    pub fn object(&self, version: Option<&Version>) -> Object {
        self.template
            .apply(&self.bindings.data(&self.template.value_reads, version), &self.enabled(version))
    }

    fn enabled(&self, version: Option<&Version>) -> Enabled {
        let PatchedTemplate { operations, condition_reads, enabled, .. } = &*self.template;
        enabled.get(data_key(self.seen_by_conditions, condition_reads, version), || {
            let data = self.bindings.data(condition_reads, version);
            operations.iter().map(|(operation, _)| operation.is_enabled(&data)).collect()
        })
    }
}

fn data_key(fingerprint: u64, reads: &Reads, version: Option<&Version>) -> DataKey {
    (fingerprint, version.filter(|_| builtin::shows_version(reads)).map(Version::to_string))
}
