//! The files below a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ccm_gates::manifest::{Document, is_manifest};
use walkdir::{DirEntry, WalkDir};

use super::files::{real, source, unreadable};
use super::globs::Globs;

const PASSED_OVER: [&str; 2] = [".git", "node_modules"];

#[derive(Clone)]
pub struct FoundFile {
    /// As the user would write it.
    pub path: PathBuf,
    /// With its links followed, so that one file has one name.
    pub real: PathBuf,
}

/// What a walk has met.
#[derive(Default)]
pub struct Walked {
    pub files: Vec<FoundFile>,
    /// What could not be reached.
    pub faults: Vec<Document>,
    /// Whether anything was left out.
    pub has_exclusions: bool,
}

pub fn walk(folder: &Path, exclusions: &Globs) -> Walked {
    let mut walked = Walked::default();
    let mut visited = HashSet::new();
    // The real paths of the folders that lead to the entry at hand.
    let mut above = Vec::<PathBuf>::new();
    let mut entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                walked.faults.extend(fault_of(&error, folder, exclusions));
                continue;
            }
        };
        above.truncate(entry.depth());
        let real = match above.last().filter(|_| !entry.path_is_symlink()) {
            Some(parent) => parent.join(entry.file_name()),
            None => real(entry.path()),
        };
        let is_left_out = entry.depth() > 0 && is_left_out(&entry, folder, exclusions);
        walked.has_exclusions |= is_left_out;
        if !is_left_out && above.contains(&real) {
            walked
                .faults
                .push(unreadable(source(entry.path()), "cannot read: symbolic links form a loop"));
        }
        match entry.file_type().is_dir() {
            // A folder is read once, however many links lead to it.
            true if is_left_out || !visited.insert(real.clone()) => entries.skip_current_dir(),
            true => above.push(real),
            false if is_left_out => {}
            false => walked.add(entry, real),
        }
    }
    walked
}

impl Walked {
    fn add(&mut self, entry: DirEntry, real: PathBuf) {
        if entry.file_type().is_file() {
            self.files.push(FoundFile { path: entry.into_path(), real });
        } else if is_manifest(&entry.path().to_string_lossy()) {
            // Opening a pipe could block for ever.
            self.faults.push(unreadable(source(entry.path()), "not a regular file"));
        }
    }
}

fn is_left_out(entry: &DirEntry, folder: &Path, exclusions: &Globs) -> bool {
    PASSED_OVER.iter().any(|name| entry.file_name() == *name)
        || exclusions.hold(folder, entry.path(), entry.file_type().is_dir())
}

/// A dangling link hides nothing, unless it is named like a manifest.
fn fault_of(error: &walkdir::Error, folder: &Path, exclusions: &Globs) -> Option<Document> {
    let path = error.path().unwrap_or(folder);
    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
    let hides_something = path.is_dir() || is_manifest(&path.to_string_lossy());
    (hides_something && !exclusions.hold(folder, path, path.is_dir()))
        .then(|| unreadable(source(path), format!("cannot read: {cause}")))
}
