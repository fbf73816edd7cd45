//! Tells what an object is, and types it.

use super::Content;
use crate::kkp::{self, Cluster, Configuration, DefaultTemplate, Seed};
use crate::tree::{Field, Node, Shape};
use crate::{Fault, Faults, Location, Platform, cluster_api};

pub(super) static SHAPE: Shape = Shape::Object(|api_version| match api_version.map(platform_of) {
    Some(Some(Platform::Kkp)) => &kkp::SHAPE,
    Some(Some(Platform::ClusterApi)) => &cluster_api::SHAPE,
    Some(None) => &crate::tree::SCALAR,
    None => &Shape::All,
});

/// Any case will do here, so that a wrong one is reported and not skipped.
fn platform_of(api_version: &str) -> Option<Platform> {
    let group = api_version.split('/').next()?.trim().to_ascii_lowercase();
    if group == kkp::GROUP || kkp::LEGACY_GROUPS.contains(&&*group) {
        return Some(Platform::Kkp);
    }
    cluster_api::is_group(&group).then_some(Platform::ClusterApi)
}

impl Content {
    pub(super) fn read(node: Node, location: &Location) -> Self {
        let (platform, kind) = match identify(node.field()) {
            Ok(Some(found)) => found,
            Ok(None) => return Self::Skipped,
            Err(fault) => return Self::Faulty(fault.into()),
        };
        let (object, name) = (node.field(), node.field().object_name());
        let label = name.as_ref().map_or(kind.to_owned(), |name| format!("{kind} `{name}`"));
        let content = match (platform, kind) {
            (Platform::Kkp, "KubermaticConfiguration") => {
                return Self::Configuration(
                    Configuration::read(object).map(Box::new).map_err(|it| it.within(label)),
                );
            }
            _ if name == Ok("") => {
                return Self::Faulty(object.missing("metadata.name").within(kind).into());
            }
            (Platform::Kkp, "Seed") => {
                Seed::read(object).map(|it| Self::Seed(it.into())).map_err(Faults::from)
            }
            (Platform::Kkp, "Cluster") => Cluster::read(object).map(|it| Self::Cluster(it.into())),
            (Platform::Kkp, _) => Self::template(object),
            (Platform::ClusterApi, _) => cluster_api::Object::read(node, location.clone())
                .map(|it| Self::ClusterApi(it.into()))
                .map_err(Faults::from),
        };
        content.unwrap_or_else(|faults| Self::Faulty(faults.within(label)))
    }

    fn template(object: Field) -> Result<Self, Faults> {
        if DefaultTemplate::is_seed_scoped(object)? {
            return Ok(Self::Template(DefaultTemplate::read(object)?.into(), None));
        }
        let cluster = Cluster::read(object)?;
        Ok(Self::Template(DefaultTemplate::from(&cluster).into(), Some(cluster.into())))
    }
}

/// The platform and kind of an object that we read.
fn identify(object: Field<'_>) -> Result<Option<(Platform, &str)>, Fault> {
    let loosely = |key: &str| {
        let mut entries =
            object.node.entries().iter().filter(|(name, _)| name.eq_ignore_ascii_case(key));
        entries.next_back().and_then(|(_, node)| node.text()).unwrap_or_default()
    };
    let (api_version, kind) = (loosely("apiVersion"), loosely("kind"));
    let platform = platform_of(api_version);
    if kind.ends_with("List") && !api_version.is_empty() {
        // Its items, had it any, would have been read.
        return object.items_at("items").map(|_| None);
    } else if platform.is_none() {
        let is_ours = kkp::KINDS.contains(&kind) || kind == "ClusterClass";
        let has_group = api_version.contains('.') && !api_version.contains(['{', '$']);
        return if is_ours && !has_group {
            Err(object.fault(format_args!("a {kind} needs an `apiVersion` with its group")))
        } else {
            Ok(None)
        };
    }
    object.require("apiVersion")?.cased(&[&api_version.to_ascii_lowercase()])?;
    let kind = object.require("kind")?;
    if platform == Some(Platform::ClusterApi) {
        return Ok(Some((Platform::ClusterApi, kind.text()?)));
    }
    let kind = kind.kind(&kkp::KINDS)?;
    Ok(kkp::KINDS.contains(&kind).then_some((Platform::Kkp, kind)))
}
