//! The KKP objects of the input, as one installation.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::kkp_objects::{Identity, Positioned, configure, settle_namesakes};
use super::row::Assessed;
use super::row::{Answers, Row};
use crate::analysis::Explanation;
use crate::audit::manifest::{Content, Document};
use crate::audit::object::{Reported, Subject};
use crate::audit::options::Options;
use crate::kkp::engine::surroundings::{
    DatacenterTopic, InstallationTopic, RemovalTopic, SeedTopic,
};
use crate::kkp::engine::{self, change};
use crate::kkp::{
    Cluster, ClusterKind, DatacenterSpec, Engine, Seed, Site, Sites, Situation, VersionLists,
};
use crate::{Fault, Finding, InputError, Platform};

pub(super) struct Installation<'a> {
    pub engine: Engine,
    pub has_own_lists: bool,
    /// What findings about the whole installation name.
    subject: Subject,
    seeds: Vec<Positioned<'a, Seed>>,
    sites: Sites<'a>,
    members: Vec<Member<'a>>,
    /// The manifests of stored clusters, each after its cluster.
    changes: Vec<(&'a Cluster, Positioned<'a, Cluster>)>,
}

pub(super) struct Member<'a> {
    pub subject: Arc<Subject>,
    position: usize,
    cluster: &'a Cluster,
    site: Site<'a>,
    pub situation: Situation<'a>,
}

/// What all clusters in one situation share.
type Shared = (Arc<Answers>, Arc<[Arc<Finding>]>);

impl<'a> Installation<'a> {
    /// `None` if the configuration or the release is such that no cluster can be judged.
    pub fn new(
        documents: &'a [Document],
        options: &Options,
        errors: &mut Vec<InputError>,
    ) -> Option<Self> {
        let mut clusters = vec![];
        let mut templates = vec![];
        let mut seeds = vec![];
        let mut configurations = vec![];
        let mut is_configured = true;
        for (position, Document { location, content }) in documents.iter().enumerate() {
            match content {
                Content::Cluster(cluster) => {
                    clusters.push(Positioned { position, location, object: &**cluster })
                }
                Content::Template(defaults, cluster) => {
                    templates.push(Positioned { position, location, object: &**defaults });
                    clusters.extend(cluster.as_deref().map(|object| Positioned {
                        position,
                        location,
                        object,
                    }));
                }
                Content::Seed(seed) => {
                    let faults = seed.faults.clone().within(format_args!("Seed `{}`", seed.name));
                    errors.extend(faults.into_iter().map(|fault| location.error(fault)));
                    seeds.push(Positioned { position, location, object: &**seed });
                }
                Content::Configuration(Ok(sound)) => {
                    configurations.push(Positioned { position, location, object: &**sound })
                }
                Content::Configuration(Err(faults)) => {
                    errors.extend(faults.iter().map(|fault| location.error(fault.clone())));
                    is_configured = false;
                }
                _ => {}
            }
        }
        let configured =
            configure(&configurations, &seeds, options).map_err(|error| errors.push(error));
        let Some((engine, subject)) = configured.ok().filter(|_| is_configured) else {
            let problem = "no KKP cluster is judged without a sound configuration and release";
            errors.extend((!clusters.is_empty()).then(|| {
                InputError::lacking(format!("{problem}; the input has {}", clusters.len()))
            }));
            return None;
        };

        let named: HashSet<_> =
            seeds.iter().filter_map(|seed| seed.object.default_template.as_ref()).collect();
        templates.retain(|template| named.contains(&template.object.name));
        errors.extend(settle_namesakes(&mut templates, Identity::of_template));
        errors.extend(settle_namesakes(&mut clusters, Identity::of_cluster));
        let mut all = Self {
            engine,
            has_own_lists: configurations
                .iter()
                .any(|configuration| configuration.object.spec.versions != VersionLists::default()),
            subject,
            sites: Sites::new(
                seeds.iter().map(|seed| seed.object),
                templates.iter().map(|template| template.object),
            ),
            seeds,
            members: Vec::with_capacity(clusters.len()),
            changes: Vec::new(),
        };
        all.admit(clusters, errors);
        Some(all)
    }

    /// A manifest from Git looks new. Beside the stored Cluster, it is a change to that.
    fn admit(&mut self, clusters: Vec<Positioned<'a, Cluster>>, errors: &mut Vec<InputError>) {
        let stored =
            clusters.iter().map(|placed| placed.object).filter(|cluster| !cluster.is_new());
        let stored: HashMap<_, _> =
            stored.map(|cluster| ((cluster.kind, &cluster.name), cluster)).collect();
        for placed in clusters {
            let Positioned { position, location, object: cluster } = placed;
            if cluster.is_new()
                && let Some(stored) = stored.get(&(cluster.kind, &cluster.name))
            {
                self.changes.push((stored, placed));
                continue;
            }
            match self
                .sites
                .of(&cluster.spec.cloud)
                .and_then(|site| Ok((site, Situation::of(cluster, site)?)))
            {
                Ok((site, situation)) => {
                    let subject = subject_of(cluster, location);
                    self.members.push(Member { subject, position, cluster, site, situation });
                }
                Err(fault) => errors.push(placed.error(fault)),
            }
        }
    }

    /// Every cluster with its answer, which is worked out once for each distinct situation.
    pub fn by_situation<T: Clone>(
        &self,
        answer: impl Fn(&Situation) -> T,
    ) -> impl Iterator<Item = (&Member<'a>, T)> {
        let mut answers = HashMap::default();
        self.members.iter().map(move |member| {
            (
                member,
                answers
                    .entry(&member.situation)
                    .or_insert_with(|| answer(&member.situation))
                    .clone(),
            )
        })
    }

    pub fn assess(&self, options: &Options) -> Vec<Assessed> {
        let all = self.by_situation(|situation| self.answers(situation, options));
        all.map(|(member, shared)| member.assessed(shared)).collect()
    }

    pub fn explain(&self, name: &str, options: &Options) -> Vec<(Row, Explanation<'_>)> {
        let explain = |member: &Member| {
            let row = member.assessed(self.answers(&member.situation, options)).row;
            Some((row, self.engine.explain(member.cluster, member.site).ok()?))
        };
        self.members
            .iter()
            .filter(|member| member.subject.is_called(name))
            .filter_map(explain)
            .collect()
    }

    fn answers(&self, situation: &Situation, options: &Options) -> Shared {
        let assessment = engine::assess(&self.engine, situation, options.target_version());
        let answers =
            Answers::of_kkp(self.engine.rules(), situation, &assessment, options.target.as_ref());
        (answers.into(), assessment.findings.into_iter().map(Arc::new).collect())
    }

    /// What the manifests of stored clusters would bring about.
    pub fn changes(&self, options: &Options, errors: &mut IndexSet<InputError>) -> Vec<Reported> {
        let mut reported = Vec::new();
        for (stored, manifest) in &self.changes {
            match change::findings(
                &self.engine,
                &self.sites,
                [stored, manifest.object],
                options.target_version(),
            ) {
                Ok(findings) => {
                    reported.extend(subject_of(stored, manifest.location).report(findings))
                }
                Err(fault) => drop(errors.insert(manifest.error(fault))),
            }
        }
        reported
    }

    /// The findings that are about no cluster.
    pub fn findings(&self) -> Vec<Reported> {
        let mut reported = self.seed_findings();
        reported.extend(self.about_datacenters(|name, spec| {
            DatacenterTopic { name, spec, normal_host: &spec.auth_url.normal_host() }
                .findings(&self.engine)
        }));
        reported.extend(self.removed_datacenters(&self.engine));
        reported.extend(
            Arc::new(self.subject.clone()).report(InstallationTopic::findings(&self.engine)),
        );
        reported
    }

    /// The datacenters whose provider the release of `engine` lacks.
    pub fn removed_datacenters(&self, engine: &Engine) -> Vec<Reported> {
        self.about_datacenters(|name, spec| {
            RemovalTopic::findings(engine, spec.provider, Some(name))
        })
    }

    fn about_datacenters(
        &self,
        judge: impl Fn(&str, &DatacenterSpec) -> Vec<Finding>,
    ) -> Vec<Reported> {
        let mut reported = Vec::new();
        let mut seen = HashSet::default();
        for Positioned { location, object: seed, .. } in &self.seeds {
            let subject = Arc::new(Subject::new("Seed", &seed.name, location));
            for (name, datacenter) in &seed.datacenters {
                let Ok(spec) = &datacenter.spec else { continue };
                let mut findings = judge(name, spec);
                findings.retain(|finding| seen.insert((&seed.name, finding.clone())));
                reported.extend(subject.report_at(&location.at(datacenter.line), findings));
            }
        }
        reported
    }

    /// The Seeds whose clusters were not read.
    pub fn seed_findings(&self) -> Vec<Reported> {
        let clusters = self
            .members
            .iter()
            .map(|member| member.cluster)
            .filter(|cluster| cluster.kind == ClusterKind::Cluster);
        let in_use: HashSet<_> = clusters.map(|cluster| &cluster.spec.cloud.datacenter).collect();
        let mut reported = Vec::new();
        let mut seen = HashSet::default();
        for Positioned { location, object: seed, .. } in &self.seeds {
            let has_cluster_in_input = seed.datacenters.keys().any(|name| in_use.contains(name));
            let findings = SeedTopic { counted: seed.cluster_count, has_cluster_in_input }
                .findings(&self.engine);
            if !findings.is_empty() && seen.insert(&seed.name) {
                reported
                    .extend(Arc::new(Subject::new("Seed", &seed.name, location)).report(findings));
            }
        }
        reported
    }
}

impl Positioned<'_, Cluster> {
    fn error(&self, fault: Fault) -> InputError {
        self.location
            .error(fault.within(format_args!("{} `{}`", self.object.kind, self.object.name)))
    }
}

impl Member<'_> {
    fn assessed(&self, (answers, findings): Shared) -> Assessed {
        let subject = self.subject.clone();
        let spec = &self.cluster.spec;
        let findings = subject.report(findings.iter().cloned());
        let display_name = Some(spec.display_name.clone());
        let datacenter = Some(spec.cloud.datacenter.clone());
        let row = Row { platform: Platform::Kkp, subject, display_name, datacenter, answers };
        Assessed { position: self.position, row, findings, errors: Vec::new() }
    }
}

fn subject_of(cluster: &Cluster, location: &crate::Location) -> Arc<Subject> {
    let display_name = cluster.spec.display_name.clone();
    Arc::new(Subject { display_name, ..Subject::new(cluster.kind.name(), &cluster.name, location) })
}
