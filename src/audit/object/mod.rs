//! Objects, their places, and how they are read and found.

pub(crate) mod cache;
pub(crate) mod groups;
pub(crate) mod index;
pub(crate) mod location;
pub(crate) mod object;
pub(crate) mod selector;
