//! Reading files and standard input, and naming them.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use ccm_gates::manifest::Document;
use ccm_gates::{Fault, FaultKind, Source};
use rayon::prelude::*;

const MAX_GIB: u64 = 2;
const LIMIT: u64 = MAX_GIB << 30;
const LARGE: u64 = 4 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn source(path: &Path) -> Source {
    Source::File(path.to_string_lossy().into())
}

pub fn unreadable(source: Source, problem: impl ToString) -> Document {
    Document::unreadable(source, Fault::new(FaultKind::Unreadable, problem.to_string()))
}

/// The empty path stands for the current folder.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The path with its links followed.
pub fn real(path: &Path) -> PathBuf {
    Path::new(".").join(path).canonicalize().unwrap_or(path.into())
}

/// The path without any `.`, and without any `..` that can be taken back.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            other => tidied.push(other),
        }
    }
    tidied
}

pub fn read(path: &Path) -> Result<Vec<u8>, Fault> {
    if is_stdin(path) {
        return read_whole(io::stdin().lock(), 0).map_err(cannot_read);
    }
    let read = |file: File| match file.metadata()?.len() {
        size @ LARGE..LIMIT => read_in_parts(path, size as usize),
        size => read_whole(&file, size),
    };
    File::open(path).and_then(read).map_err(cannot_read)
}

/// No more than the first `length` bytes.
pub fn read_start(path: &Path, length: usize) -> Result<Vec<u8>, Fault> {
    let read = |file: File| {
        read_whole((&file).take(length as u64), file.metadata()?.len().min(length as u64))
    };
    File::open(path).and_then(read).map_err(cannot_read)
}

/// No more than the last `length` bytes.
pub fn read_end(path: &Path, length: usize) -> Result<Vec<u8>, Fault> {
    let read = |mut file: File| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(length as u64)))?;
        read_whole(file, 0)
    };
    File::open(path).and_then(read).map_err(cannot_read)
}

fn cannot_read(error: io::Error) -> Fault {
    Fault::new(FaultKind::Unreadable, format_args!("cannot read: {error}"))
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

fn read_whole(reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if expected < LIMIT {
        bytes.try_reserve_exact(expected as usize)?;
        if (reader.take(LIMIT).read_to_end(&mut bytes)? as u64) < LIMIT {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is too large; the limit is {MAX_GIB} GiB")))
}
