//! Generated inputs. Their versions lie close together, so that boundaries are often hit.

use std::fmt;

use ccm_gates::kkp::{Condition, Incompatibility, Operation, Question, Update, VersionLists};
use ccm_gates::{AuthUrl, Constraint, Provider, Version};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

pub const HOSTS: [&str; 3] =
    ["iam.eu-de.otc.t-systems.com", "iam.eu-de.otc.t-systems.com:443", "keystone.example.org"];

/// A version in parts. In a constraint, the parts that are left out are wildcards.
#[derive(Clone, Debug)]
pub struct Point {
    pub numbers: Vec<u64>,
    pub pre: &'static str,
}

impl Point {
    pub fn version(&self) -> Version {
        self.to_string().parse().unwrap()
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let numbers: Vec<_> = self.numbers.iter().map(u64::to_string).collect();
        write!(f, "{}{}", numbers.join("."), self.pre)
    }
}

/// Groups of terms, each an operator and its operand.
#[derive(Clone, Debug)]
pub struct Terms(pub Vec<Vec<(&'static str, Point)>>);

impl Terms {
    pub fn constraint(&self) -> Constraint {
        let group = |terms: &Vec<(&str, Point)>| {
            terms
                .iter()
                .map(|(operator, it)| format!("{operator}{it}"))
                .collect::<Vec<_>>()
                .join(", ")
        };
        self.0.iter().map(group).collect::<Vec<_>>().join(" || ").parse().unwrap()
    }
}

pub fn point() -> impl Strategy<Value = Point> {
    let major = prop_oneof![15 => Just(1), 1 => Just(2)];
    let pre = prop_oneof![4 => Just(""), 1 => select(&["-0", "-rc.1", "-rc.1.0", "-rc.10"][..])];
    (major, 28..32_u64, 0..3_u64, pre)
        .prop_map(|(major, minor, patch, pre)| Point { numbers: vec![major, minor, patch], pre })
}

pub fn version() -> impl Strategy<Value = Version> {
    point().prop_map(|point| point.version())
}

/// Every version at, just before and just after each boundary that [`terms`] can draw.
pub fn boundaries() -> Vec<Version> {
    let mut all = vec!["0.0.0".to_owned(), "3.0.0-0".into(), "3.0.0".into()];
    for major in 1..=2 {
        for minor in [0, 27, 28, 29, 30, 31, 32] {
            for patch in 0..4 {
                let pres = ["-0", "-0.0", "-rc.1", "-rc.1.0", "-rc.2", "-rc.10", "-rc.10.0", ""];
                all.extend(pres.map(|pre| format!("{major}.{minor}.{patch}{pre}")));
            }
        }
    }
    all.iter().map(|text| text.parse().unwrap()).collect()
}

pub fn terms() -> impl Strategy<Value = Terms> {
    let operator = select(&["", "=", "!=", ">", ">=", ">=", "<", "<", "<=", "~", "^"][..]);
    let operand = (point(), select(&[1, 2, 2, 2, 3, 3, 3, 3][..])).prop_map(|(mut it, parts)| {
        it.numbers.truncate(parts);
        Point { pre: if parts == 3 { it.pre } else { "" }, ..it }
    });
    vec(vec((operator, operand), 1..3), 1..3).prop_map(Terms)
}

pub fn constraint() -> impl Strategy<Value = Constraint> {
    terms().prop_map(|terms| terms.constraint())
}

/// Mostly the few providers whose rules differ.
pub fn provider() -> impl Strategy<Value = Provider> {
    use Provider::*;
    prop_oneof![3 => select(&[Aws, Hetzner, Openstack, Vsphere][..]), 1 => select(Provider::ALL)]
}

pub fn incompatibility() -> impl Strategy<Value = Incompatibility> {
    let condition = option::weighted(0.95, select(Condition::ALL));
    let operation = option::weighted(0.95, select(Operation::ALL));
    (option::of(provider()), constraint(), condition, operation).prop_map(
        |(provider, version, condition, operation)| Incompatibility {
            provider,
            version,
            condition,
            operation,
        },
    )
}

/// No list is empty, so none falls back on a built-in one.
pub fn lists() -> impl Strategy<Value = VersionLists> {
    let update = |from, to| Update { from, to, automatic: false, automatic_node_update: false };
    let minor = |minor| format!("1.{minor}.*").parse().unwrap();
    let updates = vec((constraint(), constraint()), 0..2).prop_map(move |odd| {
        let steps = (28..31).map(|from| (minor(from), minor(from + 1)));
        steps.chain(odd).map(|(from, to)| update(from, to)).collect::<Vec<_>>()
    });
    (vec(version(), 6..16), updates, vec(incompatibility(), 1..7)).prop_map(
        |(versions, updates, provider_incompatibilities)| VersionLists {
            versions,
            updates,
            provider_incompatibilities,
        },
    )
}

pub fn auth_url() -> impl Strategy<Value = AuthUrl> {
    select(&HOSTS[..]).prop_map(|host| format!("https://{host}/v3").as_str().into())
}

/// A question that lacks no fact.
pub fn question() -> impl Strategy<Value = Question> {
    (provider(), version(), version(), auth_url(), any::<[bool; 2]>()).prop_map(
        |(provider, desired, running, url, [on_cluster, on_datacenter])| {
            let mut question = Question::new(provider);
            question.version = Some(desired);
            question.control_plane_version = Some(running);
            question.auth_url = Some(url);
            question.cluster_network = Some(on_cluster);
            question.datacenter_network = Some(on_datacenter);
            question
        },
    )
}
