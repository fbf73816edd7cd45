//! Where an object or a fault is.

use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{Fault, FaultKind};

/// Where some input came from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// Nowhere in particular.
    #[default]
    None,
    /// A file, by the name that the user knows it by.
    File(Arc<str>),
    /// An API server, by its kubeconfig context. The empty name is kubectl's own choice.
    Context(Arc<str>),
    /// What a chart or a kustomization was built into. Its objects refer only to each other.
    Rendered {
        /// The template or kustomization to look at.
        file: Arc<str>,
        /// The folder that was built.
        unit: Arc<str>,
    },
    /// A file that a kustomization would change, which was not built. It may be incomplete.
    Unbuilt {
        /// The file.
        file: Arc<str>,
        /// The kustomization's folder.
        unit: Arc<str>,
    },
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
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, thiserror::Error)]
#[error("{location}{}{message}", if location.source == Source::None { "" } else { ": " })]
#[non_exhaustive]
pub struct InputError {
    /// Where it is.
    pub location: Location,
    /// What is wrong.
    pub message: String,
    /// What sort of thing is wrong.
    #[serde(skip)]
    pub kind: FaultKind,
}

impl InputError {
    /// An error about the input as a whole.
    pub(crate) fn lacking(problem: impl fmt::Display) -> Self {
        Location::default().error(Fault::new(FaultKind::Missing, problem))
    }

    /// Whether it says that the input, though sound, holds nothing that is judged.
    pub fn is_nothing_to_judge(&self) -> bool {
        self.kind == FaultKind::Empty && self.location.source == Source::None
    }
}

impl Source {
    /// The file to look at, if there is one.
    pub fn file(&self) -> Option<&str> {
        match self {
            Self::File(file) | Self::Rendered { file, .. } | Self::Unbuilt { file, .. } => {
                Some(file)
            }
            Self::None | Self::Context(_) => None,
        }
    }

    /// The folder of the chart or kustomization that was built, if any.
    pub fn unit(&self) -> Option<&str> {
        let Self::Rendered { unit, .. } = self else { return None };
        Some(unit)
    }

    /// The kubeconfig context, if one is named.
    pub fn context(&self) -> Option<&str> {
        let Self::Context(context) = self else { return None };
        (!context.is_empty()).then_some(context)
    }
}

impl Location {
    /// Another line of the same source. Line 0 is no line.
    pub(crate) fn at(&self, line: u32) -> Self {
        let has_line = line > 0 && matches!(self.source, Source::File(_) | Source::Unbuilt { .. });
        Self { source: self.source.clone(), line: has_line.then_some(line as usize) }
    }

    /// Places a fault in this source: at its own line, or else at this one.
    pub fn error(&self, Fault { kind, line, message }: Fault) -> InputError {
        InputError {
            location: self.at(line.or(self.line).unwrap_or_default() as u32),
            message,
            kind,
        }
    }
}

impl From<Source> for Location {
    fn from(source: Source) -> Self {
        Self { source, line: None }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.source {
            Source::Context(context) if context.is_empty() => f.write_str("kubectl"),
            Source::Context(context) => write!(f, "context {context}"),
            source => f.write_str(source.file().unwrap_or_default()),
        }?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if let Some(file) = self.source.file() {
            map.serialize_entry("file", file)?;
        } else if let Source::Context(context) = &self.source {
            map.serialize_entry("context", context)?;
        }
        if let Some(line) = self.line {
            map.serialize_entry("line", &line)?;
        }
        map.end()
    }
}
