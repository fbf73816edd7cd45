//! Tables that users write: released ones, extensions, and other platforms.

use std::assert_matches;

use ccm_gates::kkp::{self, Engine, Release};
use ccm_gates::{Answer, FactKind, InquiryError, Table, Version, cluster_api};
use serde_json::json;

use crate::support::objects::*;
use crate::support::{Scratch, read, run, run_on};

const EXTENSION: &str = r#"
format: ccm-gates/v1
platform: kkp
extends: built-in
gates:
  external-ccm:
    - { id: no-gcp, providers: [gcp], answer: false, reason: we have no project }
  csi-migration:
    - { id: csi-ready, providers: [aws], when: { migration: true, version: ">= 1.27" }, answer: true, reason: installed }
    - { id: csi-not-ready, answer: false, reason: there is no driver }
"#;

const CUSTOM: &str = r#"
format: ccm-gates/v1
platform: custom
providers: [scaleway, metal]
facts: { version: version, region: text, privateNetwork: flag }
gates:
  external-ccm:
    - id: ready
      providers: [scaleway]
      when: { version: ">= 1.28", region: [par, ams], privateNetwork: true }
      answer: true
      reason: all is in place
    - { id: otherwise, answer: false, reason: no CCM fits }
"#;

#[test]
fn the_released_tables_load_and_give_the_same_gates() {
    let released = |name| read(&format!("tests/data/released/0.1.0/{name}.yaml"));
    let old = kkp::Rules::parse(released("kkp").as_bytes()).unwrap();
    let [old, new] = [old.into(), kkp::Rules::built_in()]
        .map(|rules| Engine::new(rules, Release::newest(), &Default::default()).unwrap());
    assert_eq!(old.diff(&new).unwrap(), []);
    let old = cluster_api::Rules::parse(released("cluster-api").as_bytes()).unwrap();
    assert_eq!(old.table().diff(cluster_api::Rules::built_in().table()).unwrap(), []);
}

#[test]
fn an_old_table_turns_no_new_check_off() {
    let rules = "--rules tests/data/released/0.1.0/kkp.yaml --rules tests/data/released/0.1.0/cluster-api.yaml";
    for (file, code) in [
        ("answers/kkp-master-only", "clusters-missing"),
        ("distributions/k0s", "will-not-start"),
        ("ccm/role-label", "ccm-cannot-schedule"),
    ] {
        assert!(
            run(&format!("check tests/data/situations/{file}.yaml -o json {rules}"))
                .codes()
                .contains(&json!(code)),
            "{code}"
        );
    }
}

#[test]
fn an_extension_comes_first_and_its_gates_are_reported() {
    let fleet = json!([
        cluster("aws", "1.28.2"),
        cluster("gcp", "1.28.2").with(json!({ "metadata": { "name": "d" } })),
        seed()
    ]);
    let folder =
        Scratch::with([("ours.yaml", EXTENSION.into()), ("fleet.json", fleet.to_string())]);
    let gates =
        folder.run("check fleet.json --rules ours.yaml -o json").column("clusters", "gates");
    assert_eq!(
        [&gates[0]["csi-migration"]["answer"], &gates[1]["external-ccm"]["rule"]],
        [&json!(true), &json!("no-gcp")]
    );
    assert!(folder.run("check fleet.json --rules ours.yaml").stdout.contains("CSI-MIGRATION"));
    assert_eq!(
        folder.run("query csi-migration --rules ours.yaml --provider aws --version 1.26").status,
        1
    );
    assert_eq!(folder.run("rules lint ours.yaml").status, 0);
}

#[test]
fn no_table_silences_what_went_unchecked() {
    let never =
        "findings: { undecided: { severity: note, about: cluster, summary: s, cases: [] } }";
    let table = format!("format: ccm-gates/v1\nplatform: kkp\nextends: built-in\n{never}");
    let folder = Scratch::with([
        ("ours.yaml", table),
        ("c.json", cluster("openstack", "1.35.8").to_string()),
    ]);
    let report = folder.run("check c.json --rules ours.yaml -o json");
    assert!(report.status == 1 && report.codes().contains(&json!("undecided")), "{report}");
}

#[test]
fn a_custom_table_is_asked_and_decides_without_allocating() -> Result<(), InquiryError> {
    let table = Table::parse(CUSTOM.as_bytes()).unwrap();
    let gate = table.gate("external-ccm")?;
    let version: Version = "1.30.1-a-vendors-long-suffix".parse().unwrap();
    let ask = || -> Result<(), InquiryError> {
        let partly = table.ask("scaleway")?.with("version", &version)?.with("region", "par")?;
        assert_eq!(partly.decide("external-ccm")?.missing(), Some("privateNetwork"));
        assert_eq!(gate.decide(&partly.with("privateNetwork", true)?).rule(), Some("ready"));
        Ok(())
    };
    assert_eq!(allocation_counter::measure(|| ask().unwrap()).count_total, 0);

    let as_texts = table
        .ask("scaleway")?
        .with("version", &version.to_string())?
        .with("privateNetwork", "false")?;
    assert!(gate.decide(&as_texts).is_no());
    assert_matches!(table.ask("aws"), Err(InquiryError::Unknown(_)));
    assert_matches!(table.gate("external-cmm"), Err(InquiryError::Unknown(_)));
    assert_matches!(
        as_texts.clone().with("privateNetwork", "maybe"),
        Err(InquiryError::Value { .. })
    );
    assert_matches!(as_texts.with("version", true), Err(InquiryError::Value { .. }));
    Ok(())
}

#[test]
fn a_table_lists_its_words() {
    let table = Table::parse(CUSTOM.as_bytes()).unwrap();
    assert!(table.providers().eq(["scaleway", "metal"]));
    assert!(table.facts().eq([
        ("version", FactKind::Version),
        ("region", FactKind::Text),
        ("privateNetwork", FactKind::Flag)
    ]));
}

#[test]
fn a_gate_of_one_table_is_never_taken_for_another_gate() {
    let gate = Table::parse(CUSTOM.as_bytes()).unwrap().gate("external-ccm").unwrap();
    let reloaded = Table::parse(CUSTOM.as_bytes()).unwrap();
    assert!(gate.decide(&reloaded.ask("metal").unwrap()).is_no());
    let renamed = Table::parse(CUSTOM.replace("external-ccm", "other").as_bytes()).unwrap();
    assert_eq!(gate.decide(&renamed.ask("metal").unwrap()).answer(), Answer::Unknown);
}

#[test]
fn in_a_custom_table_no_version_slips_between_two_ranges() {
    let holds = |range: &str, version: &str| {
        let table = Table::parse(CUSTOM.replace(">= 1.28", range).as_bytes()).unwrap();
        let facts = [("version", version), ("region", "par"), ("privateNetwork", "true")];
        let start = table.ask("scaleway").unwrap();
        let inquiry =
            facts.into_iter().try_fold(start, |inquiry, (fact, value)| inquiry.with(fact, value));
        inquiry.unwrap().decide("external-ccm").unwrap().is_yes()
    };
    let below = [
        "1.27.4-gke.1",
        "1.27.9-eks-a1b2",
        "1.27.4+k3s1",
        "1.27.4-rc.1",
        "1.28.0-rc.1",
        "1.28.0-alpha1",
        "1.28.0-0",
    ];
    let above = ["1.28.0", "1.28.0-gke.1", "1.28.0-rancher1", "1.28.0-1", "1.28.1-beta.0"];
    for (versions, is_below) in [(&below[..], true), (&above[..], false)] {
        for version in versions {
            for range in
                ["< 1.28", "<= 1.27", "1.27", "~1.27.1", "1.20 - 1.27", "!= 1.28", "< 1.28.0-gke.7"]
            {
                assert_eq!(holds(range, version), is_below, "{version} in {range}");
            }
            for range in [">= 1.28", "> 1.27", "1.28.x", "!= 1.27"] {
                assert_eq!(holds(range, version), !is_below, "{version} in {range}");
            }
        }
    }
}

#[test]
fn a_fact_that_nothing_uses_is_a_lint() {
    let lint = run_on("rules lint -", CUSTOM.replace("facts: {", "facts: { zone: text,"));
    assert!(lint.status == 1 && lint.stdout.contains("`facts.zone`: no rule uses"), "{lint}");
}

#[test]
fn a_cluster_is_asked_at_both_its_versions() {
    let rule = "{ id: settled, when: { version: '>= 1.29', controlPlaneVersion: '< 1.29' }, answer: false, reason: it is moving }";
    let table = format!(
        "format: ccm-gates/v1\nplatform: kkp\nextends: built-in\ngates: {{ migration: [{rule}] }}"
    );
    let rules = kkp::Rules::parse(table.as_bytes()).unwrap();
    let engine = Engine::new(rules.into(), Release::newest(), &Default::default()).unwrap();
    let running = json!({ "status": { "versions": { "controlPlane": "1.28.9" } } });
    let moving = serde_json::from_value(cluster("aws", "1.29.1").with(running)).unwrap();
    let decision = engine.decide_for(kkp::Gate::Migration, &moving, kkp::Site::default());
    assert_eq!(decision.unwrap().rule(), Some("settled"));
}

#[test]
fn a_custom_table_is_asked_and_analysed_like_any() {
    let query = |facts| {
        run_on(&format!("query external-ccm --rules - --provider scaleway {facts}"), CUSTOM).status
    };
    assert_eq!(query("--fact version=1.28 --fact region=ams --fact privateNetwork=true"), 0);
    assert_eq!([query("--fact region=waw"), query("--fact region=ams")], [1, 2]);

    let folder =
        Scratch::with([("old.yaml", CUSTOM.into()), ("new.yaml", CUSTOM.replace("1.28", "1.29"))]);
    assert!(folder.run("rules matrix old.yaml").stdout.contains("scaleway, external-ccm: yes if"));
    assert!(
        folder
            .run("rules diff old.yaml new.yaml")
            .stdout
            .contains("external-ccm: yes -> no at >=1.28.0, <1.29.0")
    );
}

#[test]
fn a_diff_sees_the_lists_of_providers_and_versions() {
    let table = "format: ccm-gates/v1\nplatform: kkp\nextends: built-in\nproviders: { migrate: [openstack, aws, gcp, vsphere] }";
    let diff = run_on("rules diff 2.26 - -o json", table);
    assert_eq!((diff.status, diff.column("differences", "provider")), (1, vec![json!("azure")]));
    assert!(run("rules diff 2.26.4 2.26.13").stdout.contains("1.31.13"));
}

#[test]
fn every_rules_file_that_is_shown_is_taken_back() {
    let plain = run("check examples");
    for name in ["kkp", "cluster-api", "kubernetes", "kkp-releases", "ccm"] {
        let with_own =
            run_on("check examples --rules -", run(&format!("rules show {name}")).stdout);
        assert_eq!(with_own.to_string(), format!("Rules in force: -\n\n{plain}"), "{name}");
    }
}

#[test]
fn questions_deserialize_and_answers_serialize() {
    let engine = crate::support::engine("2.26");
    let question = serde_json::from_value(
        json!({ "provider": "hetzner", "version": "1.30.5", "clusterNetwork": true }),
    )
    .unwrap();
    assert_eq!(json!(engine.decide(kkp::Gate::ExternalCcm, &question))["answer"], true);

    let cluster: kkp::Cluster = serde_json::from_value(cluster("azure", "1.28.2")).unwrap();
    let site = kkp::Site::default();
    assert_eq!(
        json!(engine.assess(&cluster, site, None).unwrap())["gates"]["migration"]["answer"],
        true
    );
    assert_eq!(json!(engine.plan(&cluster, site).unwrap())["patch"], migrating());
    assert!(json!(engine.admit(Some(&cluster), &cluster, site)).is_object());
}

#[test]
fn a_gate_for_a_provider_that_has_no_ccm_is_a_lint() {
    let rule = "{ id: ours, providers: [nutanix], answer: true, reason: we have one }";
    let lint = run_on(
        "rules lint -",
        format!(
            "format: ccm-gates/v1\nplatform: kkp\nextends: built-in\ngates: {{ external-ccm: [{rule}] }}"
        ),
    );
    assert!(lint.status == 1 && lint.stdout.contains("haveCcm"), "{lint}");
}

#[test]
fn a_distribution_that_is_declared_as_kubeadms_is_never_a_false_yes() {
    for (kind, starts) in [("RKE2ControlPlane", json!(false)), ("NewControlPlane", json!(null))] {
        let row =
            format!("kinds: {{ {kind}: {{ role: kubeadm-control-plane, version: [version] }} }}");
        let folder = Scratch::with([
            (
                "ours.yaml",
                format!("format: ccm-gates/v1\nplatform: cluster-api\nextends: built-in\n{row}"),
            ),
            (
                "c.yaml",
                read("tests/data/situations/distributions/rke2-own-argument.yaml")
                    .replace("RKE2ControlPlane", kind),
            ),
        ]);
        let report = folder.run("check c.yaml --target-version 1.34 -o json --rules ours.yaml");
        assert_eq!(report.json()["clusters"][0]["gates"]["starts"]["answer"], starts);
    }
}

#[test]
fn the_five_tables_of_each_release_load_and_lint_clean() {
    for release in ["0.2.0", "0.3.0"] {
        let files = ["kkp", "kkp-releases", "cluster-api", "kubernetes", "ccm"]
            .map(|name| format!("tests/data/released/{release}/{name}.yaml"));
        let lint = run(&format!("rules lint {}", files.join(" ")));
        assert_eq!(lint.status, 0, "{lint}");

        let rules = files.join(" --rules ");
        for call in [
            "check examples/fleet.yaml",
            "check examples/cluster-api.yaml --target-version 1.33",
            "doctor examples/running/stuck-nodes.yaml",
        ] {
            let with_old = run(&format!("{call} -o json --rules {rules}"));
            assert_eq!(with_old.codes(), run(&format!("{call} -o json")).codes(), "{call}");
        }
    }
}

#[test]
fn a_reworded_rule_keeps_its_place() {
    let table = "format: ccm-gates/v1\nplatform: kkp\nextends: built-in\ngates:
      external-ccm:
        - { id: supported, providers: [hetzner], when: { supported: true }, answer: true, reason: ours }";
    let query = "query external-ccm --rules - --provider hetzner --version 1.30.5";
    assert!(run_on(query, table).stdout.contains("(rule hetzner-needs-network)"));
    let with_network = run_on(&format!("{query} --cluster-network"), table);
    assert!(with_network.stdout.starts_with("yes\nours (rule supported)"), "{with_network}");
}
