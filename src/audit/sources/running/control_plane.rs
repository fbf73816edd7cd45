//! The arguments that a running cluster shows: in static pods, and in K3s's and RKE2's Nodes.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::Version;
use crate::audit::ccm::{Image, command_line};
use crate::audit::cluster::{Contents, Form, MachineConfig, MachineGroup, Rules};
use crate::audit::flags::{Arguments, ComponentSetup, History, Place, Program, Setup};
use crate::audit::object::{Location, Object};
use crate::tree::{Node, Value};

/// The static pod of an API server, a controller manager or a scheduler.
#[derive(Debug)]
pub(crate) struct PlanePod {
    pub name: String,
    pub slot: ComponentSetup,
    pub version: Option<Version>,
    /// The entry of the distribution that wrote the pod, where that adds flags of its own.
    pub written_by: Option<&'static str>,
}

pub(crate) const RKE2_SERVER: &str = "rke2";
pub(super) const TALOS_MARKS: [&str; 2] = [
    "metadata.annotations[talos.dev/config-version]",
    "metadata.annotations[talos.dev/secrets-version]",
];
const TALOS: &str = "talos";
const MANAGED_BY: &str = "metadata.labels[app.kubernetes.io/managed-by]";

impl PlanePod {
    pub fn read(pod: &Node, location: &Location, history: &History) -> Option<Self> {
        let labels = ["component", "k8s-app"].map(|key| pod.at("metadata.labels").text_at(key));
        let program = *Program::ALL
            .iter()
            .find(|program| **program != Program::Kubelet && labels.contains(&program.binary()))?;
        let containers = pod.at("spec.containers").items();
        let container = containers
            .iter()
            .find(|container| container.text_at("name") == program.binary())
            .or(containers.first())?;

        let image = Image::new(container.text_at("image"));
        let name = pod.text_at("metadata.name");
        let place = Place {
            location: location.at(container.line),
            field: format!("the command of {}", program.binary()),
        };
        let place = Arc::new(place);
        let arguments = Arguments::of_command(
            history,
            &command_line(Object::default().with_root(container.clone()).view()),
            &place,
        );
        let is_talos = TALOS_MARKS.iter().any(|path| !pod.at(path).is_null())
            || pod.text_at(MANAGED_BY) == "Talos";
        let written_by =
            image.tag.contains("rke2").then_some(RKE2_SERVER).or(is_talos.then_some(TALOS));
        let slot = ComponentSetup::new(program, arguments, place);
        Some(Self {
            name: name.into(),
            slot,
            version: image.version().map(|version| version.as_release()),
            written_by,
        })
    }

    /// A flag that the distribution implies is told apart from the user's, since it drops that in time.
    pub fn machines<'o>(&self, rules: &'o Rules, is_on_talos: bool) -> MachineGroup<'o> {
        let setup = self.slot.clone();
        let distribution = self
            .written_by
            .or(is_on_talos.then_some(TALOS))
            .and_then(|name| rules.kinds.distribution(name));
        let config = match distribution.zip(self.version.clone()) {
            None => Contents::from(Setup::of([setup])).into(),
            Some((distribution, written_at)) => {
                MachineConfig::ByVersion(Arc::new(move |version| {
                    let rewrite =
                        |own| distribution.rewrite(setup.program, own, &written_at, version);
                    let arguments = setup.arguments.clone().map(rewrite);
                    Contents::from(Setup::of([ComponentSetup { arguments, ..setup.clone() }]))
                        .into()
                }))
            }
        };
        MachineGroup::control_plane(None, config).named(&self.name).at_version(self.version.clone())
    }
}

/// What K3s or RKE2 was started with on a Node, as the keys of its configuration file.
#[derive(Debug, Hash)]
pub(crate) struct NodeArguments {
    pub distribution: &'static str,
    pub is_server: bool,
    config: Node,
}

impl NodeArguments {
    pub const PATHS: [&str; 2] =
        ["metadata.annotations[k3s.io/node-args]", "metadata.annotations[rke2.io/node-args]"];

    /// Keeps only what could matter, so that Nodes that differ in nothing else are alike.
    pub fn read(node: &Node, history: &History) -> Option<Self> {
        let mut annotations =
            ["k3s", "rke2"].into_iter().zip(Self::PATHS.map(|path| node.at(path)));
        let (distribution, annotation) =
            annotations.find(|(_, annotation)| annotation.has_content())?;
        let words: Vec<String> = serde_json::from_str(annotation.text()?).ok()?;
        let text = |text: &str| Node::new(annotation.line, Value::Text(text.into()));

        let mut lists = IndexMap::<_, Vec<_>>::new();
        let mut config = Vec::new();
        let mut rest = words.iter().map(String::as_str).peekable();
        while let Some(word) = rest.next() {
            let Some(key) = word.strip_prefix("--") else { continue };
            if key.ends_with("-arg") {
                // An argument that has its own dashes is split in two.
                let mut argument = rest.next().unwrap_or_default().to_owned();
                if let Some(value) =
                    rest.next_if(|next| argument.starts_with("--") && !next.starts_with("--"))
                {
                    argument = format!("{argument}={value}");
                }
                let name = argument.split('=').next().unwrap_or_default();
                let matters = history.reads(name) && !name.ends_with("provider-id");
                lists.entry(key).or_default().extend(matters.then(|| text(&argument)));
            } else if key.contains("cloud") || key == "node-external-ip" {
                let value =
                    rest.next_if(|next| !next.starts_with("--")).filter(|_| key.contains("cloud"));
                config.push((key.into(), text(value.unwrap_or("true"))));
            }
        }
        config.extend(lists.into_iter().map(|(key, items)| {
            (key.into(), Node::new(annotation.line, Value::List(items.into())))
        }));
        Some(Self {
            distribution,
            is_server: words.first().is_some_and(|word| word == "server"),
            config: Node::map_of(config),
        })
    }

    /// `node` stands for the Node, with its name and its location.
    pub fn machines<'o>(&self, rules: &'o Rules, node: &Object) -> MachineGroup<'o> {
        let kind = rules.kinds.form(Form::of_node(self.distribution == "k3s", self.is_server));
        let contents =
            Contents::read(rules.knowledge(), kind, &node.with_root(self.config.clone()), "");
        let group = MachineGroup::workers(kind, contents).named(&node.name);
        MachineGroup { is_control_plane: self.is_server, ..group }
    }
}
