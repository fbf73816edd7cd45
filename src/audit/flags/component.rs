//! A component once it is judged, and the facts that findings about it draw on.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::arguments::{Argument, Arguments, EXTERNAL, LEADER_MIGRATION, PROVIDER_ID, Place};
use super::program::Program;
use super::search::LooseSetting;
use crate::audit::object::{Known, Location, Unknown};
use crate::rules::{SourcedFact, topic};
use crate::{Minor, Version};

/// The API server, the controller manager, the scheduler, or the kubelet of some machines.
#[derive(Clone, Debug)]
pub struct Component {
    /// Such as `api-server` or `kubelet/WORKER`.
    pub name: String,
    /// Its own version, unless that is absent or a variable.
    pub version: Option<Version>,
    pub(crate) program: Program,
    /// At the version that is judged.
    pub(crate) arguments: Known<Arguments>,
    /// Whether it fails at its own version or at the target, if that is known.
    pub(crate) fails: Option<bool>,
    /// It has no version to be judged at, and a setting is fatal at the newest.
    pub(super) may_fail: bool,
    pub(super) fails_from: Option<Minor>,
    /// What stops it now, or else first.
    pub(super) failure: Option<Arc<Stoppage>>,
    pub(super) place: Arc<Place>,
}

/// What stops a component, in the words of a finding.
#[derive(Debug)]
pub(super) struct Stoppage {
    version: String,
    flags: String,
    edits: String,
    /// Where each of the flags stands.
    locations: Vec<Location>,
}

impl Stoppage {
    /// Each culprit comes with the edit that the history gives for it.
    pub fn new(version: String, culprits: &[(&Argument, &str)]) -> Option<Self> {
        let edit = |(argument, by_history): &(&Argument, &str)| {
            format!(
                "in {}, {}",
                argument.place.field,
                argument.edit.as_deref().unwrap_or(by_history)
            )
        };
        (!culprits.is_empty()).then(|| Self {
            version,
            flags: join_once(culprits.iter().map(|(argument, _)| argument.to_string()), " "),
            edits: join_once(culprits.iter().map(edit), "; "),
            locations: culprits
                .iter()
                .map(|(argument, _)| argument.place.location.clone())
                .collect(),
        })
    }
}

fn join_once(texts: impl Iterator<Item = String>, separator: &str) -> String {
    texts.collect::<IndexSet<_>>().into_iter().collect::<Vec<_>>().join(separator)
}

impl Component {
    /// Why its flags are unknown, if they are.
    pub fn unknown(&self) -> Option<&str> {
        self.arguments.as_ref().err().map(Unknown::reason)
    }

    /// The value of `--cloud-provider` at the version that is judged, if that is known to be given.
    pub fn cloud_provider(&self) -> Option<&str> {
        self.arguments.as_ref().ok()?.cloud_provider()
    }

    /// The first minor at which a setting that can be seen stops it from starting, leaving out any
    /// stretch that ends below its own version.
    pub fn fails_from(&self) -> Option<Minor> {
        self.fails_from
    }

    /// Where its findings point: at each fatal setting, or else at its arguments.
    pub(crate) fn locations(&self) -> &[Location] {
        self.failure
            .as_ref()
            .map_or(std::slice::from_ref(&self.place.location), |failure| &failure.locations)
    }

    /// Whether it leaves the cloud to a CCM, if that is known.
    pub(crate) fn is_external(&self) -> Option<bool> {
        Some(self.arguments.as_ref().ok()?.cloud_provider() == Some(EXTERNAL))
    }

    pub(crate) fn migrates_leadership(&self) -> bool {
        self.arguments
            .as_ref()
            .is_ok_and(|arguments| arguments.value(LEADER_MIGRATION) == Some("true"))
    }

    pub(crate) fn may_set_provider_id(&self) -> bool {
        self.arguments.as_ref().map_or(true, |arguments| arguments.value(PROVIDER_ID).is_some())
    }

    /// All that is said of it but its name and its place.
    pub(crate) fn describe(&self) -> String {
        let version = self.version.as_ref().map_or("an unknown version".into(), Version::to_string);
        let fate =
            self.fails_from.map_or("never fatal".into(), |minor| format!("fatal from {minor}"));
        match &self.arguments {
            Ok(arguments) => format!("{arguments}; it has {version}; {fate}"),
            Err(why) => why.reason().into(),
        }
    }

    pub(crate) fn explain(&self) -> SourcedFact {
        let Ok(arguments) = &self.arguments else {
            return SourcedFact::new(&self.name, None::<&str>, self.describe());
        };
        let mut places: Vec<_> = arguments.0.iter().map(|argument| &argument.place).collect();
        if places.is_empty() {
            places.push(&self.place);
        }
        let places = places.iter().map(|place| format!("{} at {}", place.field, place.location));
        SourcedFact::new(&self.name, Some(self.describe()), join_once(places, "; "))
    }
}

impl Serialize for Component {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("known", &self.arguments.is_ok())?;
        if let Some(reason) = self.unknown() {
            map.serialize_entry("reason", reason)?;
        }
        map.serialize_entry("version", &self.version)?;
        map.serialize_entry("cloudProvider", &self.cloud_provider())?;
        map.serialize_entry("failsFrom", &self.fails_from)?;
        map.end()
    }
}

/// A component, or one setting of a component that belongs to no cluster in the input.
#[derive(Default)]
pub(crate) struct ComponentTopic<'a> {
    name: &'a str,
    is_loose: bool,
    fails_now: bool,
    fails_ever: bool,
    may_fail: bool,
    fails_from: Option<Minor>,
    version: Cow<'a, str>,
    flags: &'a str,
    edits: &'a str,
}

topic!(ComponentTopic<'_> as "component", sees_gates: false, |component| {
    loose: Flag => component.is_loose,
    failsNow: Flag => component.fails_now,
    failsEver: Flag => component.fails_ever,
    mayFail: Flag => component.may_fail,
} placeholders {
    component => component.name,
    version => component.version,
    failsFrom => component.fails_from?,
    flags => component.flags,
    edits => component.edits,
});

impl<'a> ComponentTopic<'a> {
    pub fn of(component: &'a Component) -> Self {
        let Some(failure) = &component.failure else {
            return Self { name: &component.name, ..Self::default() };
        };
        Self {
            name: &component.name,
            is_loose: false,
            fails_now: component.fails == Some(true),
            fails_ever: true,
            may_fail: component.may_fail,
            fails_from: component.fails_from,
            version: failure.version.as_str().into(),
            flags: &failure.flags,
            edits: &failure.edits,
        }
    }

    pub fn of_loose(setting: &'a LooseSetting, target: Option<&Version>) -> Self {
        Self {
            name: setting.program.map_or("a component", Program::name),
            is_loose: true,
            may_fail: setting.is_fatal_at_target,
            fails_from: Some(setting.fatal_from),
            version: target.map_or_default(Version::as_written).into(),
            flags: &setting.flag,
            edits: &setting.edit,
            ..Self::default()
        }
    }
}
