//! The YAML reader against serde-saphyr, and cut text against whole text.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_saphyr::DuplicateKeyPolicy;

use super::node::{Node, Value};
use super::{Shape, parse_one, visitor};

fn seeded(cases: u32) -> Config {
    Config { failure_persistence: None, rng_seed: RngSeed::Fixed(3), ..Config::with_cases(cases) }
}

/// The content alone, with the last of a repeated key.
fn content(node: &Node) -> serde_json::Value {
    match &node.value {
        Value::Null => ().into(),
        Value::Flag(flag) => (*flag).into(),
        Value::Number(number) => (*number).into(),
        Value::Text(_) | Value::Variable(_) | Value::Unknown(_) => node.text().into(),
        Value::List(items) => items.iter().map(content).collect(),
        Value::Map(entries) => entries.iter().map(|(key, node)| (&**key, content(node))).collect(),
    }
}

fn by_serde_saphyr(text: &str) -> Option<serde_json::Value> {
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::PassThrough };
    let read = serde_saphyr::with_deserializer_from_str_with_options(text, options, |yaml| {
        visitor::deserialize(yaml, &Shape::All)
    });
    read.ok().as_ref().map(content)
}

fn yaml_value() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let words = [
        "yes", "No", "oN", "OFF", "y", "N", "True", "fALSE", "~", "null", "NULL", "nULL", "''",
        "'yes'", "\"1.30\"", "1.30", "1.30.5", "v1", "0x1F", "0o17", "0b11", "0755", "1_000", "1e3",
        "-.5", "+1", "5.", "inf", "nan", "1:30", "2027-01-04", "a b", "\"a\\tb\"", "!!str 12",
        "!!str yes", "!!int '12'", "!!bool 'true'", "!!null ''", "!Ref name", "!Ref 12", "! 12", "*a", "*m",
        "{ <<: *m, x: own }", "{ x: own, <<: [*m, { x: 3, z: 4 }] }", "{ <<: { <<: *m, y: 5 } }",
        "{ '<<': *m }", "&a other", "&m { k: v }", "{ *a : 1 }",
    ];
    let leaf =
        prop_oneof![3 => select(words.to_vec()).prop_map(String::from), 1 => "[-+]?[0-9.eo_]{1,5}"];
    leaf.prop_recursive(3, 12, 4, |inner| {
        let entry = (select(&["x", "k", "w"][..]), inner.clone());
        let entry = entry.prop_map(|(key, value)| format!("{key}: {value}"));
        prop_oneof![
            vec(inner, 0..4).prop_map(|items| format!("[{}]", items.join(", "))),
            vec(entry, 0..4).prop_map(|entries| format!("{{ {} }}", entries.join(", "))),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn what_serde_saphyr_reads_reads_the_same(values in vec(yaml_value(), 2)) {
        let text = format!(
            "a: &a text\nm: &m\n  x: 1\n  w: |\n    two\nlist:\n- {}\nlast: {} # why\n",
            values[0], values[1],
        );
        if let Some(expected) = by_serde_saphyr(&text) {
            prop_assert_eq!(content(&parse_one(text.as_bytes())?), expected, "{}", text);
        }
    }
}

#[test]
fn a_real_dump_reads_as_serde_saphyr_reads_it() {
    let text = include_str!("../../tests/data/sample-fleet.yaml");
    assert_eq!(parse_one(text.as_bytes()).ok().as_ref().map(content), by_serde_saphyr(text));
}

#[cfg(feature = "audit")]
mod cutting {
    use proptest::sample::Index;

    use super::super::cut::CutList;
    use super::super::objects::{self, Found};
    use super::super::span::Span;
    use super::super::yaml::Aliases;
    use super::*;

    const YAML: &str = include_str!("../../tests/data/sample-fleet.yaml");
    const JSON: &str = include_str!("../../tests/data/sample-fleet.json");
    const OBJECT: &str = "- apiVersion: v1\n  kind: Node\n  metadata:\n    name: c\n";

    /// Items, and things that look like the border between two but are not.
    const ITEMS: &[&str] = &[
        OBJECT,
        OBJECT,
        OBJECT,
        OBJECT,
        "- metadata: { name: untyped }\n",
        "- &first { kind: Seed, metadata: { name: one } }\n",
        "- &first { kind: Seed, metadata: { name: two } }\n",
        "- *first\n",
        "- { <<: *first, metadata: { name: merged } }\n",
        "- note: \"a quoted text\n- that goes on\"\n",
        "- note: [a flow list,\n-1, that goes on]\n",
        "- note: |+\n    - a block\n\n",
        "- items:\n  - { apiVersion: v1, kind: Secret }\n",
        "# - a comment\n",
        "- ~\n",
        "kind: Oops\nother:\n",
        "items:\n",
        "---\n",
    ];

    fn one_line() -> String {
        content(&parse_one(JSON.as_bytes()).unwrap_or_default()).to_string()
    }

    #[track_caller]
    fn assert_cut_is_whole(text: &str, piece_size: usize) {
        let [cut, whole] = [piece_size, usize::MAX].map(|size| {
            objects::read(text.as_bytes(), &Shape::All, size, |found| match found {
                Found::Object(node) => Some(format!("{node:?}")),
                Found::List(list) => Some(list.text_at("kind").into()),
                Found::Fault(fault) => Some(fault.to_string()),
            })
        });
        assert_eq!(cut, whole);
    }

    #[test]
    fn a_dump_is_cut_between_all_its_inner_items() {
        let items = parse_one(JSON.as_bytes()).map_or(0, |list| list.at("items").items().len());
        for text in [YAML, JSON, &one_line(), &YAML.replace('\n', "\r\n")] {
            let span = Span { text, first_line: 1 };
            let aliases = Aliases::new(0, crate::tree::LateMerge::Yields);
            let sizes = CutList::new(span, &Shape::All, &aliases, 1).map(|cut| {
                cut.pieces
                    .iter()
                    .map(|piece| Some(cut.items(*piece)?.items().len()))
                    .collect::<Vec<_>>()
            });
            assert_eq!(sizes, Some(vec![Some(1); items - 2]));
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn awkward_yaml_lists(
            items in vec(select(ITEMS), 3..9),
            kind in select(&["List", "NodeList"][..]),
            [is_indented, is_from_windows] in any::<[bool; 2]>(),
            piece_size in 1..300_usize,
        ) {
            let indent = if is_indented { "  " } else { "" };
            let items: String = items.concat().lines().map(|line| format!("{indent}{line}\n")).collect();
            let text = format!("apiVersion: v1\nitems:\n{items}kind: {kind}\n");
            assert_cut_is_whole(&if is_from_windows { text.replace('\n', "\r\n") } else { text }, piece_size);
        }
    }

    proptest! {
        #![proptest_config(seeded(24))]

        #[test]
        fn real_dumps_with_a_part_lost_or_repeated(
            (dump, end) in select(vec![(YAML.into(), '\n'), (JSON.into(), '\n'), (one_line(), ',')]),
            slips in vec((any::<Index>(), 0..3_usize), 0..3),
            piece_size in 1..30_000_usize,
        ) {
            let mut parts: Vec<_> = dump.split_inclusive(end).map(String::from).collect();
            for (part, times) in slips {
                let part = part.get_mut(&mut parts);
                *part = part.repeat(times);
            }
            assert_cut_is_whole(&parts.concat(), piece_size);
        }
    }
}
