//! The functions of Sprig 3.3 that real ClusterClasses use.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gotmpl::Value as Data;

use super::data::{
    Evaluation, TemplateFault, check_copies, items, list, map, string, strings, text, values,
};
use super::go::{quoted, show};
use super::{pattern, semver};
use crate::Constraint;
use crate::fault::excerpt;

/// Those that compare the items of a list.
pub(super) const COMPARING: [&str; 3] = ["has", "uniq", "sortAlpha"];

pub(super) fn call(name: &str, arguments: &[Data]) -> Evaluation {
    let groups = [of_defaults, of_lists, of_strings, of_conversions, of_patterns];
    for call in groups {
        if let Some(result) = call(name, arguments)? {
            return Ok(result);
        }
    }
    Err(TemplateFault::UnknownFunction(excerpt(name)))
}

fn of_defaults(name: &str, arguments: &[Data]) -> Evaluation<Option<Data>> {
    Ok(Some(match (name, arguments) {
        ("default", [_, given]) if given.is_truthy() => given.clone(),
        ("default", [fallback] | [fallback, _]) => fallback.clone(),
        ("empty", [value]) => Data::Bool(!value.is_truthy()),
        ("coalesce", _) => {
            arguments.iter().find(|value| value.is_truthy()).cloned().unwrap_or(Data::Nil)
        }
        ("any", _) => Data::Bool(arguments.iter().any(Data::is_truthy)),
        ("all", _) => Data::Bool(arguments.iter().all(Data::is_truthy)),
        ("ternary", [yes, no, Data::Bool(is_yes)]) => if *is_yes { yes } else { no }.clone(),
        ("default" | "empty" | "ternary", _) => return Err(TemplateFault::Fails),
        _ => return Ok(None),
    }))
}

fn of_lists(name: &str, arguments: &[Data]) -> Evaluation<Option<Data>> {
    Ok(Some(match (name, arguments) {
        ("list", _) => list(arguments.iter().cloned()),
        ("concat", _) => {
            list(arguments.iter().map(items).collect::<Evaluation<Vec<_>>>()?.concat())
        }
        ("append", [all, item]) => list(items(all)?.iter().chain([item]).cloned()),
        ("has", [_, Data::Nil]) => Data::Bool(false),
        ("has", [item, all]) => {
            Data::Bool(items(all)?.iter().any(|own| identity(own) == identity(item)))
        }
        ("uniq", [all]) => {
            let mut seen = foldhash::HashSet::default();
            list(items(all)?.iter().filter(|item| seen.insert(identity(item))).cloned())
        }
        ("sortAlpha", [all @ Data::List(_)]) => {
            let mut words = words(all);
            words.sort();
            list(words.into_iter().map(text))
        }
        ("join", [separator, all]) => {
            let words = words(all);
            check_copies(words.len(), string(separator)?.len())?;
            text(words.join(string(separator)?))
        }
        ("dict", _) => map(arguments
            .chunks(2)
            .map(|pair| (show(&pair[0]), pair.get(1).cloned().unwrap_or(text(""))))),
        ("hasKey", [Data::Map(entries), key]) => Data::Bool(entries.contains_key(string(key)?)),
        ("hasKey", [Data::Nil, _]) => Data::Bool(false),
        ("append" | "has" | "uniq" | "sortAlpha" | "join" | "hasKey", _) => {
            return Err(TemplateFault::Fails);
        }
        _ => return Ok(None),
    }))
}

fn of_strings(name: &str, arguments: &[Data]) -> Evaluation<Option<Data>> {
    let ascii = || {
        strings(arguments)
            .and_then(|[all]| Some(all).filter(|all| all.is_ascii()).ok_or(TemplateFault::Inexact))
    };
    let result = match name {
        "trim" => strings(arguments).map(|[all]| text(all.trim())),
        "trimPrefix" => {
            strings(arguments).map(|[prefix, all]| text(all.strip_prefix(prefix).unwrap_or(all)))
        }
        "trimSuffix" => {
            strings(arguments).map(|[suffix, all]| text(all.strip_suffix(suffix).unwrap_or(all)))
        }
        "upper" => ascii().map(|all| text(all.to_ascii_uppercase())),
        "lower" => ascii().map(|all| text(all.to_ascii_lowercase())),
        "contains" => strings(arguments).map(|[part, all]| Data::Bool(all.contains(part))),
        "hasPrefix" => strings(arguments).map(|[prefix, all]| Data::Bool(all.starts_with(prefix))),
        "hasSuffix" => strings(arguments).map(|[suffix, all]| Data::Bool(all.ends_with(suffix))),
        "replace" => {
            strings(arguments).and_then(|[old, new, all]| replace(all, old, new)).map(text)
        }
        "indent" => indent(arguments).map(text),
        "nindent" => indent(arguments).map(|indented| text(format!("\n{indented}"))),
        "splitList" => strings(arguments).map(|[separator, all]| list(split(all, separator))),
        "split" => strings(arguments).map(|[separator, all]| {
            map((0..).map(|place| format!("_{place}")).zip(split(all, separator)))
        }),
        _ => return Ok(None),
    };
    result.map(Some)
}

fn of_conversions(name: &str, arguments: &[Data]) -> Evaluation<Option<Data>> {
    let each = |quote: fn(&str) -> Evaluation<String>| {
        let words = words(&list(arguments.iter().cloned()));
        Ok(text(words.iter().map(|word| quote(word)).collect::<Evaluation<Vec<_>>>()?.join(" ")))
    };
    let result = match name {
        "quote" => each(quoted),
        "squote" => each(|word| Ok(format!("'{word}'"))),
        "toString" => values(arguments).map(|[value]| text(show(value))),
        "toJson" => values(arguments)
            .and_then(|[value]| to_json(value))
            .map(|json| text(escape_html(&json.to_string()))),
        "int" => values(arguments).and_then(|[value]| to_int(value)).map(Data::Int),
        "b64enc" => strings(arguments).map(|[plain]| text(BASE64_STANDARD.encode(plain))),
        "b64dec" => strings(arguments).and_then(|[encoded]| {
            let bytes = BASE64_STANDARD.decode(encoded).or(Err(TemplateFault::Inexact))?;
            String::from_utf8(bytes).map(text).or(Err(TemplateFault::Inexact))
        }),
        _ => return Ok(None),
    };
    result.map(Some)
}

fn of_patterns(name: &str, arguments: &[Data]) -> Evaluation<Option<Data>> {
    Ok(Some(match name {
        "semver" => strings(arguments).and_then(|[written]| semver::new(written))?,
        "semverCompare" => {
            let [constraint, version] = strings(arguments)?;
            let constraint: Constraint = constraint.parse().or(Err(TemplateFault::Fails))?;
            Data::Bool(constraint.matches(&semver::parse(version)?))
        }
        "regexMatch" => {
            let [pattern, all] = strings(arguments)?;
            Data::Bool(pattern::compile(pattern, all)?.is_match(all))
        }
        "regexReplaceAll" => {
            let [pattern, all, new] = strings(arguments)?;
            check_copies(all.len() + 1, new.len())?;
            text(pattern::compile(pattern, all)?.replace_all(all, new))
        }
        _ => return Ok(None),
    }))
}

/// Equal just where Go's `reflect.DeepEqual` holds, to which 3 and 3.0 differ.
fn identity(value: &Data) -> String {
    format!("{value:?}")
}

/// Each item as text, or else the value itself. What is missing is left out.
fn words(value: &Data) -> Vec<String> {
    let all = items(value).unwrap_or(std::slice::from_ref(value));
    all.iter().filter(|item| **item != Data::Nil).map(show).collect()
}

/// As Go's, which gives no empty ends for an empty separator.
fn split<'a>(all: &'a str, separator: &'a str) -> impl Iterator<Item = Data> + use<'a> {
    all.split(separator).filter(|part| !part.is_empty() || !separator.is_empty()).map(text)
}

fn replace(all: &str, old: &str, new: &str) -> Evaluation<String> {
    check_copies(all.matches(old).count(), new.len()).map(|()| all.replace(old, new))
}

fn indent(arguments: &[Data]) -> Evaluation<String> {
    let [Data::Int(width @ 0..1024), all] = values(arguments)? else {
        return Err(TemplateFault::Fails);
    };
    let padding = " ".repeat(*width as usize);
    Ok(padding.clone() + &replace(string(all)?, "\n", &format!("\n{padding}"))?)
}

/// Go reads `010` as eight, and more besides, so only plain numbers and plain words are taken.
fn to_int(value: &Data) -> Evaluation<i64> {
    match value {
        Data::Int(number) => Ok(*number),
        Data::Uint(number) => Ok(*number as i64),
        Data::Float(number) if number.abs() < 1e15 => Ok(*number as i64),
        Data::Nil | Data::Bool(_) => Ok(value.is_truthy().into()),
        Data::String(word) if word.chars().all(char::is_alphabetic) => Ok(0),
        Data::String(word) => word
            .parse()
            .ok()
            .filter(|number: &i64| number.to_string() == **word)
            .ok_or(TemplateFault::Inexact),
        _ => Err(TemplateFault::Inexact),
    }
}

fn to_json(value: &Data) -> Evaluation<serde_json::Value> {
    Ok(match value {
        Data::Nil => ().into(),
        Data::Bool(flag) => (*flag).into(),
        Data::Int(number) => (*number).into(),
        Data::Uint(number) => (*number).into(),
        Data::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            (*number as i64).into()
        }
        Data::Float(number) if (1e-4..1e15).contains(&number.abs()) => (*number).into(),
        Data::String(text) => (**text).into(),
        Data::List(items) => items.iter().map(to_json).collect::<Evaluation<_>>()?,
        Data::Map(entries) if semver::of(value).is_none() => entries
            .iter()
            .map(|(key, value)| Ok((&**key, to_json(value)?)))
            .collect::<Evaluation<_>>()?,
        _ => return Err(TemplateFault::Inexact),
    })
}

/// Go's JSON is safe to put into a page.
fn escape_html(json: &str) -> String {
    let escape = |c: char| match c {
        '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    json.chars().map(escape).collect()
}
