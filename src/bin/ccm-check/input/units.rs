//! Charts and kustomizations, whose files are not what a cluster gets until they are built.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use ccm_gates::Source;
use ccm_gates::manifest::{self, Content, Document, Kustomization, names_our_group};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::program::{self, Ended};
use super::{Part, read, real, source};
use crate::args::Inputs;
use crate::output::text::shell_word;

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const CHART: &str = "Chart.yaml";
const TEMPLATE_FOLDERS: [&str; 3] = ["templates", "charts", "files"];

pub fn is_kustomization(path: &Path) -> bool {
    path.file_name().is_some_and(|name| KUSTOMIZATIONS.iter().any(|known| name == *known))
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Helm,
    Kustomize,
}

/// A chart or a kustomization that bears on our kinds.
struct Unit {
    tool: Tool,
    /// Its `Chart.yaml` or `kustomization.yaml`.
    file: PathBuf,
    /// The real paths of the files that its objects come from.
    resources: Vec<PathBuf>,
}

/// Puts units in place of the files that they are made of.
pub fn parts(mut files: Vec<PathBuf>, inputs: &Inputs) -> Vec<Part> {
    let charts = HashSet::<_>::from_iter(
        files.iter().filter(|file| file.ends_with(CHART)).map(|file| folder_of(file).to_owned()),
    );
    let is_template = |path: &Path| {
        TEMPLATE_FOLDERS.iter().any(|name| path.ends_with(name)) && charts.contains(folder_of(path))
    };
    files.retain(|file| charts.is_empty() || !file.ancestors().any(is_template));
    let charts =
        files.iter().filter(|file| file.ends_with(CHART) && chart_bears_on_us(folder_of(file)));
    let mut units = Vec::from_iter(charts.map(|file| Unit {
        tool: Tool::Helm,
        file: file.clone(),
        resources: Vec::new(),
    }));

    let kustomizations = Kustomizations::read(files.iter().filter(|file| is_kustomization(file)));
    units.extend(kustomizations.units(inputs.render));
    let build = |unit: &Unit| if inputs.render { unit.build(inputs) } else { Err(unit.unbuilt()) };
    let builds: Vec<_> =
        if units.is_empty() { Vec::new() } else { units.par_iter().map(build).collect() };

    // A file's objects are judged as built, if any unit that uses it was.
    let (mut unbuilt, mut replaced, mut results) =
        (HashMap::new(), kustomizations.patches(), Vec::new());
    for (unit, build) in units.iter().zip(builds) {
        match build {
            Ok(_) => replaced.extend(unit.resources.iter().cloned()),
            Err(_) => unbuilt.extend(unit.resources.iter().map(|resource| (resource, unit.name()))),
        }
        results.push(Part::Read(build.unwrap_or_else(|not_rendered| vec![not_rendered])));
    }
    let part = |file: PathBuf| {
        let real = if kustomizations.0.is_empty() { PathBuf::new() } else { real(&file) };
        let source = match unbuilt.get(&real) {
            _ if replaced.contains(&real) => return None,
            Some(unit) => {
                Source::Unbuilt { file: file.to_string_lossy().into(), unit: unit.clone() }
            }
            None => source(&file),
        };
        Some(Part::Found(file, source))
    };
    files.into_iter().filter_map(part).chain(results).collect()
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn bears_on_us(file: &Path) -> bool {
    file.is_file()
        && read(file).is_ok_and(|bytes| names_our_group(&encoding_rs::UTF_8.decode(&bytes).0))
}

fn chart_bears_on_us(chart: &Path) -> bool {
    let mut templates =
        TEMPLATE_FOLDERS.iter().flat_map(|name| WalkDir::new(chart.join(name))).flatten();
    templates.any(|entry| bears_on_us(entry.path()))
}

/// By the real path of their folder. Those that were found come first, each with its file; then
/// come those outside that they draw on.
struct Kustomizations(IndexMap<PathBuf, (Option<PathBuf>, Kustomization)>);

impl Kustomizations {
    fn read<'a>(found: impl Iterator<Item = &'a PathBuf>) -> Self {
        let load = |file: &Path| {
            let mut loaded = read(file).and_then(|bytes| Kustomization::read(&bytes)).ok()?;
            for path in loaded.resources.iter_mut().chain(&mut loaded.patches) {
                *path = real(&folder_of(file).join(&path)).to_string_lossy().into();
            }
            Some(loaded)
        };
        // One that does not parse could change anything below it.
        let unparsed = |file: &Path| {
            let mut unparsed = Kustomization::default();
            let below = WalkDir::new(real(folder_of(file)))
                .into_iter()
                .flatten()
                .filter(|it| it.file_type().is_file());
            unparsed.resources = below.map(|entry| entry.path().to_string_lossy().into()).collect();
            unparsed.changes_objects = true;
            unparsed
        };
        let entry = |file: &PathBuf| {
            (
                real(folder_of(file)),
                (Some(file.clone()), load(file).unwrap_or_else(|| unparsed(file))),
            )
        };
        let (mut all, mut next) = (IndexMap::<_, _>::from_iter(found.map(entry)), 0);
        while let Some((_, (_, kustomization))) = all.get_index(next) {
            for folder in kustomization.resources.clone().into_iter().map(PathBuf::from) {
                let load_any = || KUSTOMIZATIONS.iter().find_map(|name| load(&folder.join(name)));
                let outside =
                    (folder.is_dir() && !all.contains_key(&folder)).then(load_any).flatten();
                all.extend(outside.map(|outside| (folder, (None, outside))));
            }
            next += 1;
        }
        Self(all)
    }

    fn all(&self) -> impl Iterator<Item = &Kustomization> {
        self.0.values().map(|(_, kustomization)| kustomization)
    }

    fn used(&self) -> HashSet<&Path> {
        self.all().flat_map(|it| &it.resources).map(Path::new).collect()
    }

    /// The fragments, which nothing uses as objects.
    fn patches(&self) -> HashSet<PathBuf> {
        let (patches, used) =
            (self.all().flat_map(|it| &it.patches).map(PathBuf::from), self.used());
        patches.filter(|patch| !used.contains(&**patch)).collect()
    }

    /// The kustomization of `folder`, and all that it draws on.
    fn tree<'a>(&'a self, folder: &'a Path) -> (Vec<&'a Kustomization>, Vec<&'a Path>) {
        let (mut paths, mut next) = (IndexSet::from([folder]), 0);
        let (mut kustomizations, mut files) = (Vec::new(), Vec::new());
        while let Some(&path) = paths.get_index(next) {
            match self.0.get(path) {
                Some((_, kustomization)) => {
                    paths.extend(kustomization.resources.iter().map(Path::new));
                    kustomizations.push(kustomization);
                }
                None => files.push(path),
            }
            next += 1;
        }
        (kustomizations, files)
    }

    /// Those to build, which are the top-level ones; or else each that changes objects.
    fn units(&self, is_to_build: bool) -> Vec<Unit> {
        let (used, mut bearing) = (self.used(), HashMap::new());
        let mut unit = |(folder, (file, own)): (&PathBuf, &(Option<PathBuf>, Kustomization))| {
            let file = file
                .as_ref()
                .filter(|_| !own.is_component && !(is_to_build && used.contains(&**folder)))?;
            let (tree, resources) = self.tree(folder);
            let is_hidden =
                |it: &&Kustomization| it.changes_objects && (is_to_build || std::ptr::eq(*it, own));
            let is_outside = |path: &Path| self.0.get(path).is_some_and(|(file, _)| file.is_none());
            let needs_build = tree.iter().any(is_hidden)
                || own.resources.iter().any(|it| is_outside(Path::new(it)));
            let mut texts = tree
                .iter()
                .flat_map(|it| &it.patches)
                .map(Path::new)
                .chain(resources.iter().copied())
                .chain([&**file]);
            let bears = tree.iter().any(|it| it.targets_our_group)
                || texts.any(|text| {
                    *bearing.entry(text.to_owned()).or_insert_with(|| bears_on_us(text))
                });
            let resources = resources.into_iter().map(PathBuf::from).collect();
            (needs_build && bears).then_some(Unit {
                tool: Tool::Kustomize,
                file: file.clone(),
                resources,
            })
        };
        self.0.iter().filter_map(&mut unit).collect()
    }
}

impl Unit {
    fn name(&self) -> Arc<str> {
        folder_of(&self.file).to_string_lossy().into()
    }

    fn command(&self) -> [&'static str; 2] {
        match self.tool {
            Tool::Helm => ["helm", "template"],
            Tool::Kustomize => ["kubectl", "kustomize"],
        }
    }

    fn by_hand(&self) -> String {
        format!("`{} {} | ccm-check check -`", self.command().join(" "), shell_word(&self.name()))
    }

    fn not_rendered(&self, cause: String, remedy: String) -> Document {
        let content = Content::NotRendered {
            folder: (*self.name()).into(),
            cause: cause.into(),
            remedy: remedy.into(),
        };
        Document::new(source(&self.file), content)
    }

    fn unbuilt(&self) -> Document {
        let what = if self.tool == Tool::Helm {
            "a Helm chart"
        } else {
            "a kustomization that changes objects"
        };
        let remedy =
            "add --render, pipe in what you build yourself, or leave it out with --exclude";
        self.not_rendered(format!("{} is {what}, and was not built", self.name()), remedy.into())
    }

    fn build(&self, inputs: &Inputs) -> Result<Vec<Document>, Document> {
        let ([program, verb], unit) = (self.command(), self.name());
        let mut command = Command::new(program);
        // An absolute path is taken neither for an option nor for a URL.
        command.arg(verb).arg(real(folder_of(&self.file)));
        if self.tool == Tool::Kustomize {
            // Flavours of one template commonly share files beside their folders.
            command.arg("--load-restrictor=LoadRestrictionsNone");
        }
        // A build's errors quote values, which may be credentials.
        let failure = match program::run(command, inputs.timeout(), |_| {}) {
            Ok(Ended { is_success: true, stdout, .. }) => {
                return Ok(self.documents(&String::from_utf8_lossy(&stdout)));
            }
            Ok(_) => format!("`{program} {verb}` failed"),
            Err(problem) => problem,
        };
        let remedy = format!("see why with {}, adding any values that it needs", self.by_hand());
        Err(self.not_rendered(format!("{unit} would not build: {failure}"), remedy))
    }

    /// Helm says which template each document is from, below the chart's name.
    fn documents(&self, built: &str) -> Vec<Document> {
        let read = |file: &Path, text: &str| {
            let source =
                Source::Rendered { file: file.to_string_lossy().into(), unit: self.name() };
            let mut documents = manifest::read(source, text.as_bytes());
            documents.retain(|it| !matches!(&it.content, Content::Faulty(faults) if faults[0].kind == ccm_gates::FaultKind::Empty));
            documents
        };
        if self.tool == Tool::Kustomize {
            return read(&self.file, built);
        }
        let templates = built.split("---\n# Source: ").filter_map(|text| text.split_once('\n'));
        let file =
            |name: &str| folder_of(&self.file).join(name.split_once('/').unwrap_or_default().1);
        templates.flat_map(|(name, text)| read(&file(name), text)).collect()
    }
}
