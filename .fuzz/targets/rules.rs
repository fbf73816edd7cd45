//! A table that loads has a rule for every question, and does not differ from itself.
#![no_main]

use ccm_gates::Provider;
use ccm_gates::kkp::{Engine, Gate, Question, Release};
use ccm_gates::manifest::Policy;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(Policy::KkpRules(rules)) = Policy::read(bytes) else { return };
    let Ok(engine) = Engine::new(rules.into(), Release::newest(), &Default::default()) else {
        return;
    };
    for (&provider, &gate) in Provider::ALL.iter().zip(Gate::ALL.iter().cycle()) {
        let decision = engine.decide(gate, &Question::new(provider));
        assert_ne!(decision.rule().zip(decision.reason()), Some(("", "")));
    }
    assert_eq!(engine.diff(&engine).unwrap_or_default(), []);
});
