//! What a warning event says. Its message is not kept.

use crate::audit::ccm::Catalog;
use crate::tree::Node;

/// The fields that the core API and `events.k8s.io` each have an event's object and message in.
const LAYOUTS: [(&str, &str); 2] = [("involvedObject", "message"), ("regarding", "note")];

#[derive(Debug)]
pub(crate) struct Event {
    /// The kind of the object that it is about.
    pub kind: String,
    pub namespace: String,
    pub name: String,
    pub reason: String,
    /// The place in the catalog of the cause that its message matches.
    pub cause: Option<usize>,
    pub missing: Option<String>,
}

impl Event {
    pub const PATHS: &[&str] =
        &["involvedObject.*", "regarding.*", "message", "note", "reason", "type"];

    pub fn read(event: &Node, catalog: &Catalog) -> Option<Self> {
        let (about, message) =
            LAYOUTS.into_iter().find(|(about, _)| event.child(about).is_some())?;
        let about = event.at(about);
        let message = event.text_at(message);
        (event.text_at("type") != "Normal").then(|| Self {
            kind: about.text_at("kind").into(),
            namespace: about.text_at("namespace").into(),
            name: about.text_at("name").into(),
            reason: event.text_at("reason").into(),
            cause: catalog.cause_of_line(message),
            missing: missing_in(message),
        })
    }
}

/// The Secret or the ConfigMap that a kubelet's message misses. Only a valid name is taken from it.
pub(super) fn missing_in(message: &str) -> Option<String> {
    let is_name = |name: &&str| {
        name.len() <= 253
            && name
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.' | b'/'))
    };
    ["Secret", "ConfigMap"].into_iter().find_map(|kind| {
        let whole = || {
            message.split_once(&format!("{} \"", kind.to_lowercase()))?.1.split_once("\" not found")
        };
        if let Some(name) = whole().map(|(name, _)| name).filter(is_name) {
            return Some(format!("the {kind} `{name}`"));
        }
        let name =
            message.split_once(&format!(" in {kind} ")).map(|(_, name)| name).filter(is_name)?;
        Some(format!("a key of the {kind} `{name}`"))
    })
}
