//! What Sprig's `semver` gives: a version with methods.

use std::cmp::Ordering;

use gotmpl::Value as Data;

use super::data::{Evaluation, TemplateFault, map, text, values};
use crate::Version;

/// A version is a map with its text under this key, which no input can have.
const KEY: &str = "\0semver";

pub(super) fn new(written: &str) -> Evaluation {
    parse(written).map(|_| map([(KEY, text(written))]))
}

pub(super) fn parse(written: &str) -> Evaluation<Version> {
    written.parse().or(Err(TemplateFault::Fails))
}

/// The text that a version was made from, if the value is one.
pub(super) fn of(value: &Data) -> Option<&str> {
    let Data::Map(entries) = value else { return None };
    entries.get(KEY)?.as_str()
}

pub(super) fn show(written: &str) -> String {
    parse(written).map_or_default(|version| version.to_string())
}

pub(super) fn method(written: &str, name: &str, arguments: &[Data]) -> Evaluation {
    let version = parse(written)?;
    if let Ok([other]) = values(arguments) {
        return comparison(name, version.cmp(&parse(of(other).ok_or(TemplateFault::Fails)?)?));
    }
    values::<0>(arguments)?;
    let (major, minor) = version.minor().numbers();
    let patch = version.patch();
    let shown = version.to_string();
    let (rest, metadata) = shown.split_once('+').unwrap_or((&shown, ""));
    let prefix = if written.starts_with('v') { "v" } else { "" };
    let bumped = |major, minor, patch| new(&format!("{prefix}{major}.{minor}.{patch}"));
    match name {
        "Major" => Ok(Data::Uint(major)),
        "Minor" => Ok(Data::Uint(minor)),
        "Patch" => Ok(Data::Uint(patch)),
        "Prerelease" => Ok(text(rest.split_once('-').unwrap_or_default().1)),
        "Metadata" => Ok(text(metadata)),
        "Original" => Ok(text(written)),
        "String" => Ok(text(&shown)),
        "IncMajor" => bumped(major.wrapping_add(1), 0, 0),
        "IncMinor" => bumped(major, minor.wrapping_add(1), 0),
        "IncPatch" => bumped(major, minor, patch.wrapping_add(u64::from(!version.is_prerelease()))),
        _ => Err(TemplateFault::Inexact),
    }
}

fn comparison(method: &str, ordering: Ordering) -> Evaluation {
    Ok(Data::Bool(match method {
        "Compare" => return Ok(Data::Int(ordering as i64)),
        "Equal" => ordering.is_eq(),
        "LessThan" => ordering.is_lt(),
        "LessThanEqual" => ordering.is_le(),
        "GreaterThan" => ordering.is_gt(),
        "GreaterThanEqual" => ordering.is_ge(),
        _ => return Err(TemplateFault::Inexact),
    }))
}
