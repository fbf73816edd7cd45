//! Any bytes give a report, and the same one whether they are read whole or in pieces.
#![no_main]

use ccm_gates::audit::{Audit, Options};
use ccm_gates::{Source, Version, manifest};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    options.target = Some(Version::new(1, 31, 0));
    let [cut, whole] = [1, usize::MAX].map(|piece_size| {
        let documents = manifest::read_in_pieces(Source::File("f".into()), bytes, piece_size);
        let audit = Audit::new(&documents, &options);
        format!("{:?} {:?}", audit.report(), audit.plans())
    });
    assert_eq!(cut, whole);
});
