//! Entries of a configuration that do nothing, and built-in guards that it drops.

use indexmap::IndexMap;

use super::configuration::{INCOMPATIBILITIES, UPDATES};
use super::incompatibility::Query;
use super::{Condition, Configuration, Engine, Gate, Incompatibility, Operation, Release, Rules};
use crate::rules::{Budget, Evaluator, Facts, cases, partition};
use crate::{Fact, Fault, Provider, TooLarge, VersionSet};

impl Configuration {
    /// What is legal but cannot be meant: an empty range, an entry that KKP never consults or
    /// that others make redundant, and a list that drops a built-in guard. All the entries that
    /// it names can be removed together without changing an answer, as long as one is left.
    ///
    /// # Errors
    /// If the lists are too large to analyse.
    pub fn lint(
        &self,
        rules: std::sync::Arc<Rules>,
        release: Release,
    ) -> Result<Vec<Fault>, TooLarge> {
        let (lists, budget, mut lints) = (&self.spec.versions, &Budget::new(), Vec::new());
        let mut lint = |list, lines: &[u32], index: usize, problem: String| {
            let fault = Fault::invalid(format!("`spec.versions.{list}[{index}]`: {problem}"));
            lints.push(fault.at(lines.get(index).copied().unwrap_or_default()));
        };
        for (index, update) in lists.updates.iter().enumerate() {
            for range in [&update.from, &update.to].into_iter().filter(|it| it.set().is_empty()) {
                lint(
                    UPDATES,
                    &self.update_lines,
                    index,
                    format!("the range `{range}` holds no version"),
                );
            }
        }

        let (entries, queries) = (&lists.provider_incompatibilities, rules.queries(budget)?);
        let is_redundant = find_redundant(entries, &queries, budget)?;
        for (index, entry) in entries.iter().enumerate() {
            let problem = if entry.version.set().is_empty() {
                format!("the range `{}` holds no version", entry.version)
            } else if !queries.iter().any(|&query| entry.applies_to(query)) {
                format!("KKP never consults {entry}: {}", why_never_consulted(entry, &rules))
            } else if is_redundant[index] {
                format!("{entry} is redundant: other entries hit all that it does")
            } else {
                continue;
            };
            lint(INCOMPATIBILITIES, &self.incompatibility_lines, index, problem);
        }

        let line = self.incompatibility_lines.first().copied().unwrap_or(self.line);
        lints.extend(Engine::new(rules, release, lists)?.dropped_guards().into_iter().map(
            |guard| {
                let problem = format!(
                    "it replaces the built-in list of KKP {}, and no longer guards {guard}",
                    release.minor()
                );
                Fault::invalid(format!("`spec.versions.{INCOMPATIBILITIES}`: {problem}")).at(line)
            },
        ));
        lints.sort_by_key(|lint| lint.line);
        Ok(lints)
    }
}

impl Engine {
    /// What the built-in incompatibilities forbid and those in force do not, in words.
    pub(super) fn dropped_guards(&self) -> Vec<String> {
        let mut dropped = IndexMap::<_, Vec<&str>>::new();
        for (index, entry) in
            self.release.built_in_lists().provider_incompatibilities.iter().enumerate()
        {
            for query in self.rules.operation_queries().filter(|&query| entry.applies_to(query)) {
                let (provider, operation, condition) = query;
                let open = entry.version.set().without(self.hits.get(query));
                if !open.is_empty() {
                    dropped
                        .entry((index, operation, condition, open))
                        .or_default()
                        .push(provider.name());
                }
            }
        }
        let describe = |((_, operation, condition, open), providers): (_, Vec<_>)| {
            format!("{operation} at {open} under {condition} for {}", providers.join(", "))
        };
        dropped.into_iter().map(describe).collect()
    }
}

impl Rules {
    fn operation_queries(&self) -> impl Iterator<Item = Query> {
        Provider::ALL.iter().flat_map(|&provider| {
            let of = move |condition| {
                [Operation::Create, Operation::Upgrade].map(|it| (provider, it, condition))
            };
            self.conditions(provider).into_iter().flat_map(of)
        })
    }

    /// Everything that KKP, under these rules, ever asks of the incompatibilities.
    fn queries(&self, budget: &Budget) -> Result<Vec<Query>, TooLarge> {
        let (mut queries, evaluator) =
            (Vec::from_iter(self.operation_queries()), Evaluator::new(&self.table));
        for &provider in Provider::ALL {
            let mut consults = false;
            for &gate in Gate::ALL {
                let mut judge =
                    |facts: &Facts| Ok(evaluator.probe(gate as usize, facts, budget)?.answer);
                let cases = cases(evaluator.space, Facts::about(provider), budget, &mut judge)?;
                let mut facts = cases.iter().flat_map(|case| &case.when.0).map(|(fact, _)| fact);
                consults |=
                    facts.any(|fact| matches!(fact, Fact::Supported | Fact::ControlPlaneSupported));
            }
            queries.extend(consults.then_some((
                provider,
                Operation::Support,
                Condition::ExternalCloudProvider,
            )));
        }
        Ok(queries)
    }
}

fn why_never_consulted(entry: &Incompatibility, rules: &Rules) -> &'static str {
    match (entry.operation, entry.condition) {
        (None, _) => "it has no operation",
        (_, None) => "it has no condition",
        (Some(Operation::Support), Some(Condition::InTreeProvider)) => {
            "SUPPORT is asked only of the external CCM"
        }
        _ if entry.provider.is_some_and(|provider| !rules.has_ccm(provider)) => {
            "the provider has no CCM"
        }
        _ => "no gate asks about SUPPORT for this provider",
    }
}

/// Going from the last entry to the first, drops each whose every hit another entry shares.
fn find_redundant(
    entries: &[Incompatibility],
    queries: &[Query],
    budget: &Budget,
) -> Result<Vec<bool>, TooLarge> {
    let classes =
        partition(vec![VersionSet::all()], entries.iter().map(|it| it.version.set()), budget)?;
    let examples = Vec::from_iter(classes.iter().filter_map(VersionSet::example));
    budget.spend(entries.len().saturating_mul(examples.len()));
    budget.check()?;

    // For each entry, its queries and classes; for each query and class, how many entries hit it.
    let reach = Vec::from_iter(entries.iter().map(|entry| {
        let queries = (0..queries.len()).filter(|&query| entry.applies_to(queries[query]));
        let classes = (0..examples.len()).filter(|&class| entry.version.matches(&examples[class]));
        (Vec::from_iter(queries), Vec::from_iter(classes))
    }));
    let width = examples.len();
    let cells = |index: usize| {
        let (queries, classes) = &reach[index];
        queries.iter().flat_map(move |query| classes.iter().map(move |class| query * width + class))
    };
    let mut hits = vec![0_u32; queries.len() * width];
    (0..entries.len()).flat_map(cells).for_each(|cell| hits[cell] += 1);

    let mut is_redundant = vec![false; entries.len()];
    for index in (0..entries.len()).rev() {
        if cells(index).all(|cell| hits[cell] > 1) {
            cells(index).for_each(|cell| hits[cell] -= 1);
            is_redundant[index] = true;
        }
    }
    Ok(is_redundant)
}
