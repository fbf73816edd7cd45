//! The flags that a Kubernetes distribution adds by itself, by its settings and the version.

use std::sync::Arc;

use super::arguments::{Argument, Arguments, Place};
use super::history::{History, Program};
use super::setting::{Setting, Settings};
use super::syntax::Collector;
use crate::audit::object::object::{Known, Unknown};
use crate::tree::Field;
use crate::{Constraint, Faults, Version};

#[derive(Clone, Debug, Default)]
pub(crate) struct Distribution {
    /// The settings that a worker takes from its control plane, unless it has them itself.
    inherited: Vec<String>,
    /// More settings, each from the first of its cases that holds.
    derived: Vec<(String, Vec<(Condition, String)>)>,
    implies: Vec<Implied>,
    /// The versions at which it sorts the arguments, so that the greatest of repeats counts.
    sorts: Option<Constraint>,
}

#[derive(Clone, Debug)]
struct Condition {
    version: Option<Constraint>,
    /// Each setting, some words, and whether it must be among them.
    settings: Vec<(String, Vec<String>, bool)>,
}

#[derive(Clone, Debug)]
struct Implied {
    programs: Vec<Program>,
    condition: Condition,
    /// Each `name` or `name=value`, where the value may be a `{setting}`.
    flags: Vec<String>,
    /// It comes after the user's arguments, and so beats them.
    wins: bool,
    /// The distribution itself refuses to start, with this.
    refuses: Option<Arc<str>>,
    /// The setting to change where it is fatal, and how.
    by: String,
    edit: Option<Arc<str>>,
}

/// A distribution's view of some machines at one version.
pub(crate) struct Context<'a> {
    pub distribution: &'a Distribution,
    pub own: &'a Settings,
    /// Those of the control plane, or of the cluster.
    pub above: Known<&'a Settings>,
    pub version: Version,
}

impl Distribution {
    pub(crate) fn sorts_at(&self, version: &Version) -> bool {
        self.sorts.as_ref().is_some_and(|range| range.matches(version))
    }

    pub fn read(row: Field) -> Result<Self, Faults> {
        row.only(&["inherited", "derived", "implies", "sorts"])?;
        let case = |case: Field| {
            case.only(&["when", "unless", "version", "is"])?;
            Ok::<_, Faults>((Condition::read(case)?, case.require("is")?.words()?.concat()))
        };
        let derived =
            |name: &str, cases: Field| cases.each_at("", case).map(|cases| (name.into(), cases));
        Ok(Self {
            inherited: row.texts_at("inherited")?,
            derived: row.each_entry_at("derived", "setting", derived)?,
            implies: row.each_at("implies", Implied::read)?,
            sorts: row.parse_at("sorts")?,
        })
    }

    /// Whether the arguments that a component gets can differ between versions.
    pub(crate) fn varies(&self, written: &Arguments) -> bool {
        let derived =
            self.derived.iter().flat_map(|(_, cases)| cases).map(|(condition, _)| condition);
        let mut conditions = derived.chain(self.implies.iter().map(|implied| &implied.condition));
        let is_repeated =
            |argument: &Argument| written.value(&argument.name) != Some(&argument.value);
        conditions.any(|condition| condition.version.is_some())
            || self.sorts.is_some() && written.0.iter().any(is_repeated)
    }
}

impl Condition {
    fn read(row: Field) -> Result<Self, Faults> {
        let settings = |key, is_wanted| {
            row.each_entry_at::<_, _, Vec<_>>(key, "setting", |name, words| {
                words.words().map(|words| (name.to_owned(), words, is_wanted))
            })
        };
        let settings = [settings("when", true)?, settings("unless", false)?].concat();
        Ok(Self { version: row.parse_at("version")?, settings })
    }
}

impl Implied {
    fn read(row: Field) -> Result<Self, Faults> {
        row.only(&[
            "components",
            "when",
            "unless",
            "version",
            "flags",
            "wins",
            "refuses",
            "by",
            "edit",
        ])?;
        Ok(Self {
            programs: row.require("components")?.each_at("", Field::parse::<Program>)?,
            condition: Condition::read(row)?,
            flags: row.texts_at("flags")?,
            wins: row.flag_at("wins")? == Some(true),
            refuses: row.parse_at::<String>("refuses")?.map(Arc::from),
            by: row.text_at("by")?.into(),
            edit: row.parse_at::<String>("edit")?.map(Arc::from),
        })
    }
}

impl Context<'_> {
    /// All that the component is started with. `fallback` places a flag that no setting does.
    pub fn arguments(
        &self,
        history: &History,
        program: Program,
        written: &Arguments,
        fallback: &Arc<Place>,
    ) -> Known<Arguments> {
        let mut all = written.clone();
        if self.distribution.sorts_at(&self.version) {
            all.0.sort_by(|a, b| (&a.name, &a.value).cmp(&(&b.name, &b.value)));
        }
        let mut before = Vec::new();
        for implied in self.distribution.implies.iter().filter(|it| it.programs.contains(&program))
        {
            let depth = self.distribution.derived.len();
            if self.holds(&implied.condition, depth)? {
                let place = self.setting(&implied.by, 0)?.place.unwrap_or_else(|| fallback.clone());
                let side = if implied.wins { &mut all.0 } else { &mut before };
                side.extend(self.implied(history, implied, &place)?);
            }
        }
        all.0.splice(..0, before);
        Ok(all)
    }

    fn implied(
        &self,
        history: &History,
        implied: &Implied,
        place: &Arc<Place>,
    ) -> Known<Vec<Argument>> {
        let mut collector = Collector::new(history);
        for flag in &implied.flags {
            let (name, value) = flag.split_once('=').unwrap_or((flag, "true"));
            let value = self.fill(value, self.distribution.derived.len())?;
            let unreadable =
                |_| Unknown::because(format_args!("{} is not a value of {name}", place.field));
            collector.add(name, &value, || place.clone()).map_err(unreadable)?;
        }
        let mut arguments = collector.arguments.0;
        arguments.extend(implied.refuses.clone().map(|defect| Argument {
            name: "".into(),
            value: String::new(),
            is_gate: false,
            place: place.clone(),
            edit: None,
            defect: Some(defect),
        }));
        arguments.iter_mut().for_each(|argument| argument.edit = implied.edit.clone());
        Ok(arguments)
    }

    pub fn is_on(&self, name: &str) -> Option<bool> {
        Some(self.setting(name, self.distribution.derived.len()).ok()?.word == "true")
    }

    /// Only the first `depth` derived settings are in sight, so none can rest on itself.
    fn setting(&self, name: &str, depth: usize) -> Known<Setting> {
        let Distribution { inherited, derived, .. } = self.distribution;
        if let Some(depth) = derived[..depth].iter().position(|(own, _)| own == name) {
            for (condition, word) in &derived[depth].1 {
                if self.holds(condition, depth)? {
                    return Ok(Setting { word: self.fill(word, depth)?, place: None });
                }
            }
        }
        let found = match self.own.get(name) {
            None if inherited.iter().any(|it| it == name) => self.above.clone()?.get(name),
            own => own,
        };
        found.cloned().unwrap_or(Ok(Setting::default()))
    }

    fn fill(&self, word: &str, depth: usize) -> Known<String> {
        match word.strip_prefix('{').and_then(|word| word.strip_suffix('}')) {
            Some(name) => Ok(self.setting(name, depth)?.word),
            None => Ok(word.into()),
        }
    }

    /// A setting that is unknown matters only if no other rules the condition out.
    fn holds(&self, condition: &Condition, depth: usize) -> Known<bool> {
        let mut holds =
            Ok(condition.version.as_ref().is_none_or(|range| range.matches(&self.version)));
        for (name, words, is_wanted) in &condition.settings {
            if holds == Ok(false) {
                break;
            }
            let is_met = self
                .setting(name, depth)
                .map(|setting| words.contains(&setting.word) == *is_wanted);
            holds = if is_met == Ok(true) { holds } else { is_met };
        }
        holds
    }
}
