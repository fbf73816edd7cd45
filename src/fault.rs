//! What is wrong with an input, and where.

use std::fmt;

/// One thing wrong with an input. The message never holds a value that could be a credential.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{message}", line.map_or_default(|line| format!("line {line}: ")))]
#[non_exhaustive]
pub struct Fault {
    /// What sort of thing is wrong.
    pub kind: FaultKind,
    /// The line, counted from 1, where there is one.
    pub line: Option<usize>,
    /// What is wrong, and often how to mend it.
    pub message: String,
}

/// What sort of thing is wrong with an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// It holds nothing.
    Empty,
    /// It is not YAML or JSON.
    Syntax,
    /// It is too large, too deep or too intricate.
    Limit,
    /// A field that is needed is absent.
    Missing,
    /// A field has a type or a value that it may not have.
    Invalid,
    /// It contradicts another input.
    Conflict,
    /// It could not be fetched.
    Unreadable,
}

impl Fault {
    /// A fault that has no line.
    pub fn new(kind: FaultKind, message: impl fmt::Display) -> Self {
        Self { kind, line: None, message: message.to_string() }
    }

    pub(crate) fn invalid(message: impl fmt::Display) -> Self {
        Self::new(FaultKind::Invalid, message)
    }

    /// Places the fault. Line 0 is no line.
    pub(crate) fn at(self, line: u32) -> Self {
        Self { line: (line > 0).then_some(line as usize), ..self }
    }

    /// Names the object or rule that the fault is in.
    pub(crate) fn within(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }
}

/// Every fault of an input, in the order of their lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Faults(Vec<Fault>);

impl Faults {
    pub(crate) fn push(&mut self, fault: Fault) {
        self.0.push(fault);
    }

    /// Records a failure, so that reading can go on to find the next one.
    pub(crate) fn keep<T>(&mut self, result: Result<T, impl Into<Self>>) -> Option<T> {
        result.map_err(|faults| self.0.extend(faults.into())).ok()
    }

    /// The value, unless a fault was recorded on the way to it.
    pub(crate) fn or<T>(mut self, value: Option<T>) -> Result<T, Self> {
        self.0.sort_by_key(|fault| fault.line);
        self.0.dedup();
        value.filter(|_| self.0.is_empty()).ok_or(self)
    }

    /// Every value, or every fault.
    pub(crate) fn gather<T, E: Into<Self>, C: FromIterator<T>>(
        results: impl IntoIterator<Item = Result<T, E>>,
    ) -> Result<C, Self> {
        let mut faults = Self::default();
        let values = results.into_iter().filter_map(|result| faults.keep(result)).collect();
        faults.or(Some(values))
    }

    #[cfg(feature = "audit")]
    pub(crate) fn within(self, context: impl fmt::Display) -> Self {
        Self(self.into_iter().map(|fault| fault.within(&context)).collect())
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self(vec![fault])
    }
}

impl std::ops::Deref for Faults {
    type Target = [Fault];

    fn deref(&self) -> &[Fault] {
        &self.0
    }
}

impl IntoIterator for Faults {
    type Item = Fault;
    type IntoIter = std::vec::IntoIter<Fault>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Faults {}

/// Whether a value of the input is plainly no credential, and so may be printed: a short word, or a
/// would-be version range.
pub(crate) fn is_quotable(text: &str) -> bool {
    let is_word = text.len() <= 12 && text.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_range = text.len() <= 40
        && text.contains('.')
        && text.bytes().all(|byte| b"0123456789.vVxX*<>=!~^|&,- ".contains(&byte));
    is_word || is_range
}

/// As much of a value as may be printed: all of it, its first word, or only an ellipsis.
#[cfg(feature = "audit")]
pub(crate) fn excerpt(text: &str) -> String {
    match text.split_once(char::is_whitespace) {
        _ if is_quotable(text) => text.into(),
        Some((first, _)) if is_quotable(first) => format!("{first} ..."),
        _ => "...".into(),
    }
}
