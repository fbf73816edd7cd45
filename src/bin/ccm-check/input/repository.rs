//! A folder as it is committed: manifests, other texts, and the units that must be built.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use ccm_gates::Source;
use ccm_gates::audit::Options;
use ccm_gates::manifest::{Document, Reader, Treatment, names_our_group};
use rayon::prelude::*;

use super::charts::{ChartFolders, TopChart, is_chart, is_package};
use super::files::{self, folder_of, source, tidy};
use super::folder::FoundFile;
use super::globs::Globs;
use super::kustomizations::{Kustomizations, is_kustomization};
use super::units::{Tool, Unit};
use crate::args::Inputs;

pub struct Repository<'a> {
    /// The folder that the user named.
    pub folder: &'a Path,
    pub inputs: &'a Inputs,
    pub exclusions: &'a Globs,
    pub options: &'a Options,
}

/// A file, and what was read from it.
struct ReadFile {
    file: FoundFile,
    treatment: Treatment,
    documents: Vec<Document>,
    /// Whether it names one of our API groups, if all of it was read.
    is_ours: Option<bool>,
}

impl Repository<'_> {
    pub fn documents(&self, files: Vec<FoundFile>) -> Vec<Document> {
        let kustomizations = Kustomizations::read(&files, self.options.cluster_api_rules());
        let charts = ChartFolders::among(files.iter().map(|file| file.path.as_path()));
        let planned = self.plan(files, &kustomizations, &charts);
        let mut files: Vec<_> = planned
            .into_par_iter()
            .map(|(file, treatment)| self.read(file, treatment, None))
            .collect();

        let mut more: Vec<_> = kustomizations.unread().collect();
        more.extend(self.settle_kustomizations(&kustomizations, &mut files));
        more.extend(self.settle_charts(&charts, &mut files));
        files.into_iter().flat_map(|file| file.documents).chain(more).collect()
    }

    /// What a kustomization lists is read wherever it is, and whatever it is called. Its patches and a
    /// chart's templates are only searched.
    fn plan(
        &self,
        mut files: Vec<FoundFile>,
        kustomizations: &Kustomizations,
        charts: &ChartFolders,
    ) -> Vec<(FoundFile, Treatment)> {
        let layers = || kustomizations.layers.iter();
        let listed: HashSet<_> =
            layers().flat_map(|layer| &layer.resources).map(|file| &file.real).collect();
        let patches: HashSet<_> =
            layers().flat_map(|layer| &layer.patches).map(|file| &file.real).collect();
        if !kustomizations.layers.is_empty() {
            let mut known: HashSet<_> = files.iter().map(|file| file.real.clone()).collect();
            let drawn_on = layers().flat_map(|layer| {
                layer.resources.iter().chain(&layer.patches).chain([&layer.file])
            });
            let is_excluded = |file: &FoundFile| self.exclusions.cover(self.folder, &file.path);
            files.extend(
                drawn_on
                    .filter(|file| {
                        !known.contains(&file.real)
                            && !is_excluded(file)
                            && known.insert(file.real.clone())
                    })
                    .cloned(),
            );
        }

        let plan = |file: FoundFile| {
            let below = file.path.strip_prefix(self.folder).unwrap_or(&file.path);
            let mut treatment = Treatment::of_path(&below.to_string_lossy(), self.options);
            let is_fragment =
                patches.contains(&file.real) || charts.with_template(&file.path).is_some();
            treatment.parses = listed.contains(&file.real)
                || !is_fragment && (treatment.parses || is_kustomization(&file.path));
            (file, treatment)
        };
        files.into_par_iter().map(plan).collect()
    }

    /// `unit` is the kustomization that would change it, had that been built.
    fn read(&self, file: FoundFile, treatment: Treatment, unit: Option<&Unit>) -> ReadFile {
        let source = match unit {
            Some(unit) => {
                Source::Unbuilt { file: file.path.to_string_lossy().into(), unit: unit.name() }
            }
            None => source(&file.path),
        };
        let bytes = match treatment {
            Treatment { parses: true, .. } => files::read(&file.path),
            Treatment { searches: true, .. } => {
                files::read_start(&file.path, Treatment::MAX_SEARCHED_BYTES + 1)
            }
            _ => Ok(Vec::new()),
        };
        let is_whole = |bytes: &&Vec<u8>| {
            treatment.parses || treatment.searches && bytes.len() <= Treatment::MAX_SEARCHED_BYTES
        };
        let is_ours = bytes
            .as_ref()
            .ok()
            .filter(is_whole)
            .map(|bytes| names_our_group(&encoding_rs::UTF_8.decode(bytes).0));
        let documents = match bytes {
            Ok(bytes) => Reader::ManifestsFor(self.options).read_found(source, &bytes, treatment),
            Err(fault) if treatment.parses => vec![Document::unreadable(source, fault)],
            Err(fault) => vec![Document::unread(source, None, fault.message)],
        };
        ReadFile { file, treatment, documents, is_ours }
    }

    fn build(&self, unit: &Unit) -> Result<Vec<Document>, Document> {
        unit.build(self.inputs, self.folder, Reader::ManifestsFor(self.options))
    }

    /// Gives what each unit comes to. A file's objects are judged as built if any unit that uses it
    /// was, and else as what a build would still change.
    fn settle_kustomizations(
        &self,
        kustomizations: &Kustomizations,
        files: &mut [ReadFile],
    ) -> Vec<Document> {
        if kustomizations.layers.is_empty() {
            return Vec::new();
        }
        let places: HashMap<_, _> =
            files.iter().map(|read| read.file.real.clone()).zip(0..).collect();
        let is_ours = |file: &FoundFile| {
            places.get(&file.real).is_some_and(|&place: &usize| files[place].is_ours != Some(false))
        };
        let unit_at = |place: usize| Unit {
            tool: Tool::Kustomize,
            file: &kustomizations.layers[place].file.path,
        };
        let units = kustomizations.units(self.inputs.renders(), is_ours);
        let mut builds: Vec<_> =
            units.into_par_iter().map(|place| (place, self.build(&unit_at(place)))).collect();
        builds.sort_by_key(|(_, build)| build.is_err());

        let mut documents = Vec::new();
        let mut seen_layers = HashSet::new();
        let mut settled = HashSet::new();
        for (place, build) in builds {
            let layers = kustomizations.newly_below(place, &mut seen_layers).into_iter();
            let used = layers.flat_map(|layer| {
                layer.resources.iter().chain(&layer.patches).chain([&layer.file])
            });
            for &index in used
                .filter_map(|file| places.get(&file.real))
                .filter(|&&index| settled.insert(index))
            {
                let read = &mut files[index];
                if build.is_ok() {
                    read.documents.clear();
                } else if read.is_ours == Some(true) {
                    *read = self.read(read.file.clone(), read.treatment, Some(&unit_at(place)));
                }
            }
            documents.extend(build.unwrap_or_else(|not_rendered| vec![not_rendered]));
        }
        documents
    }

    /// Gives what each chart comes to. The files that one was built from are not searched again.
    fn settle_charts(&self, folders: &ChartFolders, files: &mut [ReadFile]) -> Vec<Document> {
        let paths = files.iter().map(|read| read.file.path.as_path());
        let tops: Vec<_> =
            paths.filter(|path| is_chart(path) && folders.with_template(path).is_none()).collect();
        if tops.is_empty() {
            return Vec::new();
        }
        let harmless =
            files.iter().filter(|read| read.is_ours == Some(false) && !is_package(&read.file.path));
        let harmless: HashSet<_> = harmless.map(|read| tidy(&read.file.path)).collect();
        let settle = |file| {
            let chart = TopChart::read(file);
            let bears_on_us = chart.bears_on_us(|path| harmless.contains(&tidy(path)));
            let build = bears_on_us.then(|| self.build(&Unit { tool: Tool::Helm, file }));
            (folder_of(chart.file).to_owned(), chart.absent_dependencies(), build)
        };
        let charts: Vec<_> = tops.into_par_iter().map(settle).collect();

        let mut documents = Vec::new();
        let mut built = HashSet::new();
        for (folder, absent, build) in charts {
            built.extend(matches!(build, Some(Ok(_))).then_some(folder));
            documents.extend(absent);
            documents.extend(
                build
                    .into_iter()
                    .flat_map(|build| build.unwrap_or_else(|not_rendered| vec![not_rendered])),
            );
        }
        for ReadFile { file, documents, .. } in files.iter_mut().filter(|_| !built.is_empty()) {
            let default_values_of =
                file.path.ends_with("values.yaml").then(|| folder_of(&file.path));
            if folders
                .with_template(&file.path)
                .or(default_values_of)
                .is_some_and(|chart| built.contains(chart))
            {
                documents.clear();
            }
        }
        documents
    }
}
