//! Where each fact about a cluster came from.

use super::assessment::assess;
use super::{Engine, Situation};
use crate::Fault;
use crate::analysis::{Explanation, SourcedFact};
use crate::kkp::objects::{Cluster, Condition, Feature, Operation, Site, path};
use crate::rules::Evaluate;

pub(super) fn explain<'e>(
    engine: &'e Engine,
    cluster: &Cluster,
    site: Site,
) -> Result<Explanation<'e>, Fault> {
    let situation = Situation::of(cluster, site)?;
    let Situation { provider, version, facts, .. } = situation;
    let Cluster { kind, name, spec, status, .. } = cluster;
    let own = |path: &str| format!("{kind} {name}, {path}");
    let template = site.defaults.map_or("", |defaults| &defaults.name);
    let of_template = |path: &str| format!("ClusterTemplate {template}, {path}");
    let of_cloud = |key: &str| own(&format!("{}.{key}", path::CLOUD));
    let of_datacenter = |key: &str| {
        let seed = site.seed.map_or("", |seed| &seed.name);
        let name = &spec.cloud.datacenter;
        match situation.missing_datacenter {
            None => format!("Seed {seed}, {}.{name}.spec.{provider}.{key}", path::DATACENTERS),
            Some(_) => format!("no Seed in the input defines datacenter `{name}`"),
        }
    };
    let support = |fact, version| {
        let query = (provider, Operation::Support, Condition::ExternalCloudProvider);
        let entry = engine.lists.entry_hitting(query, version);
        let hitter = entry.map_or("no SUPPORT entry".into(), ToString::to_string);
        SourcedFact::new(
            fact,
            Some(entry.is_none()),
            format!("{}: {hitter} hits {version}", path::INCOMPATIBILITIES),
        )
    };

    let running = status.as_ref().and_then(|status| status.control_plane_version.as_ref());
    let version_source =
        if spec.version.is_some() { own(path::VERSION) } else { of_template(path::VERSION) };
    let running_source =
        running.map_or("the desired version".into(), |_| own(path::RUNNING_VERSION));
    let marks_of_storage = format!("kind, {}, {} and status", path::UID, path::CREATED);
    let mut sourced = vec![
        SourcedFact::new("provider", Some(provider), of_cloud(provider.name())),
        SourcedFact::new("datacenter", Some(&spec.cloud.datacenter), of_cloud(path::DATACENTER)),
        SourcedFact::new("new", Some(situation.is_new), own(&marks_of_storage)),
        SourcedFact::new("version", Some(version), version_source),
        SourcedFact::new("controlPlaneVersion", facts.running, running_source),
    ];
    let cluster_network = of_cloud(&format!("{provider}.{}", path::NETWORK));
    let if_asked = [
        support("supported", version),
        support("controlPlaneSupported", running.unwrap_or(version)),
        SourcedFact::new(
            "authHost",
            site.datacenter.map(|datacenter| &datacenter.auth_url),
            of_datacenter(path::AUTH_URL),
        ),
        SourcedFact::new("clusterNetwork", facts.cluster_network, cluster_network),
        SourcedFact::new(
            "datacenterNetwork",
            facts.datacenter_network,
            of_datacenter(path::NETWORK),
        ),
    ];
    let evaluator = engine.evaluator(provider as usize);
    sourced.extend(if_asked.into_iter().filter(|fact| evaluator.asks(&fact.name)));

    let features = assess(engine, &situation, None).features;
    sourced.extend(Feature::ALL.iter().map(|&feature| {
        let value = features.get(feature);
        let path = format!("{}.{feature}", path::FEATURES);
        let source = match value {
            _ if value == spec.features.get(feature) => own(&path),
            _ if value == situation.default_features.get(feature) => of_template(&path),
            _ => "KKP's default for a new cluster".into(),
        };
        SourcedFact::new(feature, Some(value.map_or("absent".into(), |on| on.to_string())), source)
    }));
    Ok(Explanation { facts: sourced, traces: evaluator.trace_all(&facts) })
}
