//! What one block of a control plane or bootstrap object comes to.

use super::talos;
use crate::audit::cluster::{Contents, Kind, Knowledge};
use crate::audit::object::{Object, below};

/// Which of an object's blocks is read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Block {
    Main,
    /// That of the first machine, which need not be given.
    First,
}

impl Block {
    /// The full path in the object.
    pub fn path(self, kind: &Kind, object: &Object) -> String {
        let first = kind.first_block.as_ref().filter(|_| self == Self::First);
        object.in_spec(first.unwrap_or(&kind.block))
    }

    pub fn read(self, knowledge: Knowledge, kind: &Kind, object: &Object) -> Contents {
        let path = self.path(kind, object);
        if self == Self::First && object.view().has_content_at(&path) == Ok(false) {
            return Contents::default();
        }
        if !kind.is_talos {
            return Contents::read(knowledge, kind, object, &path);
        }
        match talos::machine_config(object, &path) {
            Ok(config) => {
                let mut contents = Contents::read(knowledge, kind, &config, "");
                let blocks = [Self::Main, Self::First].map(|block| block.path(kind, object));
                let is_patch = |keys: &[&str]| {
                    blocks
                        .iter()
                        .filter_map(|block| below(keys, block)?.first())
                        .any(|key| talos::KEYS.contains(key))
                };
                contents.add(knowledge.search(object, &is_patch));
                contents
            }
            Err(why) => Contents::unknown(kind, why),
        }
    }
}
