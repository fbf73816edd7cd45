//! The model that every source fills, its table, and its assessment.

pub(crate) mod assessment;
pub(crate) mod cluster;
pub(crate) mod contents;
pub(crate) mod judged;
pub(crate) mod kinds;
pub(crate) mod rules;
