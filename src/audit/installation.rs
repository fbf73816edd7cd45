//! The KKP objects of the input, as one installation.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Answers, ClusterReport, Options, Reported, Subject};
use crate::kkp::{
    Cluster, Configuration, DefaultTemplate, Engine, Plan, Release, Seed, Site, Sites, Situation,
};
use crate::manifest::{Content, Document};
use crate::{Explanation, Fault, InputError, Location, Source, Version};

static NOWHERE: Location = Location { source: Source::None, line: None };

type Placed<'a, T> = (&'a Location, &'a T);

pub(super) struct Installation<'a> {
    pub engine: Engine,
    /// What findings about the whole installation name.
    subject: Subject<'a>,
    seeds: Vec<Placed<'a, Seed>>,
    members: Vec<Member<'a>>,
}

struct Member<'a> {
    subject: Subject<'a>,
    cluster: &'a Cluster,
    site: Site<'a>,
    situation: Situation<'a>,
}

impl<'a> Installation<'a> {
    /// `None` if the configuration or the release is such that no cluster can be judged.
    pub fn new(
        documents: &'a [Document],
        options: &Options,
        errors: &mut Vec<InputError>,
    ) -> Option<Self> {
        let (mut clusters, mut templates, mut seeds, mut configurations) =
            (vec![], vec![], vec![], vec![]);
        let mut is_configured = true;
        for Document { location, content } in documents {
            match content {
                Content::Cluster(cluster) => clusters.push((location, &**cluster)),
                Content::Template(defaults, cluster) => {
                    templates.push((location, &**defaults));
                    clusters.extend(cluster.as_deref().map(|cluster| (location, cluster)));
                }
                Content::Seed(seed) => {
                    let faults = seed.faults.clone().within(format_args!("Seed `{}`", seed.name));
                    errors.extend(faults.into_iter().map(|fault| location.error(fault)));
                    seeds.push((location, &**seed));
                }
                Content::Configuration(Ok(configuration)) => {
                    configurations.push((location, &**configuration))
                }
                Content::Configuration(Err(faults)) => {
                    errors.extend(faults.iter().map(|fault| location.error(fault.clone())));
                    is_configured = false;
                }
                _ => {}
            }
        }
        let engine =
            configure(&configurations, &seeds, options).map_err(|error| errors.push(error));
        let Some((engine, subject)) = engine.ok().filter(|_| is_configured) else {
            let problem = format!(
                "no KKP cluster is judged without a sound configuration and release; the input has {}",
                clusters.len()
            );
            errors.extend((!clusters.is_empty()).then(|| NOWHERE.error(Fault::invalid(problem))));
            return None;
        };

        let is_default = |it: &DefaultTemplate| {
            seeds.iter().any(|(_, seed)| seed.default_template.as_ref() == Some(&it.name))
        };
        templates.retain(|(_, template)| is_default(template));
        let templates = distinct(templates, |it| ("ClusterTemplate", &it.name), errors);
        let sites =
            Sites::new(seeds.iter().map(|(_, seed)| *seed), templates.iter().map(|(_, it)| *it));

        // A manifest from Git looks new, though its cluster runs.
        let stored: HashSet<_> = clusters
            .iter()
            .filter(|(_, it)| !it.is_new())
            .map(|(_, it)| (it.kind, &it.name))
            .collect();
        clusters.retain(|(_, it)| !it.is_new() || !stored.contains(&(it.kind, &it.name)));

        let mut members = Vec::with_capacity(clusters.len());
        for (location, cluster) in distinct(clusters, |it| (it.kind.name(), &it.name), errors) {
            let Cluster { kind, name, spec, .. } = cluster;
            let subject =
                Subject { kind: kind.name(), name, display_name: &spec.display_name, location };
            match sites.of(&spec.cloud).and_then(|site| Ok((site, Situation::of(cluster, site)?))) {
                Ok((site, situation)) => members.push(Member { subject, cluster, site, situation }),
                Err(fault) => {
                    errors.push(location.error(fault.within(format_args!("{kind} `{name}`"))))
                }
            }
        }
        Some(Self { engine, subject, seeds, members })
    }

    /// Assesses each distinct situation once.
    pub fn assess(&self, target: Option<&Version>) -> impl Iterator<Item = ClusterReport<'_>> {
        let mut assessments = HashMap::new();
        self.members.iter().map(move |Member { subject, cluster, situation, .. }| {
            let assess = || Arc::new(self.engine.assess_situation(situation, target));
            let assessment = Arc::clone(assessments.entry(situation).or_insert_with(assess));
            let answers = Answers::Kkp { cluster, version: situation.version, assessment };
            ClusterReport { subject: *subject, answers }
        })
    }

    pub fn plans(&self) -> impl Iterator<Item = (Subject<'_>, Plan<'_>)> {
        self.members
            .iter()
            .map(|it| (it.subject, self.engine.plan_situation(&it.situation, it.cluster)))
    }

    pub fn explain(&self, cluster: &Cluster) -> Option<Explanation<'_>> {
        let member = self.members.iter().find(|member| std::ptr::eq(member.cluster, cluster))?;
        self.engine.explain(cluster, member.site).ok()
    }

    /// The findings that are about no cluster.
    pub fn findings(&self) -> Vec<Reported<'_>> {
        let (mut reported, mut seen) = (Vec::new(), HashSet::new());
        for &(location, seed) in &self.seeds {
            let subject = Subject { kind: "Seed", name: &seed.name, display_name: "", location };
            for (name, datacenter) in &seed.datacenters {
                let findings =
                    datacenter.spec.iter().flat_map(|it| self.engine.datacenter_findings(name, it));
                let findings =
                    findings.filter(|finding| seen.insert((&seed.name, name, finding.clone())));
                reported.extend(findings.map(|finding| Reported {
                    subject,
                    location: location.at(datacenter.line),
                    finding,
                }));
            }
        }
        reported.extend(
            self.engine
                .installation_findings()
                .into_iter()
                .map(|it| Reported::new(self.subject, it)),
        );
        reported
    }
}

/// The engine, and the object that says most about it.
fn configure<'a>(
    configurations: &[Placed<'a, Configuration>],
    seeds: &[Placed<'a, Seed>],
    options: &Options,
) -> Result<(Engine, Subject<'a>), InputError> {
    let mut merged =
        configurations.first().map(|(_, first)| Configuration::clone(first)).unwrap_or_default();
    for (location, other) in configurations {
        merged.merge(other).map_err(|fault| location.error(fault))?;
    }
    // While KKP is being upgraded, the Seeds that lag still decide as they did.
    let oldest_seed = seeds
        .iter()
        .filter(|(_, it)| it.kkp_version.is_some())
        .min_by_key(|(_, it)| &it.kkp_version);
    let (kind, name, location) = match (configurations.first(), oldest_seed) {
        (Some(&(location, it)), _) => ("KubermaticConfiguration", it.name.as_str(), location),
        (None, Some(&(location, it))) => ("Seed", it.name.as_str(), location),
        (None, None) => ("KKP", "installation", &NOWHERE),
    };
    let error = |error: &dyn std::error::Error| location.error(Fault::invalid(error.to_string()));
    let version =
        merged.kkp_version.as_ref().or(oldest_seed.and_then(|(_, it)| it.kkp_version.as_ref()));
    let release =
        options.release.map_or_else(|| Release::of(version), Ok).map_err(|it| error(&it))?;
    let engine = Engine::new(options.kkp_rules().clone(), release, &merged.spec.versions)
        .map_err(|it| error(&it))?;
    Ok((engine, Subject { kind, name, display_name: "", location }))
}

/// Drops twins. Namesakes that differ all stay, with an error.
fn distinct<'a, T: PartialEq>(
    mut objects: Vec<Placed<'a, T>>,
    identity: impl Fn(&'a T) -> (&'a str, &'a String),
    errors: &mut Vec<InputError>,
) -> Vec<Placed<'a, T>> {
    let mut first = HashMap::with_capacity(objects.len());
    objects.retain(|&(location, object)| match first.entry(identity(object)) {
        Entry::Vacant(entry) => {
            entry.insert((location, object));
            true
        }
        Entry::Occupied(entry) => {
            let ((kind, name), (place, other)) = (entry.key(), *entry.get());
            let conflict = || {
                Fault::invalid(format!(
                    "{kind} `{name}` is given twice, and differs from the one at {place}"
                ))
            };
            errors.extend((other != object).then(|| location.error(conflict())));
            other != object
        }
    });
    objects
}
