//! Tells what an object is, and types it.

use once_cell::sync::Lazy;

use super::Content;
use super::groups::is_kkp_group;
use crate::audit::cluster::Rules;
use crate::audit::object::{self, CoreKind, Family, KubeadmKind, Object};
use crate::kkp::{self, Cluster, Configuration, DefaultTemplate, Seed};
use crate::tree::{self, Field, Node, Shape};
use crate::{Fault, FaultKind, Faults, Location, Source};

pub(crate) const KKP_KINDS: [&str; 4] =
    ["Cluster", "ClusterTemplate", "Seed", "KubermaticConfiguration"];

pub(super) static SHAPE: Shape = Shape::Object(|api_version| {
    static CONFIG_MAP: Lazy<Shape> =
        Lazy::new(|| Shape::keeping(&["metadata.name", "metadata.namespace", "data.*"]));
    match api_version.map(Group::of) {
        Some(Group::Kkp) => &kkp::objects::path::SHAPE,
        Some(Group::Family(Family::Core)) => &CONFIG_MAP,
        Some(Group::Family(family)) if !family.is_bare() => &object::SHAPE,
        Some(Group::Other) => &tree::SCALAR,
        _ => &Shape::All,
    }
});

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Kkp,
    Family(Family),
    Other,
}

impl Group {
    /// Any case will do here, so that a wrong one is reported and not skipped.
    fn of(api_version: &str) -> Self {
        let group = api_version.split('/').next().unwrap_or_default().trim().to_ascii_lowercase();
        match group.as_str() {
            "v1" => Self::Family(Family::Core),
            group if is_kkp_group(group) => Self::Kkp,
            group => {
                Family::of(group).filter(|it| *it != Family::Core).map_or(Self::Other, Self::Family)
            }
        }
    }
}

impl Content {
    pub(super) fn read(node: &Node, location: &Location) -> Self {
        let (group, kind) = match identify(node.field()) {
            Ok(Some(found)) => found,
            Ok(None) => return Self::Skipped,
            Err(fault) => return Self::Faulty(fault.into()),
        };
        let (object, name) = (node.field(), node.field().object_name());
        let within = |faults: Faults| match name {
            Ok(name) if !name.is_empty() => faults.within(format_args!("{kind} `{name}`")),
            _ => faults.within(kind),
        };
        let other = || Object::read(node, location.clone()).map(|it| Self::ClusterApi(it.into()));
        let content = match (group, kind) {
            (Group::Kkp, "KubermaticConfiguration") => {
                return Self::Configuration(
                    Configuration::read(object).map(Box::new).map_err(within),
                );
            }
            (Group::Family(family), _) if !family.is_ours() => Ok(other().unwrap_or(Self::Skipped)),
            (Group::Family(family), _) if family.is_bare() => other().map_err(Faults::from),
            (Group::Family(_), _) if name == Ok("") && !is_our_kind(kind) => Ok(Self::Skipped),
            _ if name == Ok("") => Err(object.missing("metadata.name").into()),
            (Group::Kkp, "Seed") => {
                Seed::read(object).map(|it| Self::Seed(it.into())).map_err(Faults::from)
            }
            (Group::Kkp, "Cluster") => Cluster::read(object).map(|it| Self::Cluster(it.into())),
            (Group::Kkp, _) => Self::template(object),
            _ => other().map_err(Faults::from),
        };
        match (content, &location.source) {
            (Ok(content), _) => content,
            // Its kustomization may supply what it lacks.
            (Err(faults), Source::Unbuilt { .. })
                if faults.iter().all(|it| it.kind == FaultKind::Missing) =>
            {
                Self::Skipped
            }
            (Err(faults), _) => Self::Faulty(within(faults)),
        }
    }

    fn template(object: Field) -> Result<Self, Faults> {
        if DefaultTemplate::is_seed_scoped(object)? {
            return Ok(Self::Template(DefaultTemplate::read(object)?.into(), None));
        }
        let cluster = Cluster::read(object)?;
        Ok(Self::Template(DefaultTemplate::from(&cluster).into(), Some(cluster.into())))
    }
}

/// The group and kind of an object that we read.
fn identify(object: Field<'_>) -> Result<Option<(Group, &str)>, Fault> {
    let loosely = |key: &str| {
        let mut entries =
            object.node.entries().iter().filter(|(name, _)| name.eq_ignore_ascii_case(key));
        entries.next_back().and_then(|(_, node)| node.text()).unwrap_or_default()
    };
    let (api_version, kind) = (loosely("apiVersion"), loosely("kind"));
    let group = Group::of(api_version);
    if kind.ends_with("List") && !api_version.is_empty() {
        // Its items, had it any, would have been read.
        return object.items_at("items").map(|_| None);
    } else if group == Group::Family(Family::Core) && kind == "ConfigMap" {
        return Ok(Some((group, kind)));
    } else if matches!(group, Group::Other | Group::Family(Family::Core)) {
        let is_plain = !api_version.is_empty() && !api_version.contains(['{', '$']);
        let needs_group = match KKP_KINDS.contains(&kind) || kind == "ClusterClass" {
            true => !is_plain || !api_version.contains('.'),
            false => !is_plain && is_our_kind(kind),
        };
        // Selectors and references name kinds too.
        let is_mention = api_version.is_empty()
            && ["path", "name", "group"].iter().any(|key| !loosely(key).is_empty());
        if needs_group && !is_mention {
            return Err(object.fault(format_args!("a {kind} needs an `apiVersion` with its group")));
        }
        return Ok(None);
    }
    object.require("apiVersion")?.cased(&[&api_version.to_ascii_lowercase()])?;
    let kind = object.require("kind")?;
    if group != Group::Kkp {
        return Ok(Some((group, kind.text()?)));
    }
    let kind = kind.kind(&KKP_KINDS)?;
    Ok(KKP_KINDS.contains(&kind).then_some((group, kind)))
}

/// Whether a document of this kind is surely meant for us, whatever its `apiVersion`.
fn is_our_kind(kind: &str) -> bool {
    let is_kubeadms = kind.parse().is_ok_and(|kind: KubeadmKind| kind != KubeadmKind::Kubelet);
    is_kubeadms
        || CoreKind::NAMES.contains(&kind)
        || !kind.is_empty() && Rules::built_in().kinds.get(kind).is_some()
}
