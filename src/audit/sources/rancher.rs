//! Rancher's Cluster, which puts each machine's RKE2 or K3s configuration together by its labels.

use std::borrow::Cow;
use std::sync::Arc;

use crate::audit::cluster::{Cluster, Contents, Form, Kind, MachineGroup, Platform, Rules};
use crate::audit::flags::Program;
use crate::audit::object::{
    CoreKind, Family, Id, Index, Known, Label, Labels, Object, Origin, Selector, SelectorIndex,
    View, below,
};
use crate::tree::{Node, Value, has_variable};

const CONFIG: &str = "spec.rkeConfig";
const LAYERS: [&str; 2] =
    ["spec.rkeConfig.machineGlobalConfig", "spec.rkeConfig.machineSelectorConfig.config"];
const VERSION: &str = "spec.kubernetesVersion";
const OS_LABEL: &str = "cattle.io/os";

pub(super) fn clusters<'o>(rules: &'o Rules, index: &Index<'o>) -> Vec<Cluster<'o>> {
    // An imported cluster has no `rkeConfig`, and so nothing to check.
    let is_provisioned = |object: &Object| {
        object.is(Family::Rancher, CoreKind::Cluster.name())
            && !matches!(object.view().get(CONFIG), Ok(None))
    };
    let ids = index.select(is_provisioned).into_iter().inspect(|&id| index.mark_used(id));
    ids.map(|id| cluster(rules, index.objects[id], id)).collect()
}

fn cluster<'o>(rules: &'o Rules, object: &'o Object, id: Id) -> Cluster<'o> {
    let mut cluster = Cluster::new(Cow::Borrowed(object), Platform::Rancher, id);
    cluster.version = cluster.keep(object.view().version_at(VERSION)).flatten();
    if let Err(why) = add_pools(rules, object, &mut cluster) {
        cluster.add_group(MachineGroup::control_plane(
            None,
            Contents::unknown_programs(Program::ALL, why),
        ));
    }
    cluster
}

fn add_pools<'o>(rules: &'o Rules, object: &'o Object, cluster: &mut Cluster<'o>) -> Known<()> {
    let Some(config) = object.view().get(CONFIG)? else { return Ok(()) };
    let pools = Pool::all_of(config)?;
    let mut kinds = pools.iter().filter_map(|pool| rules.kinds.get(pool.machine_kind));
    cluster.provider = kinds.find_map(|kind| kind.provider.as_deref());

    let is_k3s = object.view().written_at(VERSION)?.contains("k3s");
    let server = rules.kinds.form(Form::of_node(is_k3s, true));
    let is_read = |keys: &[&str]| {
        LAYERS.iter().any(|layer| below(keys, layer).is_some_and(|keys| server.reads(keys)))
    };
    let searched = rules.knowledge().search(object, &is_read);
    cluster.doubts = searched.doubts;
    cluster.addons.ccms = searched.ccms.into_iter().map(Arc::new).collect();

    let layers = Layers::read(config, server)?;
    for pool in pools {
        let kind = rules.kinds.form(Form::of_node(is_k3s, pool.roles.control_plane));
        let contents =
            Contents::read(rules.knowledge(), kind, &layers.file_for(object, &pool.labels), "");
        let group = MachineGroup::workers(kind, contents).named(pool.name);
        cluster.add_group(MachineGroup { is_control_plane: pool.roles.control_plane, ..group });
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Roles {
    control_plane: bool,
    etcd: bool,
    worker: bool,
}

impl Roles {
    fn add_labels(self, labels: Labels) -> Labels {
        let label = |has_role| if has_role { Label::of_text("true") } else { Label::Absent };
        labels
            .with("rke.cattle.io/control-plane-role", label(self.control_plane))
            .with("rke.cattle.io/etcd-role", label(self.etcd))
            .with("rke.cattle.io/worker-role", label(self.worker))
    }
}

/// Machines that have the same labels.
struct Pool<'o> {
    name: &'o str,
    roles: Roles,
    labels: Labels,
    /// The kind of its `machineConfigRef`, which tells the cloud.
    machine_kind: &'o str,
}

impl<'o> Pool<'o> {
    /// The control plane's first. Machines that are registered by hand take the roles of no pool.
    fn all_of(config: View<'o>) -> Known<Vec<Self>> {
        let mut pools: Vec<_> =
            config.items_at("machinePools")?.into_iter().map(Self::read).collect::<Known<_>>()?;
        if pools.is_empty() {
            pools.push(Self::by_hand(
                "worker",
                Roles { control_plane: false, etcd: false, worker: true },
            ));
        }
        if !pools.iter().any(|pool| pool.roles.control_plane) {
            pools.push(Self::by_hand(
                "control-plane",
                Roles { control_plane: true, etcd: true, worker: false },
            ));
        }
        pools.sort_by_key(|pool| !pool.roles.control_plane);
        Ok(pools)
    }

    fn read(entry: View<'o>) -> Known<Self> {
        let name = entry.written_at("name")?;
        let roles = Roles {
            control_plane: entry.flag_at("controlPlaneRole")?,
            etcd: entry.flag_at("etcdRole")?,
            worker: entry.flag_at("workerRole")?,
        };
        let os = entry.get("machineOS")?.map_or(Ok("linux"), View::written)?;
        // Rancher and Cluster API add labels of their own, such as the cluster's name.
        let labels = Labels::read(entry, "labels")
            .open_below("rke.cattle.io/")
            .open_below("cluster.x-k8s.io/")
            .with("rke.cattle.io/rke-machine-pool-name", Label::of_text(name))
            .with(OS_LABEL, Label::of_text(os));
        let machine_kind = entry.written_at("machineConfigRef.kind")?;
        Ok(Self { name, roles, labels: roles.add_labels(labels), machine_kind })
    }

    /// Their other labels are not in the manifest.
    fn by_hand(name: &'o str, roles: Roles) -> Self {
        Self { name, roles, labels: roles.add_labels(Labels::unknown()), machine_kind: "" }
    }
}

/// The global configuration, and those that go by a machine's labels. A later one's key replaces an
/// earlier one's.
struct Layers<'o> {
    all: Vec<SelectedConfig<'o>>,
    index: SelectorIndex,
}

struct SelectedConfig<'o> {
    entry: View<'o>,
    selector: Selector,
    /// Only those that the table reads.
    values: Vec<(&'o str, View<'o>)>,
}

impl<'o> Layers<'o> {
    fn read(config: View<'o>, server: &Kind) -> Known<Self> {
        let layer = |entry: View<'o>, path, selector| {
            let is_read = |key: &str| {
                has_variable(key)
                    || server.layout.paths().any(|path| path.eq_ignore_ascii_case(key))
            };
            let values = entry.entries_at(path)?.into_iter().filter(|(key, _)| is_read(key));
            Ok(SelectedConfig { entry, selector, values: values.collect() })
        };
        let mut all = vec![layer(config, "machineGlobalConfig", Selector::default())?];
        for entry in config.items_at("machineSelectorConfig")? {
            all.push(layer(entry, "config", Selector::read(entry, "machineLabelSelector"))?);
        }
        all.retain(|layer| !layer.values.is_empty());
        let selectors: Vec<_> = all.iter().map(|layer| &layer.selector).enumerate().collect();
        Ok(Self { index: SelectorIndex::new(&selectors), all })
    }

    /// The cluster's object, with the configuration file of such machines as its contents.
    fn file_for(&self, cluster: &Object, labels: &Labels) -> Object {
        let mut file = cluster.clone();
        let mut entries = Vec::new();
        for layer in self.index.candidates(labels).into_iter().map(|number| &self.all[number]) {
            for &(key, value) in &layer.values {
                let node = match layer.selector.matches(labels) {
                    Some(false) => continue,
                    Some(true) => {
                        // Each value notes its own field, which a remedy then names.
                        let origin = Origin {
                            name: format!("`{}`", value.path()),
                            location: value.location(),
                        };
                        value.node().written_by(file.add_origin(origin), None)
                    }
                    None => Node::unknown(
                        layer
                            .entry
                            .unknown("turns on labels that the manifest does not show")
                            .reason(),
                    ),
                };
                entries.push((key.into(), node));
            }
        }
        if let Label::Is(os) = labels.get(OS_LABEL) {
            entries.push(("os".into(), Node::new(0, Value::of_text(os))));
        }
        Object { root: Node::map_of(entries), ..file }
    }
}
