//! Any text is a URL, and its host holds no other part of it.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(!ccm_gates::AuthUrl::from(text).host().contains(['@', '/', '?', '#']));
});
