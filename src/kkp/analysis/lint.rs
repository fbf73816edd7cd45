//! Entries of a configuration that do nothing, and built-in guards that it drops.

use crate::kkp::engine::{Engine, Rules, dropped_guards};
use crate::kkp::objects::path::{INCOMPATIBILITIES, UPDATES};
use crate::kkp::objects::{
    Condition, Configuration, Incompatibility, Operation, Provider, Query, Release,
};
use crate::rules::{Budget, Evaluate, partition};
use crate::{Fault, TooLarge, VersionSet};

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
        let lists = &self.spec.versions;
        let budget = &Budget::new();
        let mut lints = Vec::new();
        let mut lint = |list, lines: &[u32], index: usize, problem: String| {
            let fault = Fault::invalid(format!("`spec.versions.{list}[{index}]`: {problem}"));
            lints.push(fault.at(lines.get(index).copied().unwrap_or_default()));
        };
        for (index, update) in lists.updates.iter().enumerate() {
            for range in
                [&update.from, &update.to].into_iter().filter(|range| range.set().is_empty())
            {
                lint(
                    UPDATES,
                    &self.update_lines,
                    index,
                    format!("the range `{range}` holds no version"),
                );
            }
        }

        let entries = &lists.provider_incompatibilities;
        let queries = queries(&rules, budget)?;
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
        let lead = format!("it replaces the built-in list of KKP {}", release.minor());
        for guard in dropped_guards(&Engine::new(rules, release, lists)?) {
            let problem = format!(
                "`spec.versions.{INCOMPATIBILITIES}`: {lead}, and no longer guards {guard}"
            );
            lints.push(Fault::invalid(problem).at(line));
        }
        lints.sort_by_key(|lint| lint.line);
        Ok(lints)
    }
}

/// Everything that KKP, under these rules, ever asks of the incompatibilities.
fn queries(rules: &Rules, budget: &Budget) -> Result<Vec<Query>, TooLarge> {
    let mut queries: Vec<_> = rules.operation_queries().collect();
    for &provider in Provider::ALL {
        let mut consults = false;
        for gate in 0..rules.table.gates().len() {
            let cases = rules.table.evaluator(provider as usize).answers(gate, budget)?;
            let mut facts = cases.iter().flat_map(|case| case.when.iter());
            consults |=
                facts.any(|(fact, _)| matches!(fact, "supported" | "controlPlaneSupported"));
        }
        queries.extend(consults.then_some((
            provider,
            Operation::Support,
            Condition::ExternalCloudProvider,
        )));
    }
    Ok(queries)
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
    let classes = partition(
        vec![VersionSet::all()],
        entries.iter().map(|entry| entry.version.set()),
        budget,
    )?;
    let examples: Vec<_> = classes.iter().filter_map(VersionSet::example).collect();
    budget.spend(entries.len().saturating_mul(examples.len()));
    budget.check()?;

    // For each entry, its queries and classes; for each query and class, how many entries hit it.
    let reach: Vec<_> = entries
        .iter()
        .map(|entry| {
            let queries = (0..queries.len()).filter(|&query| entry.applies_to(queries[query]));
            let classes =
                (0..examples.len()).filter(|&class| entry.version.matches(&examples[class]));
            (queries.collect::<Vec<_>>(), classes.collect::<Vec<_>>())
        })
        .collect();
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
