//! Any text can be searched, and every setting that is found stands on one of its lines.
#![no_main]

use ccm_gates::audit::{Audit, Options};
use ccm_gates::{Source, manifest};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let documents = manifest::read(Source::File("kubelet.sh".into()), text.as_bytes());
    for found in Audit::new(&documents, &Options::default()).report().findings {
        assert!(
            found.finding.code != "loose-setting"
                || found.location.line <= Some(text.lines().count())
        );
    }
});
