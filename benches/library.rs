//! Each entry point of the library, on small and large inputs.

mod workload;

use ccm_gates::audit::{self, Audit, Options};
use ccm_gates::kkp::{Cluster, Configuration, Release, Rules, Runbook, Site, VersionLists};
use ccm_gates::manifest::Reader;
use ccm_gates::{Constraint, Source, Table, Version, manifest};
use divan::Bencher;
use divan::counter::BytesCount;

use workload::{CASES, Prepared, engine, in_turn, unsupported};

const ENTRIES: [usize; 3] = [1, 12, 1000];

fn main() {
    divan::main();
}

/// No two entries touch, so none merges with another.
fn lists(entries: usize, shift: usize) -> VersionLists {
    unsupported((0..entries).map(|n| format!("1.{}.{}", 25 + n % 10, n / 10 * 3 + shift)))
}

fn on_clusters<O>(bencher: Bencher, call: impl Fn(&Cluster, Site) -> O) {
    let inputs = CASES.each_ref().map(Prepared::new).map(|Prepared(datacenter, cloud, version)| {
        (Cluster::new("c", cloud, version).stored(), datacenter)
    });
    in_turn(bencher, &inputs, |(cluster, datacenter)| call(cluster, datacenter.into()));
}

#[divan::bench(args = ENTRIES)]
fn decide(bencher: Bencher, entries: usize) {
    let engine = engine(&lists(entries, 0));
    in_turn(bencher, &CASES.each_ref().map(Prepared::new), |case| case.decide(&engine));
}

#[divan::bench(args = ENTRIES)]
fn build_engine(bencher: Bencher, entries: usize) {
    in_turn(bencher, &[lists(entries, 0)], engine);
}

#[divan::bench(args = ENTRIES, sample_size = 256)]
fn assess_with_route(bencher: Bencher, entries: usize) {
    let engine = engine(&lists(entries, 0));
    let target = Version::new(1, 31, 0);
    on_clusters(bencher, |cluster, site| engine.assess(cluster, site, Some(&target)));
}

#[divan::bench(sample_size = 256)]
fn plan(bencher: Bencher) {
    let engine = engine(&VersionLists::default());
    on_clusters(bencher, |cluster, site| engine.plan(cluster, site));
}

#[divan::bench(sample_size = 64)]
fn itinerary(bencher: Bencher) {
    let runbook =
        Runbook::new(&engine(&VersionLists::default()), &"2.31".parse().unwrap(), None).unwrap();
    on_clusters(bencher, |cluster, site| runbook.itinerary(cluster, site).map(|way| way.legs));
}

fn custom_table() -> Table {
    Table::parse(include_bytes!("../examples/rules/metal.yaml")).unwrap()
}

#[divan::bench]
fn decide_custom(bencher: Bencher) {
    let table = custom_table();
    let gate = table.gate("external-ccm").unwrap();
    let metal = table.ask("metal").unwrap().with("privateNetwork", true).unwrap();
    let inquiries =
        ["1.27.1", "1.30.5"].map(|version| metal.clone().with("version", version).unwrap());
    in_turn(bencher, &inquiries, |inquiry| gate.decide(inquiry).is_yes());
}

/// As a webhook would for each request.
#[divan::bench]
fn ask_and_decide_custom(bencher: Bencher) {
    let table = custom_table();
    let gate = table.gate("external-ccm").unwrap();
    let versions =
        ["1.27.1-gke.1", "1.30.5"].map(|text| text.parse::<ccm_gates::Version>().unwrap());
    in_turn(bencher, &versions, |version| {
        let inquiry = table.ask("metal").unwrap().with("version", version).unwrap();
        gate.decide(&inquiry.with("privateNetwork", true).unwrap()).is_yes()
    });
}

#[divan::bench]
fn prove(bencher: Bencher) {
    let rules = Rules::built_in();
    bencher.bench(|| rules.table().prove().unwrap());
}

#[divan::bench(sample_size = 256)]
fn admit(bencher: Bencher) {
    let engine = engine(&VersionLists::default());
    on_clusters(bencher, |cluster, site| engine.admit(None, cluster, site));
}

#[divan::bench(args = ENTRIES, max_time = 2)]
fn matrix(bencher: Bencher, entries: usize) {
    in_turn(bencher, &[engine(&lists(entries, 0))], |engine| engine.matrix().unwrap().len());
}

#[divan::bench(args = ENTRIES, max_time = 2)]
fn diff(bencher: Bencher, entries: usize) {
    let pair = [0, 1].map(|shift| engine(&lists(entries, shift)));
    in_turn(bencher, &[pair], |[old, new]| old.diff(new).unwrap());
}

#[divan::bench(args = ENTRIES, max_time = 2)]
fn lint(bencher: Bencher, entries: usize) {
    let mut configuration = Configuration::default();
    configuration.spec.versions = lists(entries, 0);
    bencher.bench(|| configuration.lint(Rules::built_in(), Release::newest()).unwrap());
}

#[divan::bench(args = ["1.29.*", ">= 1.28.3, < 1.31 || ^1.33.0-rc.1"])]
fn parse_constraint(text: &str) -> Constraint {
    text.parse().unwrap()
}

#[divan::bench]
fn parse_rules() -> Rules {
    Rules::parse(Rules::BUILT_IN.as_bytes()).unwrap()
}

/// From bytes to a report.
#[divan::bench(args = ["tests/data/sample-fleet.json", "tests/data/sample-fleet.yaml", "examples/cluster-api.yaml"])]
fn audit(bencher: Bencher, path: &str) {
    let bytes = std::fs::read(path).unwrap();
    let options = Options::default();
    bencher.counter(BytesCount::of_slice(&bytes)).bench(|| {
        Audit::new(&manifest::read(Source::None, &bytes), &options).report().clusters.len()
    });
}

#[divan::bench]
fn doctor(bencher: Bencher) {
    let bytes = include_bytes!("../examples/running/stuck-nodes.yaml");
    let options = Options::default();
    let reader = Reader::Running(options.cluster_api_rules());
    bencher.bench(|| audit::doctor(&reader.read(Source::None, bytes), &options));
}
