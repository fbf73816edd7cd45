//! One template of a class, with the patches on it that could reach a cloud setting.
//!
//! The others are never evaluated, so that an exotic function elsewhere costs nothing.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::Arc;

use indexmap::IndexSet;

use super::operation::{Operation, Selected, select};
use super::template::Reads;
use super::variables::Topology;
use super::{Class, Part};
use crate::Version;
use crate::audit::cluster::contents::{Contents, Knowledge};
use crate::audit::cluster::kinds::{Kind, in_spec};
use crate::audit::flags::{Known, Layout, Object, PatchNote, Script, is_variable, scripts_in};
use crate::audit::object::cache::Cache;
use crate::tree::Node;
use crate::tree::patch::Patched;

pub(crate) struct PatchedTemplate<'o> {
    knowledge: Knowledge<'o>,
    class: Arc<Class<'o>>,
    part: Part<'o>,
    kind: &'o Kind,
    template: &'o Object,
    /// The full path of the block that is read.
    block: String,
    operations: Known<Vec<Operation<'o>>>,
    /// What patches may write into commands and files. It is searched, but not evaluated.
    scripts: Vec<Script<'o>>,
    condition_reads: Reads,
    value_reads: Reads,
    /// Whether each operation is enabled, by the data that the conditions see.
    enabled: Cache<u64, Arc<[Known<bool>]>>,
    /// By that, and by the data that the values see, so that like clusters share one result.
    results: Cache<u64, Arc<Contents>>,
    hasher: RandomState,
}

/// How a pointer lies to a path.
enum Relation<'a> {
    Apart,
    AtOrAbove,
    /// With the first key below the path, and whether it is the last.
    Below(&'a str, bool),
}

fn relate<'a>(keys: &'a [String], path: &str) -> Relation<'a> {
    let mut keys = keys.iter();
    for wanted in path.split('.').filter(|key| !key.is_empty()) {
        match keys.next() {
            Some(key) if key == wanted => {}
            Some(key) if !is_variable(key) => return Relation::Apart,
            _ => return Relation::AtOrAbove,
        }
    }
    keys.next().map_or(Relation::AtOrAbove, |key| Relation::Below(key, keys.len() == 0))
}

impl<'o> PatchedTemplate<'o> {
    pub fn new(
        knowledge: Knowledge<'o>,
        class: Arc<Class<'o>>,
        part: Part<'o>,
        kind: &'o Kind,
        template: &'o Object,
    ) -> Self {
        let (scripts, condition_reads, value_reads, enabled, results, hasher) = Default::default();
        let (block, operations) = (in_spec(template, &kind.block), Ok(Vec::new()));
        let mut this = Self {
            knowledge,
            class,
            part,
            kind,
            template,
            block,
            operations,
            scripts,
            condition_reads,
            value_reads,
            enabled,
            results,
            hasher,
        };
        let selected = select(&this.class, part, template);
        this.operations = selected.and_then(|all| {
            all.into_iter().filter_map(|it| this.prepare(it).transpose()).collect()
        });
        this
    }

    fn prepare(&mut self, selected: Selected<'o>) -> Known<Option<Operation<'o>>> {
        let (keys, layout) = (selected.keys()?, &self.kind.layout);
        let relation = |path: &str| relate(&keys, &format!("{}.{path}", self.block));
        let touches = |path: &str| !matches!(relation(path), Relation::Apart);
        let reaches_list = |path: &str| match relation(path) {
            Relation::Apart => false,
            Relation::Below(key, true) => {
                Layout::could_matter(self.knowledge.history, key, selected.argument_name())
            }
            _ => true,
        };
        let mut flags = self.kind.load_balancer.iter().map(|flag| flag.at.as_str());
        let is_relevant = self.kind.is_talos && touches("")
            || layout.list_paths().any(reaches_list)
            || layout.setting_paths().any(touches)
            || flags.any(touches);
        if !is_relevant {
            let values = ["value", "valueFrom.template"]
                .into_iter()
                .filter_map(|path| selected.entry.get(path).ok()?);
            let is_on_script = layout.scripts.iter().any(|path| touches(path));
            values.filter(|_| is_on_script).for_each(|value| scripts_in(value, &mut self.scripts));
            return Ok(None);
        }
        let operation = Operation::new(&self.class, selected, keys)?;
        operation.note_reads(&mut self.condition_reads, &mut self.value_reads);
        Ok(Some(operation))
    }

    pub fn turns_on_version(&self) -> bool {
        self.condition_reads.builtin_version || self.value_reads.builtin_version
    }

    /// What is read from the template once it is patched for this topology and version.
    pub fn contents(&self, topology: Topology, version: Option<&Version>) -> Arc<Contents> {
        let mut hasher = self.hasher.build_hasher();
        topology.hash(&self.value_reads, version, &mut hasher);
        self.enabled(topology, version).hash(&mut hasher);
        self.results.get(hasher.finish(), || match self.apply(topology, version) {
            Err(why) => Contents::unknown(self.kind.layout.names(), why).into(),
            Ok(patched) => {
                let mut contents = Contents::read(self.knowledge, self.kind, &patched, &self.block);
                self.scripts.iter().for_each(|script| contents.search(self.knowledge, script));
                let applied: IndexSet<_> = patched
                    .patches
                    .iter()
                    .filter(|it| it.unknown.is_none())
                    .map(|it| &it.name)
                    .collect();
                Contents { patches: applied.into_iter().cloned().collect(), ..contents }.into()
            }
        })
    }

    fn enabled(&self, topology: Topology, version: Option<&Version>) -> Arc<[Known<bool>]> {
        let mut hasher = self.hasher.build_hasher();
        topology.hash(&self.condition_reads, version, &mut hasher);
        self.enabled.get(hasher.finish(), || {
            let data = topology.data(self.class.object, self.part, &self.condition_reads, version);
            self.operations.iter().flatten().map(|operation| operation.is_enabled(&data)).collect()
        })
    }

    /// What cannot be worked out is written as unknown, so it costs only the fields that it reaches.
    pub fn apply(&self, topology: Topology, version: Option<&Version>) -> Known<Object> {
        let (operations, mut result) =
            (self.operations.as_ref().map_err(Clone::clone)?, self.template.clone());
        if operations.is_empty() {
            return Ok(result);
        }
        let data = topology.data(self.class.object, self.part, &self.value_reads, version);
        let mut tree = Patched::new(&result.root);
        for (operation, is_enabled) in
            operations.iter().zip(self.enabled(topology, version).iter().cloned())
        {
            if is_enabled == Ok(false) {
                continue;
            }
            let location = self.class.object.location.at(operation.line);
            let number = result.note_patch(PatchNote {
                name: operation.name.clone(),
                location,
                unknown: None,
            });
            let literal_keys = operation.keys.iter().take_while(|key| !is_variable(key)).count();
            let (keys, is_whole) =
                (&operation.keys[..literal_keys], literal_keys == operation.keys.len());
            let value = operation.value(&data, number).and_then(|value| match is_enabled {
                _ if !is_whole => Err(operation.unknown("has a variable in its path")),
                Err(why) if self.is_read_in(keys, [value.as_ref(), Some(&tree.get(keys))]) => {
                    Err(why)
                }
                _ => Ok(value),
            });
            let misfit = result
                .unknown_node(operation.unknown("does not fit the template as it is written here"));
            match value {
                Ok(Some(value)) => tree.add(keys, &value, &misfit),
                Ok(None) => tree.remove(keys),
                Err(why) => tree.add(keys, &result.unknown_node(why), &misfit),
            }
        }
        Ok(Object { root: tree.get(&[]), ..result })
    }

    /// Whether it could matter if one of the `nodes` stood at `keys` in place of the other.
    fn is_read_in(&self, keys: &[String], nodes: [Option<&Node>; 2]) -> bool {
        let is_read = |text: &str| self.kind.layout.is_read_in(self.knowledge.history, text);
        let [new, old] = nodes;
        !self.kind.load_balancer.is_empty()
            || keys.last().is_some_and(|key| is_read(key))
            || new.is_some_and(|node| node.mentions(&is_read))
            || old.is_some_and(|node| node.mentions(&|text| is_read(text) || is_variable(text)))
    }
}
