//! Reads a file that may be anything: for its objects if it could have some of ours, and as text.

use std::borrow::Cow;

use super::content;
use super::document::{Content, Document, Text};
use super::encoding::with_newlines;
use super::groups::{groups_named_in, may_name_our_group, names_our_kind};
use crate::FaultKind;
use crate::audit::object::{Family, Location, Source};
use crate::audit::options::Options;
use crate::tree::objects::{self, Found, PIECE_SIZE};

const UNPARSED: [FaultKind; 2] = [FaultKind::Syntax, FaultKind::Limit];

/// A NUL among so many first bytes marks a file as binary.
const SNIFFED_BYTES: usize = 8 * 1024;

/// What to do with a file in a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Treatment {
    /// Read its objects.
    pub parses: bool,
    /// Search its text for cloud settings and CCMs.
    pub searches: bool,
}

impl Treatment {
    /// No larger file is searched.
    pub const MAX_SEARCHED_BYTES: usize = 1 << 20;

    /// What a file's name calls for, by its path below the folder that was named.
    pub fn of_path(path: &str, options: &Options) -> Self {
        Self {
            parses: is_manifest(path),
            searches: options.cluster_api_rules().history().searches(path),
        }
    }
}

/// Whether a file is YAML or JSON by its name.
pub fn is_manifest(path: &str) -> bool {
    let extension = path.rsplit_once('.').unwrap_or_default().1;
    ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Every object in `bytes`, with a fault for each that cannot be read.
pub(super) fn objects_in(source: &Source, bytes: &[u8], options: &Options) -> Vec<Document> {
    let file = Location::from(source.clone());
    objects::read(bytes, &content::SHAPE, PIECE_SIZE, |found| match found {
        Found::Fault(fault) => Some(Document::unreadable(source.clone(), fault)),
        Found::List(_) => None,
        Found::Object(node) => {
            let location = file.at(node.line);
            Some(Document { content: Content::read(node, &location, options), location })
        }
    })
}

/// A file that the user named must be sound, unless its name says that it is no manifest.
pub(super) fn read_named(source: Source, bytes: &[u8], options: &Options) -> Vec<Document> {
    let mut documents = objects_in(&source, bytes, options);
    let Some(path) = source.file().filter(|_| source.unit().is_none()) else { return documents };
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    // A pipe has no name to go by.
    let is_meant_as_manifest =
        || is_manifest(name) || path == "-" || !name.contains('.') && may_name_our_group(bytes);
    if documents.iter().any(|document| document.has_fault(&UNPARSED)) && !is_meant_as_manifest() {
        return read_found(source.clone(), bytes, Treatment::of_path(name, options), options);
    }
    // A dump of KKP alone has no other line, and needs none of the other rules.
    if !documents.iter().all(|document| document.content.is_kkps())
        && Treatment::of_path(name, options).searches
    {
        documents.extend(text_of(&source, bytes, &documents, options));
    }
    documents
}

pub(super) fn read_found(
    source: Source,
    bytes: &[u8],
    treatment: Treatment,
    options: &Options,
) -> Vec<Document> {
    let mut documents =
        if treatment.parses { found_objects(&source, bytes, options) } else { Vec::new() };
    if treatment.searches {
        documents.extend(text_of(&source, bytes, &documents, options));
    }
    if documents.is_empty() {
        documents.push(Document::new(source, Content::Skipped));
    }
    documents
}

/// One that is empty, or does not parse and shows no sign of being ours, is no fault.
fn found_objects(source: &Source, bytes: &[u8], options: &Options) -> Vec<Document> {
    let only = |content| vec![Document::new(source.clone(), content)];
    let text = decode(bytes);
    let rules = options.cluster_api_rules();
    let is_binary = is_binary(&text);
    if text.trim_start().is_empty() {
        return only(Content::Empty);
    } else if !is_binary
        && !may_name_our_group(text.as_bytes())
        && !names_our_kind(&text, rules)
        && !rules.catalog.may_be_installed_by(&text)
    {
        return only(Content::Skipped);
    }

    let mut documents = objects_in(source, bytes, options);
    if documents.iter().any(|document| document.has_fault(&UNPARSED))
        && !is_binary
        && !must_parse(&text)
    {
        documents.retain(|document| !document.has_fault(&UNPARSED));
        documents.push(Document::new(source.clone(), Content::Skipped));
    }
    documents
}

/// kubeadm's files are often templates for another tool, which the search serves.
fn must_parse(text: &str) -> bool {
    let is_template = ["{{", "{%", "%{", "${"].iter().any(|directive| text.contains(directive));
    groups_named_in(text).any(|group| !is_template || Family::of(group) != Some(Family::Kubeadm))
}

/// What is kept of a file for the search. `objects` are those that were read from it.
fn text_of(
    source: &Source,
    bytes: &[u8],
    objects: &[Document],
    options: &Options,
) -> Option<Document> {
    let is_large = bytes.len() > Treatment::MAX_SEARCHED_BYTES;
    let text = decode(if is_large { &bytes[..SNIFFED_BYTES] } else { bytes });
    if is_binary(&text) {
        return None;
    } else if is_large {
        let is_all_read = !objects.is_empty() && objects.iter().all(Document::is_of_our_kinds);
        return (!is_all_read).then(|| {
            Document::unread(source.clone(), None, "it is over 1 MiB, so its text was not searched")
        });
    }
    let mut kept = Text::default();
    if options.cluster_api_rules().knowledge().is_named_in(&text) {
        let start =
            |object: &Document| Some((object.location.line? as u32, object.content.is_kkps()));
        kept = Text {
            text: with_newlines(text).into(),
            objects: objects.iter().filter_map(start).collect(),
        };
    }
    Some(Document::new(source.clone(), Content::Text(kept.into())))
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

fn is_binary(text: &str) -> bool {
    memchr::memchr(0, &text.as_bytes()[..text.len().min(SNIFFED_BYTES)]).is_some()
}
