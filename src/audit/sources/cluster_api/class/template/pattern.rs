//! Regular expressions, as far as Go's dialect and ours mean the same.

use std::sync::LazyLock;

use regex_lite::{Regex, RegexBuilder};

use super::data::{Evaluation, TemplateFault};

/// Go refuses more repetitions than this, nested ones multiplied.
const MAX_REPEATS: u64 = 1000;

const MAX_COMPILED_BYTES: usize = 256 * 1024;

/// The syntax that both have: each atom, perhaps with one repetition, between groups and anchors.
static COMMON_SYNTAX: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let escape = r"\\[dDwWsSnrt!-/:;=?@\[-`{-~]";
    let class = format!(r"\[\^?(?:\[:[a-z]+:\]|{escape}|[ -Z^-~])+\]");
    let atom = format!(r"(?:{escape}|{class}|[ !-#%-'),-\->@-Z_-z~.]|/)");
    let repetition = r"(?:(?:[*+?]|\{[0-9]+(?:,[0-9]*)?\})\??)?";
    let other = r"\((?:\?[ims]*:|\?[ims]+\)|\?P<\w+>)?|[|^$]|\\[bBAz]";
    Regex::new(&format!("^(?:{atom}{repetition}|{other})*$")).ok()
});

pub(super) fn compile(pattern: &str, subject: &str) -> Evaluation<Regex> {
    let is_common = COMMON_SYNTAX.as_ref().is_some_and(|syntax| syntax.is_match(pattern))
        && !["&&", "--", "~~"].iter().any(|set_operator| pattern.contains(set_operator));
    // They fold case and count white space alike only here.
    let is_plain = subject.is_ascii() && !subject.contains('\u{b}');
    if !is_common || !is_plain || repeats(pattern) > MAX_REPEATS {
        return Err(TemplateFault::Inexact);
    }
    RegexBuilder::new(pattern)
        .size_limit(MAX_COMPILED_BYTES)
        .build()
        .or(Err(TemplateFault::Inexact))
}

/// At least as many repetitions as Go counts.
fn repeats(pattern: &str) -> u64 {
    let counts = pattern.split('{').skip(1).filter_map(|rest| {
        let bounds = rest.split_once('}')?.0.split(',');
        bounds.filter_map(|bound| bound.parse::<u64>().ok()).max()
    });
    let may_be_nested = pattern.contains("){");
    counts.fold(
        1,
        |all, count| if may_be_nested { all.saturating_mul(count.max(1)) } else { all.max(count) },
    )
}
