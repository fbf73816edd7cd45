//! One component, judged at each version that matters.

use std::sync::Arc;

use indexmap::IndexSet;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::arguments::{Argument, Arguments, EXTERNAL, LEADER_MIGRATION, PROVIDER_ID, Place};
use super::history::{History, Program};
use super::layout::Slot;
use crate::audit::object::location::Location;
use crate::audit::object::object::{Known, Unknown};
use crate::rules::topic;
use crate::{Minor, SourcedFact, Version};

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
    fails_from: Option<Minor>,
    /// What stops it now, or else first.
    failure: Option<Arc<Failure>>,
    place: Arc<Place>,
}

#[derive(Debug)]
struct Failure {
    version: String,
    flags: String,
    edits: String,
    location: Location,
}

/// A component's program, version and arguments.
pub(crate) type Essence = (Program, Option<Version>, Known<String>);

/// What a component is started with at one version.
pub(crate) struct Reading {
    pub program: Program,
    pub arguments: Known<Arguments>,
}

/// The versions that some components are judged at.
#[derive(Clone, Copy)]
pub(crate) struct Versions<'a> {
    pub own: Option<&'a Version>,
    pub target: Option<&'a Version>,
}

impl<'a> Versions<'a> {
    /// A target never takes a component back.
    pub fn judged(self) -> Option<&'a Version> {
        self.own.into_iter().chain(self.target).max_by_key(|version| exact(version))
    }

    /// The version that stands for them where only one can: the judged one, or else the newest.
    pub fn typical(self, history: &History) -> Version {
        self.judged().map_or(history.known().end().newest_patch(), exact)
    }
}

/// A bare minor means its newest patch.
fn exact(version: &Version) -> Version {
    if version.is_bare_minor() { version.minor().newest_patch() } else { version.clone() }
}

/// Judges the `slots`. `read` gives their arguments at any version, in the same order, and is
/// asked only once unless they vary.
pub(crate) fn judge(
    history: &History,
    slots: &[Slot],
    versions: Versions,
    varies: bool,
    read: impl Fn(&Version) -> Vec<Reading>,
) -> Vec<Component> {
    let typical = versions.typical(history);
    let readings = vec![(typical.clone(), read(&typical))];
    let mut timeline = Timeline { history, versions, read: varies.then_some(read), readings };
    slots.iter().enumerate().map(|(index, slot)| timeline.judge(index, slot)).collect()
}

/// The arguments of some components over the versions, read as they are needed.
struct Timeline<'a, F> {
    history: &'a History,
    versions: Versions<'a>,
    read: Option<F>,
    /// That at the typical version comes first.
    readings: Vec<(Version, Vec<Reading>)>,
}

impl<F: Fn(&Version) -> Vec<Reading>> Timeline<'_, F> {
    fn judge(&mut self, index: usize, slot: &Slot) -> Component {
        let Versions { own, target } = self.versions;
        let mut arguments = self.readings[0].1[index].arguments.clone();
        let (start, minors) = (own.or(target), self.history.minors());
        let fails_from = self.fails_from(index, start);

        let asked = Vec::from_iter(self.versions.judged().into_iter().chain(own));
        let now = asked.iter().find_map(|version| {
            let shown = if version.is_bare_minor() {
                version.minor().to_string()
            } else {
                version.to_string()
            };
            self.failure(index, &exact(version), shown)
        });
        let mut probes = Vec::from_iter(asked.iter().map(|version| exact(version)));
        if probes.is_empty() {
            probes.extend(minors.clone().map(Minor::newest_patch));
        }
        let fails_always =
            asked.is_empty() && probes.iter().all(|probe| self.is_fatal(index, probe));
        let now = now.or_else(|| {
            fails_always.then(|| self.failure(index, &probes[0], "any version".into()))?
        });

        let unseen = probes
            .iter()
            .find_map(|probe| self.at(index, probe)?.arguments.as_ref().err().cloned());
        if let Some(why) = unseen.or(slot.doubt.clone()).filter(|_| now.is_none()) {
            arguments = Err(why);
        }
        let is_past_history =
            asked.iter().any(|version| version.minor() > *self.history.known().end());
        let is_open =
            arguments.is_err() || is_past_history || asked.is_empty() && fails_from.is_some();
        let fails = if now.is_some() { Some(true) } else { (!is_open).then_some(false) };
        let failure =
            now.or_else(|| self.failure(index, &fails_from?.newest_patch(), String::new()));
        Component {
            name: slot.name.clone(),
            version: own.cloned(),
            program: slot.program,
            arguments,
            fails,
            fails_from,
            failure: failure.map(Arc::new),
            place: slot.place.clone(),
        }
    }

    /// The first minor at which it fails, leaving out any stretch that ends below `start`.
    fn fails_from(&mut self, index: usize, start: Option<&Version>) -> Option<Minor> {
        if self.read.is_none() && !self.could_ever_fail(index) {
            return None;
        }
        let (minors, first) =
            (self.history.minors(), start.map_or(History::OLDEST, Version::minor));
        let fails_at_start = start.is_some_and(|start| self.is_fatal(index, &exact(start)));
        let mut is_fatal = |minor: &Minor| self.is_fatal(index, &minor.newest_patch());
        if fails_at_start {
            return minors
                .rev()
                .filter(|minor| *minor < first)
                .take_while(is_fatal)
                .last()
                .or(Some(first));
        }
        minors.filter(|minor| *minor >= first).find(&mut is_fatal)
    }

    fn could_ever_fail(&self, index: usize) -> bool {
        let Reading { program, arguments: Ok(arguments) } = &self.readings[0].1[index] else {
            return false;
        };
        arguments.0.iter().any(|it| it.defect.is_some())
            || !self.history.rows_for(*program, arguments).is_empty()
    }

    fn at(&mut self, index: usize, version: &Version) -> Option<&Reading> {
        let known = self.readings.iter().position(|(read_at, _)| read_at == version);
        let place = match (&self.read, known) {
            (Some(read), None) => {
                self.readings.push((version.clone(), read(version)));
                self.readings.len() - 1
            }
            _ => known.unwrap_or_default(),
        };
        self.readings[place].1.get(index)
    }

    /// Each argument that is fatal at `version`, with what to do about it.
    fn culprits(&mut self, index: usize, version: &Version) -> Vec<(&Argument, &str)> {
        let history = self.history;
        let Some(Reading { program, arguments: Ok(arguments) }) = self.at(index, version) else {
            return Vec::new();
        };
        let rows = history
            .rows_for(*program, arguments)
            .into_iter()
            .filter(|row| row.covers(version.minor()));
        let by_rows = rows.flat_map(|row| {
            row.culprits.iter().filter_map(|need| Some((need.find(arguments)?, &*row.edit)))
        });
        let defects = arguments.0.iter().filter(|it| it.defect.is_some()).map(|it| (it, ""));
        defects
            .chain(by_rows)
            .map(|(argument, edit)| (argument, argument.edit.as_deref().unwrap_or(edit)))
            .collect()
    }

    fn is_fatal(&mut self, index: usize, version: &Version) -> bool {
        !self.culprits(index, version).is_empty()
    }

    fn failure(&mut self, index: usize, version: &Version, shown: String) -> Option<Failure> {
        let culprits = self.culprits(index, version);
        let location = culprits.first()?.0.place.location.clone();
        let flags: IndexSet<_> =
            culprits.iter().map(|(argument, _)| argument.to_string()).collect();
        let edits: IndexSet<_> =
            culprits.iter().map(|(it, edit)| format!("in {}, {edit}", it.place.field)).collect();
        let (flags, edits) = (Vec::from_iter(flags).join(" "), Vec::from_iter(edits).join("; "));
        Some(Failure { version: shown, flags, edits, location })
    }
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

    /// Whether it leaves the cloud to a CCM, if that is known.
    pub(crate) fn is_external(&self) -> Option<bool> {
        Some(self.arguments.as_ref().ok()?.cloud_provider() == Some(EXTERNAL))
    }

    pub(crate) fn migrates_leadership(&self) -> bool {
        self.arguments.as_ref().is_ok_and(|it| it.value(LEADER_MIGRATION) == Some("true"))
    }

    pub(crate) fn may_set_provider_id(&self) -> bool {
        self.arguments.as_ref().map_or(true, |it| it.value(PROVIDER_ID).is_some())
    }

    /// All that is said of it but its name and its place.
    pub(crate) fn essence(&self) -> Essence {
        (
            self.program,
            self.version.clone(),
            self.arguments.as_ref().map(Arguments::to_string).map_err(Unknown::clone),
        )
    }

    pub(crate) fn explain(&self) -> SourcedFact {
        let version = self.version.as_ref().map_or("an unknown version".into(), Version::to_string);
        let fate =
            self.fails_from.map_or("never fatal".into(), |minor| format!("fatal from {minor}"));
        match &self.arguments {
            Err(unknown) => SourcedFact::new(&self.name, None::<&str>, unknown.reason()),
            Ok(arguments) => {
                let places = arguments
                    .0
                    .iter()
                    .map(|it| &it.place)
                    .chain(arguments.0.is_empty().then_some(&self.place));
                let places: IndexSet<_> =
                    places.map(|it| format!("{} at {}", it.field, it.location)).collect();
                let value = format!("{arguments}; it has {version}; {fate}");
                SourcedFact::new(&self.name, Some(value), Vec::from_iter(places).join("; "))
            }
        }
    }
}

impl Serialize for Component {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("known", &self.arguments.is_ok())?;
        self.unknown().map_or(Ok(()), |reason| map.serialize_entry("reason", reason))?;
        map.serialize_entry("version", &self.version)?;
        map.serialize_entry("cloudProvider", &self.cloud_provider())?;
        map.serialize_entry("failsFrom", &self.fails_from)?;
        map.end()
    }
}

pub(crate) struct ComponentTopic<'a>(pub &'a Component);

topic!(ComponentTopic<'_> as "component", sees_gates: false, |Self(it)| {
    failsNow: Flag => it.fails == Some(true),
    failsEver: Flag => it.failure.is_some(),
} placeholders {
    component => it.name,
    version => it.failure.as_ref()?.version,
    failsFrom => it.fails_from?,
    flags => it.failure.as_ref()?.flags,
    edits => it.failure.as_ref()?.edits,
});

impl ComponentTopic<'_> {
    /// Where its findings point.
    pub fn location(&self) -> &Location {
        self.0.failure.as_ref().map_or(&self.0.place.location, |failure| &failure.location)
    }
}
