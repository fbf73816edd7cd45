//! A CCM's Helm chart, as the catalog describes it.

use super::broken::holds;
use crate::tree::Field;
use crate::{Constraint, Faults, Minor, Version};

const USUAL_TAG_KEYS: [&str; 1] = ["image.tag"];
const USUAL_IMAGE_KEYS: [&str; 3] = ["image.repository", "image.name", "image"];

#[derive(Debug)]
pub(super) struct KnownChart {
    pub name: String,
    versions: Vec<(Version, String)>,
    /// The chart's versions whose minor is that of their CCM.
    shares_minor: Option<Constraint>,
    /// Those that are their CCM's very version.
    equal: Option<Constraint>,
    pub tag_keys: Vec<String>,
    pub image_keys: Vec<String>,
}

impl KnownChart {
    pub fn read(row: Field) -> Result<Self, Faults> {
        row.only(&["name", "versions", "sharesMinor", "equal", "tag", "image"])?;
        let keys = |key, usual: &[&str]| {
            let own = row.words_at(key)?;
            Ok::<_, Faults>(if own.is_empty() {
                usual.iter().map(|&key| key.into()).collect()
            } else {
                own
            })
        };
        Ok(Self {
            name: row.require("name")?.parse()?,
            versions: row.pairs_at("versions", "version")?,
            shares_minor: row.parse_at("sharesMinor")?,
            equal: row.parse_at("equal")?,
            tag_keys: keys("tag", &USUAL_TAG_KEYS)?,
            image_keys: keys("image", &USUAL_IMAGE_KEYS)?,
        })
    }

    /// The version of the CCM that this version of the chart installs by default.
    pub fn ccm_version(&self, own: &Version) -> Option<String> {
        if holds(self.equal.as_ref(), Some(own)) {
            return Some(own.to_string());
        } else if self.shares_minor.as_ref().is_some_and(|range| range.matches(own)) {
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
