//! All that is read from one control plane or bootstrap object.

use crate::audit::ccm::{Catalog, Workload};
use crate::audit::cluster::kinds::{Kind, in_spec};
use crate::audit::flags::{History, Known, Object, Script, Unknown, Written};
use crate::audit::sources::talos;
use crate::tree::Field;

/// What objects are read against.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge<'r> {
    pub history: &'r History,
    pub catalog: &'r Catalog,
}

/// A flag, with the object and field that it came from.
pub(crate) type SourcedFlag = Known<(bool, String)>;

#[derive(Debug, Default)]
pub(crate) struct Contents {
    pub written: Written,
    /// Why nothing could be read, if that is so.
    pub unknown: Option<Unknown>,
    /// The CCMs among its files.
    pub ccms: Vec<Workload>,
    /// The patches that were applied to it.
    pub patches: Vec<String>,
}

impl Contents {
    /// Components of these names, none of whose arguments can be seen.
    pub fn unknown<'a>(names: impl IntoIterator<Item = &'a str>, why: Unknown) -> Self {
        Self { written: Written::unknown(names, &why), unknown: Some(why), ..Self::default() }
    }

    /// Reads the block at the full `path` of the object.
    pub fn read(knowledge: Knowledge, kind: &Kind, object: &Object, path: &str) -> Self {
        if kind.needs_kubeadm_keys && !has_kubeadm_keys(object, path) {
            let why = format_args!(
                "the rules say that {object} is laid out as kubeadm's, but it has none of those keys"
            );
            return Self::unknown(kind.layout.names(), Unknown::because(why));
        }
        let machine_config = kind.is_talos.then(|| talos::machine_config(object, path)).transpose();
        let (object, path) = match &machine_config {
            Ok(Some(config)) => (config, ""),
            Ok(None) => (object, path),
            Err(why) => return Self::unknown(kind.layout.names(), why.clone()),
        };
        let mut contents = Self {
            written: kind.layout.written(knowledge.history, object, path),
            ..Self::default()
        };
        kind.layout
            .scripts_of(object, path)
            .iter()
            .for_each(|script| contents.search(knowledge, script));
        contents
    }

    /// Looks in a command or a file for fatal arguments, and for a CCM.
    pub fn search(&mut self, Knowledge { history, catalog }: Knowledge, script: &Script) {
        self.written.doubt(script.doubts(history, |text| catalog.is_named_in(text)));
        if script.text.contains("kind") {
            self.ccms.extend(Workload::all_in(
                &script.text,
                true,
                &script.view.location(),
                catalog,
            ));
        }
    }
}

fn has_kubeadm_keys(object: &Object, path: &str) -> bool {
    let block = object.root.at(path);
    ["clusterConfiguration", "initConfiguration", "joinConfiguration"]
        .iter()
        .any(|key| block.child(key).is_some())
}

/// Whether an infrastructure object asks for a load balancer for the API server.
pub(crate) fn load_balancer(kind: &Kind, object: &Object) -> SourcedFlag {
    let flag = kind.load_balancer.iter().find(|flag| flag.is_for(object));
    let flag = flag.ok_or_else(|| {
        Unknown::because(format_args!("the rules do not know the API version of {object}"))
    })?;
    let path = in_spec(object, &flag.at);
    let is_on = match (object.view().get(&path)?, path.rsplit_once('.')) {
        (Some(flag), _) => flag.read(Field::flag)?,
        (None, Some((block, _))) if flag.is_on_by_default => object.view().get(block)?.is_some(),
        (None, _) => false,
    };
    Ok((is_on, format!("{object}, {path}")))
}
