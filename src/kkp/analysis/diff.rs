//! Everything in which two engines differ.

use crate::analysis::Difference;
use crate::kkp::engine::{Engine, List};
use crate::kkp::objects::{Condition, Operation, Provider};
use crate::{TooLarge, VersionSet, rules};

pub(in crate::kkp) fn diff(engines: [&Engine; 2]) -> Result<Vec<Difference>, TooLarge> {
    let mut differences = rules::diff([engines[0], engines[1]])?;
    for (subject, operation) in [("create", Operation::Create), ("upgrade", Operation::Upgrade)] {
        for &provider in Provider::ALL {
            differences.extend(in_operation(engines, subject, operation, provider));
        }
    }
    for &list in List::ALL {
        let subject = format!("providers.{list}");
        for &provider in Provider::ALL {
            let [old, new] = engines.map(|engine| engine.rules.lists(list, provider));
            let versions = if old == new { VersionSet::empty() } else { VersionSet::all() };
            let found = Difference::at(&subject, ["unlisted", "listed"], old, &versions);
            differences.extend(found.map(|difference| difference.only_for(provider.name(), None)));
        }
    }
    let [old, new] = engines.map(|engine| VersionSet::of(&engine.lists.versions));
    for (was_offered, versions) in [(true, old.without(&new)), (false, new.without(&old))] {
        differences.extend(Difference::at(
            "versions",
            ["not offered", "offered"],
            was_offered,
            &versions,
        ));
    }
    Ok(differences)
}

fn in_operation(
    engines: [&Engine; 2],
    subject: &str,
    operation: Operation,
    provider: Provider,
) -> Vec<Difference> {
    let changes = |is_external| {
        let [old, new] = engines.map(|engine| {
            engine.lists.forbidden((
                provider,
                operation,
                engine.rules.condition(provider, is_external),
            ))
        });
        [(true, new.without(old)), (false, old.without(new))]
    };
    let mut differences = Vec::new();
    for ((was_allowed, external), (_, in_tree)) in changes(true).into_iter().zip(changes(false)) {
        let by_condition = match external == in_tree {
            true => vec![(None, external)],
            false => vec![
                (Some(Condition::ExternalCloudProvider.name()), external),
                (Some(Condition::InTreeProvider.name()), in_tree),
            ],
        };
        for (condition, versions) in by_condition {
            let found = Difference::at(subject, ["forbidden", "allowed"], was_allowed, &versions);
            differences
                .extend(found.map(|difference| difference.only_for(provider.name(), condition)));
        }
    }
    differences
}
