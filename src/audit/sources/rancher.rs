//! Rancher's Cluster, which puts each machine's RKE2 or K3s configuration together by its labels.

use std::borrow::Cow;
use std::sync::Arc;

use crate::audit::ccm::Workload;
use crate::audit::cluster::cluster::{Cluster, Configuration, Machines, Platform};
use crate::audit::cluster::rules::Rules;
use crate::audit::flags::{Known, Object, PatchNote, Unknown, View};
use crate::audit::object::index::Id;
use crate::audit::object::selector::{self, Label};
use crate::tree::{Field, Node, Value};

/// Each role's key in a pool, and the label that its machines get.
const ROLES: [(&str, &str); 3] = [
    ("controlPlaneRole", "rke.cattle.io/control-plane-role"),
    ("etcdRole", "rke.cattle.io/etcd-role"),
    ("workerRole", "rke.cattle.io/worker-role"),
];

/// Machines that have the same labels.
struct Pool<'o> {
    name: &'o str,
    roles: [bool; 3],
    /// `None` for machines that are registered by hand, whose other labels are not known.
    entry: Option<&'o Node>,
}

/// An imported cluster has no `rkeConfig`, and so nothing to check.
pub(crate) fn is_provisioned(object: &Object) -> bool {
    !object.root.at("spec.rkeConfig").is_null()
}

pub(crate) fn cluster<'o>(rules: &'o Rules, object: &'o Object, position: Id) -> Cluster<'o> {
    let mut cluster = Cluster::new(Cow::Borrowed(object), Platform::Rancher, position);
    cluster.version = cluster.keep(object.view().version_at("spec.kubernetesVersion")).flatten();
    let listed = object.root.at("spec.rkeConfig.machinePools").items();
    let mut kinds =
        listed.iter().filter_map(|pool| rules.kinds.get(pool.text_at("machineConfigRef.kind")));
    cluster.provider = kinds.find_map(|kind| kind.provider.as_deref());

    let manifest = object.root.at("spec.rkeConfig.additionalManifest");
    let ccms = Workload::all_in(
        manifest.text().unwrap_or_default(),
        false,
        &object.location.at(manifest.line),
        &rules.catalog,
    );
    cluster.addons.ccms = ccms.into_iter().map(Arc::new).collect();

    let distribution =
        if object.root.text_at("spec.kubernetesVersion").contains("k3s") { "k3s" } else { "rke2" };
    for pool in pools(listed) {
        let is_server = pool.roles[0];
        let kind = rules.node_configuration(distribution, is_server);
        let machines = match configuration(object, &pool) {
            Ok(config) => {
                Machines::configured(rules.knowledge(), kind, &config, Some(pool.name), is_server)
            }
            Err(why) => Machines::new(
                is_server,
                Some(pool.name),
                None,
                Configuration::unknown(["kubelet"], why),
            ),
        };
        cluster.machines.push(machines.at_version(cluster.version.clone()));
    }
    cluster
}

/// The control plane's first. Where no pool has a role, machines registered by hand must.
fn pools(listed: &[Node]) -> Vec<Pool<'_>> {
    let mut pools = Vec::from_iter(listed.iter().map(|entry| Pool {
        name: entry.text_at("name"),
        roles: ROLES.map(|(key, _)| entry.at(key).has_content()),
        entry: Some(entry),
    }));
    let by_hand = [("control-plane", [true, true, false], 0), ("worker", [false, false, true], 2)];
    for (name, roles, needed) in by_hand {
        if !pools.iter().any(|pool| pool.roles[needed]) && (needed == 0 || listed.is_empty()) {
            pools.push(Pool { name, roles, entry: None });
        }
    }
    pools.sort_by_key(|pool| !pool.roles[0]);
    pools
}

/// The object, with the pool's configuration file as its contents. A later key replaces an earlier.
fn configuration(cluster: &Object, pool: &Pool) -> Known<Object> {
    let (view, mut result) = (cluster.view(), cluster.clone());
    // Each value notes its own field, which a remedy then names.
    let entries = |result: &mut Object, config: Option<View>| -> Known<Vec<_>> {
        let entries = config.map(|it| it.read(Field::entries)).transpose()?.into_iter().flatten();
        let noted = entries.map(|(key, field)| {
            let note = PatchNote {
                name: format!("`{}`", field.path()),
                location: cluster.location.clone(),
                unknown: None,
            };
            (key.into(), field.node.written_by(result.note_patch(note), None))
        });
        Ok(noted.collect())
    };
    let mut config = entries(&mut result, view.get("spec.rkeConfig.machineGlobalConfig")?)?;
    for entry in view.items_at("spec.rkeConfig.machineSelectorConfig")? {
        let own = entries(&mut result, entry.get("config")?)?;
        match selector::matches(entry.field.node.at("machineLabelSelector"), |key| pool.label(key))
        {
            Some(true) => config.extend(own),
            Some(false) => {}
            None => {
                let why = format_args!(
                    "`{}` of {cluster} turns on labels that the manifest does not show",
                    entry.field.path()
                );
                let unknown = result.unknown_node(Unknown::because(why));
                config.extend(own.into_iter().map(|(key, _)| (key, unknown.clone())));
            }
        }
    }
    if let Label::Is(os) = pool.label("cattle.io/os") {
        config.push(("os".into(), Node::new(0, Value::Text(os.into()))));
    }
    // Rancher drops what is not a string, a boolean or a list.
    let dropped = |node: Node| {
        if matches!(node.value, Value::Map(_) | Value::Number(_)) { Node::default() } else { node }
    };
    result.root = Node::map_of(config.into_iter().map(|(key, node)| (key, dropped(node))));
    Ok(result)
}

impl<'o> Pool<'o> {
    fn label(&self, key: &str) -> Label<'o> {
        if let Some(role) = ROLES.iter().position(|(_, label)| *label == key) {
            return if self.roles[role] { Label::Is("true".into()) } else { Label::Absent };
        }
        let Some(entry) = self.entry else { return Label::Unknown };
        match key {
            "rke.cattle.io/rke-machine-pool-name" => Label::Is(self.name.into()),
            "cattle.io/os" => Label::Is(entry.at("machineOS").text().unwrap_or("linux").into()),
            _ => Label::among(entry.at("labels"), key),
        }
    }
}
