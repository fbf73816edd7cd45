//! Reads the dumps of a running cluster as they come: lists, the logs between them, and bundles.

use std::borrow::Cow;

use memchr::memmem;

use super::document::{Content, Document};
use super::encoding::as_utf8;
use crate::audit::cluster::Rules;
use crate::audit::object::{Location, Source};
use crate::audit::sources::running::{self, Item, Kind};
use crate::tree::count_lines;
use crate::tree::objects::{self, Found, PIECE_SIZE};
use crate::{Fault, FaultKind};

const LOG_START: &str = "\n==== START logs for container ";
const LOG_END: &str = "==== END logs for container ";
const TRAILER: &str = "Cluster info dumped to standard output";

/// How gzip, zip, xz, bzip2 and zstd start.
const ARCHIVES: [&[u8]; 5] = [b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"BZh", b"\x28\xb5\x2f\xfd"];

/// No more than so many bytes at the end of a log are read.
pub const LOG_TAIL: usize = running::LOG_TAIL;

/// The log of a CCM's `pod`, or of any CCM. `start` is where these bytes start, with a line if that is known.
pub fn read_log(start: Location, pod: Option<&str>, bytes: &[u8], rules: &Rules) -> Document {
    let item = Item::of_log(pod, bytes, &start, &rules.catalog);
    Document { location: start, content: Content::Running(item.into()) }
}

/// Whether a file that starts so is what `kubectl cluster-info dump` prints, whatever its name.
pub fn is_cluster_dump(start: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(start).0;
    let mut lines = text.lines().filter(|line| !is_comment(line.as_bytes()));
    match lines.next().map(str::trim_end) {
        Some("apiVersion: v1") => lines.next().is_some_and(|line| line.starts_with("items:")),
        first => first.is_some_and(|line| line.starts_with('{')) && text.contains("\"NodeList\""),
    }
}

pub(super) fn read_named(source: Source, bytes: &[u8], rules: &Rules) -> Vec<Document> {
    let is_tar = bytes.get(257..262) == Some(b"ustar");
    let is_log = source.file().is_some_and(|path| path.to_ascii_lowercase().ends_with(".log"));
    if is_tar || ARCHIVES.iter().any(|magic| bytes.starts_with(magic)) {
        vec![Document::unreadable(
            source,
            Fault::new(FaultKind::Syntax, "it is an archive: unpack it, and name the folder"),
        )]
    } else if is_log && !is_cluster_dump(&bytes[..bytes.len().min(4096)]) {
        vec![read_log(Location::from(source).at(1), None, &as_utf8(bytes), rules)]
    } else {
        read_dump(source, bytes, rules)
    }
}

/// A file in a folder that does not parse is no fault, unless it is of a kind that is read.
pub(super) fn read_found(source: Source, bytes: &[u8], rules: &Rules) -> Vec<Document> {
    let mut documents = read_dump(source, bytes, rules);
    let is_faulty = |document: &Document| matches!(document.content, Content::Faulty(_));
    if documents.iter().any(is_faulty)
        && !is_of_a_kind_that_is_read(&encoding_rs::UTF_8.decode(bytes).0)
    {
        documents.retain(|document| !is_faulty(document));
    }
    documents
}

/// By the least indented `kind`, which for a `List` is that of its items.
fn is_of_a_kind_that_is_read(text: &str) -> bool {
    let kinds = text.lines().filter_map(|line| {
        let (before, after) = line.split_once("kind")?;
        let value = after
            .trim_start_matches('"')
            .trim_start()
            .strip_prefix(':')?
            .trim_start_matches([' ', '"']);
        let kind =
            value.split(|c: char| !c.is_alphanumeric()).next().filter(|kind| *kind != "List")?;
        Some((before.len(), kind.trim_end_matches("List")))
    });
    kinds.min_by_key(|(depth, _)| *depth).is_some_and(|(_, kind)| Kind::NAMES.contains(&kind))
}

fn read_dump(source: Source, bytes: &[u8], rules: &Rules) -> Vec<Document> {
    let bytes = as_utf8(bytes);
    let Dump { lists, logs } = Dump::split(&bytes);
    let file = Location::from(source);
    let mut documents = objects::read(&lists, &running::SHAPE, PIECE_SIZE, |found| {
        let (location, content) = match found {
            Found::Fault(fault) => (file.clone(), Content::Faulty(fault.into())),
            Found::List(list) => (file.clone(), Content::Running(Item::of_list(list)?.into())),
            Found::Object(node) => {
                let location = file.at(node.line);
                let item = Item::read(node, &location, rules);
                (location, Content::Running(item.into()))
            }
        };
        Some(Document { location, content })
    });

    let pods: foldhash::HashSet<_> =
        documents.iter().filter_map(|document| document.running()?.ccm_pod()).collect();
    let of_ccms = logs.iter().filter(|log| pods.contains(log.pod));
    let logs: Vec<_> = of_ccms
        .map(|log| read_log(file.at(log.first_line), Some(log.pod), log.text, rules))
        .collect();
    documents.extend(logs);
    documents
}

fn is_comment(line: &[u8]) -> bool {
    line.trim_ascii_start().first().is_none_or(|first| *first == b'#')
}

/// What `kubectl cluster-info dump` prints.
struct Dump<'a> {
    /// All but the logs. Every line keeps its number.
    lists: Cow<'a, [u8]>,
    logs: Vec<LogBlock<'a>>,
}

struct LogBlock<'a> {
    pod: &'a str,
    first_line: u32,
    text: &'a [u8],
}

impl<'a> Dump<'a> {
    fn split(bytes: &'a [u8]) -> Self {
        let bytes = bytes.trim_ascii_end().strip_suffix(TRAILER.as_bytes()).unwrap_or(bytes);
        let comments =
            bytes.split_inclusive(|byte| *byte == b'\n').take_while(|line| is_comment(line));
        let (comments, mut rest) = bytes.split_at(comments.map(<[u8]>::len).sum());
        let starts = memmem::Finder::new(LOG_START);
        // No `---` parts a YAML list from the log after it.
        let separator: &[u8] =
            if rest.trim_ascii_start().starts_with(b"{") { b"\n" } else { b"---\n" };

        let comment_lines = count_lines(comments);
        let mut lists = vec![b'\n'; comment_lines as usize];
        let mut line = 1 + comment_lines;
        let mut logs = Vec::new();
        while let Some(newline) = starts.find(rest) {
            let (before, block) = rest.split_at(newline + 1);
            let (header, after) = split_line(block);
            let (text, after) =
                after.split_at(memmem::find(after, LOG_END.as_bytes()).unwrap_or(after.len()));
            let log_lines = count_lines(text);
            line += count_lines(before) + 1;
            logs.push(LogBlock { pod: pod_in(header), first_line: line, text });
            line += log_lines;

            lists.extend_from_slice(before);
            lists.extend_from_slice(separator);
            lists.resize(lists.len() + log_lines as usize, b'\n');
            // The newline that ends this block is also the one before the next.
            rest = &after[memchr::memchr(b'\n', after).unwrap_or(after.len())..];
        }
        let is_whole = comments.is_empty() && logs.is_empty();
        Self { lists: if is_whole { bytes.into() } else { [&lists, rest].concat().into() }, logs }
    }
}

fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1))
}

/// A block starts with "... for container C of pod NAMESPACE/POD ====".
fn pod_in(header: &[u8]) -> &str {
    let (_, after) =
        str::from_utf8(header).unwrap_or_default().rsplit_once('/').unwrap_or_default();
    after.split(' ').next().unwrap_or_default()
}
