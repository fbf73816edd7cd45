//! A table that loads has a reason for every question, and does not differ from itself.
#![no_main]

use ccm_gates::Provider;
use ccm_gates::kkp::{Engine, Gate, Question, Release};
use ccm_gates::manifest::RulesFile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(RulesFile::KkpRules(rules)) = RulesFile::read(bytes) else { return };
    let Ok(engine) = Engine::new(rules.into(), Release::newest(), &Default::default()) else {
        return;
    };
    for &provider in Provider::ALL {
        let mut question = Question::new(provider);
        question.version = "1.30.5".parse().ok();
        question.auth_url = Some("https://keystone".into());
        question.cluster_network = Some(false);
        question.datacenter_network = Some(true);
        for &gate in Gate::ALL {
            assert!(
                engine.decide(gate, &question).reason().is_some_and(|reason| !reason.is_empty())
            );
        }
    }
    let _ = engine.rules().table().prove();
    assert_eq!(engine.diff(&engine).unwrap_or_default(), []);
});
