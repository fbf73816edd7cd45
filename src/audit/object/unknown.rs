//! The one way to say that a value cannot be had.

use std::fmt;
use std::sync::Arc;

use super::location::InputError;

/// A value, or why it cannot be had.
pub(crate) type Known<T> = Result<T, Unknown>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unknown {
    /// The input is sound, but does not say.
    NotSaid(Arc<str>),
    /// The input is faulty, which is reported too.
    Faulty(Arc<InputError>),
}

impl Unknown {
    pub fn because(reason: impl fmt::Display) -> Self {
        Self::NotSaid(reason.to_string().into())
    }

    pub fn reason(&self) -> &str {
        match self {
            Self::NotSaid(reason) => reason,
            Self::Faulty(error) => &error.message,
        }
    }

    pub fn error(&self) -> Option<InputError> {
        let Self::Faulty(error) = self else { return None };
        Some(InputError::clone(error))
    }
}
