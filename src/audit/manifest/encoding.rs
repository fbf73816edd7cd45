//! Bytes and texts, made ready to be searched.

use std::borrow::Cow;

/// Logs may hold any bytes, so only a file with a byte-order mark is decoded as a whole.
pub(super) fn as_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some(_) => encoding_rs::UTF_8.decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}

/// A text whose lines all end in a bare carriage return would be searched as one line.
pub(super) fn with_newlines(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\n') { text } else { text.replace('\r', "\n").into() }
}
