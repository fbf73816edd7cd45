//! From text to typed objects.

use super::content::SHAPE;
use super::{Content, Document};
use crate::tree::objects::{self, Found, PIECE_SIZE};
use crate::{Location, Source};

/// Reads every object in `bytes`, in order. With the `parallel` feature, large input is read on
/// all cores.
pub fn read(source: Source, bytes: &[u8]) -> Vec<Document> {
    let file = Location::from(source);
    objects::read(bytes, &SHAPE, PIECE_SIZE, |found| match found {
        Found::Object(node) => {
            let location = file.at(node.line);
            Some(Document { content: Content::read(node.clone(), &location), location })
        }
        Found::List(_) => None,
        Found::Fault(fault) => Some(Document::unreadable(file.source.clone(), fault)),
    })
}
