//! What KKP's objects come to where the input has several of a kind or a name.

use foldhash::HashMap;

use super::{Options, Subject};
use crate::kkp::{Configuration, Engine, Seed};
use crate::{Fault, FaultKind, InputError, Location};

/// An object, with where it is in the input.
pub(super) struct Placed<'a, T> {
    pub position: usize,
    pub location: &'a Location,
    pub object: &'a T,
}

/// The engine, and the object that says most about it.
pub(super) fn configure(
    configurations: &[Placed<Configuration>],
    seeds: &[Placed<Seed>],
    options: &Options,
) -> Result<(Engine, Subject), InputError> {
    let mut merged = configurations.first().map(|first| first.object.clone()).unwrap_or_default();
    for Placed { location, object, .. } in configurations {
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

/// Namesakes that differ all stay. That is an error, unless they are manifests in different files.
pub(super) fn drop_twins<'a, T: PartialEq>(
    objects: &mut Vec<Placed<'a, T>>,
    identity: impl Fn(&'a T) -> (&'a str, &'a String, bool),
    errors: &mut Vec<InputError>,
) {
    let (mut first_of_name, mut first_in_scope) = (HashMap::default(), HashMap::default());
    objects.retain(|&Placed { position, location, object }| {
        let identity @ (kind, name, is_manifest) = identity(object);
        let first = *first_of_name.entry(identity).or_insert((position, location, object));
        if first.0 == position {
            return true;
        } else if first.2 == object {
            return false;
        }
        let rival = match is_manifest && first.1.source != location.source {
            true => *first_in_scope
                .entry((identity, &location.source))
                .or_insert((position, location, object)),
            false => first,
        };
        if rival.2 != object {
            let problem =
                format!("{kind} `{name}` is given twice, and differs from the one at {}", rival.1);
            errors.push(location.error(Fault::new(FaultKind::Conflict, problem)));
        }
        rival.0 == position || rival.2 != object
    });
}
