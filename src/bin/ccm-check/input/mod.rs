//! Files, folders, standard input and API servers.

mod folder;
mod kustomizations;
mod live;
mod program;
mod units;

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ccm_gates::audit::Options;
use ccm_gates::manifest::{Document, Policy, Reader, names_our_group};
use ccm_gates::{Fault, FaultKind, Location, Source};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::Failure;
use crate::args::Inputs;

const MAX_GIB: u64 = 2;
const LIMIT: u64 = MAX_GIB << 30;
const LARGE: u64 = 4 << 20;

/// One part of the input.
enum Part {
    /// A file that the user named, which must be sound.
    Named(PathBuf),
    /// A file in a folder, which may be anything.
    Found(PathBuf, Source),
    Read(Vec<Document>),
}

/// Every object of the inputs, in order. What cannot be read is among them as a fault.
///
/// They are never freed: the process ends with the command, and sooner so.
pub fn documents(
    inputs: &Inputs,
    reader: Reader,
    options: &Options,
) -> Result<&'static [Document], Failure> {
    let excluded = folder::exclusions(&inputs.excludes)?;
    let mut documents = with_progress(|| {
        let mut parts = Vec::new();
        for path in &inputs.paths {
            if is_stdin(path) || !path.is_dir() {
                parts.push(Part::Named(path.clone()));
            } else {
                parts.extend(folder::parts(path, &excluded, reader, inputs));
            }
        }
        match parts.len() {
            0 | 1 => parts.pop().map(|part| part.read(reader)).unwrap_or_default(),
            _ => parts.into_par_iter().flat_map_iter(|part| part.read(reader)).collect(),
        }
    });
    // With no spinner, which would hide a login prompt.
    if inputs.live {
        documents.extend(live::documents(inputs, reader, options));
    }
    Ok(documents.leak())
}

impl Part {
    fn unreadable(path: &Path, problem: impl ToString) -> Self {
        Self::Read(vec![unreadable(source(path), problem)])
    }

    fn read(self, reader: Reader) -> Vec<Document> {
        let (path, source, parse): (_, _, fn(_, _, &[u8]) -> _) = match self {
            Self::Named(path) => (path.clone(), source(&path), Reader::read),
            Self::Found(path, source) => (path, source, Reader::read_found),
            Self::Read(documents) => return documents,
        };
        match read(&path) {
            Ok(bytes) => parse(reader, source, &bytes),
            Err(fault) => vec![Document::unreadable(source, fault)],
        }
    }
}

/// A rules file or a configuration, and the bytes that it was read from.
pub fn policy(path: &Path) -> Result<(Policy, Vec<u8>), Failure> {
    let bytes = read(path).map_err(|fault| failure(path, fault))?;
    let policy = Policy::read(&bytes).map_err(|faults| Failure::within(&location(path), faults))?;
    Ok((policy, bytes))
}

pub fn location(path: &Path) -> Location {
    source(path).into()
}

pub fn failure(path: &Path, problem: impl ToString) -> Failure {
    Failure(vec![crate::problem(&location(path), problem)])
}

fn unreadable(source: Source, problem: impl ToString) -> Document {
    Document::unreadable(source, Fault::new(FaultKind::Unreadable, problem.to_string()))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn bears_on_us(file: &Path) -> bool {
    file.is_file()
        && read(file).is_ok_and(|bytes| names_our_group(&encoding_rs::UTF_8.decode(&bytes).0))
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or(path.into())
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn source(path: &Path) -> Source {
    Source::File(path.to_string_lossy().into())
}

fn read(path: &Path) -> Result<Vec<u8>, Fault> {
    let bytes = if is_stdin(path) {
        read_limited(io::stdin().lock(), 0)
    } else {
        File::open(path).and_then(|file| match file.metadata()?.len() {
            size @ LARGE..LIMIT => read_in_parts(path, size as usize),
            size => read_limited(&file, size),
        })
    };
    bytes.map_err(|error| Fault::new(FaultKind::Unreadable, format_args!("cannot read: {error}")))
}

/// Copying a large file into memory takes as long as parsing it, so all cores share that too.
fn read_in_parts(path: &Path, size: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size];
    bytes.par_chunks_mut(LARGE as usize).enumerate().try_for_each(|(index, part)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(index as u64 * LARGE))?;
        file.read_exact(part)
    })?;
    Ok(bytes)
}

fn read_limited(reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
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
