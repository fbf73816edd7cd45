//! A CCM, as a workload or a chart shows it.

use std::sync::Arc;

use super::catalog::{Catalog, Entry};
use super::image::Image;
use crate::audit::flags::{EXTERNAL, options};
use crate::audit::object::Location;
use crate::tree::has_variable;
use crate::tree::objects::{self, Found, PIECE_SIZE};
use crate::tree::{Node, Shape, Value};

/// Which CCM a cluster has.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct Ccm {
    /// Our name for its provider, such as `hetzner` or `gcp`.
    pub provider: String,
    /// Its version without a `v`, unless its tag is `latest`, a digest or a variable.
    pub version: Option<String>,
    /// Its image, unless it comes from a chart.
    pub image: Option<String>,
    /// Where it was found.
    pub location: Location,
}

/// A cloud CCM, with all that is known of how it runs.
#[derive(Clone, Debug)]
pub(crate) struct Workload {
    pub ccm: Ccm,
    /// Such as "DaemonSet `ccm`".
    pub name: String,
    pub(super) entry: Option<Arc<Entry>>,
    /// `None` for a chart, whose pods are not known.
    pub(super) pod: Option<Pod>,
}

#[derive(Clone, Debug)]
pub(super) struct Pod {
    /// No scheduler has a say in where it runs.
    pub is_placed: bool,
    pub tolerations: Node,
    pub node_selector: Node,
    pub uses_cluster_dns: bool,
    /// `None` if it turns on a variable.
    pub has_default_name: Option<bool>,
    pub migrates_leadership: bool,
    has_kubeconfig: bool,
}

/// The spec of a Pod, or of the pods of a Deployment, DaemonSet or StatefulSet.
pub(crate) fn pod_spec(object: &Node) -> &Node {
    let template = object.at("spec.template.spec");
    if template.is_null() { object.at("spec") } else { template }
}

/// The words of a container's `command` and `args`, with those of a shell's script among them.
/// `$(NAME)` is taken from a literal `env`, and is otherwise a variable.
pub(crate) fn command_line(container: &Node) -> Vec<String> {
    let env = container.at("env").items();
    let expand = |word: &str| {
        let mut runs = word.split("$(");
        let first = runs.next().unwrap_or_default().to_owned();
        runs.fold(first, |expanded, run| {
            let (name, rest) = run.split_once(')').unwrap_or((run, ""));
            let value = env
                .iter()
                .rfind(|it| it.text_at("name") == name)
                .and_then(|it| it.at("value").text());
            expanded + value.filter(|value| value.len() <= 256).unwrap_or("${ENV}") + rest
        })
    };
    let items = ["command", "args"].into_iter().flat_map(|key| container.at(key).items());
    let (mut words, mut is_script) = (Vec::new(), false);
    for item in items.filter_map(Node::word) {
        if is_script {
            let script = item.replace(['"', '\'', '\\'], "").replace(';', " ");
            words.extend(script.split_whitespace().map(|word| expand(word).replace('$', "${")));
        } else {
            words.push(expand(&item));
        }
        is_script = matches!(&*item, "-c" | "-ec" | "-ce" | "-xc" | "-exc");
    }
    words
}

impl Workload {
    /// The paths that are read, below a Pod's `spec` and below a template's.
    pub const PATHS: &[&str] = &[
        "spec.containers.name",
        "spec.containers.image",
        "spec.containers.command",
        "spec.containers.args",
        "spec.containers.env.name",
        "spec.containers.env.value",
        "spec.tolerations.*",
        "spec.nodeSelector.*",
        "spec.nodeName",
        "spec.hostNetwork",
        "spec.dnsPolicy",
        "spec.template.spec.**",
    ];

    /// The CCM in a Pod or its controller, if there is one. A `static` Pod needs no scheduler.
    pub fn read(
        object: &Node,
        kind: &str,
        is_static: bool,
        location: &Location,
        catalog: &Catalog,
    ) -> Option<Self> {
        let spec = pod_spec(object);
        spec.at("containers").items().iter().find_map(|container| {
            let written = container.text_at("image");
            let (image, words) =
                (Image::new(written), std::cell::LazyCell::new(|| command_line(container)));
            let option = |wanted| {
                options(&words)
                    .filter(|option| option.name == wanted)
                    .last()
                    .map(|option| option.value)
            };
            let entry =
                catalog.ccms.iter().find(|entry| entry.images.iter().any(|known| image.is(known)));
            let provider = match entry {
                Some(entry)
                    if entry
                        .not_with_command
                        .iter()
                        .any(|it| words.iter().any(|word| word.contains(it))) =>
                {
                    return None;
                }
                Some(entry) => &entry.provider,
                None if image.ends_with("cloud-controller-manager") => {
                    let flag = option("cloud-provider")
                        .filter(|it| *it != EXTERNAL && !catalog.is_stub_scheme(it))?;
                    catalog.provider_called(flag).unwrap_or(flag)
                }
                None => return None,
            };
            let version =
                entry.and(image.version()).map(|_| image.tag.trim_start_matches('v').into());
            let is_hidden =
                words.iter().any(|word| word.split('=').next().is_some_and(has_variable));
            let has_default_name = match option("cluster-name") {
                Some(name) => (!has_variable(name)).then_some(name == "kubernetes"),
                None => (!is_hidden).then_some(true),
            };
            let is_on_host = matches!(spec.at("hostNetwork").value, Value::Flag(true));
            let pod = Pod {
                is_placed: is_static || !spec.text_at("nodeName").is_empty(),
                tolerations: spec.at("tolerations").clone(),
                node_selector: spec.at("nodeSelector").clone(),
                uses_cluster_dns: match spec.text_at("dnsPolicy") {
                    "" | "ClusterFirst" => !is_on_host,
                    policy => policy == "ClusterFirstWithHostNet",
                },
                has_default_name,
                migrates_leadership: option("enable-leader-migration")
                    .is_some_and(|on| on != "false"),
                has_kubeconfig: option("kubeconfig").is_some(),
            };
            Some(Self {
                ccm: Ccm {
                    provider: provider.into(),
                    version,
                    image: Some(written.into()),
                    location: location.clone(),
                },
                name: format!("{kind} `{}`", object.text_at("metadata.name")),
                entry: entry.cloned(),
                pod: Some(pod),
            })
        })
    }

    /// The CCMs among the manifests in a text. A Pod among `files` on a machine is static.
    pub fn all_in(text: &str, is_file: bool, location: &Location, catalog: &Catalog) -> Vec<Self> {
        if !catalog.is_named_in(text.as_bytes()) {
            return Vec::new();
        }
        objects::read(text.as_bytes(), &Shape::All, PIECE_SIZE, |found| {
            let Found::Object(object) = found else { return None };
            match object.text_at("kind") {
                // What RKE2 and K3s install from their folder of manifests.
                "HelmChart" => {
                    let (spec, name) = (object.at("spec"), object.text_at("metadata.name"));
                    let chart = spec.text_at("chart").rsplit('/').next()?;
                    Self::of_chart(format!("HelmChart `{name}`"), chart, spec, location, catalog)
                }
                kind => Self::read(object, kind, is_file && kind == "Pod", location, catalog),
            }
        })
    }

    /// The CCM that a chart installs. `spec` has the chart's `version`, and its values.
    pub fn of_chart(
        name: String,
        chart: &str,
        spec: &Node,
        location: &Location,
        catalog: &Catalog,
    ) -> Option<Self> {
        let (entry, chart) = catalog.ccms.iter().find_map(|entry| {
            entry.chart.as_ref().filter(|known| known.name == chart).map(|chart| (entry, chart))
        })?;
        let names_image =
            |text: &str| text.to_ascii_lowercase().contains("image") || text.contains("tag:");
        let is_default = ["valuesTemplate", "valuesContent", "set"]
            .iter()
            .all(|key| !spec.at(key).mentions(&names_image));
        let version = spec.text_at("version").parse().ok().filter(|_| is_default);
        let version = version.and_then(|own| chart.ccm_version(&own));
        let ccm = Ccm {
            provider: entry.provider.clone(),
            version,
            image: None,
            location: location.clone(),
        };
        Some(Self { ccm, name, entry: Some(entry.clone()), pod: None })
    }

    /// Whether it is given the way to some API server, which may be another cluster's.
    pub fn has_kubeconfig(&self) -> bool {
        self.pod.as_ref().is_some_and(|pod| pod.has_kubeconfig)
    }

    /// Whether it resolves names through the cluster's DNS, which waits for the CCM.
    pub fn uses_cluster_dns(&self) -> bool {
        self.pod.as_ref().is_some_and(|pod| pod.uses_cluster_dns)
    }
}
