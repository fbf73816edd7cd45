//! Settings: the fields of an object from which a distribution works out flags of its own.

use std::sync::Arc;

use super::arguments::Place;
use super::syntax::strings;
use crate::Faults;
use crate::audit::object::object::{Known, View, is_variable};
use crate::tree::Field;

/// Where a kind keeps one setting, and how it is read as a word.
#[derive(Clone, Debug)]
pub(crate) struct SettingField {
    /// Empty for all.
    api_versions: Vec<String>,
    pub at: String,
    default: String,
    /// The field is a list, and the setting is whether it holds one of these.
    pub holds: Vec<String>,
    /// The setting is whether the field has any content. Its value is never looked at.
    is_given: bool,
    means: Vec<(String, String)>,
}

/// The value of a setting, and where to change it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Setting {
    pub word: String,
    pub place: Option<Arc<Place>>,
}

/// Settings by name. One that is absent is the empty word.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings(pub(crate) Vec<(String, Known<Setting>)>);

impl Settings {
    pub fn with(mut self, name: &str, word: &str) -> Self {
        self.0.push((name.into(), Ok(Setting { word: word.into(), place: None })));
        self
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Known<Setting>> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, setting)| setting)
    }
}

impl SettingField {
    pub fn read_row(row: Field) -> Result<Self, Faults> {
        row.only(&["at", "apiVersions", "default", "holds", "isGiven", "means"])?;
        let meaning = |word: &str, means: Field| means.words().map(|it| (word.into(), it.concat()));
        Ok(Self {
            api_versions: row.texts_at("apiVersions")?,
            at: row.require("at")?.parse()?,
            default: row
                .get("default")?
                .map(Field::words)
                .transpose()?
                .unwrap_or_default()
                .concat(),
            holds: row.texts_at("holds")?,
            is_given: row.flag_at("isGiven")? == Some(true),
            means: row.each_entry_at("means", "word", meaning)?,
        })
    }

    pub fn is_for(&self, api_version: &str) -> bool {
        self.api_versions.is_empty() || self.api_versions.iter().any(|own| own == api_version)
    }

    pub fn read(&self, block: Option<View>) -> Known<Setting> {
        let view = block.map(|block| block.get(&self.at)).transpose()?.flatten();
        let word = match view {
            _ if !self.holds.is_empty() => {
                view.map_or(Ok(false), |list| self.is_held_by(list))?.to_string()
            }
            None if self.is_given => false.to_string(),
            None => self.default.clone(),
            Some(view) if self.is_given => view.certain()?.field.node.has_content().to_string(),
            Some(view) => view
                .read(|field| field.node.word().map_or_else(|| field.text().map(Into::into), Ok))?
                .into(),
        };
        let meaning = self.means.iter().find(|(written, _)| *written == word);
        Ok(Setting {
            word: meaning.map_or(word, |(_, meaning)| meaning.clone()),
            place: view.map(|view| Place::of(view, view).into()),
        })
    }

    fn is_held_by(&self, list: View) -> Known<bool> {
        let items = strings(list)?;
        let is_listed =
            |text: &str| self.holds.iter().any(|it| it == text.trim_end_matches("=true"));
        if items.iter().any(|(_, text)| is_listed(text)) {
            return Ok(true);
        }
        let variable =
            items.iter().find(|(_, text)| text.split('=').next().is_some_and(is_variable));
        variable.map_or(Ok(false), |(item, _)| Err(item.variable()))
    }
}
