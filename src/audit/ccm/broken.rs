//! The releases of a CCM that do not work.

use super::image::Image;
use crate::tree::Field;
use crate::{Constraint, Faults, Version};

#[derive(Debug)]
pub(super) struct Broken {
    pub is_always: bool,
    versions: Option<Constraint>,
    tags: Vec<String>,
    /// What the names of images that are gone start with.
    pub registry: Option<String>,
    /// The versions of the chart that install such a release by default.
    pub charts: Option<Constraint>,
    /// The versions in release URLs that do.
    pub urls: Option<Constraint>,
    pub cause: String,
    pub fix: String,
}

impl Broken {
    pub fn read(row: Field) -> Result<Self, Faults> {
        row.only(&["always", "versions", "tags", "registry", "charts", "urls", "cause", "fix"])?;
        let broken = Self {
            is_always: row.flag_at("always")? == Some(true),
            versions: row.parse_at("versions")?,
            tags: row.texts_at("tags")?,
            registry: row.parse_at("registry")?,
            charts: row.parse_at("charts")?,
            urls: row.parse_at("urls")?,
            cause: row.require("cause")?.parse()?,
            fix: row.require("fix")?.parse()?,
        };
        let says_which = ["always", "versions", "tags", "registry", "charts", "urls"]
            .iter()
            .any(|key| row.exact(key).is_some());
        if says_which { Ok(broken) } else { Err(row.missing("versions").into()) }
    }

    pub fn has_image(&self, image: &Image) -> bool {
        self.registry.as_ref().is_some_and(|registry| image.path.starts_with(registry))
            || self.tags.contains(&image.tag)
            || holds(self.versions.as_ref(), image.version().as_ref())
    }
}

/// A build's suffix makes no other release of it.
pub(super) fn holds(range: Option<&Constraint>, version: Option<&Version>) -> bool {
    range.zip(version).is_some_and(|(range, version)| range.matches(&version.as_release()))
}
