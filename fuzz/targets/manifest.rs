//! Any bytes give a report.
#![no_main]

use ccm_gates::Source;
use ccm_gates::audit::{self, Audit, Options};
use ccm_gates::manifest::{self, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    options.target = "1.31".parse().ok();
    let documents = manifest::read(Source::File("f".into()), bytes);
    let audit = Audit::new(&documents, &options);
    assert!(audit.plans(&[]).plans.len() <= audit.report().clusters.len());

    let items = Reader::Running(options.cluster_api_rules()).read(Source::None, bytes);
    let report = audit::doctor(&items, &options);
    assert!(report.clusters.len() == 1 || !report.errors.is_empty());
});
