//! The kustomizations in a folder, and what each draws on.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ccm_gates::manifest::Kustomization;
use indexmap::{IndexMap, IndexSet};
use walkdir::WalkDir;

use super::{bears_on_us, folder_of, read, real};

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub fn is_kustomization(path: &Path) -> bool {
    path.file_name().is_some_and(|name| KUSTOMIZATIONS.iter().any(|known| name == *known))
}

/// By the real path of their folder. Those that were found come first, each with its file; then
/// come those outside that they draw on.
pub struct Kustomizations(IndexMap<PathBuf, (Option<PathBuf>, Kustomization)>);

impl Kustomizations {
    pub fn read<'a>(found: impl Iterator<Item = &'a PathBuf>) -> Self {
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

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn all(&self) -> impl Iterator<Item = &Kustomization> {
        self.0.values().map(|(_, kustomization)| kustomization)
    }

    fn used(&self) -> HashSet<&Path> {
        self.all().flat_map(|it| &it.resources).map(Path::new).collect()
    }

    /// The fragments, which nothing uses as objects.
    pub fn patches(&self) -> HashSet<PathBuf> {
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
    /// Each is its file, and the real paths of those that its objects come from.
    pub fn units(&self, is_to_build: bool) -> Vec<(PathBuf, Vec<PathBuf>)> {
        let (used, mut bearing) = (self.used(), HashMap::new());
        let mut unit = |(folder, (file, own)): (&PathBuf, &(Option<PathBuf>, Kustomization))| {
            let is_left_to_another = own.is_component || is_to_build && used.contains(&**folder);
            let file = file.as_ref().filter(|_| !is_left_to_another)?;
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
            (needs_build && bears).then_some((file.clone(), resources))
        };
        self.0.iter().filter_map(&mut unit).collect()
    }
}
