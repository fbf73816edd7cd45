//! Charts and kustomizations, whose files are not what a cluster gets until they are built.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use ccm_gates::manifest::{self, Content, Document};
use ccm_gates::{FaultKind, Source};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::kustomizations::{Kustomizations, is_kustomization};
use super::program::{self, Ended};
use super::{Part, bears_on_us, folder_of, real, source};
use crate::args::Inputs;
use crate::output::text::shell_word;

const CHART: &str = "Chart.yaml";
const TEMPLATE_FOLDERS: [&str; 3] = ["templates", "charts", "files"];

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
    let overlays = kustomizations.units(inputs.render).into_iter();
    units.extend(overlays.map(|(file, resources)| Unit { tool: Tool::Kustomize, file, resources }));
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
        let real = if kustomizations.is_empty() { PathBuf::new() } else { real(&file) };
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

fn chart_bears_on_us(chart: &Path) -> bool {
    let mut templates =
        TEMPLATE_FOLDERS.iter().flat_map(|name| WalkDir::new(chart.join(name))).flatten();
    templates.any(|entry| bears_on_us(entry.path()))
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
        self.not_rendered(format!("this folder is {what}, and was not built"), remedy.into())
    }

    fn build(&self, inputs: &Inputs) -> Result<Vec<Document>, Document> {
        let [program, verb] = self.command();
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
        Err(self.not_rendered(format!("this folder would not build: {failure}"), remedy))
    }

    /// Helm says which template each document is from, below the chart's name.
    fn documents(&self, built: &str) -> Vec<Document> {
        let read = |file: &Path, text: &str| {
            let source =
                Source::Rendered { file: file.to_string_lossy().into(), unit: self.name() };
            let mut documents = manifest::read(source, text.as_bytes());
            documents.retain(|it| !matches!(&it.content, Content::Faulty(faults) if faults[0].kind == FaultKind::Empty));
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
