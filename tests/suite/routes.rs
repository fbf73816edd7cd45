//! Routes and plans, replayed through the admission call.

use ccm_gates::kkp::{
    Admission, Cluster, Engine, Feature, Outcome, Release, Seed, Sites, Step, Verdict,
};
use proptest::option;
use proptest::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::objects::{Edit, cluster, configuration, external, migrating, seed};
use crate::support::strategies::{lists, provider, version};
use crate::support::{check, run, seeded};

/// A stored cluster, with features and annotations that are none of our business.
fn stored_cluster() -> impl Strategy<Value = Value> {
    let features = [option::of(any::<bool>()), option::of(any::<bool>())];
    (provider(), version(), features, any::<[bool; 2]>()).prop_map(
        |(provider, version, [is_external, is_named], [has_network, is_otc])| {
            let name = provider.name();
            let datacenter = if is_otc && name == "openstack" { "otc" } else { name };
            cluster(name, &version.to_string()).with(json!({
                "metadata": { "annotations": { "example.org/owner": "team" } },
                "spec": {
                    "cloud": { "dc": datacenter, name: { "network": has_network.then_some("n") } },
                    "features": {
                        "etcdLauncher": true,
                        "externalCloudProvider": is_external,
                        "ccmClusterName": is_named,
                    },
                },
            }))
        },
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn kkp_admits_every_step_of_a_route(lists in lists(), object in stored_cluster(), target in version()) {
        let engine = Engine::for_kkp(Release::newest(), &lists).unwrap();
        let mut cluster = Cluster::deserialize(object)?;
let seed = Seed::deserialize(seed())?;
        let site = Sites::new([&seed], []).of(&cluster.spec.cloud)?;
        let route = engine.assess(&cluster, site, Some(&target))?.route.unwrap();

        for (index, step) in route.steps.iter().enumerate() {
            let mut next = cluster.clone();
            match step {
                Step::Upgrade { to } => {
                    prop_assert!(next.spec.version.replace(to.clone()).as_ref() < Some(to));
                }
                Step::EnableExternalCcm => {
                    prop_assert_eq!(&route.steps[index + 1], &Step::ReplaceMachines);
                    next = next.with_feature(Feature::ExternalCloudProvider, true);
                }
                _ => continue,
            }
            match engine.admit(Some(&cluster), &next, site) {
                Admission::Accepted(defaults) => defaults.apply(&mut next),
                refused => prop_assert!(false, "{step}: {refused:?}"),
            }
            cluster = next;
        }
        prop_assert_eq!(cluster.spec.version >= Some(target), route.verdict != Verdict::Blocked);
        prop_assert_eq!(route.blocker.is_some(), route.verdict == Verdict::Blocked);
    }

    #[test]
    fn a_plan_is_minimal_and_idempotent(lists in lists(), object in stored_cluster()) {
        let engine = Engine::for_kkp(Release::newest(), &lists).unwrap();
        let before = Cluster::deserialize(&object)?;
let seed = Seed::deserialize(seed())?;
        let site = Sites::new([&seed], []).of(&before.spec.cloud)?;
        let plan = engine.plan(&before, site)?;
        prop_assert_eq!(plan.patch.is_some(), plan.outcome == Outcome::Updated);
        let Some(patch) = plan.patch else { return Ok(()) };

        let patched = object.with(patch.to_json());
        prop_assert_eq!(&patched["spec"]["features"]["etcdLauncher"], true);
        prop_assert_eq!(&patched["metadata"]["annotations"]["example.org/owner"], "team");
        prop_assert!(patch.features.iter().all(|(it, on)| before.spec.features.get(it) != Some(on)));

        let after = Cluster::deserialize(patched)?;
let mut applied = before.clone();
        patch.apply(&mut applied);
        prop_assert_eq!(&after, &applied);
        prop_assert_eq!(engine.plan(&after, site)?.outcome, Outcome::Unchanged);
        prop_assert_eq!(engine.admit(Some(&before), &after, site), Admission::Accepted(Default::default()));
    }
}

fn upgrade(cluster: Value, target: &str) -> Value {
    let objects = [cluster, seed(), configuration(json!({}))];
    check(&objects, &format!("--target-version {target}")).column("clusters", "upgrade").remove(0)
}

#[test]
fn a_route_takes_the_newest_patch_of_each_minor() {
    let steps = json!([
        { "action": "enable-external-ccm" },
        { "action": "replace-machines" },
        { "action": "upgrade", "to": "1.29.9" },
        { "action": "upgrade", "to": "1.30.5" },
    ]);
    let expected = json!({ "target": "1.30", "verdict": "migrate-first", "steps": steps });
    assert_eq!(upgrade(cluster("azure", "1.28.2"), "1.30"), expected);
}

#[test]
fn a_migration_in_progress_ends_before_the_first_upgrade() {
    let cluster = cluster("aws", "1.30.5").with(migrating());
    assert_eq!(upgrade(cluster.clone(), "1.31")["steps"][0]["action"], "replace-machines");
    assert_eq!(
        upgrade(cluster, "1.30"),
        json!({ "target": "1.30", "verdict": "ready", "steps": [] })
    );
}

#[test]
fn a_blocked_route_names_what_stops_it() {
    let blocker = |cluster, target| upgrade(cluster, target)["blocker"].to_string();
    assert!(blocker(cluster("hetzner", "1.28.2"), "1.30").contains("hetzner-needs-network"));
    let too_far = blocker(cluster("aws", "1.30.5").with(external()), "1.33");
    assert!(too_far.contains("no update leads on from 1.31.1 "), "{too_far}");
}

#[test]
fn the_sample_fleet_is_five_ready_four_to_migrate_and_four_blocked() {
    let report = run("check tests/data/sample-fleet.yaml --target-version 1.31");
    assert!(report.stdout.contains("5 ready, 4 migrate-first, 4 blocked"), "{report}");
    assert!(report.stdout.lines().all(|line| line.chars().count() <= 100), "{report}");
}
