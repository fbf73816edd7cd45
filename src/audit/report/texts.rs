//! The search of the input's texts, on the lines that no cluster accounts for.

use std::sync::Arc;

use foldhash::HashSet;

use crate::audit::cluster::Rules;
use crate::audit::flags::{ComponentTopic, without_comments};
use crate::audit::manifest::{Content, Document, Text};
use crate::audit::object::{Location, Object, Reported, Subject};
use crate::{Version, parallel};

/// A file with those of its lines that are left to search.
pub(super) struct Remainder<'a> {
    pub file: &'a Location,
    /// Without comments. All other lines are blank.
    pub text: String,
}

/// What is left of each text, once the lines of the objects that are `told` of are taken out.
pub(super) fn remainders<'a>(documents: &'a [Document], told: &[&Object]) -> Vec<Remainder<'a>> {
    let mut files = HashSet::default();
    let mut texts = Vec::new();
    for Document { location, content } in documents {
        if let Content::Text(text) = content
            && !text.text.is_empty()
            && files.insert(location.source.file())
        {
            texts.push((location, &**text));
        }
    }
    let told = told.iter().filter(|_| !texts.is_empty());
    let told: HashSet<_> =
        told.map(|object| (object.location.source.file(), object.location.line)).collect();
    parallel::map(&texts, texts.len() > parallel::MANY, |&(file, text)| {
        let is_told = |line: u32| told.contains(&(file.source.file(), Some(line as usize)));
        Remainder { file, text: without_comments(&untold_lines(text, is_told)) }
    })
}

/// An object reaches to the next one, or to the next `---`.
fn untold_lines(Text { text, objects }: &Text, is_told: impl Fn(u32) -> bool) -> String {
    let mut objects = objects.iter().peekable();
    let mut is_within_told = false;
    let mut untold = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        let starts_here = objects.peek().is_some_and(|(start, _)| *start <= number);
        is_within_told &= !starts_here && !line.starts_with("---");
        while let Some(&(start, is_kkps)) = objects.next_if(|(start, _)| *start <= number) {
            is_within_told |= is_kkps || is_told(start);
        }
        untold.extend([if is_within_told { "" } else { line }, "\n"]);
    }
    untold
}

/// What the search for settings has found.
#[derive(Default)]
pub(super) struct LooseSettings {
    /// How many are some component's, harmless or not.
    pub count: usize,
    pub findings: Vec<Reported>,
}

pub(super) fn loose_settings(
    documents: &[Document],
    remainders: &[Remainder],
    rules: &Rules,
    target: Option<&Version>,
) -> LooseSettings {
    let paths = || documents.iter().filter_map(|document| document.location.source.file());
    let shows_kubespray =
        std::sync::LazyLock::new(|| paths().any(|path| rules.history.shows_kubespray(path)));
    let in_file = |Remainder { file, text }: &Remainder| {
        let path = file.source.file().unwrap_or_default();
        let mut mentions =
            rules.history.search(text, path.rsplit(['/', '\\']).next().unwrap_or_default());
        mentions.retain(|mention| !mention.is_kubesprays() || *shows_kubespray);

        let subject = Arc::new(Subject::new("File", path, file));
        let mut found = LooseSettings {
            count: mentions.iter().filter(|mention| mention.is_of_a_component()).count(),
            ..LooseSettings::default()
        };
        for setting in
            rules.knowledge().with_fatality(|fatality| fatality.loose_settings(&mentions, target))
        {
            let findings = rules.findings(None, &ComponentTopic::of_loose(&setting, target));
            found.findings.extend(subject.report_at(&file.at(setting.line), findings));
        }
        found
    };
    let mut all = LooseSettings::default();
    for found in parallel::map(remainders, remainders.len() > parallel::MANY, in_file) {
        all.count += found.count;
        all.findings.extend(found.findings);
    }
    all
}
