//! The manifests below a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ccm_gates::manifest::Reader;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use walkdir::{DirEntry, WalkDir};

use super::kustomizations::is_kustomization;
use super::{Part, real, source, units};
use crate::Failure;
use crate::args::Inputs;

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];
const PASSED_OVER: [&str; 2] = [".git", "node_modules"];

pub fn exclusions(globs: &[String]) -> Result<Gitignore, Failure> {
    let mut builder = GitignoreBuilder::new("");
    let added = globs.iter().try_for_each(|glob| builder.add_line(None, glob).map(drop));
    added
        .and_then(|()| builder.build())
        .map_err(|error| Failure::new(format!("--exclude: {error}")))
}

pub fn parts(folder: &Path, excluded: &Gitignore, reader: Reader, inputs: &Inputs) -> Vec<Part> {
    let (files, mut parts) = walk(folder, excluded);
    if files.is_empty() && parts.is_empty() {
        return vec![Part::unreadable(folder, "the folder has no .yaml, .yml or .json file")];
    }
    match reader {
        Reader::Manifests => parts.extend(units::parts(files, inputs)),
        Reader::Running(_) => {
            parts.extend(files.into_iter().map(|file| Part::Found(file.clone(), source(&file))))
        }
    }
    parts
}

fn is_manifest(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) || is_kustomization(path)
}

/// The files, and what could not be reached.
fn walk(folder: &Path, excluded: &Gitignore) -> (Vec<PathBuf>, Vec<Part>) {
    // A pattern may be meant from the folder, or from where the command runs.
    let is_excluded = |path: &Path, is_folder| {
        let below = path.strip_prefix(folder).unwrap_or(path);
        [below, path].iter().any(|path| excluded.matched(path, is_folder).is_ignore())
    };
    // Any other folder is read once, however many links lead to it.
    let is_loop =
        |path: &Path| path.parent().is_some_and(|parent| real(parent).starts_with(real(path)));
    let mut visited = HashSet::new();
    let is_wanted = |entry: &DirEntry| {
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let is_left_out = || {
            PASSED_OVER.iter().any(|name| entry.file_name() == *name)
                || is_excluded(path, is_folder)
        };
        (entry.depth() == 0 || !is_left_out())
            && (!is_folder || visited.insert(real(path)) || is_loop(path))
    };
    let (mut files, mut faults) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
    {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || !is_manifest(entry.path()) => {}
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            // Opening a pipe could block for ever.
            Ok(entry) => faults.push(Part::unreadable(entry.path(), "not a regular file")),
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                let cause = error
                    .io_error()
                    .map_or("symbolic links form a loop".into(), ToString::to_string);
                // A dangling link hides nothing, unless it is named like a manifest.
                if (path.is_dir() || is_manifest(path)) && !is_excluded(path, path.is_dir()) {
                    faults.push(Part::unreadable(path, format!("cannot read: {cause}")));
                }
            }
        }
    }
    (files, faults)
}
