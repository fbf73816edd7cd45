//! YAML and JSON as one small tree that remembers lines and holds only the keys we use.
//!
//! Typing comes later, through [`Field`], so one bad object cannot sink its neighbours and no
//! error has to quote a value.

mod node;
mod shape;
mod span;

mod field;
mod visitor;
mod yaml;

mod parse;

#[cfg(feature = "audit")]
mod cut;
#[cfg(feature = "audit")]
pub(crate) mod objects;
#[cfg(feature = "audit")]
pub(crate) mod patch;

#[cfg(test)]
mod tests;

pub(crate) use field::Field;
pub(crate) use parse::{built_in, deserialize_with, parse_one};
pub(crate) use shape::Shape;

#[cfg(feature = "audit")]
pub(crate) use {
    node::Node, node::Value, node::has_variable, parse::parse_all, parse::parse_manifest,
    shape::SCALAR, shape::keys, span::count_lines, yaml::LateMerge,
};
