//! The three keys of `spec.features` that concern the CCM.

use serde::ser::{Serialize, Serializer};

use super::path::{FEATURES, in_spec};
use crate::Fault;
use crate::name::named;
use crate::tree::Field;

named! {
    /// A CCM feature of a cluster.
    #[strum(serialize_all = "camelCase")]
    pub enum Feature as "feature" {
        /// The CCM gets the cluster's name.
        CcmClusterName,
        /// The cluster runs on the external CCM.
        ExternalCloudProvider,
        /// The vSphere CSI driver gets the cluster's name as its id.
        #[strum(serialize = "vsphereCSIClusterID")]
        VsphereCsiClusterId,
    }
}

/// The CCM features of a cluster. Each is absent, false or true, and KKP tells all three apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features([Option<bool>; 3]);

impl Features {
    /// The feature's value, unless it is absent.
    pub fn get(self, feature: Feature) -> Option<bool> {
        self.0[feature as usize]
    }

    /// Whether the feature is true.
    pub fn is_on(self, feature: Feature) -> bool {
        self.get(feature) == Some(true)
    }

    /// Whether `externalCloudProvider` is true.
    pub fn is_external(self) -> bool {
        self.is_on(Feature::ExternalCloudProvider)
    }

    /// Sets one feature.
    #[must_use]
    pub fn with(mut self, feature: Feature, on: bool) -> Self {
        self.0[feature as usize] = Some(on);
        self
    }

    /// The features that are set.
    pub fn iter(self) -> impl Iterator<Item = (Feature, bool)> {
        Feature::ALL.iter().filter_map(move |&feature| Some((feature, self.get(feature)?)))
    }

    /// Without those that are false.
    pub(in crate::kkp) fn those_on(self) -> Self {
        self.iter().filter(|(_, on)| *on).collect()
    }

    pub(in crate::kkp) fn turn_on_if(self, feature: Feature, wanted: bool) -> Self {
        if wanted { self.with(feature, true) } else { self }
    }

    /// A default template fills what is false as well as what is absent.
    pub(in crate::kkp) fn filled_from(self, template: Self) -> Self {
        self.iter().chain(template.iter().filter(|(feature, _)| !self.is_on(*feature))).collect()
    }

    pub(super) fn read(spec: Field) -> Result<Self, Fault> {
        let mut features = Self::default();
        for (key, field) in
            spec.get(in_spec(FEATURES))?.map(Field::entries).transpose()?.into_iter().flatten()
        {
            if let Some(index) = Feature::NAMES.iter().position(|name| *name == key) {
                features.0[index] = (!field.is_null()).then(|| field.flag()).transpose()?;
            }
        }
        Ok(features)
    }
}

impl FromIterator<(Feature, bool)> for Features {
    fn from_iter<I: IntoIterator<Item = (Feature, bool)>>(features: I) -> Self {
        features.into_iter().fold(Self::default(), |all, (feature, on)| all.with(feature, on))
    }
}

impl Serialize for Features {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// A key that KKP will ignore, and the feature that was probably meant.
pub(super) fn near_miss(spec: Field) -> Option<(String, Feature)> {
    const SLIPS: usize = 2;
    let letters = |key: &str| key.replace(['-', '_', '.', ' '], "").to_ascii_lowercase();
    let ends =
        |key: &str| [key.bytes().next(), key.bytes().last()].map(|end| end.map(|b| b | 0x20));
    let is_near = |key: &str, name: &str| {
        // The first test spares nearly every other feature the second.
        ends(key).iter().zip(ends(name)).any(|(a, b)| *a == b)
            && key.len().abs_diff(name.len()) <= 2 * SLIPS
            && strsim::osa_distance(&letters(key), &letters(name)) <= SLIPS
    };
    let keys = spec.node.child(in_spec(FEATURES))?.entries().iter().map(|(key, _)| key.as_str());
    keys.filter(|key| !Feature::NAMES.contains(key)).find_map(|key| {
        Some((key.to_owned(), *Feature::ALL.iter().find(|feature| is_near(key, feature.name()))?))
    })
}
