//! Any text is a URL, and its host holds no other part of it.
#![no_main]

use ccm_gates::Provider;
use ccm_gates::kkp::{DatacenterSpec, Engine, Release};

static ENGINE: std::sync::LazyLock<Engine> =
    std::sync::LazyLock::new(|| Engine::for_kkp(Release::newest(), &Default::default()).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let datacenter = DatacenterSpec::new(Provider::Openstack).with_auth_url(text);
    assert!(!datacenter.auth_url.host().contains(['@', '/', '?', '#']));
    let is_lookalike = !ENGINE.datacenter_findings("d", &datacenter).is_empty();
    assert!(!(is_lookalike && ENGINE.otc(&datacenter).is_yes()));
});
