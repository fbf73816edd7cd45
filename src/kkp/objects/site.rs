//! Where a cluster runs: its datacenter, and its Seed's defaults.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::{CloudSpec, DatacenterSpec, DefaultTemplate, Features, Seed};
use crate::{Fault, FaultKind};

/// What a Seed contributes to a cluster. The default is a site of which nothing is known.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Site<'a> {
    /// The Seed that defines the datacenter.
    pub seed: Option<&'a Seed>,
    /// The cluster's datacenter.
    pub datacenter: Option<&'a DatacenterSpec>,
    /// The Seed's default template.
    pub defaults: Option<&'a DefaultTemplate>,
}

impl<'a> Site<'a> {
    /// The default template that the Seed names, if it is not at hand.
    pub(in crate::kkp) fn missing_template(&self) -> Option<&'a str> {
        self.seed?.default_template.as_deref().filter(|_| self.defaults.is_none())
    }

    /// Whether the Seed is at hand, and its default template too if it names one.
    pub(in crate::kkp) fn knows_defaults(&self) -> bool {
        self.defaults.is_some() || self.seed.is_some() && self.missing_template().is_none()
    }

    pub(in crate::kkp) fn default_features(&self) -> Features {
        self.defaults.map_or_default(|defaults| defaults.features)
    }
}

impl<'a> From<&'a DatacenterSpec> for Site<'a> {
    fn from(datacenter: &'a DatacenterSpec) -> Self {
        Self { datacenter: Some(datacenter), ..Self::default() }
    }
}

/// The datacenters of some Seeds, by name.
#[derive(Clone, Debug, Default)]
pub struct Sites<'a>(HashMap<&'a str, Result<Site<'a>, String>>);

impl<'a> Sites<'a> {
    /// Indexes the Seeds. Each finds its default template among `templates`.
    pub fn new(
        seeds: impl IntoIterator<Item = &'a Seed>,
        templates: impl IntoIterator<Item = &'a DefaultTemplate>,
    ) -> Self {
        let templates: HashMap<_, _> =
            templates.into_iter().map(|template| (&template.name, template)).collect();
        let mut sites = HashMap::<_, Result<Site, String>>::new();
        for seed in seeds {
            let defaults =
                seed.default_template.as_ref().and_then(|name| templates.get(name)).copied();
            for (name, datacenter) in &seed.datacenters {
                let site = match &datacenter.spec {
                    Ok(spec) => Ok(Site { seed: Some(seed), datacenter: Some(spec), defaults }),
                    Err(fault) => {
                        Err(format!("is faulty in Seed `{}`: {}", seed.name, fault.message))
                    }
                };
                match sites.entry(name.as_str()) {
                    Entry::Vacant(entry) => drop(entry.insert(site)),
                    Entry::Occupied(mut entry) => {
                        if let Ok(first) = entry.get()
                            && !site.is_ok_and(|site| {
                                site.datacenter == first.datacenter
                                    && site.defaults == first.defaults
                            })
                        {
                            let first = first.seed.map_or("", |first| &first.name);
                            let seeds = format!("the Seeds `{first}` and `{}`", seed.name);
                            *entry.get_mut() = Err(format!("is defined differently by {seeds}"));
                        }
                    }
                }
            }
        }
        Self(sites)
    }

    /// The site of a cluster. One whose datacenter no Seed defines gets the empty site.
    ///
    /// # Errors
    /// If the datacenter is faulty, of another provider, or defined twice and differently.
    pub fn of(&self, cloud: &CloudSpec) -> Result<Site<'a>, Fault> {
        let name = &cloud.datacenter;
        let fault = |problem: &str| {
            Fault::new(
                FaultKind::Conflict,
                format!("`spec.cloud.dc`: datacenter `{name}` {problem}"),
            )
        };
        match self.0.get(name.as_str()) {
            None => Ok(Site::default()),
            Some(Err(problem)) => Err(fault(problem)),
            Some(Ok(site)) => match site.datacenter.map(|datacenter| datacenter.provider) {
                Some(other) if other != cloud.provider => Err(fault(&format!(
                    "is for {other}, but the cluster is for {}",
                    cloud.provider
                ))),
                _ => Ok(*site),
            },
        }
    }
}
