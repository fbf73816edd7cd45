//! A constraint that parses has a spelling that means the same.
#![no_main]

use ccm_gates::analysis::Spelling;
use ccm_gates::{Constraint, VersionSet};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(set) = text.parse().map(Constraint::into_set) else { return };
    assert_eq!(
        set.example().map(|member| set.contains(&member)),
        (!set.is_empty()).then_some(true)
    );

    let Spelling { constraint, prereleases } = set.spelling();
    let [plain, more] = [constraint, prereleases].map(|text| {
        text.map_or(VersionSet::empty(), |text| text.parse::<Constraint>().unwrap().into_set())
    });
    assert_eq!(plain.union(&more.without(&more.releases())), set);
});
