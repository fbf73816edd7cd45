//! The gate `external-ccm` here, in CEL and in Rego, with 1.29 unsupported.
//!
//! The peers get a head start: the host and the minor are picked out for them beforehand.

#[path = "../workload/mod.rs"]
mod workload;

use ccm_gates::kkp::Engine;
use divan::Bencher;
use regorus::languages::rego::compiler::Compiler;
use regorus::rvm::vm::RegoVM;
use serde_json::{Value, json};

use workload::{CASES, Prepared, Strings, in_turn, unsupported};

const CEL: &str = "
    provider == 'openstack' ? host != 'iam.eu-de.otc.t-systems.com' :
    provider == 'hetzner' && network == '' && datacenterNetwork == '' ? false :
    provider in ['anexia', 'aws', 'azure', 'digitalocean', 'gcp', 'hetzner', 'kubevirt', 'vsphere']
        && minor != '1.29'";

const REGO: &str = r#"
package gates
default external_ccm := false
external_ccm if {
    input.provider == "openstack"
    input.host != "iam.eu-de.otc.t-systems.com"
}
external_ccm if {
    input.provider in {"anexia", "aws", "azure", "digitalocean", "gcp", "hetzner", "kubevirt", "vsphere"}
    not lacks_network
    input.minor != "1.29"
}
lacks_network if {
    input.provider == "hetzner"
    input.network == ""
    input.datacenterNetwork == ""
}"#;

fn main() {
    divan::main();
}

fn engine() -> Engine {
    workload::engine(&unsupported(["1.29.*".into()]))
}

fn facts(case: &Strings) -> Value {
    let Prepared(datacenter, cloud, version) = Prepared::new(case);
    json!({
        "provider": cloud.provider,
        "minor": version.minor(),
        "host": datacenter.auth_url.host(),
        "network": cloud.network,
        "datacenterNetwork": datacenter.network,
    })
}

/// Times a peer, once it has shown that it answers as we do.
fn compare<I>(bencher: Bencher, inputs: &[I], mut decide: impl FnMut(&I) -> bool) {
    let expected = CASES.map(|case| Prepared::new(&case).decide(&engine()));
    assert_eq!(inputs.iter().map(&mut decide).collect::<Vec<_>>(), expected);
    in_turn(bencher, inputs, decide);
}

#[divan::bench(sample_size = 1024)]
fn ccm_gates_prepared(bencher: Bencher) {
    let engine = engine();
    compare(bencher, &CASES.each_ref().map(Prepared::new), |case| case.decide(&engine));
}

#[divan::bench(sample_size = 1024)]
fn ccm_gates_from_strings(bencher: Bencher) {
    let engine = engine();
    compare(bencher, &CASES, |case| Prepared::new(case).decide(&engine));
}

#[divan::bench(sample_size = 1024)]
fn cel_prepared(bencher: Bencher) {
    let program = cel::Program::compile(CEL).unwrap();
    let contexts = CASES.map(|case| {
        let mut context = cel::Context::default();
        for (name, value) in facts(&case).as_object().unwrap() {
            context.add_variable_from_value(name, value.as_str().unwrap());
        }
        context
    });
    compare(bencher, &contexts, |context| program.execute(context).unwrap() == true.into());
}

#[divan::bench(sample_size = 1024)]
fn regorus_vm_prepared(bencher: Bencher) {
    const RULE: &str = "data.gates.external_ccm";
    let mut rego = regorus::Engine::new();
    rego.add_policy("gates.rego".into(), REGO.into()).unwrap();
    let policy = rego.compile_with_entrypoint(&RULE.into()).unwrap();
    let mut vm = RegoVM::new();
    vm.load_program(Compiler::compile_from_policy(&policy, &[RULE]).unwrap());
    compare(bencher, &CASES.map(|case| regorus::Value::from(facts(&case))), |input| {
        vm.set_input(input.clone());
        vm.execute().unwrap() == true.into()
    });
}
