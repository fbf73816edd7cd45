//! Tells what an object is, and types it.

use super::document::Content;
use super::groups::{is_kkp_group, is_our_kind};
use super::kustomization::{may_patch, patches_our_kinds};
use crate::audit::object::{self, CoreKind, Family, Location, Object, Source};
use crate::audit::options::Options;
use crate::kkp::objects::KINDS;
use crate::kkp::{self, Cluster, Configuration, DefaultTemplate, Seed};
use crate::tree::{self, Field, Node, Shape};
use crate::{Fault, FaultKind, Faults};

pub(super) static SHAPE: Shape = Shape::Object(|api_version| match api_version.map(ApiGroup::of) {
    Some(ApiGroup::Kkp) => &kkp::objects::path::SHAPE,
    Some(ApiGroup::Family(family)) if family.is_bare() => &Shape::All,
    Some(ApiGroup::Definitions) => &tree::SCALAR,
    Some(ApiGroup::Family(_)) => &object::SHAPE,
    Some(ApiGroup::Other) | None => &Shape::All,
});

#[derive(Clone, Copy, PartialEq)]
enum ApiGroup {
    Kkp,
    Family(Family),
    /// CustomResourceDefinitions, which are large and never matter.
    Definitions,
    Other,
}

impl ApiGroup {
    /// Any case will do here, so that a wrong one is reported and not skipped.
    fn of(api_version: &str) -> Self {
        let group = api_version.split('/').next().unwrap_or_default().trim().to_ascii_lowercase();
        match group.as_str() {
            "v1" => Self::Family(Family::Core),
            "apiextensions.k8s.io" => Self::Definitions,
            "" => Self::Other,
            group if is_kkp_group(group) => Self::Kkp,
            group => Family::of(group).map_or(Self::Other, Self::Family),
        }
    }
}

impl Content {
    pub(super) fn read(node: &Node, location: &Location, options: &Options) -> Self {
        let (group, kind) = match identify(node.field(), options) {
            Ok(Some(found)) => found,
            Ok(None) => return Self::of_other_kind(node, location, options),
            Err(fault) => return Self::Faulty(fault.into()),
        };
        let name_faults = |faults: Faults| match node.field().object_name() {
            Ok(name) if !name.is_empty() => faults.within(format_args!("{kind} `{name}`")),
            _ => faults.within(kind),
        };
        let content = match group {
            ApiGroup::Kkp if kind == "KubermaticConfiguration" => {
                return Self::Configuration(
                    Configuration::read(node.field()).map(Box::new).map_err(name_faults),
                );
            }
            ApiGroup::Family(family) => {
                Self::of_family(family, kind, node, location, options).map_err(Faults::from)
            }
            _ => Self::of_kkp(kind, node.field()),
        };
        content.unwrap_or_else(|faults| {
            // Its kustomization may supply what it lacks.
            let is_fragment = matches!(location.source, Source::Unbuilt { .. })
                && faults.iter().all(|fault| fault.kind == FaultKind::Missing);
            if is_fragment { Self::Skipped } else { Self::Faulty(name_faults(faults)) }
        })
    }

    fn of_kkp(kind: &str, object: Field) -> Result<Self, Faults> {
        if object.object_name() == Ok("") {
            return Err(object.missing("metadata.name").into());
        }
        Ok(match kind {
            "Seed" => Self::Seed(Seed::read(object)?.into()),
            "Cluster" => Self::Cluster(Cluster::read(object)?.into()),
            _ if DefaultTemplate::is_seed_scoped(object)? => {
                Self::Template(DefaultTemplate::read(object)?.into(), None)
            }
            _ => {
                let cluster = Cluster::read(object)?;
                Self::Template(DefaultTemplate::from(&cluster).into(), Some(cluster.into()))
            }
        })
    }

    fn of_family(
        family: Family,
        kind: &str,
        node: &Node,
        location: &Location,
        options: &Options,
    ) -> Result<Self, Fault> {
        let read =
            || Object::read(node, location.clone()).map(|object| Self::ClusterApi(object.into()));
        if !family.is_ours() {
            Ok(read().unwrap_or(Self::Skipped))
        } else if family.is_bare() || node.field().object_name() != Ok("") {
            read()
        } else if is_our_kind(kind, options.cluster_api_rules()) {
            Err(node.field().missing("metadata.name"))
        } else {
            Ok(Self::Skipped)
        }
    }

    /// What describes no cluster may still patch one, or install a CCM.
    fn of_other_kind(node: &Node, location: &Location, options: &Options) -> Self {
        let group = node
            .child("apiVersion")
            .and_then(Node::text)
            .and_then(|version| version.split('/').next());
        let object = group
            .filter(|group| may_patch(group))
            .and_then(|_| Object::read(node, location.clone()).ok());
        match object.filter(|object| patches_our_kinds(object, options.cluster_api_rules())) {
            Some(object) => Self::NotRendered {
                folder: object.name.as_str().into(),
                cause: format!(
                    "{object} patches them with patches of its own, which were not applied"
                )
                .into(),
                remedy: "pipe in what it builds, as with `flux build` or `argocd app manifests`"
                    .into(),
            },
            None if options.cluster_api_rules().catalog.bears_on_installs(node) => {
                Self::Other(Object::of_any(node, location.clone()).into())
            }
            None => Self::Skipped,
        }
    }
}

/// The text at a key in any case.
fn loosely<'a>(object: Field<'a>, key: &str) -> &'a str {
    let entry = object.node.entries().iter().rfind(|(name, _)| name.eq_ignore_ascii_case(key));
    entry.and_then(|(_, node)| node.text()).unwrap_or_default()
}

/// The group and kind of an object that may describe a cluster.
fn identify<'a>(
    object: Field<'a>,
    options: &Options,
) -> Result<Option<(ApiGroup, &'a str)>, Fault> {
    let api_version = loosely(object, "apiVersion");
    let kind = loosely(object, "kind");
    let group = ApiGroup::of(api_version);
    if kind.ends_with("List") && !api_version.is_empty() {
        // Its items, had it any, would have been read.
        return object.items_at("items").map(|_| None);
    }
    match group {
        ApiGroup::Family(Family::Core) if kind == "ConfigMap" => return Ok(Some((group, kind))),
        ApiGroup::Other | ApiGroup::Definitions | ApiGroup::Family(Family::Core) => {
            return refuse_if_group_is_missing(object, api_version, kind, options).map(|()| None);
        }
        _ => {}
    }
    object.require("apiVersion")?.cased(&[&api_version.to_ascii_lowercase()])?;
    let kind = object.require("kind")?;
    if group != ApiGroup::Kkp {
        return Ok(Some((group, kind.text()?)));
    }
    let kind = kind.kind(&KINDS)?;
    Ok(KINDS.contains(&kind).then_some((group, kind)))
}

/// One of our kinds with no group would be skipped, and so hide a cluster.
fn refuse_if_group_is_missing(
    object: Field,
    api_version: &str,
    kind: &str,
    options: &Options,
) -> Result<(), Fault> {
    let is_literal = !api_version.is_empty() && !api_version.contains(['{', '$']);
    let needs_group = if KINDS.contains(&kind) || kind == CoreKind::ClusterClass.name() {
        !is_literal || !api_version.contains('.')
    } else {
        !is_literal && !kind.is_empty() && is_our_kind(kind, options.cluster_api_rules())
    };
    // Selectors and references name kinds too.
    let is_mention = api_version.is_empty()
        && ["path", "name", "group"].iter().any(|key| !loosely(object, key).is_empty());
    if needs_group && !is_mention {
        return Err(object.fault(format_args!("a {kind} needs an `apiVersion` with its group")));
    }
    Ok(())
}
