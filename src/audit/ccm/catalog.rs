//! The CCMs, managed control planes and in-tree volumes that are known, from `rules/ccm.yaml`.

use std::sync::Arc;

use once_cell::sync::Lazy;

use super::image::Image;
use crate::name::named;
use crate::rules::expect_platform;
use crate::tree::{self, Field};
use crate::{Constraint, Fault, Faults, Minor, Version};

/// The CCMs' images and charts, and the CSI drivers that took over in-tree volumes.
#[derive(Debug)]
pub struct Catalog {
    pub(super) ccms: Vec<Arc<Entry>>,
    stub_images: Vec<String>,
    stub_schemes: Vec<String>,
    pub(crate) managed: Vec<Managed>,
    pub(crate) volumes: Vec<InTreeVolume>,
}

/// One provider's CCM.
#[derive(Debug, Default)]
pub(super) struct Entry {
    pub provider: String,
    /// Its name for `--cloud-provider`, where that is not the provider's.
    pub flag: Option<String>,
    pub images: Vec<String>,
    pub not_with_command: Option<String>,
    pub tags: Option<Tags>,
    pub chart: Option<Chart>,
    pub broken: Option<Broken>,
    pub leaves_taint_to_another: bool,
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

#[derive(Debug)]
pub(super) struct Chart {
    pub name: String,
    versions: Vec<(Version, String)>,
    /// The chart's versions whose minor is that of their CCM.
    shares_minor: Option<Constraint>,
}

#[derive(Debug)]
pub(super) struct Broken {
    pub versions: Constraint,
    pub tags: Vec<String>,
    pub cause: String,
    pub fix: String,
}

#[derive(Debug)]
pub(crate) struct Managed {
    pub name: String,
    pub provider: String,
    pub(super) label: String,
    pub(super) version: Option<String>,
}

#[derive(Debug)]
pub(crate) struct InTreeVolume {
    pub source: String,
    pub provisioner: String,
    pub driver: String,
    pub from: Minor,
}

impl Catalog {
    /// The text of the built-in catalog.
    pub const BUILT_IN: &str = include_str!("../../../rules/ccm.yaml");
    pub(crate) const PLATFORM: &str = "ccm";

    /// The built-in catalog.
    pub fn built_in() -> Arc<Self> {
        static CATALOG: Lazy<Arc<Catalog>> =
            Lazy::new(|| tree::built_in(Catalog::BUILT_IN, Catalog::read).into());
        Arc::clone(&CATALOG)
    }

    /// Whether a text could install a CCM.
    pub(crate) fn may_be_installed_by(&self, text: &[u8]) -> bool {
        self.is_named_in(text)
    }

    pub(crate) fn is_named_in(&self, text: &[u8]) -> bool {
        let text = String::from_utf8_lossy(text);
        let charts = self.ccms.iter().filter_map(|entry| Some(&entry.chart.as_ref()?.name));
        let mut names = self.ccms.iter().flat_map(|entry| &entry.images).chain(charts);
        text.contains("cloud-controller-manager") || names.any(|name| text.contains(name))
    }

    pub(crate) fn is_stub_image(&self, image: &Image) -> bool {
        self.stub_images.iter().any(|stub| image.is(stub))
    }

    pub(crate) fn is_stub_scheme(&self, scheme: &str) -> bool {
        self.stub_schemes.iter().any(|stub| stub == scheme)
    }

    /// Our name for what `--cloud-provider` calls this.
    pub(crate) fn provider_called(&self, flag: &str) -> Option<&str> {
        let is_called =
            |entry: &&Arc<Entry>| entry.provider == flag || entry.flag.as_deref() == Some(flag);
        Some(&self.ccms.iter().find(is_called)?.provider)
    }

    pub(crate) fn read(root: Field) -> Result<Self, Faults> {
        expect_platform(root, Self::PLATFORM)?;
        root.only(&["format", "platform", "ccms", "stubs", "managed", "volumes"])?;
        let managed = |row: Field| {
            row.only(&["name", "provider", "label", "version"])?;
            let [name, provider, label] = required(row, ["name", "provider", "label"])?;
            Ok::<_, Faults>(Managed { name, provider, label, version: row.parse_at("version")? })
        };
        let volume = |row: Field| {
            row.only(&["source", "provisioner", "driver", "from"])?;
            let [source, provisioner, driver] = required(row, ["source", "provisioner", "driver"])?;
            Ok::<_, Faults>(InTreeVolume {
                source,
                provisioner,
                driver,
                from: row.require("from")?.parse()?,
            })
        };
        Ok(Self {
            ccms: root.each_at("ccms", |row| Entry::read(row).map(Arc::new))?,
            stub_images: root.texts_at("stubs.images")?,
            stub_schemes: root.texts_at("stubs.providerIDs")?,
            managed: root.each_at("managed", managed)?,
            volumes: root.each_at("volumes", volume)?,
        })
    }
}

fn required<const N: usize>(row: Field, keys: [&str; N]) -> Result<[String; N], Fault> {
    let texts = keys.map(|key| row.require(key)?.parse::<String>());
    texts.iter().try_for_each(|text| text.as_ref().map(drop).map_err(Fault::clone))?;
    Ok(texts.map(Result::unwrap_or_default))
}

impl Entry {
    fn read(row: Field) -> Result<Self, Faults> {
        row.only(&[
            "provider",
            "flag",
            "images",
            "notWithCommand",
            "tags",
            "chart",
            "broken",
            "liftsTaint",
        ])?;
        let tags = |tags: Field| {
            tags.only(&["scheme", "from", "earlier", "mayBeOlder"])?;
            Ok::<_, Faults>(Tags {
                scheme: tags.require("scheme")?.parse()?,
                from: tags.parse_at("from")?,
                earlier: tags.pairs_at("earlier", "version")?,
                may_be_older: tags.flag_at("mayBeOlder")? == Some(true),
            })
        };
        let chart = |chart: Field| {
            chart.only(&["name", "versions", "sharesMinor"])?;
            let (name, versions) =
                (chart.require("name")?.parse()?, chart.pairs_at("versions", "version")?);
            Ok::<_, Faults>(Chart { name, versions, shares_minor: chart.parse_at("sharesMinor")? })
        };
        let broken = |broken: Field| {
            broken.only(&["versions", "tags", "cause", "fix"])?;
            let [cause, fix] = required(broken, ["cause", "fix"])?;
            let (versions, tags) = (broken.require("versions")?.parse()?, broken.texts_at("tags")?);
            Ok::<_, Faults>(Broken { versions, tags, cause, fix })
        };
        Ok(Self {
            provider: row.require("provider")?.parse()?,
            flag: row.parse_at("flag")?,
            images: row.texts_at("images")?,
            not_with_command: row.parse_at("notWithCommand")?,
            tags: row.get("tags")?.map(tags).transpose()?,
            chart: row.get("chart")?.map(chart).transpose()?,
            broken: row.get("broken")?.map(broken).transpose()?,
            leaves_taint_to_another: row.flag_at("liftsTaint")? == Some(false),
        })
    }
}

impl Tags {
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

impl Chart {
    /// The version of the CCM that this version of the chart installs by default.
    pub fn ccm_version(&self, own: &Version) -> Option<String> {
        if self.shares_minor.as_ref().is_some_and(|range| range.matches(own)) {
            let (major, minor) = own.minor().numbers();
            return Some(if major == 1 {
                own.to_string()
            } else {
                Minor::kubernetes(minor).to_string()
            });
        }
        self.versions.iter().find(|(chart, _)| chart == own).map(|(_, ccm)| ccm.clone())
    }
}
