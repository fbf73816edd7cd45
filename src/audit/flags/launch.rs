//! What a component is started with at one version: what is written, and what its distribution adds.

use std::sync::Arc;

use super::arguments::{Argument, Arguments, Place};
use super::distribution::{Distribution, Implied, Order, Premise, setting_in};
use super::history::History;
use super::program::Program;
use super::settings::{CommonSetting, Setting};
use super::setup::{ComponentSetup, PassedOn, Setup};
use crate::Version;
use crate::audit::object::{Known, Unknown};

/// How a component is started.
#[derive(Clone)]
pub(crate) struct Launch {
    pub arguments: Known<Arguments>,
    /// Why there may be more than these.
    pub doubt: Option<Unknown>,
}

impl Launch {
    /// That of a component which is not there at some version.
    pub fn none() -> Self {
        Self { arguments: Ok(Arguments::default()), doubt: None }
    }
}

/// A distribution at work on some machines, at one version.
pub(crate) struct Launcher<'a> {
    pub history: &'a History,
    pub distribution: &'a Distribution,
    pub setup: &'a Setup,
    /// What the machines inherit from: the control plane, or the cluster.
    pub above: Known<&'a Setup>,
    /// Without any suffix.
    pub version: Version,
}

impl Launcher<'_> {
    pub fn launch(&self, component: &ComponentSetup) -> Launch {
        Launch { arguments: self.arguments(component), doubt: component.doubt.clone() }
    }

    /// Whether the setting is on, if that is known.
    pub fn is_on(&self, setting: CommonSetting) -> Option<bool> {
        Some(self.setting(setting.name(), self.distribution.derived.len()).ok()?.is_on())
    }

    fn arguments(&self, component: &ComponentSetup) -> Known<Arguments> {
        self.distribution.flaw.clone().map_or(Ok(()), Err)?;
        let written = component.arguments.clone()?;
        let sorted = || {
            let mut sorted = written.clone();
            sorted.0.sort_by(|a, b| (&a.name, &a.value).cmp(&(&b.name, &b.value)));
            self.with_implied(component, sorted)
        };
        match self.distribution.order_at(&self.version) {
            Order::Sorted => sorted(),
            Order::Either if written.has_rivals() => {
                self.if_alike(component, sorted()?, self.with_implied(component, written.clone())?)
            }
            _ => self.with_implied(component, written),
        }
    }

    /// Either order will do, if the component fares the same in both.
    fn if_alike(
        &self,
        component: &ComponentSetup,
        sorted: Arguments,
        kept: Arguments,
    ) -> Known<Arguments> {
        let is_fatal = |arguments| {
            let rows = self.history.rows_for(component.program, arguments);
            rows.iter().any(|row| row.covers(self.version.minor()))
        };
        if is_fatal(&sorted) == is_fatal(&kept) {
            return Ok(sorted);
        }
        let field = &component.place.field;
        Err(Unknown::because(format_args!(
            "{field} repeats a flag, and which of the two counts turns on the patch release; keep one"
        )))
    }

    fn with_implied(&self, component: &ComponentSetup, written: Arguments) -> Known<Arguments> {
        let mut before = self.passed_on_to(component)?;
        let mut after = Arguments::default();
        for implied in &self.distribution.implies {
            if implied.programs.contains(&component.program)
                && self.holds(&implied.premise, self.distribution.derived.len())?
            {
                let side = if implied.wins { &mut after } else { &mut before };
                let place = self.setting(&implied.by, 0)?.place;
                side.0
                    .extend(self.flags_of(implied, place.as_ref().unwrap_or(&component.place))?.0);
            }
        }
        let mut all: Vec<_> = before.0.into_iter().chain(written.0).chain(after.0).collect();
        all.sort_by_key(|argument| !argument.goes_first);
        Ok(Arguments(all))
    }

    /// What a kubelet gets from its control plane's configuration, which on a controller is its own.
    fn passed_on_to(&self, component: &ComponentSetup) -> Known<Arguments> {
        let mut all = Arguments::default();
        let giver = if self.setup.passed_on.is_empty() {
            self.above.as_ref().ok()
        } else {
            Some(&self.setup)
        };
        for PassedOn { profile, arguments } in giver.iter().flat_map(|setup| &setup.passed_on) {
            let has_profile =
                |wanted| Ok(self.setting(CommonSetting::Profile.name(), 0)?.word == wanted);
            if component.program == Program::Kubelet
                && profile.as_deref().map_or(Ok(true), has_profile)?
            {
                all.0.extend(arguments.clone()?.0);
            }
        }
        Ok(all)
    }

    fn flags_of(&self, implied: &Implied, place: &Arc<Place>) -> Known<Arguments> {
        let mut arguments = Arguments::default();
        for (name, value) in &implied.flags {
            let value = self.fill(value, self.distribution.derived.len())?;
            let unreadable =
                |_| Unknown::because(format_args!("{} is not a value of {name}", place.field));
            arguments.collect(self.history, name, &value, || place.clone()).map_err(unreadable)?;
        }
        if implied.refuses.is_some() {
            let defect = implied.refuses.clone();
            arguments.0.push(Argument { defect, place: place.clone(), ..Argument::default() });
        }
        for argument in &mut arguments.0 {
            argument.edit.clone_from(&implied.edit);
        }
        Ok(arguments)
    }

    /// Only the first `in_sight` derived settings count, so that none can rest on itself.
    fn setting(&self, name: &str, in_sight: usize) -> Known<Setting> {
        let Distribution { inherited, derived, .. } = self.distribution;
        if let Some(place) = derived[..in_sight].iter().position(|derived| derived.name == name) {
            for (premise, word) in &derived[place].cases {
                if self.holds(premise, place)? {
                    return Ok(Setting { word: self.fill(word, place)?, place: None });
                }
            }
        }
        let is_inherited = inherited.iter().any(|inherited| inherited == name);
        let found = match self.setup.settings.get(name) {
            None if is_inherited => self.above.clone()?.settings.get(name),
            own => own,
        };
        found.cloned().unwrap_or(Ok(Setting::default()))
    }

    fn fill(&self, word: &str, in_sight: usize) -> Known<String> {
        match setting_in(word) {
            Some(name) => Ok(self.setting(name, in_sight)?.word),
            None => Ok(word.into()),
        }
    }

    /// A setting that is unknown matters only if nothing else rules the premise out.
    fn holds(&self, premise: &Premise, in_sight: usize) -> Known<bool> {
        if !premise.covers(&self.version) {
            return Ok(false);
        }
        let mut holds = Ok(true);
        for test in &premise.tests {
            match self.setting(&test.setting, in_sight) {
                Ok(setting) if test.words.contains(&setting.word) != test.is_wanted => {
                    return Ok(false);
                }
                Ok(_) => {}
                Err(why) => holds = Err(why),
            }
        }
        holds
    }
}
