//! A version that parses prints as itself.
#![no_main]

use ccm_gates::{Version, VersionSet};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(version) = text.parse::<Version>() else { return };
    assert_eq!(version.to_string().parse().as_ref(), Ok(&version));
    assert!(VersionSet::at_least(&version).contains(&version));
    assert!(!VersionSet::above(&version).contains(&version));
});
