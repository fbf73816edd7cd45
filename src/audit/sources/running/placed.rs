//! What an item means, with its place and its age.

use std::ops::Deref;

use jiff::Timestamp;

use crate::audit::object::Location;

pub(super) struct Placed<'a, T> {
    pub item: &'a T,
    pub location: &'a Location,
    pub is_settled: bool,
    pub newest_time: Option<Timestamp>,
}

impl<T> Clone for Placed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Placed<'_, T> {}

impl<T> Deref for Placed<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.item
    }
}
