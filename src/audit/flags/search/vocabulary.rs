//! The word lists of the search, from the `search` section of the history.

use aho_corasick::{AhoCorasick, MatchKind};

use super::super::arguments::{FEATURE_GATES, LEADER_MIGRATION, PROVIDER_ID};
use super::super::history::History;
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
    kubespray_paths: Vec<String>,
    skipped_folders: Vec<String>,
    skipped_extensions: Vec<String>,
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

/// All that the search looks for.
#[derive(Debug)]
pub(crate) struct Needles {
    pub(super) finder: AhoCorasick,
}

impl History {
    pub(super) fn needles(&self) -> &Needles {
        self.needles.get_or_init(|| {
            let mut words =
                vec![self.vocabulary.rke2_name.as_str(), &self.vocabulary.kubespray_variable];
            for term in self.terms.values() {
                if !term.items.is_empty() {
                    words.extend(term.items.iter().map(String::as_str));
                } else if ![FEATURE_GATES, LEADER_MIGRATION, PROVIDER_ID].contains(&&*term.name) {
                    words.push(&term.name);
                }
            }
            Needles {
                finder: crate::audit::object::finder(
                    AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest),
                    words,
                ),
            }
        })
    }

    /// Whether a file is searched, by its path below the folder that was named. Documents, logs and
    /// program source are not.
    pub fn searches(&self, path: &str) -> bool {
        let Vocabulary { skipped_folders, skipped_extensions, .. } = &self.vocabulary;
        let mut parts = path.rsplit(['/', '\\']);
        let extensions =
            parts.next().unwrap_or_default().rsplit_once('.').map(|(_, extension)| extension);
        let is_skipped = |extension: &str| {
            skipped_extensions.iter().any(|own| own.eq_ignore_ascii_case(extension))
        };
        !extensions.is_some_and(is_skipped)
            && !parts.any(|folder| skipped_folders.iter().any(|own| own == folder))
    }

    pub(crate) fn rke2_name(&self) -> &str {
        &self.vocabulary.rke2_name
    }

    pub(crate) fn shows_kubespray(&self, path: &str) -> bool {
        has_any(&path.replace('\\', "/"), &self.vocabulary.kubespray_paths)
    }
}
