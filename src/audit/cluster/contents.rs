//! All that is read from one control plane or bootstrap object.

use std::sync::Arc;

use super::kind::Kind;
use crate::audit::ccm::{Catalog, Workload};
use crate::audit::flags::{ComponentSetup, History, Program, Script, Setup, scripts_in};
use crate::audit::object::{Known, Object, Unknown};

const KUBEADM_KEYS: [&str; 3] = ["clusterConfiguration", "initConfiguration", "joinConfiguration"];

/// What objects are read against.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge<'r> {
    pub history: &'r History,
    pub catalog: &'r Catalog,
}

impl Knowledge<'_> {
    /// Whether a cloud setting or a CCM could be in there.
    pub fn is_worth_searching(self, node: &crate::tree::Node) -> bool {
        node.mentions(&|text| text.contains("cloud") || text.contains("base64"))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub setup: Setup,
    /// Why nothing could be read, if that is so.
    pub unknown: Option<Unknown>,
    /// The CCMs among its files.
    pub ccms: Vec<Workload>,
    /// The patches that were applied to it.
    pub patches: Vec<String>,
}

impl Contents {
    /// The components of this kind, none of whose arguments can be seen.
    pub fn unknown(kind: &Kind, why: Unknown) -> Self {
        Self { setup: kind.layout.unknown(&why), unknown: Some(why), ..Self::default() }
    }

    /// Components that run these programs, none of whose arguments can be seen.
    pub fn unknown_programs(programs: &[Program], why: Unknown) -> Self {
        let component =
            |&program| ComponentSetup::new(program, Err(why.clone()), Default::default());
        Self {
            setup: Setup::of(programs.iter().map(component)),
            unknown: Some(why),
            ..Self::default()
        }
    }

    /// These contents, with each component that cannot be seen taken from `fallback`.
    pub fn or(self: Arc<Self>, fallback: Arc<Self>) -> Arc<Self> {
        if self.unknown.is_some() {
            return fallback;
        }
        let mut merged = Arc::unwrap_or_clone(self);
        for component in
            merged.setup.components.iter_mut().filter(|component| component.arguments.is_err())
        {
            fallback.setup.component(&component.name).inspect(|other| component.clone_from(other));
        }
        merged.into()
    }

    /// Reads the block at the full `path` of the object.
    pub fn read(knowledge: Knowledge, kind: &Kind, object: &Object, path: &str) -> Self {
        if let Err(why) = check_that_row_fits(kind, object, path) {
            return Self::unknown(kind, why);
        }
        let mut contents = Self::from(kind.layout.read(knowledge.history, object, path));
        let mut scripts = Vec::new();
        for at in &kind.layout.scripts {
            if let Ok(Some(field)) = object.view().get(&format!("{path}.{at}")) {
                scripts_in(field, &mut scripts);
            }
        }
        scripts.iter().for_each(|script| contents.search(knowledge, script));
        contents
    }

    /// Looks in a command or a file for fatal arguments, and for a CCM.
    pub fn search(&mut self, Knowledge { history, catalog }: Knowledge, script: &Script) {
        for (program, why) in script.doubts(history, |text| catalog.is_named_in(text)) {
            self.setup.doubt(program, &why);
        }
        self.ccms.extend(Workload::all_in(&script.text, true, &script.view.location(), catalog));
    }
}

impl From<Setup> for Contents {
    fn from(setup: Setup) -> Self {
        Self { setup, ..Self::default() }
    }
}

fn check_that_row_fits(kind: &Kind, object: &Object, path: &str) -> Known<()> {
    kind.flaw.clone().map_or(Ok(()), Err)?;
    if kind.needs_kubeadm_keys
        && object.view().get_any(&KUBEADM_KEYS.map(|key| format!("{path}.{key}")))?.is_none()
    {
        let why = format_args!(
            "the rules say that {object} is laid out as kubeadm's, but it has none of those keys"
        );
        return Err(Unknown::because(why));
    }
    Ok(())
}
