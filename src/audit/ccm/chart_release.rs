//! The release that a CCM's chart installs, at a version and with some values.

use std::sync::Arc;

use super::broken::{Broken, holds};
use super::chart::KnownChart;
use super::entry::KnownCcm;
use super::image::Image;
use crate::audit::object::{Known, Object, Unknown, View};
use crate::{Constraint, Version, tree};

/// What a chart comes to.
pub(super) struct Chosen {
    pub version: Option<String>,
    pub breakage: Option<Arc<Broken>>,
}

impl KnownChart {
    /// `wanted` is a version of the chart or a range, and empty for the newest. The strongest of the
    /// `values` come first.
    pub fn choose(&self, entry: &KnownCcm, wanted: &str, values: &[View]) -> Chosen {
        let given = |keys: &[String]| {
            let mut found =
                values.iter().flat_map(|&values| keys.iter().map(move |key| value_in(values, key)));
            found.find_map(Result::transpose).map(|value| value.unwrap_or("${UNKNOWN}".into()))
        };
        let is_by_default = |broken: &Broken| are_all_within(wanted, broken.charts.as_ref());
        match (given(&self.image_keys), given(&self.tag_keys)) {
            (None, None) => Chosen {
                version: exact(wanted).and_then(|own| self.ccm_version(&own)),
                breakage: entry.breakage(is_by_default),
            },
            (None, Some(tag)) => {
                let image = Image::new(&format!(":{tag}"));
                let is_hit = |broken: &Broken| {
                    broken.has_image(&image) || broken.registry.is_some() && is_by_default(broken)
                };
                Chosen { version: image.written_version(), breakage: entry.breakage(is_hit) }
            }
            (Some(name), tag) => {
                let has_own_tag =
                    name.rsplit('/').next().is_some_and(|last| last.contains([':', '@']));
                let tag = tag.as_deref().unwrap_or("${DEFAULT}");
                let image = Image::new(&if has_own_tag { name } else { format!("{name}:{tag}") });
                // Another's build has releases of its own.
                let is_ours = entry.images.iter().any(|known| image.is(known));
                let is_default_tag = image.tag == "$";
                let is_hit = |broken: &Broken| {
                    broken.has_image(&image)
                        || is_default_tag && broken.registry.is_none() && is_by_default(broken)
                };
                Chosen {
                    version: image.written_version(),
                    breakage: entry.breakage(|broken| is_ours && is_hit(broken)),
                }
            }
        }
    }
}

/// To Helm, `1.19` is a range.
fn exact(wanted: &str) -> Option<Version> {
    wanted.parse().ok().filter(|version: &Version| !version.is_bare_minor() && wanted.contains('.'))
}

fn are_all_within(wanted: &str, range: Option<&Constraint>) -> bool {
    if let Some(version) = exact(wanted) {
        return holds(range, Some(&version));
    }
    let wanted = if ["", "latest"].contains(&wanted) { "*" } else { wanted };
    let matches = wanted.parse::<Constraint>().ok().map(|wanted| wanted.set().releases());
    range
        .zip(matches)
        .is_some_and(|(range, matches)| !matches.is_empty() && matches.is_subset(range.set()))
}

/// The word at a dotted key. Values are a map, the text of one, or a list of names and values.
fn value_in(values: View, key: &str) -> Known<Option<String>> {
    if let Some(text) = values.node().text() {
        let Some(root) = tree::parse_one(text.as_bytes())
            .ok()
            .filter(|root| !text.contains("{{") && root.text().is_none())
        else {
            let last = key.rsplit('.').next().unwrap_or_default();
            let is_set = text.contains(&format!("{last}:"));
            return if is_set {
                Err(Unknown::because("its values are a template"))
            } else {
                Ok(None)
            };
        };
        return value_in(Object::default().with_root(root).view(), key);
    }
    let found = if values.is_list() {
        let named = values.one_or_many().filter(|item| item.written_at("name") == Ok(key)).last();
        named.map_or(Ok(None), |item| item.get("value"))?
    } else {
        // A key below a word, as with `image: NAME`, is not there.
        values.key(key)?.or(values.get(key).ok().flatten())
    };
    let word = found.filter(|found| !found.is_map()).and_then(|found| found.node().word());
    Ok(word.filter(|word| !word.is_empty()).map(String::from))
}
