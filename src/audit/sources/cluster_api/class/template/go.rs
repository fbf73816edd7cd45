//! The functions of Go's own `text/template`, and how Go prints a value.

use std::cmp::Ordering;

use gotmpl::Value as Data;

use super::data::{Evaluation, TemplateFault, check_copies, size, string, text, values};
use super::semver;

/// `None` if Go has no such function, or we lack it.
pub(super) fn call(name: &str, arguments: &[Data]) -> Option<Evaluation> {
    let ordered = |test: fn(Ordering) -> bool| {
        let [left, right] = values(arguments)?;
        Ok(Data::Bool(test(compare(left, right)?)))
    };
    Some(match name {
        "not" => values(arguments).map(|[value]| Data::Bool(!value.is_truthy())),
        "eq" => equals_any(arguments).map(Data::Bool),
        "ne" => values::<2>(arguments)
            .and_then(|both| equals_any(both))
            .map(|is_equal| Data::Bool(!is_equal)),
        "lt" => ordered(Ordering::is_lt),
        "le" => ordered(Ordering::is_le),
        "gt" => ordered(Ordering::is_gt),
        "ge" => ordered(Ordering::is_ge),
        "len" => values(arguments).and_then(|[value]| length(value)),
        "index" => index(arguments),
        "print" => Ok(text(print(arguments))),
        "println" => Ok(text(arguments.iter().map(show).collect::<Vec<_>>().join(" ") + "\n")),
        "printf" => printf(arguments),
        _ => return None,
    })
}

/// Whether the first equals any other. What is missing equals only what is missing too.
fn equals_any(arguments: &[Data]) -> Evaluation<bool> {
    let (first, others @ [_, ..]) = arguments.split_first().ok_or(TemplateFault::Fails)? else {
        return Err(TemplateFault::Fails);
    };
    for other in others {
        let is_equal = match (first, other) {
            (Data::Nil, _) | (_, Data::Nil) | (Data::Bool(_), Data::Bool(_)) => first == other,
            _ => compare(first, other)?.is_eq(),
        };
        if is_equal {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Go compares no integer with a floating-point number.
fn compare(left: &Data, right: &Data) -> Evaluation<Ordering> {
    let whole = |value: &Data| match *value {
        Data::Int(number) => Ok(i128::from(number)),
        Data::Uint(number) => Ok(i128::from(number)),
        _ => Err(TemplateFault::Fails),
    };
    match (left, right) {
        (Data::String(left), Data::String(right)) => Ok(left.cmp(right)),
        (Data::Float(left), Data::Float(right)) => {
            left.partial_cmp(right).ok_or(TemplateFault::Inexact)
        }
        _ => Ok(whole(left)?.cmp(&whole(right)?)),
    }
}

fn length(value: &Data) -> Evaluation {
    let length = value.len().filter(|_| semver::of(value).is_none()).ok_or(TemplateFault::Fails)?;
    Ok(Data::Int(length as i64))
}

fn index(arguments: &[Data]) -> Evaluation {
    let (collection, keys) = arguments.split_first().ok_or(TemplateFault::Fails)?;
    keys.iter().try_fold(collection.clone(), |collection, key| match (&collection, key) {
        (Data::Map(entries), Data::String(key)) if semver::of(&collection).is_none() => {
            Ok(entries.get(key).cloned().unwrap_or(Data::Nil))
        }
        (Data::List(items), Data::Int(place)) => {
            items.get(*place as usize).cloned().ok_or(TemplateFault::Fails)
        }
        _ => Err(TemplateFault::Fails),
    })
}

/// A space goes between two operands of which neither is a string.
fn print(arguments: &[Data]) -> String {
    let mut printed = String::new();
    for (place, argument) in arguments.iter().enumerate() {
        if place > 0 && argument.as_str().or(arguments[place - 1].as_str()).is_none() {
            printed.push(' ');
        }
        printed += &show(argument);
    }
    printed
}

/// The plain verbs, each with a value of its own type, and `%.2f` and `%02d`.
fn printf(arguments: &[Data]) -> Evaluation {
    let (format, operands) = arguments.split_first().ok_or(TemplateFault::Fails)?;
    check_copies(1, operands.iter().map(size).sum::<Evaluation<_>>()?)?;
    let mut operands = operands.iter();
    let mut rest = string(format)?;
    let mut printed = String::new();
    while let Some((plain, directive)) = rest.split_once('%') {
        let end = directive
            .find(|c: char| c.is_ascii_alphabetic() || c == '%')
            .ok_or(TemplateFault::Inexact)?;
        let verb;
        (verb, rest) = directive.split_at(end + 1);
        printed += plain;
        printed += &if verb == "%" {
            "%".into()
        } else {
            formatted(verb, operands.next().ok_or(TemplateFault::Inexact)?)?
        };
    }
    if operands.next().is_some() { Err(TemplateFault::Inexact) } else { Ok(text(printed + rest)) }
}

fn formatted(verb: &str, value: &Data) -> Evaluation<String> {
    Ok(match (verb.as_bytes(), value) {
        (b"v", _)
        | (b"s", Data::String(_))
        | (b"d", Data::Int(_) | Data::Uint(_))
        | (b"t", Data::Bool(_)) => show(value),
        (b"s", _) if semver::of(value).is_some() => show(value),
        (b"s" | b"d", Data::Float(_)) => format!("%!{verb}(float64={})", show(value)),
        (b"q", Data::String(text)) => quoted(text)?,
        (b"f", Data::Float(number)) => format!("{number:.6}"),
        ([b'.', digits @ b'0'..=b'9', b'f'], Data::Float(number)) => {
            format!("{number:.*}", usize::from(digits - b'0'))
        }
        ([b'0', width @ b'1'..=b'9', b'd'], Data::Int(number)) => {
            format!("{:01$}", number, usize::from(width - b'0'))
        }
        _ => return Err(TemplateFault::Inexact),
    })
}

/// As `%q`, for the text on which Go and JSON agree.
pub(super) fn quoted(text: &str) -> Evaluation<String> {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t' | b'\r'));
    if is_plain {
        Ok(serde_json::Value::from(text).to_string())
    } else {
        Err(TemplateFault::Inexact)
    }
}

/// As `%v`.
pub(super) fn show(value: &Data) -> String {
    match (value, semver::of(value)) {
        (_, Some(version)) => semver::show(version),
        (Data::Float(number), _) => show_float(*number),
        (Data::List(items), _) => {
            format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(" "))
        }
        (Data::Map(entries), _) => {
            let entries: Vec<_> =
                entries.iter().map(|(key, value)| format!("{key}:{}", show(value))).collect();
            format!("map[{}]", entries.join(" "))
        }
        _ => value.to_string(),
    }
}

/// A million prints as `1e+06`.
fn show_float(number: f64) -> String {
    let scientific = format!("{number:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse::<i32>().unwrap_or_default() {
        -4..6 => number.to_string(),
        exponent => format!("{digits}e{exponent:+03}"),
    }
}
