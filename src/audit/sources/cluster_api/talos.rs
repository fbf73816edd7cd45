//! Talos keeps its arguments in a machine configuration, which patches put together.

use crate::audit::object::{Known, Object, View};
use crate::tree::patch::pointer_keys;
use crate::tree::{self, LateMerge, Node, Value};

/// The keys of a block that the machine configuration is made from.
pub(super) const KEYS: [&str; 3] = ["data", "configPatches", "strategicPatches"];

const GENERATE_TYPES: [&str; 6] = ["", "controlplane", "init", "worker", "join", "none"];

/// The object, with the machine configuration that the block at `path` gives as its contents.
pub(super) fn machine_config(object: &Object, path: &str) -> Known<Object> {
    let mut config = Node::default();
    if let Some(block) = object.view().get(path)? {
        match block.text_at("generateType")? {
            "none" => {
                let no_data = || block.unknown("generates no configuration, and has no `data`");
                merge(&mut config, block.get("data")?.ok_or_else(no_data)?)?;
            }
            other if GENERATE_TYPES.contains(&other) => {}
            _ => return Err(block.unknown("has a `generateType` that is not known")),
        }
        for operation in block.items_at("configPatches")? {
            apply(&mut config, operation)?;
        }
        for text in block.items_at("strategicPatches")? {
            merge(&mut config, text)?;
        }
    }
    Ok(object.with_root(config))
}

/// A text of YAML documents, each a strategic merge patch or a list of operations.
fn merge(config: &mut Node, holder: View) -> Known<()> {
    let text = holder.written()?;
    let unreadable = || holder.unknown("is not YAML that can be read");
    if text.trim().is_empty() {
        return Ok(());
    }
    for document in tree::parse_all(text.as_bytes(), LateMerge::Yields).map_err(|_| unreadable())? {
        let Node { line, origin, .. } = *holder.node();
        let document = holder.object.with_root(document.written_by(origin, Some(line)));
        match &document.root.value {
            Value::List(_) => document
                .view()
                .items()?
                .into_iter()
                .try_for_each(|operation| apply(config, operation))?,
            Value::Map(_) => match document.view().text_at("kind")? {
                "" => config.merge(&document.root),
                // Any other document is kept under its kind.
                kind => config.merge(&Node::map_of([(kind.into(), document.root.clone())])),
            },
            Value::Variable(_) => return Err(holder.variable()),
            _ => return Err(unreadable()),
        }
    }
    Ok(())
}

/// One operation of RFC 6902.
fn apply(config: &mut Node, operation: View) -> Known<()> {
    let no_pointer = || operation.faulty("its `path` is no JSON pointer");
    let keys = pointer_keys(operation.get("path")?.ok_or_else(no_pointer)?.text()?)
        .ok_or_else(no_pointer)?;
    let unknown = Node::unknown(operation.unknown("cannot be applied here").reason());
    let value = operation.get("value")?.map_or_default(|value| value.node().clone());
    match operation.text_at("op")? {
        "add" | "replace" => config.insert(&keys, value, &unknown),
        "remove" => config.remove(&keys),
        "test" => {}
        _ => config.insert(&keys, unknown.clone(), &unknown),
    }
    Ok(())
}
