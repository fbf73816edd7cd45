//! Text that is cut into pieces reads the same as when it is whole.

use ccm_gates::Source;
use ccm_gates::manifest::{Content, read_in_pieces};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{read, seeded};

const CLUSTER: &str = "- apiVersion: kubermatic.k8c.io/v1\n  kind: Cluster\n  metadata:\n    name: c\n  \
                       spec:\n    version: 1.30.5\n    cloud: { dc: one, aws: {} }\n";

/// Items, and things that look like the border between two but are not.
const ITEMS: &[&str] = &[
    CLUSTER,
    CLUSTER,
    CLUSTER,
    CLUSTER,
    "- apiVersion: kubermatic.k8c.io/v1\n  kind: Cluster\n  metadata: {name: bad}\n  spec: {version: 1.30}\n",
    "- metadata: { name: untyped }\n  spec: { version: 1.30.5, cloud: { gcp: {} } }\n",
    "- &first { apiVersion: kubermatic.k8c.io/v1, kind: Seed, metadata: { name: one } }\n",
    "- &first { apiVersion: kubermatic.k8c.io/v1, kind: Seed, metadata: { name: two } }\n",
    "- *first\n",
    "- { <<: *first, metadata: { name: merged } }\n",
    "- note: \"a quoted text\n- that goes on\"\n",
    "- note: [a flow list,\n-1, that goes on]\n",
    "- note: |+\n    - a block\n\n",
    "- items:\n  - { apiVersion: v1, kind: Secret }\n",
    "# - a comment\n",
    "-\n",
    "kind: Oops\nother:\n",
    "items:\n",
    "---\n",
];

#[track_caller]
fn assert_cut_is_whole(text: &str, piece_size: usize) {
    let [cut, whole] = [piece_size, usize::MAX].map(|size| {
        let documents = read_in_pieces(Source::File("f".into()), text.as_bytes(), size);
        // A skipped object is only counted, so its line does not matter.
        Vec::from_iter(documents.iter().map(|it| match it.content {
            Content::Skipped => None,
            _ => Some(format!("{it:?}")),
        }))
    });
    assert_eq!(cut, whole);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn awkward_yaml_lists(
        items in vec(select(ITEMS), 3..9),
        kind in select(&["List", "ClusterList"][..]),
        [is_indented, is_from_windows] in any::<[bool; 2]>(),
        piece_size in 1..300_usize,
    ) {
        let indent = if is_indented { "  " } else { "" };
        let items = String::from_iter(items.concat().lines().map(|line| format!("{indent}{line}\n")));
        let text = format!("apiVersion: kubermatic.k8c.io/v1\nitems:\n{items}kind: {kind}\n");
        assert_cut_is_whole(&if is_from_windows { text.replace('\n', "\r\n") } else { text }, piece_size);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn real_dumps_with_a_line_lost_or_repeated(
        format in select(&["yaml", "json"][..]),
        slips in vec((any::<Index>(), 0..3_usize), 0..3),
        piece_size in 1..30_000_usize,
    ) {
        let dump = read(&format!("tests/data/sample-fleet.{format}"));
        let mut lines = Vec::from_iter(dump.split_inclusive('\n').map(String::from));
        for (line, times) in slips {
            let line = line.get_mut(&mut lines);
            *line = line.repeat(times);
        }
        assert_cut_is_whole(&lines.concat(), piece_size);
    }
}
