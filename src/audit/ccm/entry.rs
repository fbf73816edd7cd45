//! One CCM of the catalog: its names, how its releases are numbered, and which do not work.

use std::sync::Arc;

use super::broken::Broken;
use super::chart::KnownChart;
use crate::name::named;
use crate::tree::Field;
use crate::{Faults, Minor};

#[derive(Debug)]
pub(super) struct KnownCcm {
    pub provider: String,
    /// Its name for `--cloud-provider`, where that is not the provider's.
    pub flag: Option<String>,
    pub images: Vec<String>,
    /// Its programs, for a build whose image tells nothing.
    pub commands: Vec<String>,
    pub not_with_command: Option<String>,
    pub tags: Option<Tags>,
    pub chart: Option<KnownChart>,
    pub url: Option<ReleaseUrl>,
    pub broken: Vec<Arc<Broken>>,
    pub leaves_taint_to_another: bool,
    /// Every scheme of a providerID that it reads. Empty if those are not known.
    pub id_schemes: Vec<String>,
}

named! {
    /// Where a tag has the Kubernetes minor `N`.
    enum Scheme as "scheme" {
        #[strum(serialize = "1.N")]
        Same,
        #[strum(serialize = "0.N")]
        UnderZero,
        #[strum(serialize = "N")]
        Major,
    }
}

/// How a CCM's tags track Kubernetes.
#[derive(Debug)]
pub(super) struct Tags {
    scheme: Scheme,
    from: Option<Minor>,
    earlier: Vec<(Minor, Minor)>,
    pub may_be_older: bool,
}

/// Where a CCM's manifests are published.
#[derive(Debug)]
pub(super) struct ReleaseUrl {
    pub repository: String,
    /// What the rest of the URL has in it.
    pub file: String,
    /// Whether a version in the URL is that of the CCM.
    pub has_version: bool,
}

impl KnownCcm {
    pub fn read(row: Field) -> Result<Self, Faults> {
        row.only(&[
            "provider",
            "flag",
            "images",
            "commands",
            "notWithCommand",
            "tags",
            "chart",
            "url",
            "broken",
            "liftsTaint",
            "providerIDs",
        ])?;
        let broken = row.get("broken")?.into_iter().flat_map(Field::one_or_many);
        Ok(Self {
            provider: row.require("provider")?.parse()?,
            flag: row.parse_at("flag")?,
            images: row.texts_at("images")?,
            commands: row.words_at("commands")?,
            not_with_command: row.parse_at("notWithCommand")?,
            tags: row.get("tags")?.map(Tags::read).transpose()?,
            chart: row.get("chart")?.map(KnownChart::read).transpose()?,
            url: row.get("url")?.map(ReleaseUrl::read).transpose()?,
            broken: broken.map(|row| Broken::read(row).map(Arc::new)).collect::<Result<_, _>>()?,
            id_schemes: row.words_at("providerIDs")?,
            leaves_taint_to_another: row.flag_at("liftsTaint")? == Some(false),
        })
    }

    /// All by which a text could name it.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let chart = self.chart.iter().map(|chart| &chart.name);
        let repository = self.url.iter().map(|url| &url.repository);
        self.images.iter().chain(&self.commands).chain(chart).chain(repository).map(String::as_str)
    }

    pub fn breakage(&self, is_hit: impl Fn(&Broken) -> bool) -> Option<Arc<Broken>> {
        self.broken.iter().find(|broken| broken.is_always || is_hit(broken)).cloned()
    }
}

impl Tags {
    fn read(row: Field) -> Result<Self, Faults> {
        row.only(&["scheme", "from", "earlier", "mayBeOlder"])?;
        Ok(Self {
            scheme: row.require("scheme")?.parse()?,
            from: row.parse_at("from")?,
            earlier: row.pairs_at("earlier", "version")?,
            may_be_older: row.flag_at("mayBeOlder")? == Some(true),
        })
    }

    /// The Kubernetes minor that a release is built for.
    pub fn kubernetes(&self, tag: Minor) -> Option<Minor> {
        if self.from.is_some_and(|from| tag < from) {
            return self
                .earlier
                .iter()
                .find(|(earlier, _)| *earlier == tag)
                .map(|(_, minor)| *minor);
        }
        match (self.scheme, tag.numbers()) {
            (Scheme::Same, (1, minor))
            | (Scheme::UnderZero, (0, minor))
            | (Scheme::Major, (minor, _)) => Some(Minor::kubernetes(minor)),
            _ => None,
        }
    }
}

impl ReleaseUrl {
    fn read(row: Field) -> Result<Self, Faults> {
        row.only(&["repository", "file", "hasVersion"])?;
        Ok(Self {
            repository: row.require("repository")?.parse()?,
            file: row.require("file")?.parse()?,
            has_version: row.flag_at("hasVersion")? != Some(false),
        })
    }
}
