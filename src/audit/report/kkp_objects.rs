//! What KKP's objects come to where the input has several of a kind or a name.

use std::hash::{BuildHasher, Hash, RandomState};

use foldhash::HashMap;

use crate::audit::object::Subject;
use crate::audit::object::drop_twins;
use crate::audit::options::Options;
use crate::kkp::{Cluster, ClusterKind, Configuration, DefaultTemplate, Engine, Seed};
use crate::{Fault, FaultKind, InputError, Location};

/// An object, with where it is in the input.
pub(super) struct Positioned<'a, T> {
    pub position: usize,
    pub location: &'a Location,
    pub object: &'a T,
}

/// The engine, and the object that says most about it.
pub(super) fn configure(
    configurations: &[Positioned<Configuration>],
    seeds: &[Positioned<Seed>],
    options: &Options,
) -> Result<(Engine, Subject), InputError> {
    let mut merged = configurations.first().map_or_default(|first| first.object.clone());
    for Positioned { location, object, .. } in configurations {
        merged.merge(object).map_err(|fault| location.error(fault))?;
    }
    // While KKP is being upgraded, the Seeds that lag still decide as they did.
    let versioned = seeds.iter().filter(|seed| seed.object.kkp_version.is_some());
    let oldest_seed = versioned.min_by_key(|seed| &seed.object.kkp_version);
    let subject = match (configurations.first(), oldest_seed) {
        (Some(first), _) => {
            Subject::new("KubermaticConfiguration", &first.object.name, first.location)
        }
        (None, Some(seed)) => Subject::new("Seed", &seed.object.name, seed.location),
        (None, None) => Subject::new("KKP", "installation", &Location::default()),
    };
    let version = merged
        .kkp_version
        .as_ref()
        .or(oldest_seed.and_then(|seed| seed.object.kkp_version.as_ref()));
    let release =
        options.release_for(version).map_err(|why| subject.location.error(Fault::invalid(why)))?;
    let engine = Engine::new(options.kkp_rules().clone(), release, &merged.spec.versions);
    Ok((engine.map_err(|why| subject.location.error(Fault::new(FaultKind::Limit, why)))?, subject))
}

/// What makes two of KKP's objects the same one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Identity<'a> {
    kind: ClusterKind,
    name: &'a str,
    /// A manifest and the stored object of its name are two things.
    is_manifest: bool,
}

impl<'a> Identity<'a> {
    pub fn of_cluster(cluster: &'a Cluster) -> Self {
        Self { kind: cluster.kind, name: &cluster.name, is_manifest: cluster.is_new() }
    }

    pub fn of_template(template: &'a DefaultTemplate) -> Self {
        Self { kind: ClusterKind::ClusterTemplate, name: &template.name, is_manifest: false }
    }
}

/// Drops each object that is given twice unchanged, and gives an error for each that differs from
/// another of its name. Manifests in different files may differ, as flavours of one cluster do.
pub(super) fn settle_namesakes<'a, T: Hash>(
    objects: &mut Vec<Positioned<'a, T>>,
    identity: fn(&'a T) -> Identity<'a>,
) -> Vec<InputError> {
    let hasher = RandomState::new();
    drop_twins(
        objects,
        |placed| identity(placed.object),
        |placed| vec![hasher.hash_one(placed.object)],
    );

    let mut first_places = HashMap::default();
    let mut errors = Vec::new();
    for &Positioned { location, object, .. } in objects.iter() {
        let identity @ Identity { kind, name, is_manifest } = identity(object);
        if let Some(first) =
            first_places.insert((identity, is_manifest.then_some(&location.source)), location)
        {
            let problem =
                format!("{kind} `{name}` is given twice, and differs from the one at {first}");
            errors.push(location.error(Fault::new(FaultKind::Conflict, problem)));
        }
    }
    errors
}
