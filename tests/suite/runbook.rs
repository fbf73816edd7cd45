//! The way across KKP releases.

use std::collections::{HashSet, VecDeque};

use ccm_gates::kkp::{
    Admission, CloudSpec, Cluster, DatacenterSpec, Engine, Feature, Outcome, Release, Releases,
    Runbook, Site, Step,
};
use ccm_gates::{Provider, Version};
use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::support::objects::*;
use crate::support::{engine, run, run_on, seeded};

const SAMPLE: &str = "runbook tests/data/sample-fleet.yaml --to-kkp 2.31";

/// KKP's installer takes the cluster's version, and the release has its provider.
fn is_accepted(next: &Release, cluster: &Cluster) -> bool {
    let version = cluster.spec.version.as_ref().unwrap();
    let lists = next.built_in_lists();
    let is_updated =
        lists.updates.iter().any(|update| update.automatic && update.from.matches(version));
    let is_removed =
        cluster.spec.cloud.provider == Provider::Packet && *next.as_of() >= Version::new(2, 29, 0);
    (lists.versions.contains(version) || is_updated) && !is_removed
}

/// The cluster after a step, if KKP lets it take that.
fn take(engine: &Engine, site: Site, old: &Cluster, step: &Step) -> Option<Cluster> {
    let mut new = old.clone();
    match step {
        Step::Upgrade { to } => new.spec.version = Some(to.clone()),
        Step::EnableExternalCcm => {
            let plan =
                engine.plan(old, site).ok().filter(|plan| plan.outcome == Outcome::Updated)?;
            plan.patch?.apply(&mut new);
        }
        _ => new.status.as_mut()?.csi_migration_completed = true,
    }
    matches!(engine.admit(Some(old), &new, site), Admission::Accepted(_)).then_some(new)
}

/// How many phases a plain search gets into, and with how few steps.
fn search(engines: &[Engine], site: Site, start: &Cluster) -> (usize, usize) {
    let mut queue = VecDeque::from([(0, 0, start.clone())]);
    let mut seen = HashSet::new();
    let mut best = (0, 0);
    while !queue.is_empty() {
        let cheapest = (0..queue.len()).min_by_key(|&index| queue[index].0).unwrap();
        let (length, phase, cluster) = queue.remove(cheapest).unwrap();
        let engine = &engines[phase];
        let version = cluster.spec.version.clone().unwrap();
        if !seen.insert((phase, version.clone(), cluster.spec.features)) {
            continue;
        } else if phase + 1 > best.0 {
            best = (phase + 1, length);
        }
        if engines.get(phase + 1).is_some_and(|next| is_accepted(next.release(), &cluster)) {
            queue.push_back((length, phase + 1, cluster.clone()));
        }
        let higher =
            engine.release().built_in_lists().versions.into_iter().filter(|to| *to > version);
        for step in higher.map(|to| Step::Upgrade { to }).chain([Step::EnableExternalCcm]) {
            let cost = if step == Step::EnableExternalCcm { 2 } else { 1 };
            queue.extend(
                take(engine, site, &cluster, &step).map(|next| (length + cost, phase, next)),
            );
        }
    }
    best
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_runbook_replays_and_is_as_good_as_a_plain_search(
        present in select(Releases::built_in().iter().collect::<Vec<_>>()),
        provider in select(Provider::ALL),
        (offered, is_external, has_network) in any::<(prop::sample::Index, bool, bool)>(),
    ) {
        let engine = |release: &Release| Engine::for_kkp(release.clone(), &Default::default()).unwrap();
        let runbook = Runbook::new(&engine(&present), &Releases::built_in().iter().next_back().unwrap(), None)?;
        let engines: Vec<_> = runbook.releases().map(engine).collect();
        let datacenter = DatacenterSpec::new(provider).with_network(if has_network { "net" } else { "" });
        let site = Site::from(&datacenter);
let version = offered.get(&present.built_in_lists().versions).clone();
        let start = Cluster::new("c", CloudSpec::new(provider), version).stored().with_feature(Feature::ExternalCloudProvider, is_external);
        let itinerary = runbook.itinerary(&start, site)?;

        let mut cluster = start.clone();
        for (phase, (leg, engine)) in itinerary.legs.iter().zip(&engines).enumerate() {
            prop_assert!(phase == 0 || is_accepted(engine.release(), &cluster));
            for step in &leg.steps {
                cluster = take(engine, site, &cluster, step).unwrap_or_else(|| panic!("KKP refuses to {step}"));
            }
        }
        let (reach, fewest) = search(&engines, site, &start);
        prop_assert_eq!((itinerary.legs.len(), itinerary.blocker.is_none()), (reach, reach == engines.len()));
        let length: usize = itinerary.legs.iter().map(|leg| leg.steps.len()).sum();
        // A way round a version at which the cluster would not run may be longer.
        let has_hazards = [Provider::Openstack, Provider::DigitalOcean].contains(&provider);
        prop_assert!(length == fewest || has_hazards && length > fewest, "{} for {}: {:?}", length, fewest, itinerary);
    }
}

#[test]
fn the_sample_fleet_is_stopped_twice() {
    let runbook = run(&format!("{SAMPLE} -o json"));
    let blockers =
        runbook.column("phases", "blockers").into_iter().map(|list| list.as_array().unwrap().len());
    assert_eq!((runbook.status, blockers.collect::<Vec<_>>()), (1, vec![3, 1, 0, 0, 0, 0]));
}

#[test]
fn it_reads_as_an_overview_and_as_a_checklist() {
    let call = "runbook examples/fleet.yaml examples/stuck.yaml --to-kkp 2.27";
    assert_snapshot!("table", run(call));
    assert_snapshot!("markdown", run(&format!("{call} -o markdown")));
}

#[test]
fn with_a_target_the_last_phase_ends_there() {
    let phases =
        run(&format!("{SAMPLE} --target-version 1.35 -o json")).column("phases", "clusters");
    assert_eq!(
        phases[5][0]["steps"].as_array().unwrap().last().unwrap()["to"].as_str().map(|to| &to[..5]),
        Some("1.35.")
    );
}

#[test]
fn what_is_not_known_is_never_a_clear_way() {
    let without_seed =
        json!([cluster("openstack", "1.28.2"), configuration(json!({}))]).to_string();
    let runbook = run_on("runbook - --to-kkp 2.28", &without_seed);
    assert!(runbook.status == 1 && runbook.stdout.starts_with("INCOMPLETE"), "{runbook}");
    run_on("runbook - --to-kkp 2.28", cluster("aws", "1.28.2").to_string())
        .assert_error("--kkp-release");
    run_on("runbook - --to-kkp 2.25", &without_seed).assert_error("older than the present");
    run_on("runbook - --to-kkp 2.99", &without_seed).assert_error("newer than any");
}

#[test]
fn an_undocumented_switch_is_a_command_only_when_its_cluster_is_named() {
    let commands = |options| {
        let plan = run(&format!("plan tests/data/sample-fleet.yaml {options}")).stdout;
        plan.lines()
            .filter(|line| line.starts_with("kubectl"))
            .map(|line| line.split(' ').nth(3).unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(commands(""), ["b7tqz3lm5c", "c9wv6hd2rn"]);
    assert_eq!(commands("--kkp-release 2.31"), ["b7tqz3lm5c", "c9wv6hd2rn"]);
    assert_eq!(commands("--kkp-release 2.31 --cluster blog"), ["f5gn7xb3jq"]);
    run("plan tests/data/sample-fleet.yaml --cluster nobody").assert_error("`nobody`");
}

#[test]
fn without_a_guard_it_switches_where_it_can_and_says_where_it_cannot() {
    let runbook = |datacenter| {
        let in_tree = cluster("openstack", "1.28.2").with(in_datacenter(datacenter));
        let objects = json!([in_tree, seed(), incompatibilities(&["aws 1.1 always CREATE"])]);
        let runbook = run_on("runbook - --to-kkp 2.27 -o json", objects.to_string());
        (runbook.json()["phases"][0]["clusters"][0]["steps"][0]["action"].clone(), runbook.codes())
    };
    assert_eq!(
        runbook("openstack"),
        (json!("enable-external-ccm"), vec![json!("defaults-replaced")])
    );
    assert_eq!(
        runbook("otc"),
        (json!("upgrade"), vec![json!("will-not-run"), json!("defaults-replaced")])
    );
}

#[test]
fn an_unsafe_switch_is_refused_with_no_patch() {
    let plan = |release: &str, cluster: serde_json::Value| {
        engine(release).plan(&serde_json::from_value(cluster).unwrap(), Site::default()).unwrap()
    };
    let azure = || cluster("azure", "1.28.2");
    let hetzner = cluster("hetzner", "1.28.2")
        .with(json!({ "spec": { "cloud": { "hetzner": { "network": "n" } } } }));
    for (release, cluster, words) in [
        ("2.30.3", hetzner.clone(), "2.30.4"),
        ("2.25.8", cluster("vsphere", "1.28.2"), "2.25.9"),
        ("2.26", azure().with(json!({ "spec": { "pause": true } })), "spec.pause"),
        (
            "2.26",
            azure().with(json!({ "metadata": { "labels": { "worker-name": "a" } } })),
            "label",
        ),
        (
            "2.26",
            azure().with(json!({ "metadata": { "deletionTimestamp": "2026-01-01T00:00:00Z" } })),
            "deletion",
        ),
    ] {
        let plan = plan(release, cluster);
        assert!(
            plan.outcome == Outcome::Refused
                && plan.patch.is_none()
                && plan.advice[0].contains(words),
            "{plan:?}"
        );
    }
    assert_eq!(plan("2.30.4", hetzner).outcome, Outcome::Updated);
    assert_eq!(plan("2.25.9", cluster("vsphere", "1.28.2")).outcome, Outcome::Updated);
}

#[test]
fn a_removed_provider_stops_the_phase_before() {
    let objects =
        json!([cluster("packet", "1.30.5"), seed(), configuration(json!({}))]).to_string();
    let runbook = run_on("runbook - --to-kkp 2.31 -o json", &objects);
    assert_eq!(runbook.column("findings", "kind"), ["Cluster", "Seed"]);
    assert_eq!(runbook.codes(), ["provider-removed"; 2]);
    assert_eq!(runbook.json()["phases"][2]["blockers"][0]["name"], "c");
    assert_eq!(run_on("runbook - --to-kkp 2.28", &objects).status, 0);
}

#[test]
fn nodes_are_updated_in_the_way_of_their_provider() {
    let objects = json!([cluster("bringyourown", "1.28.2"), seed(), configuration(json!({}))]);
    for format in ["table", "markdown", "json"] {
        let runbook =
            run_on(&format!("runbook - --to-kkp 2.27 -o {format}"), objects.to_string()).stdout;
        assert!(runbook.contains("by hand") && !runbook.contains("MachineDeployment"), "{runbook}");
        assert!(
            runbook.contains("backup") && runbook.contains("upgrade-from-2.26-to-2.27/"),
            "{runbook}"
        );
    }
}

#[test]
fn an_old_copy_of_the_table_still_knows_a_dead_ccm() {
    let rules = "--rules tests/data/released/0.2.0/kkp.yaml";
    let report =
        run(&format!("check tests/data/situations/kkp/hetzner-pinned.yaml -o json {rules}"));
    assert_eq!(report.codes(), ["will-not-run"]);
}
