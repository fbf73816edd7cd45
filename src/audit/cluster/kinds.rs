//! All the kinds and distributions of a table, and what is checked across them.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::kind::{Form, Kind, Role};
use crate::audit::flags::{CommonSetting, Distribution};
use crate::audit::object::{Family, Known, Object, Reference, Unknown};
use crate::name::{UnknownName, right_case};
use crate::rules::Schema;
use crate::tree::Field;
use crate::{Fault, Faults};

#[derive(Clone, Debug, Default)]
pub(crate) struct Kinds {
    kinds: HashMap<String, Kind>,
    distributions: HashMap<String, Arc<Distribution>>,
}

/// Reading a table.
impl Kinds {
    /// The table's own rows, over those that are `built_in`. What is legal but cannot be meant is
    /// added to `lints`.
    pub(super) fn read(
        root: Field,
        schema: &Schema,
        built_in: Option<&Self>,
        lints: &mut Vec<Fault>,
    ) -> Result<Self, Faults> {
        let mut all = built_in.cloned().unwrap_or_default();
        let distributions: Vec<_> =
            root.each_entry_at("distributions", "distribution", |name, row| {
                Distribution::read_row(row, lints).map(|distribution| (name, row, distribution))
            })?;
        for (name, _, distribution) in &distributions {
            all.distributions.insert((*name).into(), distribution.clone().into());
        }

        let kinds: Vec<_> = root.each_entry_at("kinds", "kind", |name, row| {
            all.read_kind(name, row, schema, lints).map(|kind| (name.to_owned(), kind))
        })?;
        all.kinds.extend(kinds);

        for (name, row, mut distribution) in distributions {
            let mistyped = distribution.mistyped_settings(&all.settings_of(name, built_in));
            distribution.flaw = mistyped.first().map(|fault| flaw(name, fault));
            lints.extend(mistyped);
            if all.of_distribution(name).next().is_none() {
                lints.push(row.fault("it can never apply: no kind names this distribution"));
            }
            all.distributions.insert(name.into(), distribution.into());
        }
        all.link_distributions();
        Ok(all)
    }

    fn link_distributions(&mut self) {
        let mut paths = HashMap::<_, BTreeSet<_>>::default();
        for kind in self.kinds.values().filter(|kind| !kind.distribution_name.is_empty()) {
            paths
                .entry(kind.distribution_name.clone())
                .or_default()
                .extend(kind.layout.paths().map(String::from));
        }
        for kind in self.kinds.values_mut() {
            kind.distribution =
                self.distributions.get(&kind.distribution_name).cloned().unwrap_or_default();
            kind.known_paths = match paths.get(&kind.distribution_name) {
                Some(shared) => shared.iter().cloned().collect(),
                None => kind.layout.paths().map(String::from).collect(),
            };
        }
    }

    fn read_kind(
        &self,
        name: &str,
        row: Field,
        schema: &Schema,
        lints: &mut Vec<Fault>,
    ) -> Result<Kind, Faults> {
        let mut kind = Kind::read_row(row, schema)?;
        lints.extend(
            why_never_met(name, kind.role)
                .map(|why| row.fault(format_args!("it can never apply: {why}"))),
        );

        let distribution = self.distribution_named_in(row)?;
        let mistyped = mistyped_setting(&kind, distribution).map(|problem| row.fault(problem));
        kind.flaw = mistyped.as_ref().map(|fault| flaw(name, fault));
        lints.extend(mistyped);

        let model = match kind.role {
            Role::KubeadmControlPlane => Form::KubeadmControlPlane,
            Role::KubeadmBootstrap => Form::KubeadmConfig,
            Role::ControlPlane | Role::Bootstrap | Role::Configuration
                if kind.layout.is_empty() =>
            {
                return Err(row.missing("components").into());
            }
            _ => return Ok(kind),
        };
        // Where the built-in table knows how the kind is really laid out, that holds.
        let known = self.kinds.get(name).filter(|known| !known.layout.is_empty());
        let mut kind = kind.laid_out_as(known.unwrap_or(self.form(model)));
        kind.needs_kubeadm_keys = known.is_none();
        Ok(kind)
    }

    fn distribution_named_in(&self, row: Field) -> Result<Option<&Distribution>, Fault> {
        let name = row.text_at("distribution")?;
        match self.distributions.get(name) {
            None if !name.is_empty() => {
                let mut known: Vec<_> = self.distributions.keys().map(String::as_str).collect();
                known.sort_unstable();
                Err(row.require("distribution")?.fault(UnknownName::new(
                    "distribution",
                    name,
                    &known,
                )))
            }
            found => Ok(found.map(Arc::as_ref)),
        }
    }

    /// The settings that a distribution's rows may name.
    fn settings_of<'a>(
        &'a self,
        distribution: &'a str,
        built_in: Option<&'a Self>,
    ) -> Vec<&'a str> {
        let kinds =
            [self].into_iter().chain(built_in).flat_map(|all| all.of_distribution(distribution));
        let mut names: Vec<_> = kinds.flat_map(|kind| kind.layout.setting_names()).collect();
        names.extend(CommonSetting::NAMES);
        names.sort_unstable();
        names.dedup();
        names
    }

    fn of_distribution<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Kind> {
        self.kinds.values().filter(move |kind| kind.distribution_name == name)
    }
}

fn flaw(row: &str, fault: &Fault) -> Unknown {
    Unknown::because(format_args!("the rules for {row} are mistyped, at {fault}"))
}

/// Why no object is ever read by a row of this name, if that is so.
fn why_never_met(name: &str, role: Role) -> Option<String> {
    if role == Role::Configuration {
        return name.parse::<Form>().err().map(|unknown| unknown.to_string());
    }
    let (_, group) = name.split_once('.')?;
    match Family::of(group) {
        Some(Family::Hosted) => None,
        Some(Family::ClusterApi) => Some("name a kind of Cluster API without its group".into()),
        _ => Some(
            "only kinds of Cluster API's groups, Kamaji's and k0smotron's are read by rows".into(),
        ),
    }
}

fn mistyped_setting(kind: &Kind, distribution: Option<&Distribution>) -> Option<String> {
    let layout = &kind.layout;
    if let Some(name) =
        layout.switch_names().find(|name| layout.setting_names().all(|own| own != *name))
    {
        return Some(format!("`{name}` is not among its settings"));
    }
    let is_used = |name: &&str| {
        CommonSetting::NAMES.contains(name)
            || layout.switch_names().any(|switch| switch == *name)
            || distribution.is_some_and(|distribution| distribution.uses_setting(name))
    };
    let unused = layout.setting_names().find(|name| !is_used(name))?;
    Some(format!("no row of its distribution names the setting `{unused}`"))
}

/// Looking a kind up.
impl Kinds {
    pub fn form(&self, form: Form) -> &Kind {
        &self.kinds[form.name()]
    }

    /// The row for a kind, or for the kind that it is the template of.
    pub fn get(&self, name: &str) -> Option<&Kind> {
        self.kinds.get(name.trim_suffix("Template"))
    }

    /// Outside Cluster API, a row is named `KIND.GROUP`.
    pub fn of(&self, object: &Object) -> Option<&Kind> {
        match object.family()? {
            Family::ClusterApi => self.get(&object.kind),
            _ => self.get(&format!("{}.{}", object.kind, object.group())),
        }
    }

    /// The row for what a reference names, if the table knows it in one of these `roles`.
    pub fn referred_to(&self, reference: Reference, roles: &[Role]) -> Known<&Kind> {
        let Reference { from, kind, .. } = reference;
        self.get(kind).filter(|row| roles.contains(&row.role)).ok_or_else(|| {
            let names: Vec<_> = self.names().collect();
            match right_case(kind, &names.iter().map(String::as_str).collect::<Vec<_>>()) {
                Some(right) => {
                    from.view().faulty(format_args!("a reference's kind is spelled `{right}`"))
                }
                None => Unknown::because(format_args!(
                    "the rules do not know how to read the kind {kind}"
                )),
            }
        })
    }

    /// Every kind that has a row, templates included.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.kinds.keys().flat_map(|kind| [kind.clone(), format!("{kind}Template")])
    }

    pub fn distribution(&self, name: &str) -> Option<&Distribution> {
        self.distributions.get(name).map(Arc::as_ref)
    }
}
