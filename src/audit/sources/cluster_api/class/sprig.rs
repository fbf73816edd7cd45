//! The functions of Sprig 3.3 that real ClusterClasses use.

use std::sync::Arc;

use gotmpl::{Result, TemplateError, Value};
use regex_lite::RegexBuilder;

use crate::{Constraint, Version};

/// The most bytes, or items, that a function may return.
pub(super) const MAX_SIZE: usize = 64 * 1024;

type Function = fn(&[Value]) -> Result<Value>;

pub(super) const FUNCTIONS: &[(&str, Function)] = &[
    ("semverCompare", |args| {
        let [constraint, version] = texts(args)?;
        let constraint: Constraint = constraint.parse().map_err(failure)?;
        Ok(Value::Bool(constraint.matches(&version.parse().map_err(failure)?)))
    }),
    ("semver", |args| {
        let [written] = texts(args)?;
        let version: Version = written.parse().map_err(failure)?;
        let ((major, minor), patch) = (version.minor().numbers(), version.patch());
        let numbers = [("Major", major), ("Minor", minor), ("Patch", patch)];
        Ok(map(numbers.map(|(key, number)| (key, Value::Int(number as i64)))))
    }),
    ("default", |args| match args {
        [_, given] if given.is_truthy() => Ok(given.clone()),
        [fallback] | [fallback, _] => Ok(fallback.clone()),
        _ => Err(miscounted()),
    }),
    ("empty", |args| values(args).map(|[value]| Value::Bool(!value.is_truthy()))),
    ("coalesce", |args| Ok(args.iter().find(|it| it.is_truthy()).cloned().unwrap_or(Value::Nil))),
    ("any", |args| Ok(Value::Bool(args.iter().any(Value::is_truthy)))),
    ("all", |args| Ok(Value::Bool(args.iter().all(Value::is_truthy)))),
    ("ternary", |args| match args {
        [yes, no, Value::Bool(is_yes)] => Ok(if *is_yes { yes } else { no }.clone()),
        _ => Err(failure("expected two values and a boolean")),
    }),
    ("list", |args| Ok(Value::List(args.into()))),
    ("concat", |args| {
        Ok(Value::List(args.iter().map(items).collect::<Result<Vec<_>>>()?.concat().into()))
    }),
    ("append", |args| {
        values(args).and_then(|[list, item]| {
            Ok(Value::List(items(list)?.iter().chain([item]).cloned().collect()))
        })
    }),
    ("has", |args| match values(args)? {
        [_, Value::Nil] => Ok(Value::Bool(false)),
        [item, list] => Ok(Value::Bool(items(list)?.contains(item))),
    }),
    ("uniq", |args| {
        let all = items(&values::<1>(args)?[0])?;
        let mut seen = std::collections::HashSet::new();
        Ok(Value::List(
            all.iter()
                .filter(|item| seen.insert((item.type_name(), item.to_string())))
                .cloned()
                .collect(),
        ))
    }),
    ("sortAlpha", |args| {
        let mut words = words(&values::<1>(args)?[0]);
        words.sort();
        Ok(Value::List(words.into_iter().map(text).collect()))
    }),
    ("join", |args| {
        let [separator, list] = values(args)?;
        let (words, separator) = (words(list), string(separator)?);
        within(words.len(), separator.len()).map(|()| text(words.join(separator)))
    }),
    ("splitList", |args| {
        texts(args).map(|[separator, all]| Value::List(split(all, separator).map(text).collect()))
    }),
    ("split", |args| {
        let [separator, all] = texts(args)?;
        Ok(map(split(all, separator)
            .enumerate()
            .map(|(index, part)| (format!("_{index}"), text(part)))))
    }),
    ("dict", |args| {
        Ok(map(args
            .chunks(2)
            .map(|pair| (pair[0].to_string(), pair.get(1).cloned().unwrap_or(text(""))))))
    }),
    ("hasKey", |args| match values(args)? {
        [Value::Map(entries), key] => Ok(Value::Bool(entries.contains_key(string(key)?))),
        [Value::Nil, _] => Ok(Value::Bool(false)),
        _ => Err(failure("expected a map")),
    }),
    ("trim", |args| texts(args).map(|[all]| text(all.trim()))),
    ("trimPrefix", |args| {
        texts(args).map(|[prefix, all]| text(all.strip_prefix(prefix).unwrap_or(all)))
    }),
    ("trimSuffix", |args| {
        texts(args).map(|[suffix, all]| text(all.strip_suffix(suffix).unwrap_or(all)))
    }),
    ("upper", |args| texts(args).map(|[all]| text(all.to_uppercase()))),
    ("lower", |args| texts(args).map(|[all]| text(all.to_lowercase()))),
    ("contains", |args| texts(args).map(|[part, all]| Value::Bool(all.contains(part)))),
    ("hasPrefix", |args| texts(args).map(|[prefix, all]| Value::Bool(all.starts_with(prefix)))),
    ("hasSuffix", |args| texts(args).map(|[suffix, all]| Value::Bool(all.ends_with(suffix)))),
    ("replace", |args| texts(args).and_then(|[old, new, all]| replace(all, old, new))),
    ("indent", |args| indent(args, "")),
    ("nindent", |args| indent(args, "\n")),
    ("quote", |args| Ok(quoted(args, |word| serde_json::Value::from(word).to_string()))),
    ("squote", |args| Ok(quoted(args, |word| format!("'{word}'")))),
    ("toString", |args| values(args).map(|[value]| text(value.to_string()))),
    ("toJson", |args| values(args).map(|[value]| text(json(value).to_string()))),
    ("int", |args| {
        let [value] = values(args)?;
        let number = value.as_float().or(value.as_str().and_then(|it| it.parse().ok()));
        Ok(Value::Int(number.unwrap_or(f64::from(*value == Value::Bool(true))) as i64))
    }),
    ("regexMatch", |args| {
        texts(args)
            .map(|[pattern, all]| Value::Bool(regex(pattern).is_ok_and(|it| it.is_match(all))))
    }),
    ("regexReplaceAll", |args| {
        let [pattern, all, new] = texts(args)?;
        within(all.len() + 1, new.len())?;
        Ok(text(regex(pattern)?.replace_all(all, new)))
    }),
];

pub(super) fn failure(problem: impl ToString) -> TemplateError {
    TemplateError::Exec(problem.to_string())
}

pub(super) fn text(text: impl AsRef<str>) -> Value {
    Value::String(text.as_ref().into())
}

pub(super) fn map<K: AsRef<str>>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
    Value::Map(Arc::new(
        entries.into_iter().map(|(key, value)| (key.as_ref().into(), value)).collect(),
    ))
}

fn miscounted() -> TemplateError {
    failure("wrong number of arguments")
}

fn values<const N: usize>(args: &[Value]) -> Result<&[Value; N]> {
    args.try_into().map_err(|_| miscounted())
}

fn string(value: &Value) -> Result<&str> {
    value.as_str().ok_or_else(|| failure("expected a string"))
}

fn texts<const N: usize>(args: &[Value]) -> Result<[&str; N]> {
    args.iter().map(string).collect::<Result<Vec<_>>>()?.try_into().map_err(|_| miscounted())
}

fn items(list: &Value) -> Result<&[Value]> {
    let Value::List(items) = list else { return Err(failure("expected a list")) };
    Ok(items)
}

/// Each item as text, or else the value itself. Nil is left out.
fn words(list: &Value) -> Vec<String> {
    let all = items(list).unwrap_or(std::slice::from_ref(list));
    all.iter().filter(|it| **it != Value::Nil).map(Value::to_string).collect()
}

fn quoted(args: &[Value], quote: fn(String) -> String) -> Value {
    text(Vec::from_iter(words(&Value::List(args.into())).into_iter().map(quote)).join(" "))
}

/// As Go's, which gives no empty ends for an empty separator.
fn split<'a>(all: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    all.split(separator).filter(|part| !part.is_empty() || !separator.is_empty())
}

/// Refuses, before it is built, a result that has `count` copies of something.
fn within(count: usize, size: usize) -> Result<()> {
    if count.saturating_mul(size) > 16 * MAX_SIZE {
        Err(failure("the result is too large"))
    } else {
        Ok(())
    }
}

fn replace(all: &str, old: &str, new: &str) -> Result<Value> {
    within(all.matches(old).count(), new.len()).map(|()| text(all.replace(old, new)))
}

fn indent(args: &[Value], lead: &str) -> Result<Value> {
    let [Value::Int(width @ 0..1024), all] = values(args)? else {
        return Err(failure("expected a width"));
    };
    let pad = " ".repeat(*width as usize);
    Ok(text(format!("{lead}{pad}{}", replace(string(all)?, "\n", &format!("\n{pad}"))?)))
}

fn regex(pattern: &str) -> Result<regex_lite::Regex> {
    RegexBuilder::new(pattern).size_limit(MAX_SIZE).build().map_err(failure)
}

fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            (*number as i64).into()
        }
        Value::Float(number) => (*number).into(),
        Value::List(items) => items.iter().map(json).collect(),
        Value::Map(entries) => entries.iter().map(|(key, value)| (&**key, json(value))).collect(),
        other => other.as_str().into(),
    }
}
