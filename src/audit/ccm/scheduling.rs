//! Whether a pod can land on a Node, be that a real one or one that a manifest will make.

use compact_str::CompactString;

use super::broken::holds;
use crate::audit::object::{Known, Label, Labels, Selector, View};
use crate::tree::{Field, has_variable};
use crate::{Constraint, Faults, Version};

pub(crate) const CONTROL_PLANE_ROLES: [&str; 2] =
    ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"];

const REQUIRED_TERMS: &str =
    "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";

/// A taint with the effect `NoSchedule`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Taint {
    pub key: CompactString,
    pub value: CompactString,
}

impl Taint {
    /// A kubelet with `--cloud-provider=external` registers with it, and a CCM lifts it.
    pub const UNINITIALIZED: &str = "node.cloudprovider.kubernetes.io/uninitialized";
    /// Cluster API's own, which it lifts only once a Node has a providerID.
    pub const BY_CLUSTER_API: &str = "node.cluster.x-k8s.io/uninitialized";

    pub fn new(key: &str, value: &str) -> Self {
        Self { key: key.into(), value: value.into() }
    }

    fn waits_for_ccm(&self) -> bool {
        [Self::UNINITIALIZED, Self::BY_CLUSTER_API].contains(&self.key.as_str())
    }
}

/// A Node, as the scheduler sees it.
#[derive(Clone, Debug)]
pub(crate) struct Host {
    pub labels: Labels,
    pub taints: Vec<Taint>,
}

impl Host {
    /// One of which nothing is known.
    pub fn any() -> Self {
        Self { labels: Labels::unknown(), taints: Vec::new() }
    }

    /// One that is no part of the control plane.
    pub fn worker() -> Self {
        let without = |labels: Labels, role| labels.with(role, Label::Absent);
        Self {
            labels: CONTROL_PLANE_ROLES.into_iter().fold(Labels::unknown(), without),
            ..Self::any()
        }
    }
}

/// What a pod asks of a Node.
#[derive(Clone, Debug)]
pub(super) struct Placement {
    /// Any one of them will do.
    selectors: Vec<Selector>,
    /// `None` if it may tolerate anything.
    tolerations: Option<Vec<Toleration>>,
}

#[derive(Clone, Debug)]
struct Toleration {
    /// An empty one stands for all.
    key: String,
    /// `None` for any.
    value: Option<String>,
}

/// What keeps a pod off every Node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Obstacle<'a> {
    /// The key that it selects by, and what the first Node has there.
    Label(&'a str, &'a Label),
    Taint(&'a str),
}

impl Placement {
    pub fn read(spec: View) -> Self {
        let by_labels = Selector::of_labels(spec, "nodeSelector");
        let terms = spec.items_at(REQUIRED_TERMS).unwrap_or_default().into_iter();
        let mut selectors: Vec<_> = terms
            .map(|term| by_labels.clone().and(Selector::of_expressions(term, "matchExpressions")))
            .collect();
        if selectors.is_empty() {
            selectors.push(by_labels);
        }
        Self { selectors, tolerations: Toleration::read_all(spec).ok() }
    }

    /// `None` if some host may take the pod. The taints that wait for a CCM count only if it `is_awaited`:
    /// otherwise another lifts them.
    pub fn obstacle<'a>(&'a self, hosts: &[&'a Host], is_awaited: bool) -> Option<Obstacle<'a>> {
        let untolerated = |host: &'a Host| {
            let lasting = host.taints.iter().filter(|taint| is_awaited || !taint.waits_for_ccm());
            lasting
                .filter(|taint| !self.tolerates(taint))
                .min_by_key(|taint| taint.key != Taint::UNINITIALIZED)
        };
        let is_selected = |host: &&&Host| {
            self.selectors.iter().any(|selector| selector.matches(&host.labels) != Some(false))
        };
        let taints: Vec<_> = hosts
            .iter()
            .filter(is_selected)
            .map(|host| untolerated(host))
            .collect::<Option<_>>()?;
        if let Some(taint) = taints.first() {
            return Some(Obstacle::Taint(&taint.key));
        }
        let labels = &hosts.first()?.labels;
        let key = self.selectors.first()?.unmet_key(labels)?;
        Some(Obstacle::Label(key, labels.get(key)))
    }

    fn tolerates(&self, taint: &Taint) -> bool {
        let fits = |toleration: &Toleration| {
            (toleration.key.is_empty() || toleration.key == taint.key)
                && toleration.value.as_ref().is_none_or(|value| *value == taint.value)
        };
        self.tolerations.as_ref().is_none_or(|tolerations| tolerations.iter().any(fits))
    }
}

impl Toleration {
    /// Those that bear on `NoSchedule`.
    fn read_all(spec: View) -> Known<Vec<Self>> {
        let mut tolerations = Vec::new();
        for item in spec.items_at("tolerations")? {
            if item.node().mentions(&has_variable) {
                return Err(item.variable());
            }
            let value =
                item.get("value")?.and_then(|value| value.node().word()).unwrap_or_default();
            let is_for_any = item.text_at("operator")? == "Exists";
            if ["", "NoSchedule"].contains(&item.text_at("effect")?) {
                tolerations.push(Self {
                    key: item.text_at("key")?.into(),
                    value: (!is_for_any).then(|| value.into()),
                });
            }
        }
        Ok(tolerations)
    }
}

/// The role labels and the taints that a distribution gives its control plane, at some versions.
#[derive(Clone, Debug)]
pub(super) struct ControlPlaneNodes {
    distributions: Vec<String>,
    version: Option<Constraint>,
    labels: Vec<String>,
    value: String,
    /// The role labels that some such Nodes have.
    perhaps: Vec<String>,
    taints: Vec<String>,
}

impl ControlPlaneNodes {
    pub fn read(row: Field) -> Result<Self, Faults> {
        row.only(&["distributions", "version", "labels", "value", "perhaps", "taints"])?;
        Ok(Self {
            distributions: row.require("distributions")?.words()?,
            version: row.parse_at("version")?,
            labels: row.words_at("labels")?,
            value: row.text_at("value")?.into(),
            perhaps: row.words_at("perhaps")?,
            taints: row.words_at("taints")?,
        })
    }

    pub fn is_for(&self, distribution: &str, version: Option<&Version>) -> bool {
        self.distributions.iter().any(|name| name == distribution)
            && (self.version.is_none() || holds(self.version.as_ref(), version))
    }

    pub fn host(&self) -> Host {
        let given = self.labels.iter().map(|key| (key, Label::of_text(&self.value)));
        let labels = given.chain(self.perhaps.iter().map(|key| (key, Label::Unknown)));
        Host {
            labels: labels
                .fold(Host::worker().labels, |labels, (key, label)| labels.with(key, label)),
            taints: self.taints.iter().map(|key| Taint::new(key, "")).collect(),
        }
    }
}
