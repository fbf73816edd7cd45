//! Telling our API groups and kinds from others', in text that need not parse.

use std::sync::LazyLock;

use crate::audit::cluster::Rules;
use crate::audit::object::{CoreKind, Family, Finder, KubeadmKind};
use crate::kkp::{self, objects::KINDS, objects::LEGACY_GROUPS};

/// Every group of ours has one of these in it.
static GROUP_PARTS: LazyLock<Finder> = LazyLock::new(|| {
    Finder::new([
        "cluster.x-k8s.io",
        "kubermatic.",
        "kamaji.clastix",
        "k0smotron.io",
        "provisioning.cattle",
        "kubeadm.k8s",
    ])
});

pub(super) fn is_kkp_group(group: &str) -> bool {
    group == kkp::GROUP || LEGACY_GROUPS.contains(&group)
}

/// Whether the API group is KKP's, Cluster API's or a distribution's.
pub fn is_our_group(group: &str) -> bool {
    is_kkp_group(group) || Family::of(group).is_some_and(Family::is_ours)
}

/// Whether the kind is one of Cluster API's, kubeadm's or a distribution's.
pub(super) fn is_our_kind(kind: &str, rules: &Rules) -> bool {
    let is_kubeadms = kind != KubeadmKind::Kubelet.name() && KubeadmKind::NAMES.contains(&kind);
    is_kubeadms
        || CoreKind::NAMES.contains(&kind)
        || rules.kinds.get(kind).is_some()
        || kind == "TenantControlPlane"
}

/// Whether a part of one of our groups' names is in there. It takes a fraction of [`names_our_group`].
pub(super) fn may_name_our_group(bytes: &[u8]) -> bool {
    GROUP_PARTS.is_match(bytes)
}

/// Whether the text has an API version of one of those groups. Definitions of their kinds, labels
/// and RBAC rules do not count.
pub fn names_our_group(text: &str) -> bool {
    groups_named_in(text).next().is_some()
}

pub(super) fn groups_named_in(text: &str) -> impl Iterator<Item = &str> {
    let text = if may_name_our_group(text.as_bytes()) { text } else { "" };
    let documents = text
        .split("\n---")
        .filter(|document| !document.contains("\nkind: CustomResourceDefinition"));
    documents.flat_map(|document| {
        let slashes = document.match_indices('/').map(|(slash, _)| document.split_at(slash));
        slashes
            .filter(|(_, after)| is_api_version(&after[1..]))
            .map(|(before, _)| last_name(before))
            .filter(|group| is_our_group(group))
    })
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '.' || c == '-'
}

fn last_name(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_name).len()..]
}

/// Whether what follows a group's slash is a version or a variable. A label such as
/// `cluster.x-k8s.io/v1beta1: v1beta1` is not.
fn is_api_version(text: &str) -> bool {
    let value = text.trim_start_matches(is_in_name).trim_start_matches('"').strip_prefix(':');
    let is_label =
        value.is_some_and(|value| value.trim_start_matches([' ', '"', '\'']).starts_with("v1"));
    matches!(text.as_bytes(), [b'v', b'0'..=b'9', ..] | [b'{' | b'$' | b'%', ..] | []) && !is_label
}

/// The value of each `kind` in a text.
fn kinds_in(text: &str) -> impl Iterator<Item = &str> {
    static KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new(["kind", "Kind"]));
    KEY.find_iter(text).filter_map(|key| {
        let value = text[key.end()..].trim_start_matches(['"', '\'', ' ']).strip_prefix(':')?;
        value
            .trim_start_matches([' ', '"', '\''])
            .split(|c: char| !c.is_ascii_alphanumeric())
            .next()
    })
}

/// Whether the text has a `kind` that is, or is meant to be, one that describes clusters.
pub(super) fn names_our_kind(text: &str, rules: &Rules) -> bool {
    kinds_in(text).any(|kind| {
        is_our_kind(kind, rules) || KINDS.iter().any(|known| known.eq_ignore_ascii_case(kind))
    })
}
