//! Kubernetes' history of cloud settings, from `rules/kubernetes.yaml`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexMap;
use once_cell::sync::Lazy;

use super::arguments::{
    Argument, Arguments, CLOUD_PROVIDER, FEATURE_GATES, LEADER_MIGRATION, PROVIDER_ID,
};
use crate::name::named;
use crate::rules::expect_platform;
use crate::tree::{self, Field};
use crate::{Faults, Minor};

named! {
    #[strum(serialize_all = "kebab-case")]
    pub(crate) enum Program as "component" {
        ApiServer,
        ControllerManager,
        Scheduler,
        Kubelet,
    }
}

impl Program {
    /// The name of its binary.
    pub fn binary(self) -> &'static str {
        match self {
            Self::ApiServer => "kube-apiserver",
            Self::ControllerManager => "kube-controller-manager",
            Self::Scheduler => "kube-scheduler",
            Self::Kubelet => "kubelet",
        }
    }
}

/// The cloud settings that stop a Kubernetes component from starting, by version.
#[derive(Debug)]
pub struct History {
    known: RangeInclusive<Minor>,
    pub(crate) rows: Vec<Fatal>,
    /// By their names in lower case.
    pub(crate) terms: IndexMap<String, Term>,
}

/// A flag or feature gate that is worth reading.
#[derive(Debug, Default)]
pub(crate) struct Term {
    pub name: Arc<str>,
    pub is_gate: bool,
    /// Its value is a list, of which these items matter.
    pub items: Vec<String>,
    /// The values that some row names. If there is none, only its presence matters.
    pub values: Vec<String>,
    /// Whether some row is about it. Any other is a switch, which only qualifies rows.
    pub is_judged: bool,
}

/// One way to stop a component from starting.
#[derive(Clone, Debug)]
pub(crate) struct Fatal {
    pub programs: Vec<Program>,
    /// The arguments that are at fault.
    pub culprits: Vec<Need>,
    /// All of these must hold too.
    pub with: Vec<Need>,
    /// The row does not hold if all of these do.
    pub unless: Vec<Need>,
    pub from: Minor,
    pub through: Option<Minor>,
    pub edit: String,
}

/// An argument is given, perhaps with certain values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Need {
    pub name: String,
    pub is: Vec<String>,
    pub is_not: Vec<String>,
    pub is_gate: bool,
    /// It is enough that any item of any repetition has the value.
    pub is_item: bool,
}

impl History {
    /// The text of the built-in history.
    pub const BUILT_IN: &str = include_str!("../../../rules/kubernetes.yaml");
    pub(crate) const PLATFORM: &str = "kubernetes";
    /// The first minor that is judged.
    pub const OLDEST: Minor = Minor::kubernetes(20);

    /// The built-in history.
    pub fn built_in() -> Arc<Self> {
        static HISTORY: Lazy<Arc<History>> =
            Lazy::new(|| tree::built_in(History::BUILT_IN, History::read).into());
        Arc::clone(&HISTORY)
    }

    /// The minors whose source or release notes it was read from.
    pub fn known(&self) -> &RangeInclusive<Minor> {
        &self.known
    }

    /// Every minor that is judged, ascending.
    pub(crate) fn minors(&self) -> impl DoubleEndedIterator<Item = Minor> + Clone + use<> {
        (Self::OLDEST.numbers().1..=self.known.end().numbers().1).map(Minor::kubernetes)
    }

    /// The flag or gate of this name, in any case, and with `_` for `-`.
    pub(crate) fn term(&self, name: &str) -> Option<&Term> {
        let fold = |c: char| if c == '_' { '-' } else { c.to_ascii_lowercase() };
        self.terms.get(&*compact_str::CompactString::from_iter(name.chars().map(fold)))
    }

    /// Whether an argument of this name could matter.
    pub(crate) fn reads(&self, name: &str) -> bool {
        self.term(name.trim_matches(['-', '+'])).is_some()
    }

    /// The rows that hold for these arguments at some version.
    pub(crate) fn rows_for(&self, program: Program, arguments: &Arguments) -> Vec<&Fatal> {
        let rows = if arguments.0.is_empty() { &[] } else { &self.rows[..] };
        rows.iter().filter(|row| row.programs.contains(&program) && row.holds(arguments)).collect()
    }

    /// Whether the argument could be at fault at some version. No `value` is any.
    pub(crate) fn could_be_fatal(&self, program: Program, name: &str, value: Option<&str>) -> bool {
        let rows = self.rows.iter().filter(|row| row.programs.contains(&program));
        let mut needs = rows.flat_map(|row| &row.culprits).filter(|need| need.name == name);
        needs.any(|need| value.is_none_or(|value| need.accepts(value)))
    }

    pub(crate) fn read(root: Field) -> Result<Self, Faults> {
        expect_platform(root, Self::PLATFORM)?;
        root.only(&["format", "platform", "knownFrom", "knownThrough", "fatal"])?;
        let known =
            root.require("knownFrom")?.parse()?..=read_minor(root.require("knownThrough")?)?;
        let rows = root.each_at::<_, _, Vec<_>>("fatal", Fatal::read)?.concat();

        let mut terms = IndexMap::<_, Term>::new();
        let always = [CLOUD_PROVIDER, FEATURE_GATES, LEADER_MIGRATION, PROVIDER_ID]
            .map(|name| Need { name: name.into(), ..Need::default() });
        let judged =
            rows.iter().flat_map(|row| &row.culprits).chain(&always[..2]).map(|need| (need, true));
        let others = rows.iter().flat_map(|row| row.with.iter().chain(&row.unless)).chain(&always);
        for (need, is_judged) in judged.chain(others.map(|need| (need, false))) {
            let term = terms.entry(need.name.to_ascii_lowercase()).or_insert_with(|| Term {
                name: need.name.as_str().into(),
                is_gate: need.is_gate,
                is_judged,
                ..Term::default()
            });
            let named = if need.is_item { &mut term.items } else { &mut term.values };
            named.extend(need.is.iter().chain(&need.is_not).cloned());
        }
        Ok(Self { known, rows, terms })
    }
}

fn read_minor(field: Field) -> Result<Minor, crate::Fault> {
    let minor = field.parse()?;
    let is_sound = (History::OLDEST..=Minor::kubernetes(200)).contains(&minor);
    if is_sound { Ok(minor) } else { Err(field.fault("expected a Kubernetes minor from 1.20 on")) }
}

impl Fatal {
    /// One row for each gate that is named.
    fn read(row: Field) -> Result<Vec<Self>, Faults> {
        row.only(&[
            "components",
            "flag",
            "is",
            "isNot",
            "item",
            "gate",
            "gateIs",
            "with",
            "without",
            "unlessOff",
            "from",
            "through",
            "edit",
        ])?;
        let gate = |name, state: Option<bool>| Need {
            name,
            is: Vec::from_iter(state.map(|on| on.to_string())),
            is_gate: true,
            ..Need::default()
        };
        let flags_at = |key| {
            row.each_entry_at::<_, Faults, Vec<_>>(key, "flag", |name, values| {
                Ok(Need { name: name.into(), is: values.words()?, ..Need::default() })
            })
        };
        let (items, is_not) = (row.texts_at("item")?, row.texts_at("isNot")?);
        let is = [row.texts_at("is")?, items.clone()].concat();
        let flag = row.parse_at("flag")?.map(|name| Need {
            name,
            is,
            is_not,
            is_gate: false,
            is_item: !items.is_empty(),
        });
        let mut unless = flags_at("without")?;
        unless.extend(row.texts_at("unlessOff")?.into_iter().map(|name| gate(name, Some(false))));

        let (state, edit) = (row.flag_at("gateIs")?, row.parse_at::<String>("edit")?);
        let plain = Self {
            programs: row.require("components")?.each_at("", Field::parse::<Program>)?,
            edit: edit
                .clone()
                .or(flag.as_ref().map(|flag| format!("remove {}", flag.name)))
                .unwrap_or_default(),
            culprits: Vec::from_iter(flag),
            with: flags_at("with")?,
            unless,
            from: read_minor(row.require("from")?)?,
            through: row.get("through")?.map(read_minor).transpose()?,
        };
        let with_gate = |name: String| Self {
            edit: edit.clone().unwrap_or_else(|| format!("remove {name} from {FEATURE_GATES}")),
            culprits: [plain.culprits.clone(), vec![gate(name, state)]].concat(),
            ..plain.clone()
        };
        match row.texts_at("gate")? {
            gates if !gates.is_empty() => Ok(gates.into_iter().map(with_gate).collect()),
            _ if plain.culprits.is_empty() => Err(row.missing("flag").into()),
            _ => Ok(vec![plain]),
        }
    }

    pub fn covers(&self, minor: Minor) -> bool {
        self.from <= minor && self.through.is_none_or(|last| minor <= last)
    }

    fn holds(&self, arguments: &Arguments) -> bool {
        let is_met = |need: &Need| need.find(arguments).is_some();
        self.culprits.iter().chain(&self.with).all(is_met)
            && (self.unless.is_empty() || !self.unless.iter().all(is_met))
    }
}

impl Need {
    fn accepts(&self, value: &str) -> bool {
        let has = |list: &[String]| list.iter().any(|listed| listed == value);
        (self.is.is_empty() || has(&self.is)) && !has(&self.is_not)
    }

    pub fn find<'a>(&self, arguments: &'a Arguments) -> Option<&'a Argument> {
        if self.is_item {
            return arguments.0.iter().find(|it| *it.name == self.name && self.accepts(&it.value));
        }
        arguments.last(&self.name).filter(|argument| self.accepts(&argument.value))
    }
}
