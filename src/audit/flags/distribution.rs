//! What the table says of a Kubernetes distribution: the flags that it adds by itself.

use std::sync::Arc;

use super::arguments::Arguments;
use super::program::Program;
use crate::audit::object::Unknown;
use crate::tree::Field;
use crate::{Constraint, Fault, Faults, UnknownName, Version};

#[derive(Clone, Debug, Default)]
pub(crate) struct Distribution {
    /// The settings that a worker takes from its control plane, unless it has them itself.
    pub(super) inherited: Vec<String>,
    pub(super) derived: Vec<Derived>,
    pub(super) implies: Vec<Implied>,
    /// The versions at which it sorts the arguments, so that the greatest of repeats counts.
    sorts: Option<Constraint>,
    /// The versions at which only some patches do.
    may_sort: Option<Constraint>,
    /// Every setting that its rows name, to be checked once the kinds are known.
    uses: Vec<SettingUse>,
    /// Set if a row is mistyped, so that nothing that it says can be trusted.
    pub flaw: Option<Unknown>,
}

/// The order in which repeated arguments are passed on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    Kept,
    Sorted,
    Either,
}

/// A setting that follows from others. The first of its cases that holds gives its word.
#[derive(Clone, Debug)]
pub(super) struct Derived {
    pub name: String,
    pub cases: Vec<(Premise, String)>,
}

/// When a row applies.
#[derive(Clone, Debug)]
pub(super) struct Premise {
    pub version: Option<Constraint>,
    pub tests: Vec<SettingTest>,
}

#[derive(Clone, Debug)]
pub(super) struct SettingTest {
    pub setting: String,
    pub words: Vec<String>,
    /// Whether the setting must be among the words, or must not.
    pub is_wanted: bool,
}

/// Flags that the distribution gives some components.
#[derive(Clone, Debug)]
pub(super) struct Implied {
    pub programs: Vec<Program>,
    pub premise: Premise,
    /// Each name with its value, which may be a `{setting}`.
    pub flags: Vec<(String, String)>,
    /// They come after the user's arguments, and so beat them.
    pub wins: bool,
    /// The distribution itself refuses to start, with this.
    pub refuses: Option<Arc<str>>,
    /// The setting to change where it is fatal.
    pub by: String,
    pub edit: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
struct SettingUse {
    name: String,
    line: u32,
    /// How many of the derived settings it may name: none can rest on itself or a later one.
    derived_in_sight: usize,
}

/// The setting that a word such as `{name}` stands for.
pub(super) fn setting_in(word: &str) -> Option<&str> {
    word.strip_circumfix('{', '}')
}

impl Distribution {
    /// Ranges that hold no version are added to `lints`.
    pub fn read_row(row: Field, lints: &mut Vec<Fault>) -> Result<Self, Faults> {
        row.only(&["inherited", "derived", "implies", "sorts", "maySort"])?;
        let mut reader = RowReader { uses: Vec::new(), derived_in_sight: 0, lints };
        let inherited = row.texts_at("inherited")?;
        inherited.iter().for_each(|name| reader.note_use(name, row));
        Ok(Self {
            inherited,
            derived: row
                .each_entry_at("derived", "setting", |name, cases| reader.derived(name, cases))?,
            implies: row.each_at("implies", |row| reader.implied(row))?,
            sorts: row.parse_at("sorts")?,
            may_sort: row.parse_at("maySort")?,
            uses: reader.uses,
            flaw: None,
        })
    }

    /// A fault for each setting that its rows name, but that is not `declared` or derived.
    pub fn mistyped_settings(&self, declared: &[&str]) -> Vec<Fault> {
        let fault = |SettingUse { name, line, derived_in_sight }: &SettingUse| {
            let derived = self.derived[..*derived_in_sight].iter().map(|derived| &*derived.name);
            let known: Vec<_> = declared.iter().copied().chain(derived).collect();
            let problem = || format!("`{name}`: {}", UnknownName::new("setting", name, &known));
            (!known.contains(&name.as_str())).then(|| Fault::invalid(problem()).at(*line))
        };
        self.uses.iter().filter_map(fault).collect()
    }

    pub fn uses_setting(&self, name: &str) -> bool {
        self.uses.iter().any(|used| used.name == name)
    }

    pub(super) fn order_at(&self, version: &Version) -> Order {
        let holds =
            |range: &Option<Constraint>| range.as_ref().is_some_and(|range| range.matches(version));
        if holds(&self.may_sort) {
            Order::Either
        } else if holds(&self.sorts) {
            Order::Sorted
        } else {
            Order::Kept
        }
    }

    /// Whether a component with these arguments can get others at other versions.
    pub fn varies(&self, written: &Arguments) -> bool {
        let cases = self.derived.iter().flat_map(|derived| &derived.cases);
        let implied = self.implies.iter().map(|implied| &implied.premise);
        let mut premises = cases.map(|(premise, _)| premise).chain(implied);
        premises.any(|premise| premise.version.is_some())
            || (self.sorts.is_some() || self.may_sort.is_some()) && written.has_rivals()
    }

    /// The arguments of a pod that it wrote at the version `written_at`, as it would write them at
    /// `version`: less the flags of its own that it has dropped by then.
    pub fn rewrite(
        &self,
        program: Program,
        mut arguments: Arguments,
        written_at: &Version,
        version: &Version,
    ) -> Arguments {
        for implied in self.implies.iter().filter(|implied| implied.programs.contains(&program)) {
            let is_there = |(name, value): &(String, String)| {
                let found = arguments.value(name);
                found.is_some_and(|found| {
                    found.is_empty() || found == value || setting_in(value).is_some()
                })
            };
            let is_dropped = implied.premise.covers(written_at) && !implied.premise.covers(version);
            if is_dropped && implied.flags.iter().all(is_there) {
                for (name, _) in &implied.flags {
                    let own = arguments.0.iter().position(|argument| *argument.name == **name);
                    own.map(|index| arguments.0.remove(index));
                }
            }
        }
        arguments
    }
}

impl Premise {
    pub fn covers(&self, version: &Version) -> bool {
        self.version.as_ref().is_none_or(|range| range.matches(version))
    }
}

/// Reads a distribution's rows, and notes each setting that they name.
struct RowReader<'a> {
    uses: Vec<SettingUse>,
    derived_in_sight: usize,
    lints: &'a mut Vec<Fault>,
}

impl RowReader<'_> {
    fn note_use(&mut self, name: &str, field: Field) {
        let derived_in_sight = self.derived_in_sight;
        self.uses.push(SettingUse { name: name.into(), line: field.node.line, derived_in_sight });
    }

    fn derived(&mut self, name: &str, cases: Field) -> Result<Derived, Faults> {
        let cases = cases.each_at("", |case| {
            case.only(&["when", "unless", "version", "is"])?;
            let word = case.require("is")?.words()?.concat();
            setting_in(&word).inspect(|setting| self.note_use(setting, case));
            Ok::<_, Faults>((self.premise(case)?, word))
        });
        self.derived_in_sight += 1;
        Ok(Derived { name: name.into(), cases: cases? })
    }

    fn implied(&mut self, row: Field) -> Result<Implied, Faults> {
        row.only(&[
            "components",
            "when",
            "unless",
            "version",
            "flags",
            "wins",
            "refuses",
            "by",
            "edit",
        ])?;
        let mut flags = Vec::new();
        for flag in row.texts_at("flags")? {
            let (name, value) = flag.split_once('=').unwrap_or((&flag, "true"));
            setting_in(value).inspect(|setting| self.note_use(setting, row));
            flags.push((name.into(), value.into()));
        }
        let by = row.text_at("by")?;
        if !by.is_empty() {
            self.note_use(by, row);
        }
        Ok(Implied {
            programs: row.require("components")?.each_at("", Field::parse::<Program>)?,
            premise: self.premise(row)?,
            flags,
            wins: row.flag_at("wins")? == Some(true),
            refuses: row.parse_at::<String>("refuses")?.map(Arc::from),
            by: by.into(),
            edit: row.parse_at::<String>("edit")?.map(Arc::from),
        })
    }

    fn premise(&mut self, row: Field) -> Result<Premise, Faults> {
        let version: Option<Constraint> = row.parse_at("version")?;
        if let Some(range) = version.as_ref().filter(|range| range.set().is_empty()) {
            self.lints.push(row.fault(format_args!("the range `{range}` holds no version")));
        }
        let mut tests = self.tests(row, "when", true)?;
        tests.extend(self.tests(row, "unless", false)?);
        Ok(Premise { version, tests })
    }

    fn tests(
        &mut self,
        row: Field,
        key: &str,
        is_wanted: bool,
    ) -> Result<Vec<SettingTest>, Faults> {
        row.each_entry_at(key, "setting", |setting, words| {
            self.note_use(setting, words);
            words.words().map(|words| SettingTest { setting: setting.into(), words, is_wanted })
        })
    }
}
