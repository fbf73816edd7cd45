//! The values of a template, and why one may not be had.

use std::sync::Arc;

use gotmpl::Value as Data;

/// The most bytes, or items, that a value may hold.
pub(super) const MAX_SIZE: usize = 64 * 1024;

const MAX_DEPTH: usize = 64;

/// Why a template gives no text. It goes on from the name of a patch.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum TemplateFault {
    #[error("has a template that does not parse")]
    Syntax,
    #[error("has a template that fails")]
    Fails,
    #[error("calls `{0}`, which is not implemented here")]
    UnknownFunction(String),
    /// Go has an answer, but we cannot be sure to give the same.
    #[error("has a template that uses a function in a way that is not implemented here")]
    Inexact,
    #[error("turns on a value that the files do not give")]
    NotGiven,
    #[error("passes the limit on steps, depth or output")]
    Limit,
}

pub(super) type Evaluation<T = Data> = Result<T, TemplateFault>;

pub(crate) fn text(text: impl AsRef<str>) -> Data {
    Data::String(text.as_ref().into())
}

pub(crate) fn map<K: AsRef<str>>(entries: impl IntoIterator<Item = (K, Data)>) -> Data {
    Data::Map(Arc::new(
        entries.into_iter().map(|(key, value)| (key.as_ref().into(), value)).collect(),
    ))
}

pub(super) fn list(items: impl IntoIterator<Item = Data>) -> Data {
    Data::List(items.into_iter().collect())
}

/// Exactly so many arguments.
pub(super) fn values<const N: usize>(arguments: &[Data]) -> Evaluation<&[Data; N]> {
    arguments.try_into().or(Err(TemplateFault::Fails))
}

/// Exactly so many arguments, each a string.
pub(super) fn strings<const N: usize>(arguments: &[Data]) -> Evaluation<[&str; N]> {
    let strings: Vec<_> = arguments.iter().map(string).collect::<Evaluation<_>>()?;
    strings.try_into().or(Err(TemplateFault::Fails))
}

pub(super) fn string(value: &Data) -> Evaluation<&str> {
    value.as_str().ok_or(TemplateFault::Fails)
}

pub(super) fn items(value: &Data) -> Evaluation<&[Data]> {
    let Data::List(items) = value else { return Err(TemplateFault::Fails) };
    Ok(items)
}

/// Its bytes and items, unless it is too large or too deep.
pub(super) fn size(value: &Data) -> Evaluation<usize> {
    fn room_after(value: &Data, room: usize, depth: usize) -> Option<usize> {
        let room = room
            .checked_sub(1 + value.as_str().map_or(0, str::len))
            .filter(|_| depth < MAX_DEPTH)?;
        match value {
            Data::List(items) => {
                items.iter().try_fold(room, |room, item| room_after(item, room, depth + 1))
            }
            Data::Map(entries) => entries.iter().try_fold(room, |room, (key, item)| {
                room_after(item, room.checked_sub(key.len())?, depth + 1)
            }),
            _ => Some(room),
        }
    }
    room_after(value, MAX_SIZE, 0).map(|room| MAX_SIZE - room).ok_or(TemplateFault::Limit)
}

/// Refuses, before it is built, a result that has `count` copies of something of this `size`.
pub(super) fn check_copies(count: usize, size: usize) -> Evaluation<()> {
    if count.saturating_mul(size) > MAX_SIZE { Err(TemplateFault::Limit) } else { Ok(()) }
}
