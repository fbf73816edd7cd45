//! Charts and kustomizations, whose files are not what a cluster gets until they are built.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use ccm_gates::Source;
use ccm_gates::manifest::{Content, Document, Reader};

use super::charts::links_outside;
use super::files::{folder_of, real, source};
use super::program::{self, Ended};
use crate::args::Inputs;
use crate::output::text::shell_word;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Helm,
    Kustomize,
}

/// A chart or a kustomization that bears on our kinds.
pub struct Unit<'a> {
    pub tool: Tool,
    /// Its `Chart.yaml` or `kustomization.yaml`.
    pub file: &'a Path,
}

impl Unit<'_> {
    pub fn name(&self) -> Arc<str> {
        Some(folder_of(self.file).to_string_lossy())
            .filter(|name| !name.is_empty())
            .unwrap_or(".".into())
            .into()
    }

    /// Its objects, or else the document that says why it was not built. `named` is the folder that
    /// the user named.
    pub fn build(
        &self,
        inputs: &Inputs,
        named: &Path,
        reader: Reader,
    ) -> Result<Vec<Document>, Document> {
        if !inputs.renders() {
            let what = if self.tool == Tool::Helm {
                "a Helm chart"
            } else {
                "a kustomization that changes objects"
            };
            let remedy =
                "add --render, pipe in what you build yourself, or leave it out with --exclude";
            return Err(
                self.not_rendered(format!("this folder is {what}, and was not built"), remedy)
            );
        } else if self.tool == Tool::Helm
            && !inputs.render_outside
            && links_outside(folder_of(self.file), named)
        {
            let remedy = "name a folder that holds what it links to, or, if you trust it, use --render-outside";
            return Err(self.not_rendered(
                "this chart has a link that leaves the folder that was named".into(),
                remedy,
            ));
        }
        let documents = self.documents(&self.run(inputs)?, reader);
        if !documents.iter().any(Document::is_of_our_kinds) {
            let cause = "it names kinds that describe clusters, but builds none of them as it is";
            return Err(self.not_rendered(
                cause.into(),
                &format!("add the values that turn them on to {}", self.by_hand()),
            ));
        }
        Ok(documents)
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

    fn not_rendered(&self, cause: String, remedy: &str) -> Document {
        let content = Content::NotRendered {
            folder: (*self.name()).into(),
            cause: cause.into(),
            remedy: remedy.into(),
        };
        Document::new(source(self.file), content)
    }

    fn run(&self, inputs: &Inputs) -> Result<String, Document> {
        let [program, verb] = self.command();
        let mut command = Command::new(program);
        // An absolute path is taken neither for an option nor for a URL.
        command.arg(verb).arg(real(folder_of(self.file)));
        if self.tool == Tool::Kustomize && inputs.render_outside {
            command.arg("--load-restrictor=LoadRestrictionsNone");
        }
        // A build's errors quote values, which may be credentials.
        let failure = match program::run(command, inputs.timeout(), |_| {}) {
            Ok(Ended { is_success: true, stdout, .. }) => {
                return Ok(String::from_utf8_lossy_owned(stdout));
            }
            Ok(_) => format!("`{program} {verb}` failed"),
            Err(problem) => problem,
        };
        let outside =
            "; if it reads files outside its folder, and you trust it, use --render-outside";
        let outside = if inputs.render_outside { "" } else { outside };
        let remedy =
            format!("see why with {}, adding any values that it needs{outside}", self.by_hand());
        Err(self.not_rendered(format!("this folder would not build: {failure}"), &remedy))
    }

    /// Helm says which template each document is from, below the chart's name.
    fn documents(&self, built: &str, reader: Reader) -> Vec<Document> {
        let read = |file: &Path, text: &str| {
            let source =
                Source::Rendered { file: file.to_string_lossy().into(), unit: self.name() };
            if text.trim().is_empty() { Vec::new() } else { reader.read(source, text.as_bytes()) }
        };
        if self.tool == Tool::Kustomize {
            return read(self.file, built);
        }
        let templates = built.split("---\n# Source: ").filter_map(|text| text.split_once('\n'));
        let file =
            |name: &str| folder_of(self.file).join(name.split_once('/').unwrap_or_default().1);
        templates.flat_map(|(name, text)| read(&file(name), text)).collect()
    }
}
