//! What the tests share.

pub mod objects;
mod run;
pub mod strategies;

use std::path::Path;

use ccm_gates::kkp::{Engine, Rules, VersionLists};
use proptest::test_runner::{Config, RngSeed};

pub use run::{Run, Scratch, check, run, run_on};

/// A file of the repository.
pub fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).expect(path)
}

/// The built-in rules and lists of a release.
pub fn engine(release: &str) -> Engine {
    Engine::for_kkp(release.parse().unwrap(), &VersionLists::default()).unwrap()
}

/// The built-in KKP table, with one edit.
#[track_caller]
pub fn edited_table(old: &str, new: &str) -> String {
    assert!(Rules::BUILT_IN.contains(old), "the table has no `{old}`");
    Rules::BUILT_IN.replacen(old, new, 1)
}

/// The same cases on every run, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` asks for others.
pub fn seeded(cases: u32) -> Config {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(0xcc3);
    }
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    config
}
