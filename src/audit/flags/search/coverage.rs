//! Which files are searched, and for which words.

use super::super::arguments::{FEATURE_GATES, LEADER_MIGRATION, PROVIDER_ID};
use super::super::history::History;
use super::vocabulary::{Vocabulary, has_any};
use crate::audit::object::Finder;

impl History {
    /// Finds all that the search looks for.
    pub(super) fn needles(&self) -> &Finder {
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
            Finder::new(words)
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
