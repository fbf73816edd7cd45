//! All that is read from one control plane or bootstrap object.

use std::sync::Arc;

use super::kind::Kind;
use super::knowledge::{Doubt, Knowledge, Searched};
use crate::audit::ccm::Install;
use crate::audit::flags::{ComponentSetup, Program, Setup};
use crate::audit::object::{Known, Object, Unknown, below};

const KUBEADM_KEYS: [&str; 3] = ["clusterConfiguration", "initConfiguration", "joinConfiguration"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub setup: Setup,
    /// Why nothing could be read, if that is so.
    pub unknown: Option<Unknown>,
    /// The settings in it for components that it does not configure itself.
    pub doubts_about_others: Vec<Doubt>,
    /// The CCMs among its files.
    pub ccms: Vec<Install>,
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
        let is_read = |keys: &[&str]| below(keys, path).is_some_and(|keys| kind.reads(keys));
        contents.add(knowledge.search(object, &is_read));
        contents
    }

    /// A setting that names no component may be that of any which the object configures.
    pub fn add(&mut self, Searched { doubts, ccms }: Searched) {
        for doubt in doubts {
            if self.setup.components.iter().any(|component| component.program == doubt.program) {
                self.setup.doubt(doubt.program, &doubt.why);
            } else if doubt.is_named {
                self.doubts_about_others.push(doubt);
            }
        }
        self.ccms.extend(ccms);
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
