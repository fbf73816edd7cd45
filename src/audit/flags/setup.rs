//! What an object says of its components, before its distribution has a say.

use std::sync::Arc;

use super::arguments::{Arguments, Place};
use super::program::Program;
use super::settings::Settings;
use crate::Version;
use crate::audit::object::{Known, Unknown};

#[derive(Clone, Debug, Default)]
pub(crate) struct Setup {
    pub components: Vec<ComponentSetup>,
    pub settings: Settings,
    pub(super) passed_on: Vec<PassedOn>,
}

/// Arguments that a control plane gives the kubelets of its cluster.
#[derive(Clone, Debug)]
pub(super) struct PassedOn {
    /// Set if they are only for those with this profile.
    pub profile: Option<String>,
    pub arguments: Known<Arguments>,
}

/// A component's own version, where its image is pinned.
#[derive(Clone, Debug)]
pub(crate) enum Pinned {
    To(Version),
    /// The tag is a variable, or no version.
    ToUnknown,
}

/// What is written for one component.
#[derive(Clone, Debug)]
pub(crate) struct ComponentSetup {
    /// Such as `api-server` or `kubelet/init`.
    pub name: Arc<str>,
    pub program: Program,
    pub arguments: Known<Arguments>,
    pub pinned: Option<Pinned>,
    /// Why there may be more than these.
    pub doubt: Option<Unknown>,
    /// Where its arguments stand, or would.
    pub place: Arc<Place>,
}

impl Setup {
    pub fn of(components: impl IntoIterator<Item = ComponentSetup>) -> Self {
        Self { components: components.into_iter().collect(), ..Self::default() }
    }

    pub fn component(&self, name: &str) -> Option<&ComponentSetup> {
        self.components.iter().find(|component| *component.name == *name)
    }

    /// Each component of this program may have more arguments than were read.
    pub fn doubt(&mut self, program: Program, why: &Unknown) {
        for component in self.components.iter_mut().filter(|component| component.program == program)
        {
            component.doubt.get_or_insert_with(|| why.clone());
        }
    }
}

impl ComponentSetup {
    /// One that is called as its program is.
    pub fn new(program: Program, arguments: Known<Arguments>, place: Arc<Place>) -> Self {
        Self { name: program.name().into(), program, arguments, pinned: None, doubt: None, place }
    }
}
