//! Settings: the fields of an object from which a distribution works out flags of its own.

use std::sync::Arc;

use super::arguments::Place;
use super::collector::options;
use super::syntax::{name_in, strings};
use crate::Faults;
use crate::audit::object::{Known, Object, View};
use crate::name::named;
use crate::tree::{Field, has_variable};

named! {
    /// The settings that mean the same in every distribution, and that the code supplies or asks for.
    #[strum(serialize_all = "camelCase")]
    pub(crate) enum CommonSetting as "setting" {
        /// It runs a CCM that knows no cloud.
        Stub,
        /// It installs a real CCM.
        Bundled,
        /// Its Cluster gives ranges for pods.
        ClusterPods,
        /// The name of the worker profile that its kubelet takes.
        Profile,
    }
}

/// Whether a row that lists these API versions, or none, is for the object.
pub(crate) fn is_for_version(api_versions: &[String], object: &Object) -> bool {
    api_versions.is_empty() || api_versions.iter().any(|listed| listed == object.version())
}

/// Where a kind keeps one setting, and how it is read as a word.
#[derive(Clone, Debug)]
pub(super) struct SettingField {
    pub api_versions: Vec<String>,
    pub at: String,
    default: String,
    /// The field is a list, and the setting is whether it holds one of these.
    pub holds: Vec<String>,
    /// The setting is whether the field has any content. Its value is never looked at.
    is_given: bool,
    /// The field is a command line, and the setting is the value of this option.
    option: Option<String>,
    /// Words that are written, each with the word that it stands for.
    means: Vec<(String, String)>,
}

/// The value of a setting, and where to change it.
#[derive(Clone, Debug, Default)]
pub(super) struct Setting {
    pub word: String,
    pub place: Option<Arc<Place>>,
}

impl Setting {
    pub fn is_on(&self) -> bool {
        self.word == "true"
    }
}

/// Settings by name. One that is absent is the empty word.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings(pub(super) Vec<(String, Known<Setting>)>);

impl Settings {
    pub fn only(setting: CommonSetting, is_on: Known<bool>) -> Self {
        let value = is_on.map(|is_on| Setting { word: is_on.to_string(), place: None });
        Self(vec![(setting.to_string(), value)])
    }

    pub(super) fn get(&self, name: &str) -> Option<&Known<Setting>> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, setting)| setting)
    }
}

impl SettingField {
    pub fn read_row(row: Field) -> Result<Self, Faults> {
        row.only(&["at", "apiVersions", "default", "holds", "isGiven", "option", "means"])?;
        let meaning =
            |word: &str, means: Field| means.words().map(|means| (word.into(), means.concat()));
        let default = row.get("default")?.map(Field::words).transpose()?;
        Ok(Self {
            api_versions: row.texts_at("apiVersions")?,
            at: row.require("at")?.parse()?,
            default: default.unwrap_or_default().concat(),
            holds: row.texts_at("holds")?,
            is_given: row.flag_at("isGiven")? == Some(true),
            option: row.parse_at("option")?,
            means: row.each_entry_at("means", "word", meaning)?,
        })
    }

    /// Reads it below the `block` of an object.
    pub fn read(&self, block: Option<View>) -> Known<Setting> {
        let field = block.map_or(Ok(None), |block| block.get(&self.at))?;
        let word = match field {
            None if self.is_given || !self.holds.is_empty() => false.to_string(),
            None => self.default.clone(),
            Some(list) if !self.holds.is_empty() => self.is_held_by(list)?.to_string(),
            Some(field) if self.is_given => field.has_content_at("")?.to_string(),
            Some(list) if self.option.is_some() => self.option_in(list)?,
            Some(field) => field.word()?.into(),
        };
        let meaning = self.means.iter().find(|(written, _)| *written == word);
        Ok(Setting {
            word: meaning.map_or(word, |(_, meaning)| meaning.clone()),
            place: field.map(|field| Place::of(field, field)),
        })
    }

    fn option_in(&self, list: View) -> Known<String> {
        let (_, items) = strings(list)?;
        let words: Vec<_> = items.iter().flat_map(|item| item.split_whitespace()).collect();
        match options(&words).filter(|option| Some(option.name) == self.option.as_deref()).last() {
            Some(option) if has_variable(option.value) => Err(list.variable()),
            option => Ok(option.map_or(self.default.clone(), |option| {
                option.value.trim_matches(['"', '\'']).into()
            })),
        }
    }

    fn is_held_by(&self, list: View) -> Known<bool> {
        let (items, words) = strings(list)?;
        let mut is_held = Ok(false);
        for (item, word) in items.into_iter().zip(words) {
            let word = word.trim_end_matches("=true");
            match self.holds.iter().find(|held| held.eq_ignore_ascii_case(word)) {
                Some(held) if held == word => return Ok(true),
                Some(held) => return Err(item.faulty(format_args!("it is spelled `{held}`"))),
                None if has_variable(name_in(word)) => is_held = Err(item.variable()),
                None => {}
            }
        }
        is_held
    }
}
