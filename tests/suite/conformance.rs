//! The answers that KKP's own code gave.

use std::collections::BTreeSet;

use ccm_gates::kkp::{
    Admission, Cluster, Configuration, DatacenterSpec, Engine, Feature, Outcome, Patch, Release,
    Seed, Site, Sites, VersionLists,
};
use ccm_gates::{Constraint, Provider, Version};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::objects::Edit;
use crate::support::{engine, read, run};

fn load<T: for<'de> Deserialize<'de>>(name: &str) -> T {
    serde_json::from_str(&read(&format!("tests/data/{name}.json"))).expect(name)
}

/// Each fleet's name, with a row of answers for each of its clusters.
fn fleets() -> Vec<(String, Vec<Value>)> {
    let recorded = (25..=31).flat_map(|minor| {
        ["a", "b", "c"].map(|letter| format!("conformance/fleets/kkp-2.{minor}-{letter}"))
    });
    let names = recorded.chain(["sample-fleet".into()]);
    names.map(|name| (name.clone(), load(&format!("{name}.expected")))).collect()
}

#[test]
fn check_gives_the_gates_features_status_updates_and_verdict() {
    let mut count = 0;
    for (fleet, rows) in fleets() {
        let target = rows[0]["upgrade"]["target"].as_str().unwrap();
        let run = run(&format!("check tests/data/{fleet}.json -o json --target-version {target}"));
        assert_eq!(run.stderr, "");
        let report = run.json();
        assert_eq!(report["summary"]["clusters"], rows.len());

        for (row, cluster) in rows.iter().zip(report["clusters"].as_array().unwrap()) {
            let place = format!("{fleet}, {}", row["name"]);
            for key in ["name", "features", "migrationStatus", "updates"] {
                assert_eq!(cluster[key], row[key], "{key} of {place}");
            }
            for (gate, answer) in row["gates"].as_object().unwrap() {
                assert_eq!(&cluster["gates"][gate]["answer"], answer, "{gate} of {place}");
            }
            assert_eq!(cluster["upgrade"]["verdict"], row["upgrade"]["verdict"], "{place}");
            assert_eq!(cluster["new"], row.get("create").is_some(), "{place}");
            count += 1;
        }
    }
    assert_eq!(count, 840 + 13);
}

/// Gives `test` each cluster as a controller would have it: deserialized from the real object.
fn each_cluster(mut test: impl FnMut(&Engine, &Cluster, Site, &Value)) {
    for (fleet, rows) in fleets() {
        let list: Value = load(&fleet);
        let of_kind = |kind: &'static str| {
            list["items"].as_array().unwrap().iter().filter(move |item| item["kind"] == kind)
        };
        let configuration = of_kind("KubermaticConfiguration").next().unwrap();
        let configuration = Configuration::deserialize(configuration).unwrap();
        let engine =
            Engine::for_kkp(configuration.release().unwrap(), &configuration.spec.versions)
                .unwrap();
        let seeds: Vec<_> = of_kind("Seed").map(|seed| Seed::deserialize(seed).unwrap()).collect();
        let sites = Sites::new(&seeds, []);
        for (object, row) in of_kind("Cluster").zip(&rows) {
            let cluster = Cluster::deserialize(object).unwrap();
            test(&engine, &cluster, sites.of(&cluster.spec.cloud).unwrap(), row);
        }
    }
}

#[test]
fn admission_accepts_the_new_clusters_that_kkp_does() {
    each_cluster(|engine, cluster, site, row| {
        let Some(expected) = row.get("create") else { return };
        let refused = match engine.admit(None, cluster, site) {
            Admission::Refused(refusals) => refusals.iter().map(|refusal| refusal.field).collect(),
            Admission::Accepted(defaults) => {
                let mut stored = cluster.clone();
                defaults.apply(&mut stored);
                assert_eq!(json!(stored.spec.features), row["features"], "{cluster:?}");
                vec![]
            }
            Admission::Unknown(lack) => panic!("{cluster:?} lacks {lack}"),
        };
        let actual = json!({
            "featureAccepted": !refused.contains(&"spec.features[externalCloudProvider]"),
            "versionAccepted": !refused.contains(&"spec.version"),
        });
        assert_eq!(&actual, expected, "{cluster:?}");
        let outcome = if refused.is_empty() { Outcome::Created } else { Outcome::Refused };
        assert_eq!(engine.plan(cluster, site).unwrap().outcome, outcome);
    });
}

#[test]
fn the_switch_leaves_a_cluster_as_kkp_does() {
    each_cluster(|engine, cluster, site, row| {
        if cluster.is_new() || cluster.spec.features.is_external() {
            return;
        }
        let provider = cluster.spec.cloud.provider;
        let mut request = cluster.clone().with_feature(Feature::ExternalCloudProvider, true);
        if provider == Provider::Vsphere {
            request = request.with_feature(Feature::VsphereCsiClusterId, true);
        }
        let switched = |mut switched: Cluster, patch: &Patch| {
            patch.apply(&mut switched);
            let added: BTreeSet<_> = patch.annotations.keys().collect();
            json!({ "features": switched.spec.features, "annotationsAdded": added })
                .with(json!({ "useOctavia": switched.spec.cloud.use_octavia.then_some(true) }))
        };
        let by_webhook = match engine.admit(Some(cluster), &request, site) {
            Admission::Accepted(patch) => switched(request, &patch),
            _ => Value::Null,
        };
        assert_eq!(by_webhook, row["switch"], "{cluster:?}");

        let dashboard_allows =
            row["gates"]["migration"] == true || !engine.rules().migrates(provider);
        // The webhook allows a switch to a CCM that cannot run, and a plan does not.
        let release = engine.release().as_of();
        let is_ccm_dead = match provider {
            Provider::Hetzner => *release < Version::new(2, 30, 4),
            Provider::Vsphere => *release < Version::new(2, 25, 9),
            _ => false,
        };
        let patch = engine.plan(cluster, site).unwrap().patch;
        let by_plan = patch.map_or(Value::Null, |patch| switched(cluster.clone(), &patch));
        assert_eq!(
            by_plan,
            if dashboard_allows && !is_ccm_dead { by_webhook } else { Value::Null },
            "{cluster:?}"
        );
    });
}

#[test]
fn constraints_match_what_masterminds_matches() {
    #[derive(Deserialize)]
    struct Recording {
        versions: Vec<String>,
        cases: Vec<Case>,
    }
    #[derive(Deserialize)]
    struct Case {
        constraint: String,
        matches: Option<String>,
    }
    let Recording { versions, cases } = load("conformance/constraints");
    let versions: Vec<_> = versions.iter().map(|text| text.parse::<Version>().unwrap()).collect();
    assert!(cases.len() > 400);
    for Case { constraint: text, matches } in cases {
        let digits = |constraint: Constraint| {
            versions
                .iter()
                .map(|version| if constraint.matches(version) { '1' } else { '0' })
                .collect::<String>()
        };
        assert_eq!(text.parse().ok().map(digits), matches, "`{text}`");
    }
}

#[test]
fn versions_are_spelled_as_masterminds_takes_them() {
    for case in load::<Vec<Value>>("conformance/versions") {
        let version = case["input"].as_str().unwrap().parse::<Version>().ok();
        assert_eq!(json!(version), case["version"], "{case}");
    }
}

#[test]
fn auth_urls_are_otc_where_kkp_says_so() {
    let engine = engine("2.31");
    for case in load::<Vec<Value>>("conformance/otc") {
        let url = case["authURL"].as_str().unwrap();
        let datacenter = DatacenterSpec::new(Provider::Openstack).with_auth_url(url);
        assert_eq!(engine.otc(&datacenter).answer().known(), case["otc"].as_bool(), "{case}");
    }
}

#[test]
fn the_built_in_lists_are_those_of_each_release() {
    for recorded in load::<Vec<Value>>("conformance/releases") {
        let release: Release = recorded["release"].as_str().unwrap().parse().unwrap();
        assert!(!release.is_assumed());
        assert_eq!(format!("v{}", release.as_of()), recorded["asOf"]);
        assert_eq!(release.built_in_lists(), VersionLists::deserialize(&recorded).unwrap());
    }
}

#[test]
fn every_patch_offers_the_versions_of_its_tag() {
    let tags: std::collections::BTreeMap<String, Vec<Version>> = load("conformance/patches");
    assert_eq!(tags.len(), 79);
    for (tag, mut versions) in tags {
        versions.sort();
        assert_eq!(tag.parse::<Release>().unwrap().built_in_lists().versions, versions, "{tag}");
    }
}
