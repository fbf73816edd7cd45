//! The arguments that a running cluster shows: in static pods, and in K3s's and RKE2's Nodes.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::Version;
use crate::audit::ccm::{Image, command_line};
use crate::audit::cluster::cluster::{Configuration, Machines};
use crate::audit::cluster::contents::Contents;
use crate::audit::cluster::rules::Rules;
use crate::audit::flags::{
    EXTERNAL, History, Location, Object, Place, Program, Settings, Slot, Written, read_command_line,
};
use crate::tree::{Node, Value};

/// The static pod of an API server, a controller manager or a scheduler.
#[derive(Debug)]
pub(crate) struct PlanePod {
    pub name: String,
    pub slot: Slot,
    pub version: Option<Version>,
    /// The entry of the distribution that wrote the pod, where that adds flags of its own.
    pub written_by: Option<&'static str>,
}

pub(crate) const RKE2_SERVER: &str = "rke2/server";

impl PlanePod {
    pub fn read(pod: &Node, location: &Location, history: &History) -> Option<Self> {
        let labels = ["component", "k8s-app"].map(|key| pod.at("metadata.labels").text_at(key));
        let program = *Program::ALL
            .iter()
            .find(|it| **it != Program::Kubelet && labels.contains(&it.binary()))?;
        let containers = pod.at("spec.containers").items();
        let container = containers
            .iter()
            .find(|it| it.text_at("name") == program.binary())
            .or(containers.first())?;

        let (image, name) = (Image::new(container.text_at("image")), pod.text_at("metadata.name"));
        let place = Place {
            location: location.at(container.line),
            field: format!("the command of {}", program.binary()),
        };
        let arguments = read_command_line(history, &command_line(container), place.clone());
        let written_by = match labels {
            _ if image.tag.contains("rke2") => Some(RKE2_SERVER),
            [component, app] if !component.is_empty() && !app.is_empty() => {
                Some("TalosControlPlane")
            }
            _ => None,
        };
        let slot = Slot::new(program.name(), arguments, place).ok()?;
        Some(Self {
            name: name.into(),
            slot,
            version: image.version().map(|it| it.as_release()),
            written_by,
        })
    }

    /// A flag that the distribution implies is told apart from the user's, since it drops that in time.
    pub fn machines<'o>(&self, rules: &'o Rules) -> Machines<'o> {
        let mut written = Written { slots: vec![self.slot.clone()], settings: Settings::default() };
        let kind = self.written_by.and_then(|name| rules.configuration(name).ok());
        if let (Some(kind), Some(version), Ok(arguments)) =
            (kind, &self.version, &self.slot.arguments)
        {
            let provider = arguments.cloud_provider().unwrap_or_default();
            let is_external = (provider == EXTERNAL).to_string();
            written.settings = Settings::default()
                .with("name", provider)
                .with("external", &is_external)
                .with("stubOff", "true");
            written.slots[0].arguments = Ok(Default::default());
            let implied =
                written.at(&rules.history, &kind.distribution, Ok(&Settings::default()), version);
            let mut own = arguments.clone();
            implied
                .iter()
                .flat_map(|reading| &reading.arguments)
                .for_each(|implied| own.remove(implied));
            written.slots[0].arguments = Ok(own);
        }
        let contents = Arc::new(Contents { written, ..Contents::default() });
        Machines::new(true, Some(&self.name), kind, Configuration::Fixed(contents))
            .at_version(self.version.clone())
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

        let (mut lists, mut config) = (IndexMap::<_, Vec<_>>::new(), Vec::new());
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
            is_server: words.first().is_some_and(|it| it == "server"),
            config: Node::map_of(config),
        })
    }

    /// `node` stands for the Node, with its name and its location.
    pub fn machines<'o>(&self, rules: &'o Rules, node: &Object) -> Machines<'o> {
        let kind = rules.node_configuration(self.distribution, self.is_server);
        Machines::configured(
            rules.knowledge(),
            kind,
            &node.with_root(self.config.clone()),
            Some(&node.name),
            self.is_server,
        )
    }
}
