//! The built-in table, against a plain model and the laws that it should obey.

use ccm_gates::kkp::{
    CloudSpec, Condition, DatacenterSpec, Engine, Gate, Incompatibility, Operation, Question,
    Release, VersionLists,
};
use ccm_gates::{Answer, Provider, Version};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::objects::{cluster, seed};
use crate::support::strategies::{HOSTS, incompatibility, lists, question};
use crate::support::{check, engine, run, seeded};

fn model(gate: Gate, question: &Question, entries: &[Incompatibility]) -> bool {
    use Provider::*;
    let supported = |version: &Option<Version>| {
        !entries.iter().any(|entry| {
            entry.provider.is_none_or(|provider| provider == question.provider)
                && entry.operation == Some(Operation::Support)
                && matches!(
                    entry.condition,
                    Some(Condition::Always | Condition::ExternalCloudProvider)
                )
                && entry.version.matches(version.as_ref().unwrap())
        })
    };
    let is_otc = question.auth_url.as_ref().unwrap().host() == HOSTS[0];
    let has_network = question.cluster_network.unwrap() || question.datacenter_network.unwrap();
    match (gate, question.provider) {
        (Gate::Otc, Openstack) => is_otc,
        (Gate::ExternalCcm | Gate::Migration, Openstack) => !is_otc,
        (Gate::ExternalCcm, Hetzner) => has_network && supported(&question.version),
        (Gate::ExternalCcm, Aws | Azure | Gcp | Vsphere | Kubevirt | Anexia | DigitalOcean) => {
            supported(&question.version)
        }
        (Gate::Migration, Aws | Azure | Gcp | Vsphere) => {
            supported(&question.control_plane_version)
        }
        (Gate::ClusterName, Openstack | Aws | Azure | Gcp | Kubevirt) => true,
        _ => false,
    }
}

fn engine_with(lists: &VersionLists) -> Engine {
    Engine::for_kkp(Release::newest(), lists).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_table_answers_as_the_model(lists in lists(), questions in vec(question(), 20)) {
        let engine = engine_with(&lists);
        for (question, &gate) in questions.iter().flat_map(|question| Gate::ALL.iter().map(move |gate| (question, gate))) {
            let expected = model(gate, question, &lists.provider_incompatibilities);
            prop_assert_eq!(engine.decide(gate, question).answer(), expected.into());
        }
    }

    #[test]
    fn a_support_entry_never_turns_a_no_into_a_yes(
        mut lists in lists(),
        entry in incompatibility(),
        questions in vec(question(), 20),
    ) {
        let before = engine_with(&lists);
        let entry = Incompatibility { operation: Some(Operation::Support), ..entry };
        lists.provider_incompatibilities.push(entry);
        let after = engine_with(&lists);
        for question in &questions {
            let turns = |gate| before.decide(gate, question).is_no() && !after.decide(gate, question).is_no();
            prop_assert!(!Gate::ALL.iter().copied().any(turns));
        }
    }

    #[test]
    fn migration_implies_external_ccm(lists in lists(), questions in vec(question(), 20)) {
        let engine = engine_with(&lists);
        for mut question in questions {
            question.control_plane_version = None;
            let is_yes = |gate| engine.decide(gate, &question).is_yes();
            prop_assert!(!is_yes(Gate::Migration) || is_yes(Gate::ExternalCcm));
        }
    }

    #[test]
    fn a_missing_fact_never_changes_a_known_answer(
        lists in lists(),
        questions in vec((question(), any::<[bool; 4]>()), 20),
    ) {
        let engine = engine_with(&lists);
        for (whole, [versions, url, cluster_network, datacenter_network]) in questions {
            let mut part = whole.clone();
            part.version.take_if(|_| versions);
            part.control_plane_version.take_if(|_| versions);
            part.auth_url.take_if(|_| url);
            part.cluster_network.take_if(|_| cluster_network);
            part.datacenter_network.take_if(|_| datacenter_network);
            for &gate in Gate::ALL {
                let [part, whole] = [&part, &whole].map(|question| engine.decide(gate, question).answer());
                prop_assert!(part == whole || part == Answer::Unknown);
            }
        }
    }
}

#[test]
fn an_answer_is_unknown_only_if_it_turns_on_what_is_missing() {
    let engine = engine("2.26");
    let version = Version::new(1, 30, 5);
    let ask = |cloud: CloudSpec| engine.external_ccm(None, &cloud, &version);
    assert!(ask(CloudSpec::new(Provider::Aws)).is_yes());
    assert!(ask(CloudSpec::new(Provider::Hetzner).with_network("own")).is_yes());
    assert_eq!(ask(CloudSpec::new(Provider::Hetzner)).missing(), Some("datacenterNetwork"));
    assert_eq!(ask(CloudSpec::new(Provider::Openstack)).missing(), Some("authHost"));
}

#[test]
fn every_provider_is_known_to_the_library_to_query_and_to_check() {
    let engine = engine("2.31");
    let version = Version::new(1, 35, 8);
    assert_eq!(Provider::ALL.len(), 20);
    for &provider in Provider::ALL {
        let datacenter = DatacenterSpec::new(provider);
        let cloud = CloudSpec::new(provider);
        let decision = engine.external_ccm(&datacenter, &cloud, &version);

        let query = run(&format!(
            "query external-ccm --provider {provider} --version {version} --auth-url https://a"
        ));
        assert_eq!(query.stdout.lines().next(), Some(decision.answer().name()));
        assert_eq!(query.status, i32::from(decision.is_no()));

        let report = check(&[cluster(provider.name(), "1.35.8"), seed()], "").json();
        assert_eq!(report["clusters"][0]["provider"], provider.name());
        assert_eq!(
            report["clusters"][0]["gates"]["external-ccm"]["rule"].as_str(),
            decision.rule()
        );
    }
}

#[test]
fn an_unknown_provider_gets_the_list() {
    let query = run("query otc --provider gce");
    Provider::NAMES.iter().for_each(|name| query.assert_error(name));
    check(&[cluster("gce", "1.30.5")], "").assert_error(&Provider::NAMES.join(", "));
}

#[test]
fn deciding_does_not_allocate() {
    let engine = engine("2.26");
    let version = "1.30.5-gke.1443001".parse().unwrap();
    for &provider in Provider::ALL {
        let datacenter = DatacenterSpec::new(provider);
        let cloud = CloudSpec::new(provider);
        let allocations = allocation_counter::measure(|| {
            std::hint::black_box(&[
                engine.external_ccm(&datacenter, &cloud, &version),
                engine.migration(None, &cloud, &version),
                engine.cluster_name(&cloud),
                engine.otc(&datacenter),
                engine.decide(Gate::ExternalCcm, &Question::new(provider)),
            ]);
        });
        assert_eq!(allocations.count_total, 0, "{provider}");
    }
}

#[test]
fn an_engine_can_be_sent_and_shared() {
    let engine = std::sync::Arc::new(engine("2.26"));
    let ask = move || engine.cluster_name(&CloudSpec::new(Provider::Aws)).is_yes();
    assert!(std::thread::spawn(ask).join().unwrap());
}
