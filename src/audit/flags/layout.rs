//! Which components a kind of object has, and where it keeps their arguments.

use std::sync::Arc;

use super::arguments::{Arguments, Place};
use super::field::ArgumentField;
use super::history::History;
use super::program::Program;
use super::settings::{Setting, SettingField, Settings, is_for_version};
use super::setup::{ComponentSetup, Pinned, Setup};
use super::syntax::Syntax;
use crate::Faults;
use crate::audit::object::{Known, Object, Unknown, View};
use crate::tree::Field;

/// Its paths are below the block that it is read from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(super) components: Vec<ComponentLayout>,
    /// Each setting's name, and its field in each API version.
    settings: Vec<(String, Vec<SettingField>)>,
    /// The fields whose arguments the kubelets of the whole cluster get.
    passed_on: Vec<ArgumentField>,
}

#[derive(Clone, Debug)]
pub(super) struct ComponentLayout {
    pub name: Arc<str>,
    pub program: Program,
    /// The weakest first.
    pub fields: Vec<ArgumentField>,
    /// The setting that says whether the component is there at all.
    only_if: Option<String>,
    /// Where its image may be pinned.
    images: Vec<String>,
}

/// Reading a row of the table.
impl Layout {
    /// `scripts` once said where to search. It is taken, and every field that no row reads is searched.
    pub const KEYS: [&str; 5] = ["components", "syntax", "settings", "passesOn", "scripts"];

    pub fn read_row(row: Field) -> Result<Self, Faults> {
        let syntax = row.parse_at("syntax")?.unwrap_or(Syntax::Pairs);
        let component = |name, row| ComponentLayout::read_row(name, row, syntax);
        let setting = |name: &str, rows: Field| {
            let fields = Faults::gather(rows.one_or_many().map(SettingField::read_row))?;
            Ok::<_, Faults>((name.into(), fields))
        };
        Ok(Self {
            components: row.each_entry_at("components", "component", component)?,
            settings: row.each_entry_at("settings", "setting", setting)?,
            passed_on: row
                .get("passesOn")?
                .map_or(Ok(Vec::new()), |rows| ArgumentField::read_rows(rows, syntax))?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.components.is_empty()
    }

    pub fn setting_names(&self) -> impl Iterator<Item = &str> {
        self.settings.iter().map(|(name, _)| name.as_str())
    }

    /// The settings that say whether a component is there.
    pub fn switch_names(&self) -> impl Iterator<Item = &str> {
        self.components.iter().filter_map(|component| component.only_if.as_deref())
    }

    /// Every path that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.argument_paths().chain(self.setting_paths())
    }

    /// The paths of its settings and images.
    pub fn setting_paths(&self) -> impl Iterator<Item = &str> {
        let images = self.components.iter().flat_map(|component| &component.images);
        self.setting_fields().map(|field| &field.at).chain(images).map(String::as_str)
    }

    pub fn argument_paths(&self) -> impl Iterator<Item = &str> {
        let fields = self.components.iter().flat_map(|component| &component.fields);
        fields.chain(&self.passed_on).map(|field| field.at.as_str())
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
}

/// Reading an object.
impl Layout {
    /// Reads the block at `path` of the object.
    pub fn read(&self, history: &History, object: &Object, path: &str) -> Setup {
        let block = object.view().get(path);
        let mut settings = Settings::default();
        for (name, fields) in &self.settings {
            if let Some(field) =
                fields.iter().find(|field| is_for_version(&field.api_versions, object))
            {
                settings.0.push((name.clone(), block.clone().and_then(|block| field.read(block))));
            }
        }

        let mut components = Vec::with_capacity(self.components.len());
        for component in &self.components {
            let switch = component.only_if.as_ref().and_then(|name| settings.get(name));
            let arguments = match switch.map(|switch| switch.as_ref().map(Setting::is_on)) {
                Some(Ok(false)) => continue,
                Some(Err(why)) => Err(why.clone()),
                _ => block.clone().and_then(|block| component.arguments(history, block)),
            };
            let pinned = block.clone().ok().flatten().and_then(|block| component.pinned(block));
            components.push(ComponentSetup {
                pinned,
                ..component.setup(arguments, component.place(object, path))
            });
        }
        let passed_on =
            self.passed_on.iter().flat_map(|field| field.read_passed_on(history, block.clone()));
        Setup { components, settings, passed_on: passed_on.collect() }
    }

    /// Its components, none of whose arguments can be seen.
    pub fn unknown(&self, why: &Unknown) -> Setup {
        let unknown =
            |component: &ComponentLayout| component.setup(Err(why.clone()), Arc::default());
        Setup::of(self.components.iter().map(unknown))
    }
}

impl ComponentLayout {
    /// `row` is a field, a list of them, or a map with `lists` and more.
    fn read_row(name: &str, row: Field, syntax: Syntax) -> Result<Self, Faults> {
        let mut component = Self {
            name: name.into(),
            program: Program::of_component(name).map_err(|unknown| row.fault(unknown))?,
            fields: Vec::new(),
            only_if: None,
            images: Vec::new(),
        };
        let lists = row.exact("lists");
        if lists.is_some() {
            row.only(&["lists", "onlyIf", "image"])?;
            component.images = row.texts_at("image")?;
            component.only_if = row.parse_at("onlyIf")?;
        }
        component.fields = ArgumentField::read_rows(lists.unwrap_or(row), syntax)?;
        Ok(component)
    }

    fn setup(&self, arguments: Known<Arguments>, place: Arc<Place>) -> ComponentSetup {
        ComponentSetup {
            name: self.name.clone(),
            program: self.program,
            arguments,
            pinned: None,
            doubt: None,
            place,
        }
    }

    /// Talos has a `-fat` and a `-slim` image of each version.
    fn pinned(&self, block: View) -> Option<Pinned> {
        let image = block.get_any(&self.images).transpose()?.and_then(View::written).ok();
        let tag =
            image.and_then(|image| image.split('@').next()?.rsplit_once(':')).unwrap_or_default().1;
        let version = tag.trim_end_matches("-fat").trim_end_matches("-slim").parse().ok();
        Some(version.filter(|_| tag.contains('.')).map_or(Pinned::ToUnknown, Pinned::To))
    }

    /// Where its strongest arguments would stand.
    fn place(&self, object: &Object, block: &str) -> Arc<Place> {
        let at = self.fields.last().map_or("", |field| &field.at);
        let dot = if block.is_empty() { "" } else { "." };
        Arc::new(Place {
            location: object.location.clone(),
            field: ["`", block, dot, at, "`"].concat(),
        })
    }

    fn arguments(&self, history: &History, block: Option<View>) -> Known<Arguments> {
        let mut arguments = Arguments::default();
        let Some(block) = block else { return Ok(arguments) };
        for field in &self.fields {
            field.read(history, self.program, block, &mut arguments)?;
        }
        Ok(arguments)
    }
}
