//! Talos keeps its arguments in a machine configuration, which patches put together.

use crate::audit::flags::{Known, Object, Unknown, View, is_variable};
use crate::tree::patch::{Patched, pointer_keys};
use crate::tree::{self, Node, Value};

/// Where documents other than the machine configuration are put, to be searched as scripts.
const OTHER_DOCUMENTS: &str = "otherDocuments";

/// The object, with the machine configuration that the block at `path` gives as its contents.
pub(crate) fn machine_config(object: &Object, path: &str) -> Known<Object> {
    let mut builder = Builder { result: object.clone(), config: Patched::new(&Node::default()) };
    if let Some(block) = object.view().get(path)? {
        if block.get("generateType")?.map(|it| it.read(|it| it.text())).transpose()? == Some("none")
        {
            let data = block.get("data")?;
            builder.merge(data.ok_or_else(|| {
                Unknown::because(format_args!(
                    "{object} generates no configuration, and has no `data`"
                ))
            })?)?;
        }
        for operation in block.items_at("configPatches")? {
            builder.apply(operation, operation.field.node)?;
        }
        block.items_at("strategicPatches")?.into_iter().try_for_each(|text| builder.merge(text))?;
    }
    Ok(Object { root: builder.config.get(&[]), ..builder.result })
}

struct Builder {
    result: Object,
    config: Patched,
}

impl Builder {
    /// A text of YAML documents, each a strategic merge patch or a list of operations.
    fn merge(&mut self, holder: View) -> Known<()> {
        let text = holder.name()?;
        let unreadable = || {
            Unknown::because(format_args!(
                "`{}` of {} is not YAML that can be read",
                holder.field.path(),
                holder.object
            ))
        };
        let documents = match tree::parse_all(text.as_bytes(), tree::LateMerge::Yields) {
            Err(_) if text.trim().is_empty() => Vec::new(),
            documents => documents.map_err(|_| unreadable())?,
        };
        for document in documents {
            let Node { line, patch, .. } = *holder.field.node;
            let document = document.written_by(patch, Some(line));
            match &document.value {
                Value::List(operations) => {
                    operations.iter().try_for_each(|it| self.apply(holder, it))?
                }
                Value::Map(_) if document.child("kind").is_some() => self.keep_aside(&document),
                Value::Map(_) => self.config.merge(&document),
                _ if is_variable(text) => return Err(holder.variable()),
                _ => return Err(unreadable()),
            }
        }
        Ok(())
    }

    /// How such documents combine with the older paths is not known, so they are only searched.
    fn keep_aside(&mut self, document: &Node) {
        let flags = document.at("extraArgs").entries().iter();
        let flags = flags.map(|(name, value)| format!("--{name}={}\n", value.texts().join(",")));
        let text = format!("{}\n{}", document.text_at("kind"), String::from_iter(flags));
        let keys = [OTHER_DOCUMENTS.into(), "-".into()];
        self.config.add(
            &keys,
            &Node { value: Value::Text(text.into()), ..*document },
            &Node::default(),
        );
    }

    /// One operation of RFC 6902.
    fn apply(&mut self, holder: View, operation: &Node) -> Known<()> {
        let pointer = operation.text_at("path");
        if is_variable(pointer) || operation.text().is_some_and(is_variable) {
            return Err(holder.variable());
        }
        let keys = pointer_keys(pointer)
            .ok_or_else(|| holder.faulty(holder.field.fault("its `path` is no JSON pointer")))?;
        let why =
            format_args!("`{}` of {} cannot be applied here", holder.field.path(), holder.object);
        let unknown = self.result.unknown_node(Unknown::because(why));
        match operation.text_at("op") {
            "add" | "replace" => self.config.add(&keys, operation.at("value"), &unknown),
            "remove" => self.config.remove(&keys),
            "test" => {}
            _ => self.config.add(&keys, &unknown, &unknown),
        }
        Ok(())
    }
}
