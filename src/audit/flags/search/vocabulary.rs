//! The word lists of the search, from the `search` section of the history.

use super::super::program::Program;
use crate::Faults;
use crate::tree::Field;

#[derive(Clone, Debug, Default)]
pub(crate) struct Vocabulary {
    pub(super) components: Vec<(Program, Vec<String>)>,
    pub(super) other_programs: Vec<String>,
    pub(super) other_program_words: Vec<String>,
    pub(super) argument_keys: Vec<String>,
    pub(super) label_keys: Vec<String>,
    pub(super) prose: Vec<String>,
    pub(super) clean_up: Vec<String>,
    pub(super) version_words: Vec<String>,
    pub(super) rke2_name: String,
    pub(super) kubespray_variable: String,
    pub(super) kubespray_paths: Vec<String>,
    pub(super) skipped_folders: Vec<String>,
    pub(super) skipped_extensions: Vec<String>,
}

impl Vocabulary {
    pub fn read(section: Field) -> Result<Self, Faults> {
        section.only(&[
            "components",
            "otherPrograms",
            "otherProgramWords",
            "argumentKeys",
            "labelKeys",
            "prose",
            "cleanUp",
            "versionWords",
            "rke2Name",
            "kubesprayVariable",
            "kubesprayPaths",
            "skippedFolders",
            "skippedExtensions",
        ])?;
        let component = |name: &str, words: Field| {
            Ok::<_, Faults>((name.parse().map_err(|unknown| words.fault(unknown))?, words.words()?))
        };
        Ok(Self {
            components: section.each_entry_at("components", "component", component)?,
            other_programs: section.texts_at("otherPrograms")?,
            other_program_words: section.texts_at("otherProgramWords")?,
            argument_keys: section.texts_at("argumentKeys")?,
            label_keys: section.texts_at("labelKeys")?,
            prose: section.texts_at("prose")?,
            clean_up: section.texts_at("cleanUp")?,
            version_words: section.texts_at("versionWords")?,
            rke2_name: section.require("rke2Name")?.parse()?,
            kubespray_variable: section.require("kubesprayVariable")?.parse()?,
            kubespray_paths: section.texts_at("kubesprayPaths")?,
            skipped_folders: section.texts_at("skippedFolders")?,
            skipped_extensions: section.texts_at("skippedExtensions")?,
        })
    }

    pub(super) fn is_argument_key(&self, key: &str) -> bool {
        let key = key.to_ascii_lowercase();
        self.argument_keys.iter().any(|ending| key.ends_with(ending))
    }
}

/// Whether the text has one of the words in it, in any case.
pub(super) fn has_any(text: &str, words: &[String]) -> bool {
    first_of(text, words).is_some()
}

/// Where the first of the words stands in the text, in any case.
pub(super) fn first_of(text: &str, words: &[String]) -> Option<usize> {
    let text = text.to_ascii_lowercase();
    words.iter().filter_map(|word| text.find(word)).min()
}
