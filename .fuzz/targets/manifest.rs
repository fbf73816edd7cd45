//! Any bytes give a report.
#![no_main]

use ccm_gates::audit::{Audit, Options};
use ccm_gates::{Source, Version, manifest};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    options.target = Some(Version::new(1, 31, 0));
    let documents = manifest::read(Source::File("f".into()), bytes);
    let audit = Audit::new(&documents, &options);
    assert!(audit.plans().len() <= audit.report().clusters.len());
});
