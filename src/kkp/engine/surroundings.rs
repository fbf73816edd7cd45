//! What findings can be about, other than a cluster and its stages.

use super::Engine;
use super::facts::{GateFacts, check_host};
use crate::kkp::objects::{DatacenterSpec, Provider, Release};
use crate::rules::{Evaluate, topic};
use crate::{Finding, Minor};

/// A change that KKP's webhook refuses.
pub(super) struct ChangeTopic {
    pub refusals: String,
}

topic!(ChangeTopic as "change", sees_gates: true, |change| {} placeholders {
    refusals => change.refusals,
});

pub(crate) struct DatacenterTopic<'a> {
    pub name: &'a str,
    pub spec: &'a DatacenterSpec,
    /// The host of the auth URL as its author meant it: in lower case, and without a port.
    pub normal_host: &'a str,
}

topic!(DatacenterTopic<'_> as "datacenter", sees_gates: true, |datacenter| {
    authHostEndsWith: Ending(check_host) => datacenter.normal_host,
} placeholders {
    datacenter => datacenter.name,
    authHost => datacenter.spec.auth_url,
});

impl DatacenterTopic<'_> {
    pub fn findings(&self, engine: &Engine) -> Vec<Finding> {
        engine
            .evaluator(self.spec.provider as usize)
            .findings(&GateFacts::of_datacenter(self.spec), self)
    }
}

/// A cluster, or a datacenter, whose provider the release lacks.
pub(crate) struct RemovalTopic<'a> {
    provider: Provider,
    removed_in: Minor,
    datacenter: Option<&'a str>,
}

topic!(RemovalTopic<'_> as "removal", sees_gates: false, |removal| {
    ofDatacenter: Flag => removal.datacenter.is_some(),
} placeholders {
    provider => removal.provider,
    removedIn => removal.removed_in,
    datacenter => removal.datacenter?,
});

impl RemovalTopic<'_> {
    /// None while the release has the provider.
    pub fn findings(engine: &Engine, provider: Provider, datacenter: Option<&str>) -> Vec<Finding> {
        let Some(removed_in) = engine.rules.defects.removal(provider, &engine.release) else {
            return Vec::new();
        };
        engine
            .evaluator(provider as usize)
            .findings(&(), &RemovalTopic { provider, removed_in, datacenter })
    }
}

pub(crate) struct SeedTopic {
    /// How many clusters its status counts.
    pub counted: u64,
    pub has_cluster_in_input: bool,
}

topic!(SeedTopic as "seed", sees_gates: false, |seed| {
    clustersMissing: Flag => seed.counted > 0 && !seed.has_cluster_in_input,
} placeholders {
    count => seed.counted,
});

impl SeedTopic {
    pub fn findings(&self, engine: &Engine) -> Vec<Finding> {
        engine.table().without_provider().findings(&(), self)
    }
}

pub(crate) struct InstallationTopic<'a> {
    release: &'a Release,
    dropped_guards: Vec<String>,
}

topic!(InstallationTopic<'_> as "installation", sees_gates: false, |installation| {
    guardsDropped: Flag => !installation.dropped_guards.is_empty(),
    releaseUnknown: Flag => installation.release.stands_in_for_newer(),
} placeholders {
    release => installation.release.as_of(),
    dropped => installation.dropped_guards.join("; "),
});

impl InstallationTopic<'_> {
    pub fn findings(engine: &Engine) -> Vec<Finding> {
        let topic = InstallationTopic {
            release: &engine.release,
            dropped_guards: super::lists::dropped_guards(engine),
        };
        engine.table().without_provider().findings(&(), &topic)
    }
}
