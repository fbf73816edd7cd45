//! Where an object or a fault is.

use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::Fault;

/// Where some input came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Source {
    /// Nowhere in particular.
    #[default]
    None,
    /// A file, by the name that the user knows it by.
    File(Arc<str>),
    /// An API server, by its kubeconfig context. The empty name is kubectl's own choice.
    Context(Arc<str>),
}

/// A source, and the line within it if it is a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The source.
    pub source: Source,
    /// The line, counted from 1.
    pub line: Option<usize>,
}

/// A fault, with the source that it is in.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct InputError {
    /// Where it is.
    pub location: Location,
    /// What is wrong.
    pub message: String,
}

impl Location {
    /// Another line of the same source. Line 0 is no line.
    pub(crate) fn at(&self, line: u32) -> Self {
        let has_line = line > 0 && matches!(self.source, Source::File(_));
        Self { source: self.source.clone(), line: has_line.then_some(line as usize) }
    }

    /// Places a fault in this source: at its own line, or else at this one.
    pub fn error(&self, Fault { line, message, .. }: Fault) -> InputError {
        InputError { location: self.at(line.or(self.line).unwrap_or_default() as u32), message }
    }
}

impl From<Source> for Location {
    fn from(source: Source) -> Self {
        Self { source, line: None }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.source, self.line) {
            (Source::None, _) => Ok(()),
            (Source::File(file), None) => f.write_str(file),
            (Source::File(file), Some(line)) => write!(f, "{file}:{line}"),
            (Source::Context(context), _) if context.is_empty() => f.write_str("kubectl"),
            (Source::Context(context), _) => write!(f, "context {context}"),
        }
    }
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        match &self.source {
            Source::None => {}
            Source::File(file) => map.serialize_entry("file", &**file)?,
            Source::Context(context) => map.serialize_entry("context", &**context)?,
        }
        if let Some(line) = self.line {
            map.serialize_entry("line", &line)?;
        }
        map.end()
    }
}
