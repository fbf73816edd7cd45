//! Kubernetes' history of cloud flags, from `rules/kubernetes.yaml`.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use once_cell::sync::Lazy;

use crate::name::named;
use crate::tree::{self, Field};
use crate::{Fault, Faults, Minor, Provider, Version};

pub(crate) const CLOUD_PROVIDER: &str = "cloud-provider";
pub(crate) const FEATURE_GATES: &str = "feature-gates";

pub(crate) static HISTORY: Lazy<History> =
    Lazy::new(|| tree::built_in(include_str!("../rules/kubernetes.yaml"), History::read));

/// The Kubernetes minors whose source the history of cloud flags was read from.
pub fn known_minors() -> RangeInclusive<Minor> {
    HISTORY.known.clone()
}

named! {
    #[strum(serialize_all = "kebab-case")]
    pub(crate) enum Program as "component" {
        ApiServer,
        ControllerManager,
        Kubelet,
    }
}

/// The arguments of one component, as far as the history has a say in them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Arguments {
    pub flags: BTreeMap<&'static str, String>,
    pub gates: BTreeMap<&'static str, bool>,
}

pub(crate) struct History {
    known: RangeInclusive<Minor>,
    in_tree: BTreeMap<Provider, String>,
    external: String,
    rows: Vec<Fatal>,
}

/// One way to stop a component from starting.
pub(crate) struct Fatal {
    programs: Vec<Program>,
    flag: Option<String>,
    is: Vec<String>,
    is_not: Vec<String>,
    gate: Option<String>,
    gate_is: Option<bool>,
    unless_off: Vec<String>,
    pub from: Minor,
    pub edit: String,
}

impl History {
    fn read(root: Field) -> Result<Self, Faults> {
        root.only(&["knownFrom", "knownThrough", "inTree", "external", "fatal"])?;
        let in_tree = root.require("inTree")?.entries()?.map(|(provider, name)| {
            Ok::<_, Faults>((provider.parse().map_err(|it| name.fault(it))?, name.text()?.into()))
        });
        Ok(Self {
            known: minor_at(root, "knownFrom")?..=minor_at(root, "knownThrough")?,
            in_tree: Faults::gather(in_tree)?,
            external: root.text_at("external")?.into(),
            rows: root.each_at("fatal", Fatal::read)?,
        })
    }

    /// The rows that hold for these arguments, at any version.
    pub fn fatal(&self, program: Program, arguments: &Arguments) -> Vec<&Fatal> {
        let mut rows = Vec::from_iter(self.rows.iter().filter(|it| it.holds(program, arguments)));
        rows.sort_by_key(|row| row.from);
        rows
    }

    /// The first minor whose kubelet refuses the provider's in-tree name.
    pub fn in_tree_removed(&self, provider: Provider) -> Option<Minor> {
        let flags = [(CLOUD_PROVIDER, self.in_tree.get(&provider)?.clone())].into();
        let arguments = Arguments { flags, ..Arguments::default() };
        self.fatal(Program::Kubelet, &arguments).first().map(|row| row.from)
    }

    /// The flag's name, if some row asks about it.
    pub fn flag(&self, name: &str) -> Option<&str> {
        self.rows
            .iter()
            .filter_map(|row| row.flag.as_deref())
            .find(|it| it.eq_ignore_ascii_case(name))
    }

    /// The feature gate's name, if some row asks about it.
    pub fn gate(&self, name: &str) -> Option<&str> {
        self.rows
            .iter()
            .filter_map(|row| row.gate.as_deref())
            .find(|it| it.eq_ignore_ascii_case(name))
    }

    /// The values that `--cloud-provider` has ever taken.
    pub fn provider_names(&self) -> Vec<&str> {
        self.in_tree.values().chain([&self.external]).map(String::as_str).collect()
    }
}

impl Fatal {
    fn read(row: Field) -> Result<Self, Faults> {
        row.only(&[
            "components",
            "flag",
            "is",
            "isNot",
            "gate",
            "gateIs",
            "unlessOff",
            "from",
            "edit",
        ])?;
        Ok(Self {
            programs: row.each_at("components", Field::parse::<Program>)?,
            flag: row.parse_at("flag")?,
            is: row.each_at("is", Field::parse::<String>)?,
            is_not: row.each_at("isNot", Field::parse::<String>)?,
            gate: row.parse_at("gate")?,
            gate_is: row.flag_at("gateIs")?,
            unless_off: row.each_at("unlessOff", Field::parse::<String>)?,
            from: minor_at(row, "from")?,
            edit: row.require("edit")?.parse()?,
        })
    }

    fn holds(&self, program: Program, Arguments { flags, gates }: &Arguments) -> bool {
        let is_listed =
            |value| (self.is.is_empty() || self.is.contains(value)) && !self.is_not.contains(value);
        let is_as_asked = |on: &bool| self.gate_is.is_none_or(|asked| asked == *on);
        let is_off = |gate: &String| gates.get(gate.as_str()) == Some(&false);
        self.programs.contains(&program)
            && self.flag.as_deref().is_none_or(|flag| flags.get(flag).is_some_and(is_listed))
            && self.gate.as_deref().is_none_or(|gate| gates.get(gate).is_some_and(is_as_asked))
            && (self.unless_off.is_empty() || !self.unless_off.iter().all(is_off))
    }

    /// The arguments that make the row hold.
    pub fn culprits(&self, arguments: &Arguments) -> impl Iterator<Item = String> {
        let flag = self.flag.as_deref().and_then(|flag| arguments.flags.get_key_value(flag));
        let gate = self.gate.as_deref().and_then(|gate| arguments.gates.get_key_value(gate));
        flag.map(spell_flag).into_iter().chain(gate.map(spell_gate))
    }
}

impl fmt::Display for Arguments {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all = Vec::from_iter(
            self.flags.iter().map(spell_flag).chain(self.gates.iter().map(spell_gate)),
        );
        if all.is_empty() { f.write_str("no cloud flags") } else { f.write_str(&all.join(" ")) }
    }
}

fn minor_at(field: Field, path: &str) -> Result<Minor, Fault> {
    Ok(field.require(path)?.parse::<Version>()?.minor())
}

fn spell_flag((flag, value): (&&str, &String)) -> String {
    if value.is_empty() { format!("--{flag}") } else { format!("--{flag}={value}") }
}

fn spell_gate((gate, is_on): (&&str, &bool)) -> String {
    format!("--{FEATURE_GATES}={gate}={is_on}")
}
