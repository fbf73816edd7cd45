//! The kustomizations in a folder, and what each draws on.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ccm_gates::cluster_api::Rules;
use ccm_gates::manifest::{Aim, Document, Kustomization};
use rayon::prelude::*;

use super::files::{folder_of, read, real, source, tidy};
use super::folder::FoundFile;

pub fn is_kustomization(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| Kustomization::FILE_NAMES.iter().any(|known| name == *known))
}

/// A kustomization, with its paths looked up.
pub struct Layer {
    pub file: FoundFile,
    /// False for one outside the folder, which another draws on.
    is_found: bool,
    kustomization: Kustomization,
    /// The places of the kustomizations that it draws on.
    bases: Vec<usize>,
    pub resources: Vec<FoundFile>,
    pub patches: Vec<FoundFile>,
    /// How many of its resources are remote, or missing.
    absent: usize,
}

pub struct Kustomizations {
    pub layers: Vec<Layer>,
}

impl Kustomizations {
    /// Those among the `files`, then those outside that they draw on.
    pub fn read(files: &[FoundFile], rules: &Rules) -> Self {
        let found: Vec<_> = files.iter().filter(|file| is_kustomization(&file.path)).collect();
        if found.is_empty() {
            return Self { layers: Vec::new() };
        }
        let known: HashSet<_> = files.iter().map(|file| file.real.as_path()).collect();
        let mut layers: Vec<_> = found
            .into_par_iter()
            .map(|file| Layer::read(file.clone(), true, files, rules))
            .collect();
        let mut by_folder: HashMap<PathBuf, usize> =
            (layers.iter().map(|layer| folder_of(&layer.file.real).into())).zip(0..).collect();

        let mut place = 0;
        while let Some(layer) = layers.get_mut(place) {
            let own = layer.file.clone();
            let look_up = |written: &String| {
                let guess = tidy(&folder_of(&own.real).join(written));
                let is_known = known.contains(&*guess) || by_folder.contains_key(&guess);
                let real = if is_known { guess } else { real(&folder_of(&own.real).join(written)) };
                FoundFile { path: tidy(&folder_of(&own.path).join(written)), real }
            };
            let is_file = |file: &FoundFile| known.contains(&*file.real) || file.real.is_file();
            layer.patches =
                layer.kustomization.patches.iter().map(look_up).filter(is_file).collect();
            let (listed, folders): (Vec<_>, Vec<_>) =
                layer.kustomization.resources.iter().map(look_up).partition(is_file);
            layer.resources.extend(listed);

            for folder in folders {
                if !by_folder.contains_key(&folder.real)
                    && let Some(file) = kustomization_in(&folder)
                {
                    by_folder.insert(folder.real.clone(), layers.len());
                    layers.push(Layer::read(file, false, &[], rules));
                }
                match by_folder.get(&folder.real) {
                    Some(&base) => layers[place].bases.push(base),
                    None => layers[place].absent += 1,
                }
            }
            place += 1;
        }
        Self { layers }
    }

    /// One for each that draws on something which is not here.
    pub fn unread(&self) -> impl Iterator<Item = Document> {
        let reason = "it draws on a remote base, or on a path that is missing";
        let partial = self.layers.iter().filter(|layer| layer.absent > 0);
        partial.map(move |layer| Document::unread(source(&layer.file.path), None, reason))
    }

    /// The places of those that must be built to be known: the top-level ones if they are `to_be_built`,
    /// and else each that changes objects itself. `is_ours` tells whether a file names one of our groups.
    pub fn units(&self, is_to_be_built: bool, is_ours: impl Fn(&FoundFile) -> bool) -> Vec<usize> {
        let has_absent_base = self.drawing_on(|layer| layer.absent > 0);
        let is_aimed_at_us = |place: usize, layer: &Layer| match layer.kustomization.aim {
            Aim::AtOurKinds => true,
            // Where all that it could patch is in sight, the files tell whose Cluster is meant.
            Aim::Perhaps => has_absent_base[place],
            Aim::Elsewhere => false,
        };
        let seeds = self.layers.iter().enumerate().map(|(place, layer)| {
            is_aimed_at_us(place, layer)
                || layer.resources.iter().chain(&layer.patches).any(&is_ours)
        });
        let bears_on_us = self.spread_upwards(seeds.collect());
        // One that was found speaks for itself, unless all is to be built from the top.
        let is_changed_below = self.drawing_on(|layer| {
            let Kustomization { changes_objects, is_component, .. } = layer.kustomization;
            changes_objects && (is_to_be_built || !layer.is_found || is_component)
        });
        let used: HashSet<_> = self.layers.iter().flat_map(|layer| &layer.bases).collect();

        let is_unit = |&place: &usize| {
            let Layer { is_found, kustomization, .. } = &self.layers[place];
            let is_left_to_another =
                kustomization.is_component || is_to_be_built && used.contains(&place);
            *is_found
                && !is_left_to_another
                && bears_on_us[place]
                && (kustomization.changes_objects || is_changed_below[place])
        };
        (0..self.layers.len()).filter(is_unit).collect()
    }

    /// The layers below this one, and itself, that are not yet among those `seen`.
    pub fn newly_below(&self, place: usize, seen: &mut HashSet<usize>) -> Vec<&Layer> {
        let mut below = Vec::new();
        let mut pending = vec![place];
        while let Some(place) = pending.pop() {
            if seen.insert(place) {
                below.push(&self.layers[place]);
                pending.extend(&self.layers[place].bases);
            }
        }
        below
    }

    /// For each layer, whether it or one below it passes the test.
    fn drawing_on(&self, test: impl Fn(&Layer) -> bool) -> Vec<bool> {
        self.spread_upwards(self.layers.iter().map(test).collect())
    }

    fn spread_upwards(&self, mut marks: Vec<bool>) -> Vec<bool> {
        let mut users = vec![Vec::new(); self.layers.len()];
        for (place, layer) in self.layers.iter().enumerate() {
            layer.bases.iter().for_each(|&base| users[base].push(place));
        }
        let mut pending: Vec<_> = (0..marks.len()).filter(|&place| marks[place]).collect();
        while let Some(place) = pending.pop() {
            pending.extend(
                users[place].iter().filter(|&&user| !std::mem::replace(&mut marks[user], true)),
            );
        }
        marks
    }
}

impl Layer {
    /// One that cannot be read could change any of the `files` below it.
    fn read(file: FoundFile, is_found: bool, files: &[FoundFile], rules: &Rules) -> Self {
        let parsed = read(&file.path).and_then(|bytes| Kustomization::read(&bytes, rules));
        let mut resources = Vec::new();
        let kustomization = parsed.unwrap_or_else(|_| {
            resources.extend(
                files.iter().filter(|other| other.path.starts_with(folder_of(&file.path))).cloned(),
            );
            resources
                .retain(|other| ccm_gates::manifest::is_manifest(&other.path.to_string_lossy()));
            let mut unknown = Kustomization::default();
            unknown.changes_objects = true;
            unknown
        });
        Self {
            file,
            is_found,
            kustomization,
            bases: Vec::new(),
            resources,
            patches: Vec::new(),
            absent: 0,
        }
    }
}

fn kustomization_in(folder: &FoundFile) -> Option<FoundFile> {
    let name =
        Kustomization::FILE_NAMES.into_iter().find(|name| folder.real.join(name).is_file())?;
    Some(FoundFile { path: folder.path.join(name), real: folder.real.join(name) })
}
