//! Telling our API groups from others', in text that need not parse.

use crate::audit::object::Family;
use crate::kkp::{self, objects::LEGACY_GROUPS};

pub(super) fn is_kkp_group(group: &str) -> bool {
    group == kkp::GROUP || LEGACY_GROUPS.contains(&group)
}

/// Whether the API group is KKP's, Cluster API's or a distribution's.
pub fn is_our_group(group: &str) -> bool {
    is_kkp_group(group) || Family::of(group).is_some_and(Family::is_ours)
}

/// Whether the text has an API version of one of those groups. Definitions of their kinds, labels
/// and RBAC rules do not count.
pub fn names_our_group(text: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || ".-".contains(c);
    let mut documents =
        text.split("\n---").filter(|it| !it.contains("\nkind: CustomResourceDefinition"));
    documents.any(|document| {
        document.match_indices('/').any(|(slash, _)| {
            let (before, version) = (&document[..slash], &document[slash + 1..]);
            let is_version = matches!(
                version.as_bytes(),
                [b'v', b'0'..=b'9', ..] | [b'{' | b'$' | b'%', ..] | []
            );
            let is_key = || {
                let value = version
                    .trim_start_matches(is_in_name)
                    .trim_start_matches('"')
                    .strip_prefix(':');
                value.is_some_and(|value| {
                    value.trim_start_matches([' ', '"', '\'']).starts_with("v1")
                })
            };
            is_version
                && is_our_group(&before[before.trim_end_matches(is_in_name).len()..])
                && !is_key()
        })
    })
}
