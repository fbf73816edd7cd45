//! The facts behind a cluster's answers, each with where it was read.

use super::model::Cluster;
use super::rules::Rules;
use super::topics::{ClusterFacts, ClusterTopic};
use crate::Version;
use crate::audit::ccm::Install;
use crate::audit::flags::Component;
use crate::rules::{Declared, Explanation, Facts, SourcedFact, Value};

impl Rules {
    /// Each fact with its source, and each rule that the gates tried.
    pub fn explain(&self, cluster: &Cluster, target: Option<&Version>) -> Explanation<'_> {
        let topic = ClusterTopic::new(&self.history, cluster, target);
        let gate_facts = topic.gate_facts();

        let source = "the kind of its control plane or infrastructure";
        let mut facts = vec![SourcedFact::new("provider", cluster.provider, source)];
        facts.extend(patches(&topic));
        facts.extend(topic.judged.components.iter().map(Component::explain));
        facts.extend(topic.ccms().map(ccm));
        for (place, source) in ClusterFacts::sources(cluster).into_iter().enumerate() {
            let value =
                if let Value::Flag(flag) = gate_facts.get(place) { Some(flag) } else { None };
            let (name, _) = ClusterFacts::FACTS[place];
            facts.push(SourcedFact::new(name, value, source));
        }
        Explanation { facts, traces: self.evaluator(cluster.provider).trace_all(&gate_facts) }
    }
}

fn patches(topic: &ClusterTopic) -> impl Iterator<Item = SourcedFact> {
    let groups = topic.cluster.groups.iter().zip(&topic.judged.contents);
    groups.filter(|(_, contents)| !contents.patches.is_empty()).map(|(group, contents)| {
        SourcedFact::new(
            format!("patches of {}", group.name.as_deref().unwrap_or("the control plane")),
            Some(contents.patches.join(", ")),
            "those of its ClusterClass that could reach a cloud setting",
        )
    })
}

fn ccm(install: &Install) -> SourcedFact {
    let ccm = &install.ccm;
    let version = ccm.version.as_deref().unwrap_or("of an unknown version");
    SourcedFact::new(
        "ccm",
        Some(format!("{} {version}", ccm.provider)),
        format!("{install} at {}", ccm.location),
    )
}
