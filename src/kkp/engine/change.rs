//! A manifest, judged as a change to the stored Cluster of its name.

use super::assessment::{assess, undecided};
use super::situation::agreed;
use super::surroundings::ChangeTopic;
use super::{Engine, Refusal, Situation, admission};
use crate::kkp::objects::{Cluster, Sites};
use crate::rules::Evaluate;
use crate::{Fault, FaultKind, Finding, Version};

/// The refusal, or else the findings that the changed cluster has and the stored one lacks.
pub(crate) fn findings(
    engine: &Engine,
    sites: &Sites,
    [stored, manifest]: [&Cluster; 2],
    target: Option<&Version>,
) -> Result<Vec<Finding>, Fault> {
    let mut changed = applied(stored, manifest)?;
    let site = sites.of(&changed.spec.cloud)?;
    let situation = Situation::of(&changed, site)?;
    let completions = situation.completions(engine, true);
    let verdicts = completions.iter().map(|new| admission::judge(engine, Some(stored.into()), new));
    let mut found = match agreed(verdicts, Result::is_ok) {
        None => undecided(engine, &situation),
        Some(Err(refusals)) => {
            let change = ChangeTopic { refusals: Refusal::join(&refusals) };
            return Ok(engine
                .evaluator(situation.provider as usize)
                .findings(&situation.facts, &change));
        }
        Some(Ok(defaults)) => {
            defaults.apply(&mut changed);
            assess(engine, &Situation::of(&changed, site)?, target).findings
        }
    };
    let before = engine.assess(stored, sites.of(&stored.spec.cloud)?, target)?.findings;
    let is_same = |old: &Finding, new: &Finding| match new.code.as_str() {
        // One code, for several unrelated causes.
        "will-not-run" => old.has_same_cause(new),
        code => old.code == code,
    };
    found.retain(|new| !before.iter().any(|old| is_same(old, new)));
    Ok(found)
}

/// What the manifest sets, laid over the stored spec as `kubectl apply` would.
fn applied(stored: &Cluster, manifest: &Cluster) -> Result<Cluster, Fault> {
    let mut changed = stored.clone();
    let set = &manifest.spec;
    let (spec, [old, new]) =
        (&mut changed.spec, [stored, manifest].map(|cluster| cluster.spec.cloud.provider));
    if old != new {
        let problem = format!("`spec.cloud`: it is for {new}, but the stored Cluster is for {old}");
        return Err(Fault::new(FaultKind::Conflict, problem));
    }
    let texts = [
        (&mut spec.cloud.datacenter, &set.cloud.datacenter),
        (&mut spec.cloud.network, &set.cloud.network),
    ];
    for (own, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
        own.clone_from(text);
    }
    spec.version = set.version.clone().or(spec.version.take());
    spec.features = spec.features.iter().chain(set.features.iter()).collect();
    spec.pause |= set.pause;
    changed.has_worker_name |= manifest.has_worker_name;
    spec.misspelled = set.misspelled.clone().or(spec.misspelled.take());
    changed.annotations.ccm |= manifest.annotations.ccm;
    changed.annotations.csi |= manifest.annotations.csi;
    Ok(changed)
}
