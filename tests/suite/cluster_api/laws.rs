//! "Fine" must be earned: laws over every distribution, with and without a class.

use ccm_gates::audit::{Audit, Options};
use ccm_gates::{Source, manifest};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::support::{read, seeded};

/// A control plane and a worker of one distribution. `SLOT` marks each list of arguments.
#[derive(Clone, Debug, serde::Deserialize)]
struct Distribution {
    plane: (String, Value),
    worker: (String, Value),
}

/// A cluster to try a law on.
#[derive(Clone, Debug)]
struct Sample {
    distribution: Distribution,
    /// The one list of arguments that has a fatal flag, if any.
    fatal_slot: Option<Index>,
    has_class: bool,
}

fn samples(is_fatal: impl Strategy<Value = bool>) -> impl Strategy<Value = Sample> {
    let all: Vec<Distribution> = serde_saphyr::from_str(&read("tests/data/layouts.yaml")).unwrap();
    (select(all), is_fatal, any::<Index>(), any::<bool>()).prop_map(
        |(distribution, is_fatal, slot, has_class)| Sample {
            distribution,
            fatal_slot: is_fatal.then_some(slot),
            has_class,
        },
    )
}

impl Sample {
    /// Its objects, all called `name`.
    fn objects(&self, name: &str) -> Vec<Value> {
        let Distribution { plane, worker } = &self.distribution;
        let objects =
            if self.has_class { with_class(plane, worker) } else { direct(plane, worker) };
        let text = json!(objects).to_string().replace(r#""c""#, &format!("{name:?}"));
        let fatal = self.fatal_slot.map(|slot| slot.index(text.matches("SLOT").count()));
        let mut runs = text.split("SLOT");
        let first = runs.next().unwrap().to_owned();
        let flag = |slot| if Some(slot) == fatal { "feature-gates" } else { "v" };
        let filled = runs.enumerate().fold(first, |text, (slot, run)| text + flag(slot) + run);
        serde_json::from_str(&filled).unwrap()
    }
}

fn direct(
    (plane, plane_spec): &(String, Value),
    (worker, worker_spec): &(String, Value),
) -> Vec<Value> {
    let machine = json!({ "version": "v1.33.1", "bootstrap": { "configRef": reference(worker) } });
    vec![
        object("Cluster", json!({ "controlPlaneRef": reference(plane) })),
        object(plane, plane_spec.clone().with(json!({ "version": "v1.33.1" }))),
        object("MachinePool", json!({ "clusterName": "c", "template": { "spec": machine } })),
        object(worker, worker_spec.clone()),
    ]
}

fn with_class(
    (plane, plane_spec): &(String, Value),
    (worker, worker_spec): &(String, Value),
) -> Vec<Value> {
    let [plane, worker] = [plane, worker].map(|kind| format!("{kind}Template"));
    let pools = |pool: Value| json!({ "machinePools": [pool.with(json!({ "class": "w" }))] });
    let topology =
        json!({ "class": "c", "version": "v1.33.1", "workers": pools(json!({ "name": "c" })) });
    let workers = pools(json!({ "bootstrap": { "templateRef": reference(&worker) } }));
    vec![
        object("Cluster", json!({ "topology": topology })),
        object(&plane, json!({ "template": { "spec": plane_spec } })),
        object(
            "ClusterClass",
            json!({ "controlPlane": { "ref": reference(&plane) }, "workers": workers }),
        ),
        object(&worker, json!({ "template": { "spec": worker_spec } })),
    ]
}

/// The report on some files, through the library.
fn audit(files: &[String]) -> Value {
    let read = |(number, text): (usize, &String)| {
        manifest::read(Source::File(format!("{number}.yaml").into()), text.as_bytes())
    };
    let documents: Vec<_> = files.iter().enumerate().flat_map(read).collect();
    json!(Audit::new(&documents, &Options::default()).report())
}

/// The `starts` of each cluster called `c`.
fn starts(files: &[String]) -> Vec<Value> {
    let report = audit(files);
    let clusters = report["clusters"].as_array().unwrap().iter().filter(|row| row["name"] == "c");
    clusters.map(|row| row["gates"]["starts"]["answer"].clone()).collect()
}

fn one_file(objects: &[Value]) -> [String; 1] {
    [json!(objects).to_string()]
}

/// The pointer of every value below this one.
fn pointers(value: &Value, own: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect()
        }
        _ => Vec::new(),
    };
    let below = |(key, child): (String, &Value)| {
        let pointer = format!("{own}/{key}");
        [pointers(child, &pointer), vec![pointer]].concat()
    };
    children.into_iter().flat_map(below).collect()
}

#[derive(Clone, Copy, Debug)]
enum Blur {
    VariableValue,
    VariableKey,
    UpperCaseKey,
    Number,
}

fn blur(spec: &mut Value, pointer: &str, blur: Blur) {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    let renamed = match blur {
        Blur::VariableValue => return *spec.pointer_mut(pointer).unwrap() = json!("${X}"),
        Blur::Number => return *spec.pointer_mut(pointer).unwrap() = json!(7),
        Blur::VariableKey => "${X}".into(),
        Blur::UpperCaseKey => key.to_uppercase(),
    };
    if let Value::Object(entries) = spec.pointer_mut(parent).unwrap() {
        let value = entries.remove(key).unwrap();
        entries.insert(renamed, value);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_variable_a_wrong_case_or_a_wrong_type_never_turns_no_into_yes(
        sample in samples(Just(true)),
        object in any::<Index>(),
        field in any::<Index>(),
        how in select(vec![Blur::VariableValue, Blur::VariableKey, Blur::UpperCaseKey, Blur::Number]),
    ) {
        let mut objects = sample.objects("c");
        prop_assert_eq!(starts(&one_file(&objects)), [false]);
        let spec = &mut object.get_mut(&mut objects)["spec"];
        blur(spec, &field.get(&pointers(spec, "")).clone(), how);
        prop_assert!(!starts(&one_file(&objects)).contains(&json!(true)), "{}", json!(objects));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn comments_labels_order_and_other_clusters_change_nothing(
        sample in samples(any::<bool>()),
        other in samples(any::<bool>()),
        order in Just((0..8).collect::<Vec<usize>>()).prop_shuffle(),
        cut in 0..8_usize,
    ) {
        let all = [sample.objects("c"), other.objects("d")].concat();
        let document = |&place: &usize| {
            let labelled = all[place].clone().with(json!({ "metadata": { "labels": { "version": place.to_string() } } }));
            format!("---\n# kubelet --cloud-provider=aws\n{labelled}\n")
        };
        let files = [&order[..cut], &order[cut..]].map(|places| places.iter().map(document).collect::<String>());
        prop_assert_eq!(starts(&files), [sample.fatal_slot.is_none()]);
    }

    #[test]
    fn a_fatal_setting_in_a_field_that_no_row_reads_never_leaves_starts_yes(
        sample in samples(Just(false)),
        object in any::<Index>(),
        field in any::<Index>(),
        text in select(vec![
            "kubelet --cloud-provider=aws",
            "set -e\nKUBELET_EXTRA_ARGS='--v=2 --feature-gates=CSIMigration=true'\n",
            "a3ViZWxldCAtLWNsb3VkLXByb3ZpZGVyPWF3cw==",
        ]),
    ) {
        let mut objects = sample.objects("c");
        // A class's own fields reach no machine, but through its patches.
        let changed = object.get_mut(&mut objects);
        prop_assume!(changed["kind"] != "ClusterClass");
        let spec = &mut changed["spec"];
        let is_read = |pointer: &String| ["Args", "Patches"].iter().any(|key| pointer.contains(key));
        let maps: Vec<_> = pointers(spec, "").into_iter().chain([String::new()]).filter(|pointer| !is_read(pointer) && spec.pointer(pointer).unwrap().is_object()).collect();
        spec.pointer_mut(field.get::<String>(&maps)).unwrap()["future"] = json!([text]);
        prop_assert!(!starts(&one_file(&objects)).contains(&json!(true)), "{}", json!(objects));
    }

    #[test]
    fn a_class_with_no_patches_equals_the_direct_objects(sample in samples(any::<bool>())) {
        let components = |has_class| {
            let objects = Sample { has_class, ..sample.clone() }.objects("c");
            audit(&one_file(&objects))["clusters"][0]["components"].clone()
        };
        prop_assert_eq!(components(true), components(false));
    }

    #[test]
    fn input_given_twice_equals_input_given_once(sample in samples(any::<bool>())) {
        let objects = sample.objects("c");
        let [file] = one_file(&objects);
        let said = |report: Value| [report["clusters"].clone(), report["findings"].clone()];
        let once = said(audit(std::slice::from_ref(&file)));
        prop_assert_eq!(&said(audit(&[file.clone(), file])), &once);
        prop_assert_eq!(&said(audit(&one_file(&[objects.clone(), objects].concat()))), &once);
    }
}
