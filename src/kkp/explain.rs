//! Where each fact about a cluster came from.

use super::{Cluster, Condition, Engine, Feature, Gate, Operation, Site, Situation};
use crate::{Explanation, Fact, Fault, SourcedFact};

impl Engine {
    /// Each fact with its source, and each rule that the gates tried.
    ///
    /// # Errors
    /// If neither the cluster nor its default template has a version.
    pub fn explain(&self, cluster: &Cluster, site: Site) -> Result<Explanation<'_>, Fault> {
        let situation = Situation::of(cluster, site)?;
        let Situation { provider, version, facts, .. } = situation;
        let Cluster { kind, name, spec, status, .. } = cluster;
        let own = |path: &str| format!("{kind} {name}, {path}");
        let template = |path: &str| {
            format!(
                "ClusterTemplate {}, {path}",
                site.defaults.map_or("", |defaults| &defaults.name)
            )
        };
        let of_datacenter = |key: &str| {
            let (seed, dc) = (site.seed.map_or("", |seed| &seed.name), &spec.cloud.datacenter);
            match situation.missing_datacenter {
                None => format!("Seed {seed}, spec.datacenters.{dc}.spec.{provider}.{key}"),
                Some(_) => format!("no Seed in the input defines datacenter `{dc}`"),
            }
        };
        let support = |version| {
            let query = (provider, Operation::Support, Condition::ExternalCloudProvider);
            let entry = self.entry_hitting(query, version);
            let hit = entry.map_or(format!("no SUPPORT entry hits {version}"), |it| {
                format!("{it} hits {version}")
            });
            (Some(entry.is_none().to_string()), format!("providerIncompatibilities: {hit}"))
        };
        let flag = |fact| facts.flag(fact).ok().map(|flag| flag.to_string());

        let running = status.as_ref().and_then(|status| status.control_plane_version.as_ref());
        let mut sourced = vec![
            SourcedFact::new("provider", Some(provider), own(&format!("spec.cloud.{provider}"))),
            SourcedFact::new("datacenter", Some(&spec.cloud.datacenter), own("spec.cloud.dc")),
            SourcedFact::new(
                Fact::New,
                Some(situation.is_new),
                own("kind, metadata.uid, metadata.creationTimestamp and status"),
            ),
            SourcedFact::new(
                Fact::Version,
                Some(version),
                if spec.version.is_some() { own("spec.version") } else { template("spec.version") },
            ),
            SourcedFact::new(
                Fact::ControlPlaneVersion,
                facts.control_plane_version,
                running
                    .map_or("the desired version".into(), |_| own("status.versions.controlPlane")),
            ),
        ];
        let if_asked = [
            (Fact::Supported, support(version)),
            (Fact::ControlPlaneSupported, support(running.unwrap_or(version))),
            (
                Fact::AuthHost,
                (site.datacenter.map(|it| it.auth_url.to_string()), of_datacenter("authURL")),
            ),
            (
                Fact::ClusterNetwork,
                (flag(Fact::ClusterNetwork), own(&format!("spec.cloud.{provider}.network"))),
            ),
            (Fact::DatacenterNetwork, (flag(Fact::DatacenterNetwork), of_datacenter("network"))),
        ];
        let asked = if_asked.into_iter().filter(|(fact, _)| self.rules.table.asks(provider, *fact));
        sourced.extend(asked.map(|(fact, (value, source))| SourcedFact::new(fact, value, source)));

        let features = self.assess_situation(&situation, None).features;
        sourced.extend(Feature::ALL.iter().map(|&feature| {
            let (value, path) = (features.get(feature), format!("spec.features.{feature}"));
            let source = match value {
                _ if value == spec.features.get(feature) => own(&path),
                _ if value == situation.default_features.get(feature) => template(&path),
                _ => "KKP's default for a new cluster".into(),
            };
            SourcedFact::new(
                feature,
                Some(value.map_or("absent".into(), |on| on.to_string())),
                source,
            )
        }));
        let traces =
            Gate::ALL.iter().map(|&gate| self.evaluator(provider).trace(gate as usize, &facts));
        Ok(Explanation { facts: sourced, traces: traces.collect() })
    }
}
