//! What is known of CCMs and of the clusters that they run in, from `rules/ccm.yaml`.

use std::sync::{Arc, LazyLock, OnceLock};

use super::causes::Cause;
use super::entry::KnownCcm;
use super::image::Image;
use super::installer::Installer;
use super::scheduling::{ControlPlaneNodes, Host};
use crate::audit::object::Finder;
use crate::rules::{expect_platform, is_extension};
use crate::tree::{self, Field};
use crate::{Faults, Minor, Version};

const TEXT: &str = include_str!("../../../rules/ccm.yaml");

/// What the names of most CCMs' images and programs end in.
pub(super) const COMMON_NAME: &str = "cloud-controller-manager";

/// The CCMs' images and charts, what installs them, and the CSI drivers that took over in-tree volumes.
#[derive(Debug, Default)]
pub struct Catalog {
    pub(super) ccms: Vec<Arc<KnownCcm>>,
    pub(super) installers: Vec<Installer>,
    control_plane_nodes: Vec<ControlPlaneNodes>,
    stub_images: Vec<String>,
    stub_schemes: Vec<String>,
    /// The kinds of infrastructure whose provider initializes Nodes itself.
    need_no_ccm: Vec<String>,
    pub(crate) managed: Vec<Managed>,
    pub(crate) volumes: Vec<InTreeVolume>,
    pub(crate) causes: Vec<Cause>,
    names: OnceLock<Finder>,
    signatures: OnceLock<Finder>,
}

/// A control plane that a cloud runs, and how a Node shows it.
#[derive(Clone, Debug)]
pub(crate) struct Managed {
    pub name: String,
    pub provider: String,
    pub(super) label: String,
    pub(super) version: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct InTreeVolume {
    pub source: String,
    pub provisioner: String,
    pub driver: String,
    pub from: Minor,
}

impl Catalog {
    /// The text of the built-in catalog.
    pub const BUILT_IN: &str = TEXT;
    pub(crate) const PLATFORM: &str = "ccm";

    /// The built-in catalog.
    pub fn built_in() -> Arc<Self> {
        static CATALOG: LazyLock<Arc<Catalog>> = LazyLock::new(|| {
            tree::built_in(TEXT, |root| Catalog::read(root, &Catalog::default())).into()
        });
        Arc::clone(&CATALOG)
    }

    /// Whether a text has the name of any CCM's image, chart, program or repository.
    pub(crate) fn is_named_in(&self, text: &str) -> bool {
        let names = || {
            self.ccms
                .iter()
                .flat_map(|entry| entry.names())
                .filter(|name| !name.contains(COMMON_NAME))
        };
        let build = || Finder::new(names().chain([COMMON_NAME]));
        self.names.get_or_init(build).is_match(text)
    }

    pub(super) fn entry_of(&self, image: &Image) -> Option<&Arc<KnownCcm>> {
        self.ccms.iter().find(|entry| entry.images.iter().any(|known| image.is(known)))
    }

    pub(crate) fn is_stub_image(&self, image: &Image) -> bool {
        self.stub_images.iter().any(|stub| image.is(stub))
    }

    pub(crate) fn is_stub_scheme(&self, scheme: &str) -> bool {
        self.stub_schemes.iter().any(|stub| stub == scheme)
    }

    pub(crate) fn needs_no_ccm(&self, infrastructure: &str) -> bool {
        self.need_no_ccm.iter().any(|kind| kind == infrastructure.trim_end_matches("Template"))
    }

    /// Our name for what `--cloud-provider` calls this.
    pub(crate) fn provider_called(&self, flag: &str) -> Option<&str> {
        let is_called =
            |entry: &&Arc<KnownCcm>| entry.provider == flag || entry.flag.as_deref() == Some(flag);
        Some(&self.ccms.iter().find(is_called)?.provider)
    }

    pub(crate) fn cause_of_state(&self, state: &str) -> Option<&Cause> {
        self.causes.iter().find(|cause| cause.states.iter().any(|known| known == state))
    }

    /// The place of the first row that matches.
    pub(crate) fn cause_of_line(&self, line: &str) -> Option<usize> {
        let all_lines = || self.causes.iter().flat_map(|cause| &cause.lines).map(String::as_str);
        if !self.signatures.get_or_init(|| Finder::new(all_lines())).is_match(line) {
            return None;
        }
        self.causes.iter().position(|cause| cause.lines.iter().any(|known| line.contains(known)))
    }

    /// A Node of this distribution's control plane, if some row describes it.
    pub(crate) fn control_plane_host(
        &self,
        distribution: &str,
        version: Option<&Version>,
    ) -> Option<Host> {
        let holds = |row: &&ControlPlaneNodes| row.is_for(distribution, version);
        self.control_plane_nodes.iter().find(holds).map(ControlPlaneNodes::host)
    }

    pub(crate) fn read(root: Field, built_in: &Self) -> Result<Self, Faults> {
        expect_platform(root, Self::PLATFORM)?;
        root.only(&[
            "format",
            "platform",
            "extends",
            "ccms",
            "installers",
            "controlPlaneNodes",
            "needNoCcm",
            "causes",
            "stubs",
            "managed",
            "volumes",
        ])?;
        let file = CatalogFile { root, extends: is_extension(root)? };
        let word = |word: Field| word.parse::<String>();
        Ok(Self {
            ccms: file.rows("ccms", &built_in.ccms, |row| KnownCcm::read(row).map(Arc::new))?,
            stub_images: file.rows("stubs.images", &built_in.stub_images, word)?,
            stub_schemes: file.rows("stubs.providerIDs", &built_in.stub_schemes, word)?,
            managed: file.rows("managed", &built_in.managed, Managed::read)?,
            volumes: file.rows("volumes", &built_in.volumes, InTreeVolume::read)?,
            installers: file.rows_or_built_in(
                "installers",
                &built_in.installers,
                Installer::read,
            )?,
            control_plane_nodes: file.rows_or_built_in(
                "controlPlaneNodes",
                &built_in.control_plane_nodes,
                ControlPlaneNodes::read,
            )?,
            need_no_ccm: file.rows_or_built_in("needNoCcm", &built_in.need_no_ccm, word)?,
            causes: file.rows_or_built_in("causes", &built_in.causes, Cause::read)?,
            names: OnceLock::new(),
            signatures: OnceLock::new(),
        })
    }
}

/// A catalog as it is written: in full, or as rows that go before the built-in ones.
struct CatalogFile<'a> {
    root: Field<'a>,
    extends: bool,
}

impl<'a> CatalogFile<'a> {
    fn rows<T: Clone, E: Into<Faults>>(
        &self,
        key: &str,
        built_in: &[T],
        read: impl FnMut(Field<'a>) -> Result<T, E>,
    ) -> Result<Vec<T>, Faults> {
        let mut rows: Vec<_> = self.root.each_at(key, read)?;
        if self.extends {
            rows.extend_from_slice(built_in);
        }
        Ok(rows)
    }

    /// For a section that even a full catalog may leave out.
    fn rows_or_built_in<T: Clone, E: Into<Faults>>(
        &self,
        key: &str,
        built_in: &[T],
        read: impl FnMut(Field<'a>) -> Result<T, E>,
    ) -> Result<Vec<T>, Faults> {
        if self.root.has(key)? { self.rows(key, built_in, read) } else { Ok(built_in.to_vec()) }
    }
}

impl Managed {
    fn read(row: Field) -> Result<Self, Faults> {
        row.only(&["name", "provider", "label", "version"])?;
        Ok(Self {
            name: row.require("name")?.parse()?,
            provider: row.require("provider")?.parse()?,
            label: row.require("label")?.parse()?,
            version: row.parse_at("version")?,
        })
    }
}

impl InTreeVolume {
    fn read(row: Field) -> Result<Self, Faults> {
        row.only(&["source", "provisioner", "driver", "from"])?;
        Ok(Self {
            source: row.require("source")?.parse()?,
            provisioner: row.require("provisioner")?.parse()?,
            driver: row.require("driver")?.parse()?,
            from: row.require("from")?.parse()?,
        })
    }
}
