//! JSON patches and merges, under which every value remembers where it was written.

use json_patch::jsonptr::{Pointer, PointerBuf};
use json_patch::{AddOperation, PatchOperation, RemoveOperation};
use serde_json::{Value as Json, json};

use super::node::{Node, Value};

/// Deeper than any field that we read.
const MAX_POINTER_DEPTH: usize = 32;

/// A tree in the form that `json-patch` works on. Each scalar is a number, which stands for a node.
pub(crate) struct Patched {
    json: Json,
    scalars: Vec<Node>,
}

/// The keys of a JSON pointer, unless it is none.
pub(crate) fn pointer_keys(pointer: &str) -> Option<Vec<String>> {
    Some(Pointer::parse(pointer).ok()?.tokens().map(|token| token.decoded().into_owned()).collect())
}

pub(crate) fn is_position(key: &str) -> bool {
    key == "-" || key.parse::<usize>().is_ok()
}

impl Node {
    /// A copy that says of every part that this patch wrote it, and at this line if one is given.
    pub fn written_by(&self, patch: u32, line: Option<u32>) -> Self {
        let mark = |node: &Self| node.written_by(patch, line);
        let value = match &self.value {
            Value::List(items) => Value::List(items.iter().map(mark).collect()),
            Value::Map(entries) => {
                Value::Map(entries.iter().map(|(key, node)| (key.clone(), mark(node))).collect())
            }
            scalar => scalar.clone(),
        };
        Self { line: line.unwrap_or(self.line), patch, value }
    }
}

impl Patched {
    pub fn new(root: &Node) -> Self {
        let mut patched = Self { json: Json::Null, scalars: Vec::new() };
        patched.json = patched.encode(root);
        patched
    }

    /// What stands at these keys now.
    pub fn get(&self, keys: &[String]) -> Node {
        let found =
            PointerBuf::from_tokens(keys).resolve(&self.json).ok().map(|json| self.decode(json));
        found.unwrap_or_default()
    }

    /// RFC 6902's `add`, but a missing parent is made, since a server's defaults may have it. A
    /// parent that is text, such as a variable, stays. One of the wrong sort becomes `otherwise`.
    pub fn add(&mut self, keys: &[String], value: &Node, otherwise: &Node) {
        let (value, otherwise) = (self.encode(value), self.encode(otherwise));
        let Some((last, _)) = keys.split_last() else { return self.json = value };
        let mut parent = &mut self.json;
        for (depth, key) in keys.iter().enumerate().take(MAX_POINTER_DEPTH) {
            if parent.is_null() {
                *parent = if is_position(key) { json!([]) } else { json!({}) };
            }
            if parent.is_number() {
                return;
            } else if parent.is_array() != is_position(key) {
                return *parent = otherwise;
            } else if depth + 1 == keys.len() {
                let add = PatchOperation::Add(AddOperation {
                    path: PointerBuf::from_tokens([last]),
                    value,
                });
                return json_patch::patch(parent, &[add]).unwrap_or_else(|_| *parent = otherwise);
            }
            let child = match parent {
                Json::Object(entries) => Some(entries.entry(key).or_insert(Json::Null)),
                list => key.parse::<usize>().ok().and_then(|index| list.get_mut(index)),
            };
            let Some(child) = child else { return };
            parent = child;
        }
    }

    /// What is not there is gone already.
    pub fn remove(&mut self, keys: &[String]) {
        let remove =
            PatchOperation::Remove(RemoveOperation { path: PointerBuf::from_tokens(keys) });
        let _ = json_patch::patch(&mut self.json, &[remove]);
    }

    /// Talos's strategic merge: maps merge by key, lists are joined, and scalars are replaced.
    pub fn merge(&mut self, patch: &Node) {
        let mut json = self.json.take();
        self.merge_into(&mut json, patch);
        self.json = json;
    }

    fn merge_into(&mut self, target: &mut Json, patch: &Node) {
        match (target, &patch.value) {
            (_, Value::Null) => {}
            (Json::Array(items), Value::List(more)) => {
                items.extend(more.iter().map(|it| self.encode(it)))
            }
            (target @ (Json::Object(_) | Json::Null), Value::Map(entries)) => {
                for (key, node) in entries.iter() {
                    if node.text_at("$patch") == "delete" {
                        target.as_object_mut().and_then(|map| map.remove(key.as_str()));
                    } else {
                        self.merge_into(&mut target[key.as_str()], node);
                    }
                }
            }
            // A variable may stand for a map, whose other keys stay unknown.
            (Json::Number(_), Value::Map(_)) => {}
            (target, _) => *target = self.encode(patch),
        }
    }

    fn encode(&mut self, node: &Node) -> Json {
        match &node.value {
            Value::Null => Json::Null,
            Value::List(items) => items.iter().map(|item| self.encode(item)).collect(),
            Value::Map(entries) => {
                entries.iter().map(|(key, node)| (&**key, self.encode(node))).collect()
            }
            _ => {
                self.scalars.push(node.clone());
                json!(self.scalars.len() - 1)
            }
        }
    }

    fn decode(&self, json: &Json) -> Node {
        let value = match json {
            Json::Array(items) => Value::List(items.iter().map(|item| self.decode(item)).collect()),
            Json::Object(entries) => Value::Map(
                entries.iter().map(|(key, json)| (key.into(), self.decode(json))).collect(),
            ),
            _ => {
                return json
                    .as_u64()
                    .map(|index| self.scalars[index as usize].clone())
                    .unwrap_or_default();
            }
        };
        let node = Node::new(0, value);
        let (line, patch) =
            node.children().next().map_or((0, 0), |first| (first.line, first.patch));
        Node { line, patch, ..node }
    }
}
