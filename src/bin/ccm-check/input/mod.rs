//! Files, folders, standard input and API servers.

mod bundle;
mod charts;
mod files;
mod folder;
mod globs;
mod kustomizations;
mod live;
mod live_cluster;
mod program;
mod repository;
mod units;

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ccm_gates::Location;
use ccm_gates::audit::Options;
use ccm_gates::manifest::{Document, Reader, RulesFile};
use indexmap::IndexSet;
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::Failure;
use crate::args::Inputs;
use files::{folder_of, is_stdin, read, real, source, unreadable};
use folder::{FoundFile, Walked};
pub use globs::Globs;
use repository::Repository;

/// Everything in the inputs that describes clusters, in order. What cannot be read is among it as a fault.
pub fn manifests(inputs: &Inputs, options: &Options) -> Result<&'static [Document], Failure> {
    let exclusions = &exclusions(inputs)?;
    let reader = Reader::ManifestsFor(options);
    let in_folder = |folder: &Path, Walked { files, mut faults, .. }| {
        faults.extend(Repository { folder, inputs, exclusions, options }.documents(files));
        faults
    };
    let mut documents = read_each(inputs, |path| {
        if is_folder(path) {
            in_folder(path, walk(path, exclusions))
        } else if path.is_file()
            && (kustomizations::is_kustomization(path) || charts::is_chart(path))
        {
            // It counts as it would in its folder.
            let files = vec![FoundFile { path: path.into(), real: real(path) }];
            in_folder(folder_of(path), Walked { files, ..Walked::default() })
        } else {
            read_named(path, reader)
        }
    });
    if inputs.live {
        documents.extend(live::documents(inputs, reader, options));
    }
    // They are never freed: the process ends with the command, and sooner so.
    Ok(documents.leak())
}

/// The objects of a cluster that runs.
pub fn running(inputs: &Inputs, options: &Options) -> Result<&'static [Document], Failure> {
    let exclusions = &exclusions(inputs)?;
    let reader = Reader::Running(options.cluster_api_rules());
    let mut documents = read_each(inputs, |path| {
        if !is_folder(path) {
            return read_named(path, reader);
        }
        let Walked { files, mut faults, .. } = walk(path, exclusions);
        faults.extend(bundle::documents(&files, options.cluster_api_rules()));
        faults
    });
    if inputs.live {
        documents.extend(live::documents(inputs, reader, options));
    }
    Ok(documents.leak())
}

fn exclusions(inputs: &Inputs) -> Result<Globs, Failure> {
    Globs::new(&inputs.excludes).map_err(|error| Failure::new(format!("--exclude: {error}")))
}

/// A path that is named twice is read once.
fn read_each(inputs: &Inputs, read: impl Fn(&Path) -> Vec<Document> + Sync) -> Vec<Document> {
    let paths: IndexSet<_> = inputs.paths.iter().collect();
    let paths: Vec<_> = paths.into_iter().collect();
    with_progress(|| match paths[..] {
        [] => Vec::new(),
        [only] => read(only),
        _ => paths.par_iter().flat_map_iter(|path| read(path)).collect(),
    })
}

fn is_folder(path: &Path) -> bool {
    !is_stdin(path) && path.is_dir()
}

fn walk(folder: &Path, exclusions: &Globs) -> Walked {
    let mut walked = folder::walk(folder, exclusions);
    if walked.files.is_empty() && walked.faults.is_empty() && !walked.has_exclusions {
        walked.faults.push(unreadable(source(folder), "the folder has no file"));
    }
    walked
}

fn read_named(path: &Path, reader: Reader) -> Vec<Document> {
    match read(path) {
        Ok(bytes) => reader.read(source(path), &bytes),
        Err(fault) => vec![Document::unreadable(source(path), fault)],
    }
}

/// A rules file or a configuration, and the bytes that it was read from.
pub fn rules_file(path: &Path) -> Result<(RulesFile, Vec<u8>), Failure> {
    let bytes = read(path).map_err(|fault| failure(path, fault))?;
    let file =
        RulesFile::read(&bytes).map_err(|faults| Failure::within(&location(path), faults))?;
    Ok((file, bytes))
}

pub fn location(path: &Path) -> Location {
    source(path).into()
}

pub fn failure(path: &Path, problem: impl ToString) -> Failure {
    Failure(vec![crate::problem(&location(path), problem)])
}

/// Shows a spinner on a terminal once `work` has taken a second. It would hide a login prompt, so
/// it is only for files.
fn with_progress<T>(work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        // Dropped, and so heard, when the work is done.
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut spinner = None;
            let mut pause = Duration::from_secs(1);
            while done.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                spinner
                    .get_or_insert_with(|| ProgressBar::new_spinner().with_message("reading"))
                    .tick();
                pause = Duration::from_millis(100);
            }
            spinner.inspect(|spinner| spinner.finish_and_clear());
        });
        work()
    })
}
