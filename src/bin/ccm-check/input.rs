//! Files, folders and standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ccm_gates::audit::Options;
use ccm_gates::manifest::{self, Document, Policy};
use ccm_gates::{Fault, Location, Source};
use indicatif::ProgressBar;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::args::Inputs;
use crate::{Failure, live};

const MAX_GIB: u64 = 2;
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// Every object of the inputs, in order. What cannot be read is among them as a fault.
pub fn documents(inputs: &Inputs, options: &Options) -> Vec<Document> {
    with_progress(|| {
        let read_file = |file: Result<PathBuf, Document>| match file {
            Ok(path) => match read(&path) {
                Ok(bytes) => manifest::read(source(&path), &bytes),
                Err(fault) => vec![Document::unreadable(source(&path), fault)],
            },
            Err(unreadable) => vec![unreadable],
        };
        let files = Vec::from_iter(inputs.paths.iter().flat_map(|path| files(path)));
        let mut documents = match files.len() {
            0 | 1 => Vec::from_iter(files.into_iter().flat_map(read_file)),
            _ => files.into_par_iter().flat_map_iter(read_file).collect(),
        };
        if inputs.live {
            documents.extend(live::documents(&inputs.contexts, options));
        }
        documents
    })
}

/// A rules table or a configuration, and the bytes that it was read from.
pub fn policy(path: &Path) -> Result<(Policy, Vec<u8>), Failure> {
    let bytes = read(path).map_err(|fault| failure(path, fault))?;
    let policy = Policy::read(&bytes).map_err(|faults| Failure::within(&location(path), faults))?;
    Ok((policy, bytes))
}

pub fn location(path: &Path) -> Location {
    source(path).into()
}

pub fn failure(path: &Path, problem: impl ToString) -> Failure {
    Failure::within(
        &location(path),
        [Fault::new(ccm_gates::FaultKind::Invalid, problem.to_string())],
    )
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn source(path: &Path) -> Source {
    Source::File(path.to_string_lossy().into())
}

/// The file itself, whatever its extension, or the manifests in a folder.
fn files(path: &Path) -> Vec<Result<PathBuf, Document>> {
    if is_stdin(path) || !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let is_manifest = |path: &Path| {
        path.extension().is_some_and(|own| EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)))
    };
    let unreadable = |path: &Path, problem: String| {
        Err(Document::unreadable(source(path), Fault::new(ccm_gates::FaultKind::Invalid, problem)))
    };
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let files = Vec::from_iter(entries.filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_dir() || !is_manifest(entry.path()) => None,
        Ok(entry) if entry.file_type().is_file() => Some(Ok(entry.into_path())),
        // Opening a pipe could block for ever.
        Ok(entry) => Some(unreadable(entry.path(), "not a regular file".into())),
        Err(error) => {
            let cause =
                error.io_error().map_or("symbolic links form a loop".into(), ToString::to_string);
            Some(unreadable(error.path().unwrap_or(path), format!("cannot read: {cause}")))
        }
    }));
    if files.is_empty() {
        return vec![unreadable(path, "the folder has no .yaml, .yml or .json file".into())];
    }
    files
}

fn read(path: &Path) -> Result<Vec<u8>, Fault> {
    let bytes = if is_stdin(path) {
        read_limited(io::stdin().lock(), 0)
    } else {
        File::open(path).and_then(|file| read_limited(&file, file.metadata()?.len()))
    };
    bytes
        .map_err(|error| Fault::new(ccm_gates::FaultKind::Invalid, format!("cannot read: {error}")))
}

fn read_limited(reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    const LIMIT: u64 = MAX_GIB << 30;
    let mut bytes = Vec::new();
    if expected < LIMIT {
        bytes.try_reserve_exact(expected as usize)?;
        if (reader.take(LIMIT).read_to_end(&mut bytes)? as u64) < LIMIT {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is too large; the limit is {MAX_GIB} GiB")))
}

/// Shows a spinner on a terminal once `work` has taken a second.
fn with_progress<T>(work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        // Dropped, and so heard, when the work is done.
        let (_working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            let (mut spinner, mut pause) = (None, Duration::from_secs(1));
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
