//! Everything in which two engines differ.

use std::fmt;

use super::{Condition, Engine, Gate, Operation, Question};
use crate::rules::{Budget, Facts, Space, cases, widen};
use crate::{AuthUrl, Conditions, Constraint, Fact, Provider, TooLarge, Values, VersionSet};

/// What two engines can differ in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A gate.
    Gate(Gate),
    /// Whether the incompatibilities let a cluster be created.
    Create,
    /// Whether the incompatibilities let a cluster be upgraded.
    Upgrade,
}

/// Inputs on which the old engine gives one answer and the new one the other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// What differs.
    pub subject: Subject,
    /// For which provider.
    pub provider: Provider,
    /// At which versions: desired ones, or running ones if only those matter. Their
    /// [`spelling`](VersionSet::spelling) has one part.
    pub versions: VersionSet,
    /// What else must hold, for a gate.
    pub when: Conditions,
    /// For an operation, the condition that the cluster meets, unless it makes no difference.
    pub condition: Option<Condition>,
    /// The old answer. For an operation, true is allowed.
    pub old: bool,
    /// For a gate, one such input.
    pub witness: Option<Question>,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Gate(gate) => gate.name(),
            Self::Create => "create",
            Self::Upgrade => "upgrade",
        })
    }
}

impl Engine {
    /// Every difference from `new` in the gates and in the `CREATE` and `UPGRADE`
    /// incompatibilities, exactly. The lists of versions and updates are not compared.
    ///
    /// ```
    /// use ccm_gates::kkp::{Engine, Subject};
    ///
    /// let old = Engine::for_kkp("2.27".parse()?, &Default::default())?;
    /// let new = Engine::for_kkp("2.28".parse()?, &Default::default())?;
    /// let first = &old.diff(&new)?[0];
    /// assert_eq!(first.subject, Subject::Create);
    /// assert_eq!(first.versions.to_string(), ">=1.29.0");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the rules are too large to analyse.
    pub fn diff(&self, new: &Self) -> Result<Vec<Difference>, TooLarge> {
        let (budget, mut differences) = (&Budget::new(), Vec::new());
        let shared =
            Space::of([self, new].iter().flat_map(|it| it.rules.table.gate_rules()), budget)?;
        let space = |&provider| {
            shared.refined(&[self, new].map(|it| it.hits.unsupported(provider)), budget)
        };
        let spaces = Provider::ALL.iter().map(space).collect::<Result<Vec<_>, _>>()?;
        for &gate in Gate::ALL {
            for (&provider, space) in Provider::ALL.iter().zip(&spaces) {
                let mut judge = |facts: &Facts| {
                    let answer = |it: &Self| {
                        Ok(it.evaluator(provider).probe(gate as usize, facts, budget)?.answer)
                    };
                    let (old, new) = (answer(self)?, answer(new)?);
                    Ok((old != new).then_some(old))
                };
                for case in
                    widen(&cases(space, Facts::about(provider), budget, &mut judge)?, budget)?
                {
                    let found =
                        case.then.map(|old| gate_differences(gate, provider, case.when, old));
                    differences.extend(found.into_iter().flatten());
                }
            }
        }
        for (subject, operation) in
            [(Subject::Create, Operation::Create), (Subject::Upgrade, Operation::Upgrade)]
        {
            for &provider in Provider::ALL {
                differences.extend(self.operation_differences(new, subject, operation, provider));
            }
        }
        Ok(differences)
    }

    fn operation_differences(
        &self,
        new: &Self,
        subject: Subject,
        operation: Operation,
        provider: Provider,
    ) -> Vec<Difference> {
        let changes = |is_external| {
            let [old, new] = [self, new].map(|it| {
                it.hits.get((provider, operation, it.rules.condition(provider, is_external)))
            });
            [(true, new.without(old)), (false, old.without(new))]
        };
        let mut differences = Vec::new();
        for ((old, external), (_, in_tree)) in changes(true).into_iter().zip(changes(false)) {
            let by_condition = if external == in_tree {
                vec![(None, external)]
            } else {
                vec![
                    (Some(Condition::ExternalCloudProvider), external),
                    (Some(Condition::InTreeProvider), in_tree),
                ]
            };
            for (condition, set) in by_condition {
                differences.extend(spellable_parts(&set).map(|versions| Difference {
                    subject,
                    provider,
                    versions,
                    when: Conditions::default(),
                    condition,
                    old,
                    witness: None,
                }));
            }
        }
        differences
    }
}

fn gate_differences(
    gate: Gate,
    provider: Provider,
    mut when: Conditions,
    old: bool,
) -> Vec<Difference> {
    let axis =
        [Fact::Version, Fact::ControlPlaneVersion].into_iter().find(|it| when.get(*it).is_some());
    let set = axis.and_then(|axis| when.versions(axis)).cloned().unwrap_or_else(VersionSet::all);
    when.0.retain(|(fact, _)| Some(*fact) != axis);
    let is_set = |fact| Some(when.get(fact) == Some(&Values::Flag(true)));
    let host = when.get(Fact::AuthHost).and_then(Values::example_host);
    let running = when.versions(Fact::ControlPlaneVersion).and_then(VersionSet::example);
    let difference = |versions: VersionSet| {
        let witness = Some(Question {
            provider,
            version: versions.example(),
            control_plane_version: running.clone(),
            auth_url: host
                .as_ref()
                .map(|host| AuthUrl::from(format!("https://{host}/v3").as_str())),
            cluster_network: is_set(Fact::ClusterNetwork),
            datacenter_network: is_set(Fact::DatacenterNetwork),
        });
        Difference {
            subject: Subject::Gate(gate),
            provider,
            versions,
            when: when.clone(),
            condition: None,
            old,
            witness,
        }
    };
    spellable_parts(&set).map(difference).collect()
}

/// What one constraint can say of the set, then any pre-releases that are left.
fn spellable_parts(set: &VersionSet) -> impl Iterator<Item = VersionSet> + use<> {
    let constraint = set.spelling().constraint.and_then(|text| text.parse::<Constraint>().ok());
    let plain = constraint.map_or_else(VersionSet::empty, Constraint::into_set);
    let rest = set.without(&plain);
    [plain, rest].into_iter().filter(|part| !part.is_empty())
}
