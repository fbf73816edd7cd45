//! Which components a kind of object has, and where it keeps their arguments.

use std::sync::Arc;

use super::arguments::{Arguments, Place};
use super::component::Reading;
use super::distribution::{Context, Distribution};
use super::history::{History, Program};
use super::scripts::{Script, scripts_in};
use super::setting::{SettingField, Settings};
use super::syntax::{Collector, Syntax};
use crate::audit::object::object::{Known, Object, Unknown, View};
use crate::tree::Field;
use crate::tree::patch::is_position;
use crate::{Fault, Faults, UnknownName, Version};

/// Its paths are below the block that it is read from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) components: Vec<Component>,
    settings: Vec<(String, Vec<SettingField>)>,
    /// Where commands and files stand.
    pub scripts: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Component {
    pub name: String,
    pub program: Program,
    /// The weakest first.
    pub lists: Vec<List>,
    /// The setting that says whether the component is there at all.
    only_if: Option<String>,
}

/// A field that holds arguments.
#[derive(Clone, Debug)]
pub(crate) struct List {
    pub at: String,
    syntax: Syntax,
    /// The arguments are the words within this option's value.
    option: Option<String>,
}

/// What an object says of its components, before its distribution has a say.
#[derive(Clone, Debug, Default)]
pub(crate) struct Written {
    pub slots: Vec<Slot>,
    pub settings: Settings,
}

/// What is written for one component.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub name: String,
    pub program: Program,
    pub arguments: Known<Arguments>,
    /// Why there may be more than these.
    pub doubt: Option<Unknown>,
    /// Where its arguments stand, or would.
    pub place: Arc<Place>,
}

impl Layout {
    pub const KEYS: [&str; 4] = ["components", "syntax", "settings", "scripts"];

    pub fn read(row: Field) -> Result<Self, Faults> {
        let syntax = row.parse_at("syntax")?.unwrap_or(Syntax::Pairs);
        let setting = |name: &str, fields: Field| {
            Faults::gather(fields.one_or_many().map(SettingField::read_row))
                .map(|it| (name.into(), it))
        };
        Ok(Self {
            components: row.each_entry_at("components", "component", |name, it| {
                Component::read(name, it, syntax)
            })?,
            settings: row.each_entry_at("settings", "setting", setting)?,
            scripts: row.texts_at("scripts")?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.components.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.components.iter().map(|component| component.name.as_str())
    }

    /// The paths of its settings.
    pub fn setting_paths(&self) -> impl Iterator<Item = &str> {
        self.setting_fields().map(|field| field.at.as_str())
    }

    /// The paths of its lists of arguments.
    pub fn list_paths(&self) -> impl Iterator<Item = &str> {
        self.components.iter().flat_map(|component| &component.lists).map(|list| list.at.as_str())
    }

    /// Whether writing `key` in one of its lists could matter. `item` is what is written.
    pub fn could_matter(history: &History, key: &str, item: Option<&str>) -> bool {
        match item {
            _ if !is_position(key) => history.reads(key) || super::is_variable(key),
            Some(name) => history.reads(name) || name.ends_with("-args"),
            None => true,
        }
    }

    /// Whether a key or a text could be, or could hold, anything that it reads.
    pub fn is_read_in(&self, history: &History, text: &str) -> bool {
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
        words.any(|word| {
            let is_setting = |field: &SettingField| {
                field.at.rsplit('.').next() == Some(word)
                    || field.holds.iter().any(|held| held == word)
            };
            history.reads(word) || self.setting_fields().any(is_setting)
        })
    }

    fn setting_fields(&self) -> impl Iterator<Item = &SettingField> {
        self.settings.iter().flat_map(|(_, fields)| fields)
    }

    /// Reads the block at `path` of the object.
    pub fn written(&self, history: &History, object: &Object, path: &str) -> Written {
        let block = object.view().get(path);
        let settings = self.settings.iter().filter_map(|(name, fields)| {
            let field = fields.iter().find(|field| field.is_for(object.group_and_version().1))?;
            Some((name.clone(), block.clone().and_then(|block| field.read(block))))
        });
        let settings = Settings(settings.collect());

        let slots = self.components.iter().filter_map(|component| {
            let is_there = match component.only_if.as_ref().and_then(|name| settings.get(name)) {
                Some(Ok(setting)) if setting.word != "true" => return None,
                Some(Err(unknown)) => Err(unknown.clone()),
                _ => Ok(()),
            };
            let arguments =
                is_there.and(block.clone()).and_then(|block| component.arguments(history, block));
            let at = component.lists.last().map_or("", |list| &list.at);
            let field = format!("`{path}{}{at}`", if path.is_empty() { "" } else { "." });
            let place = Place { location: object.location.clone(), field }.into();
            Some(Slot {
                name: component.name.clone(),
                program: component.program,
                arguments,
                doubt: None,
                place,
            })
        });
        Written { slots: slots.collect(), settings }
    }

    pub fn scripts_of<'o>(&self, object: &'o Object, path: &str) -> Vec<Script<'o>> {
        let (block, mut scripts) = (object.view().get(path).ok().flatten(), Vec::new());
        let fields = self.scripts.iter().filter_map(|at| block?.get(at).ok()?);
        fields.for_each(|field| scripts_in(field, &mut scripts));
        scripts
    }
}

impl Component {
    /// `row` is a path, a list of them, or a map with `lists` and `onlyIf`.
    fn read(name: &str, row: Field, syntax: Syntax) -> Result<Self, Faults> {
        let program = program_of(name).map_err(|it| row.fault(it))?;
        let (lists, only_if) = match row.exact("lists") {
            Some(lists) => {
                (row.only(&["lists", "onlyIf"]).map(|()| lists)?, row.parse_at("onlyIf")?)
            }
            None => (row, None),
        };
        let list = |list: Field| match list.node.text() {
            Some(at) => Ok(List { at: at.into(), syntax, option: None }),
            None => list.only(&["at", "syntax", "option"]).and_then(|()| {
                let (at, option) = (list.require("at")?.parse()?, list.parse_at("option")?);
                Ok(List { at, syntax: list.parse_at("syntax")?.unwrap_or(syntax), option })
            }),
        };
        Ok(Self {
            name: name.into(),
            program,
            lists: Faults::gather(lists.one_or_many().map(list))?,
            only_if,
        })
    }

    fn arguments(&self, history: &History, block: Option<View>) -> Known<Arguments> {
        let mut collector = Collector::new(history);
        for List { at, syntax, option } in &self.lists {
            match (block.map(|block| block.get(at)).transpose()?.flatten(), option) {
                (None, _) => {}
                (Some(list), Some(option)) => collector.read_option(list, option)?,
                (Some(list), None) => collector.read(list, *syntax, self.program)?,
            }
        }
        Ok(collector.arguments)
    }
}

impl Written {
    /// Components of these names, none of whose arguments can be seen.
    pub fn unknown<'a>(names: impl IntoIterator<Item = &'a str>, why: &Unknown) -> Self {
        let slot = |name: &str| Slot::new(name, Err(why.clone()), Place::default());
        Self {
            slots: names.into_iter().filter_map(|name| slot(name).ok()).collect(),
            ..Self::default()
        }
    }

    pub fn doubt(&mut self, doubts: impl IntoIterator<Item = (Program, Unknown)>) {
        for (program, why) in doubts {
            for slot in self.slots.iter_mut().filter(|slot| slot.program == program) {
                slot.doubt.get_or_insert_with(|| why.clone());
            }
        }
    }

    /// Whether the distribution gives any of them other arguments at other versions.
    pub fn varies(&self, distribution: &Distribution) -> bool {
        self.slots
            .iter()
            .flat_map(|slot| &slot.arguments)
            .any(|written| distribution.varies(written))
    }

    /// What each component is started with at `version`. `above` are the control plane's settings.
    pub fn at(
        &self,
        history: &History,
        distribution: &Distribution,
        above: Known<&Settings>,
        version: &Version,
    ) -> Vec<Reading> {
        let context = self.context(distribution, above, version);
        let read = |slot: &Slot| {
            let written = slot.arguments.as_ref().map_err(Unknown::clone);
            let arguments =
                written.and_then(|it| context.arguments(history, slot.program, it, &slot.place));
            Reading { program: slot.program, arguments }
        };
        self.slots.iter().map(read).collect()
    }

    /// Whether a setting is `true`, if that is known.
    pub fn is_on(
        &self,
        distribution: &Distribution,
        name: &str,
        version: &Version,
    ) -> Option<bool> {
        self.context(distribution, Ok(&Settings::default()), version).is_on(name)
    }

    fn context<'a>(
        &'a self,
        distribution: &'a Distribution,
        above: Known<&'a Settings>,
        version: &Version,
    ) -> Context<'a> {
        Context { distribution, own: &self.settings, above, version: version.as_release() }
    }
}

/// A component's name is that of its program, up to any `/`.
fn program_of(name: &str) -> Result<Program, UnknownName> {
    name.split('/').next().unwrap_or_default().parse()
}

impl Slot {
    /// `name` begins with that of a program.
    pub fn new(name: &str, arguments: Known<Arguments>, place: Place) -> Result<Self, Fault> {
        let program = program_of(name).map_err(Fault::invalid)?;
        Ok(Self { name: name.into(), program, arguments, doubt: None, place: place.into() })
    }
}
