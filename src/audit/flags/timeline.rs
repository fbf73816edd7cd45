//! One component, held to the history at each version that matters.

use std::rc::Rc;
use std::sync::Arc;

use super::arguments::Argument;
use super::component::{Component, Stoppage};
use super::fatal::FatalRow;
use super::history::History;
use super::launch::Launch;
use super::program::Program;
use super::setup::ComponentSetup;
use crate::audit::object::Unknown;
use crate::{Minor, Version};

/// The versions that a component is judged at.
#[derive(Clone, Copy)]
pub(crate) struct Versions<'a> {
    pub own: Option<&'a Version>,
    pub target: Option<&'a Version>,
}

impl<'a> Versions<'a> {
    /// The higher of the two: a target never takes a component back.
    pub fn judged(self) -> Option<&'a Version> {
        self.own.into_iter().chain(self.target).max_by_key(|version| version.or_newest_patch())
    }

    /// The version that stands for them where only one can: the judged one, or else the newest.
    pub fn typical(self, history: &History) -> Version {
        self.judged().map_or(history.newest().newest_patch(), Version::or_newest_patch)
    }

    /// The judged version, then the component's own if that is another.
    pub fn asked(self) -> impl Iterator<Item = &'a Version> {
        let judged = self.judged();
        judged.into_iter().chain(
            self.own.filter(move |own| judged.is_some_and(|judged| !std::ptr::eq(*own, judged))),
        )
    }
}

/// A launch, with the rows of the history that hold for it at some version.
struct Checked<'h> {
    launch: Launch,
    rows: Vec<&'h FatalRow>,
}

impl<'h> Checked<'h> {
    fn new(history: &'h History, program: Program, launch: Launch) -> Rc<Self> {
        let rows = launch.arguments.as_ref().map(|arguments| history.rows_for(program, arguments));
        Rc::new(Self { rows: rows.unwrap_or_default(), launch })
    }

    fn is_fatal_at(&self, minor: Minor) -> bool {
        let has_defect =
            self.launch.arguments.iter().any(|arguments| arguments.defects().next().is_some());
        has_defect || self.rows.iter().any(|row| row.covers(minor))
    }

    /// Each argument that is fatal at this minor, with what the history says to do about it.
    fn culprits_at(&self, minor: Minor) -> Vec<(&Argument, &str)> {
        let Ok(arguments) = &self.launch.arguments else { return Vec::new() };
        let mut culprits: Vec<_> = arguments.defects().map(|defect| (defect, "")).collect();
        for row in self.rows.iter().filter(|row| row.covers(minor)) {
            let found = row.culprits.iter().filter_map(|culprit| culprit.find(arguments));
            culprits.extend(found.map(|argument| (argument, row.edit.as_str())));
        }
        culprits
    }

    fn why_unknown(&self) -> Option<Unknown> {
        self.launch.arguments.as_ref().err().or(self.launch.doubt.as_ref()).cloned()
    }
}

/// How one component is started over the versions.
pub(crate) struct Timeline<'a> {
    history: &'a History,
    versions: Versions<'a>,
    setup: &'a ComponentSetup,
    typical: Rc<Checked<'a>>,
    /// `None` if it is started in the same way at every version.
    launch_at: Option<&'a dyn Fn(&Version) -> Launch>,
}

impl<'a> Timeline<'a> {
    /// `launch_at` is asked only once, unless the launch `varies`.
    pub fn new(
        history: &'a History,
        versions: Versions<'a>,
        setup: &'a ComponentSetup,
        launch_at: &'a dyn Fn(&Version) -> Launch,
        varies: bool,
    ) -> Self {
        let typical = Checked::new(history, setup.program, launch_at(&versions.typical(history)));
        Self { history, versions, setup, typical, launch_at: varies.then_some(launch_at) }
    }

    /// It fails if a setting is fatal at a version that is asked about. It starts only if all of its
    /// arguments were seen, and the history reaches that far. With no version to go by, it must
    /// fare the same at every one.
    pub fn judge(&self) -> Component {
        let fails_from = self.fails_from();
        let present_failure = self.present_failure();
        let unknown = if present_failure.is_some() { None } else { self.why_unknown() };
        let is_settled = match self.versions.judged() {
            Some(version) => version.minor() <= self.history.newest(),
            None => fails_from.is_none(),
        };
        let fails = match present_failure {
            Some(_) => Some(true),
            None => (is_settled && unknown.is_none()).then_some(false),
        };
        let later_failure = || self.failure_at(&fails_from?.newest_patch(), String::new());

        Component {
            name: self.setup.name.to_string(),
            version: self.versions.own.cloned(),
            program: self.setup.program,
            arguments: unknown.map_or_else(|| self.typical.launch.arguments.clone(), Err),
            fails,
            may_fail: fails.is_none()
                && self.versions.judged().is_none()
                && self.typical.is_fatal_at(self.history.newest()),
            fails_from,
            failure: present_failure.or_else(later_failure).map(Arc::new),
            place: self.setup.place.clone(),
        }
    }

    fn present_failure(&self) -> Option<Stoppage> {
        if self.versions.judged().is_none() {
            let fails_always = self.history.minors().all(|minor| self.is_fatal_in(minor));
            let oldest = History::OLDEST.newest_patch();
            return fails_always.then(|| self.failure_at(&oldest, "any version".into()))?;
        }
        let version =
            self.versions.asked().find(|version| self.is_fatal_at(&version.or_newest_patch()))?;
        self.failure_at(&version.or_newest_patch(), version.as_written())
    }

    fn why_unknown(&self) -> Option<Unknown> {
        match self.versions.judged() {
            Some(_) => self
                .versions
                .asked()
                .find_map(|version| self.at(&version.or_newest_patch()).why_unknown()),
            None => {
                self.history.minors().find_map(|minor| self.at(&minor.newest_patch()).why_unknown())
            }
        }
    }

    /// The first minor at which it fails, leaving out any stretch that ends below its own version.
    fn fails_from(&self) -> Option<Minor> {
        let start = self.versions.own.or(self.versions.target);
        let first = start.map_or(History::OLDEST, Version::minor);
        let is_fatal = |minor: &Minor| self.is_fatal_in(*minor);
        if start.is_some_and(|start| self.is_fatal_at(&start.or_newest_patch())) {
            let earlier = self.history.minors().rev().filter(|minor| *minor < first);
            return earlier.take_while(is_fatal).last().or(Some(first));
        }
        self.history.minors().filter(|minor| *minor >= first).find(is_fatal)
    }

    fn failure_at(&self, version: &Version, shown: String) -> Option<Stoppage> {
        Stoppage::new(shown, &self.at(version).culprits_at(version.minor()))
    }

    fn is_fatal_in(&self, minor: Minor) -> bool {
        self.is_fatal_at(&minor.newest_patch())
    }

    fn is_fatal_at(&self, version: &Version) -> bool {
        self.at(version).is_fatal_at(version.minor())
    }

    fn at(&self, version: &Version) -> Rc<Checked<'a>> {
        match self.launch_at {
            Some(launch_at) => Checked::new(self.history, self.setup.program, launch_at(version)),
            None => self.typical.clone(),
        }
    }
}
