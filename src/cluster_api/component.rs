//! One Kubernetes component of a cluster, and its cloud flags.

use super::object::{Halt, Known, View, is_variable, known};
use super::referent::Referent;
use super::rules::Role;
use crate::flags::{Arguments, CLOUD_PROVIDER, FEATURE_GATES, Fatal, HISTORY, Program};
use crate::tree::{Field, Value};
use crate::{Location, Minor, Version};

/// A component's name, its program, and where its arguments stand in a kubeadm block.
type Slot<'a> = (&'a str, Program, &'static str);

pub(super) const JOIN_ARGUMENTS: &str = "joinConfiguration.nodeRegistration.kubeletExtraArgs";
pub(super) const CONTROL_PLANE: [Slot; 4] = [
    ("api-server", Program::ApiServer, "clusterConfiguration.apiServer.extraArgs"),
    (
        "controller-manager",
        Program::ControllerManager,
        "clusterConfiguration.controllerManager.extraArgs",
    ),
    ("kubelet/init", Program::Kubelet, "initConfiguration.nodeRegistration.kubeletExtraArgs"),
    ("kubelet/join", Program::Kubelet, JOIN_ARGUMENTS),
];

/// The API server, the controller manager, or the kubelet of some machines.
#[derive(Clone, Debug)]
pub struct Component {
    /// `api-server`, `controller-manager`, `kubelet/init`, `kubelet/join` or `kubelet/WORKER`.
    pub name: String,
    /// Its own version, unless that is absent or a variable.
    pub version: Option<Version>,
    pub(super) program: Program,
    pub(super) flags: Known<Flags>,
}

#[derive(Clone, Debug)]
pub(super) struct Flags {
    pub arguments: Arguments,
    /// The object and field that hold them.
    pub source: String,
    pub location: Location,
}

impl Component {
    /// Why its flags are unknown, if they are.
    pub fn unknown(&self) -> Option<&str> {
        self.flags.as_ref().err().map(String::as_str)
    }

    /// The value of `--cloud-provider`, if that is known to be given.
    pub fn cloud_provider(&self) -> Option<&str> {
        Some(self.arguments()?.flags.get(CLOUD_PROVIDER)?)
    }

    /// The first minor from which a flag that can be seen stops it from starting.
    pub fn fails_from(&self) -> Option<Minor> {
        self.fatal().first().map(|row| row.from)
    }

    pub(super) fn arguments(&self) -> Option<&Arguments> {
        Some(&self.flags.as_ref().ok()?.arguments)
    }

    pub(super) fn fatal(&self) -> Vec<&'static Fatal> {
        self.arguments().map(|arguments| HISTORY.fatal(self.program, arguments)).unwrap_or_default()
    }

    /// Whether the two read the same, wherever they stand.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (&self.name, &self.version, self.arguments())
            == (&other.name, &other.version, other.arguments())
    }

    pub(super) fn read(
        (name, program, path): Slot,
        version: Option<Version>,
        config: Result<Referent, Halt>,
    ) -> Result<Self, Halt> {
        let flags = known(config.and_then(|config| Flags::read(config, path)))?;
        Ok(Self { name: name.into(), version, program, flags })
    }
}

impl Flags {
    fn read(config: Referent, path: &str) -> Result<Self, Halt> {
        let block =
            if config.kind.role == Role::KubeadmControlPlane { "kubeadmConfigSpec." } else { "" };
        let (object, path) = (config.object, config.path(&format!("{block}{path}")));
        let is_position = |segment: &str| segment == "-" || segment.parse::<usize>().is_ok();
        let list =
            config.get(&path, |child| argument_name(child).is_some() || is_position(child))?;

        let mut location =
            list.map_or(object.location.clone(), |it| object.location.at(it.field.node.line));
        let mut arguments = Arguments::default();
        for (name, holder, value) in list.map(pairs).transpose()?.unwrap_or_default() {
            if is_variable(name) {
                return Err(holder.variable());
            }
            let Some(flag) = argument_name(name) else { continue };
            if flag != name {
                return Err(holder.faulty(holder.field.misspelled(flag)));
            }
            match (flag, value) {
                (FEATURE_GATES, Some(value)) => read_feature_gates(value, &mut arguments)?,
                (CLOUD_PROVIDER, Some(value)) => {
                    let provider = value.read(|it| it.cased(&HISTORY.provider_names()))?;
                    arguments.flags.insert(flag, provider.into());
                    location = object.location.at(value.field.node.line);
                }
                // Of the rest, only the presence matters.
                _ => drop(arguments.flags.insert(flag, String::new())),
            }
        }
        Ok(Self { arguments, source: format!("{object}, {path}"), location })
    }
}

fn argument_name(name: &str) -> Option<&'static str> {
    HISTORY.flag(name).or(name.eq_ignore_ascii_case(FEATURE_GATES).then_some(FEATURE_GATES))
}

/// An argument's name, the field that holds the name, and its value.
type Pair<'o> = (&'o str, View<'o>, Option<View<'o>>);

/// Arguments are a map until v1beta1, and a list of names and values from v1beta2 on.
fn pairs(list: View<'_>) -> Result<Vec<Pair<'_>>, Halt> {
    let view = |field| View { field, ..list };
    if matches!(list.field.node.value, Value::List(_)) {
        let items = list.read(Field::items)?.map(view);
        return items.map(|item| Ok((item.name_at("name")?, item, item.get("value")?))).collect();
    }
    let entries = list.read(Field::entries)?;
    Ok(entries.map(|(name, it)| (name, view(it), (!it.is_null()).then(|| view(it)))).collect())
}

/// Reads `A=false,B=true` as Kubernetes does. A variable matters only if it could be our gate.
fn read_feature_gates(value: View, arguments: &mut Arguments) -> Result<(), Halt> {
    arguments.gates.clear();
    for pair in value.name()?.split(',') {
        let (name, state) = pair.split_once('=').unwrap_or((pair, ""));
        let gate = HISTORY.gate(name.trim());
        if is_variable(name) || gate.is_some() && is_variable(state) {
            return Err(value.variable());
        }
        let Some(gate) = gate else { continue };
        let is_on = match state.trim() {
            _ if gate != name.trim() => return Err(value.faulty(value.field.misspelled(gate))),
            "1" | "t" | "T" | "true" | "True" | "TRUE" => true,
            "0" | "f" | "F" | "false" | "False" | "FALSE" => false,
            _ => {
                return Err(value.faulty(
                    value.field.fault(format_args!("expected {gate}=true or {gate}=false")),
                ));
            }
        };
        arguments.gates.insert(gate, is_on);
    }
    Ok(())
}
