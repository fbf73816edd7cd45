//! The Helm charts in a folder: which bear on clusters, and what of them is not here.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use ccm_gates::manifest::{Chart, Document, names_our_group};
use flate2::read::GzDecoder;
use walkdir::WalkDir;

use super::files::{folder_of, read, real, source};

/// What Helm builds from, beside `Chart.yaml`. These are not objects as they stand.
const TEMPLATE_FOLDERS: [&str; 3] = ["templates", "charts", "files"];

/// What all the packaged dependencies of one chart may come to.
const MAX_UNPACKED_BYTES: u64 = 64 << 20;
const MAX_PACKAGE_DEPTH: usize = 8;

/// The folders of the charts among some files.
pub struct ChartFolders(HashSet<PathBuf>);

impl ChartFolders {
    pub fn among<'a>(files: impl Iterator<Item = &'a Path>) -> Self {
        Self(files.filter(|file| is_chart(file)).map(|file| folder_of(file).into()).collect())
    }

    /// The outermost chart that has the file among its templates or its dependencies.
    pub fn with_template<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        let is_template_folder = |path: &&Path| {
            TEMPLATE_FOLDERS.iter().any(|name| path.ends_with(name))
                && self.0.contains(folder_of(path))
        };
        let ancestors = if self.0.is_empty() { Path::new("") } else { file }.ancestors();
        ancestors.filter(is_template_folder).last().map(folder_of)
    }
}

pub fn is_chart(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name == Chart::FILE_NAME)
}

/// A chart that is no other's dependency.
pub struct TopChart<'a> {
    pub file: &'a Path,
    /// `None` if it cannot be read.
    chart: Option<Chart>,
}

impl<'a> TopChart<'a> {
    pub fn read(file: &'a Path) -> Self {
        Self { file, chart: read(file).and_then(|bytes| Chart::read(&bytes)).ok() }
    }

    /// Whether anything in it names one of our groups, or cannot be read. `is_known_harmless` spares
    /// a second look at the files that were read already.
    pub fn bears_on_us(&self, is_known_harmless: impl Fn(&Path) -> bool) -> bool {
        if self.chart.as_ref().is_some_and(|chart| chart.is_library) {
            return false;
        }
        let own = Path::new(".").join(folder_of(self.file));
        let local = self
            .chart
            .iter()
            .flat_map(|chart| &chart.dependencies)
            .filter_map(|dependency| dependency.folder.as_ref());
        let folders: Vec<_> = local
            .map(|folder| own.join(folder))
            .filter(|folder| folder.is_dir())
            .chain([own.clone()])
            .collect();

        let mut room = MAX_UNPACKED_BYTES;
        let mut visited = HashSet::new();
        let mut is_new = |entry: &walkdir::DirEntry| {
            !entry.path_is_symlink() || visited.insert(real(entry.path()))
        };
        folders.iter().any(|folder| {
            let entries = WalkDir::new(folder).follow_links(true).into_iter();
            entries.filter_entry(|entry| entry.file_name() != ".git" && is_new(entry)).any(
                |entry| match entry {
                    Ok(entry) if entry.file_type().is_dir() || is_known_harmless(entry.path()) => {
                        false
                    }
                    Ok(entry) if entry.file_type().is_file() => read(entry.path())
                        .map_or(true, |bytes| file_bears_on_us(entry.path(), &bytes, &mut room, 0)),
                    _ => true,
                },
            )
        })
    }

    /// One for each dependency that is neither unpacked nor packaged in it.
    pub fn absent_dependencies(&self) -> Vec<Document> {
        let Some(chart) = self.chart.as_ref().filter(|chart| !chart.dependencies.is_empty()) else {
            return Vec::new();
        };
        let folder = folder_of(self.file);
        let vendored = std::fs::read_dir(folder.join("charts")).into_iter().flatten().flatten();
        let vendored: Vec<_> =
            vendored.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        let absent = chart.dependencies.iter().filter(|dependency| {
            let is_it = |entry: &String| {
                entry
                    .strip_prefix(&dependency.name)
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with(".tgz"))
            };
            !vendored.iter().any(is_it)
                && !dependency.folder.as_ref().is_some_and(|own| folder.join(own).is_dir())
        });
        let reason = |name| format!("the chart's dependency `{name}` is not in its charts folder");
        absent
            .map(|dependency| {
                Document::unread(source(self.file), dependency.line, reason(&dependency.name))
            })
            .collect()
    }
}

pub fn is_package(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "tgz")
}

/// A README may show our kinds, but builds none.
fn file_bears_on_us(path: &Path, bytes: &[u8], room: &mut u64, depth: usize) -> bool {
    if is_package(path) {
        return depth >= MAX_PACKAGE_DEPTH
            || package_bears_on_us(bytes, room, depth).unwrap_or(true);
    }
    path.extension().is_none_or(|extension| extension != "md")
        && names_our_group(&encoding_rs::UTF_8.decode(bytes).0)
}

fn package_bears_on_us(bytes: &[u8], room: &mut u64, depth: usize) -> std::io::Result<bool> {
    let mut unpacked = Vec::new();
    *room -= GzDecoder::new(bytes).take(*room).read_to_end(&mut unpacked)? as u64;
    for entry in tar::Archive::new(&unpacked[..]).entries()? {
        let mut entry = entry?;
        let mut contents = Vec::new();
        entry.read_to_end(&mut contents)?;
        if file_bears_on_us(&entry.path()?, &contents, room, depth + 1) {
            return Ok(true);
        }
    }
    Ok(*room == 0)
}

/// Whether the chart is, or has, a link that leads out of the folder that was `named`.
pub fn links_outside(chart: &Path, named: &Path) -> bool {
    let named = real(named);
    let mut visited = HashSet::new();
    let mut pending = vec![real(chart)];
    while let Some(path) = pending.pop() {
        if !path.starts_with(&named) {
            return true;
        } else if visited.insert(path.clone()) {
            let links =
                WalkDir::new(path).into_iter().flatten().filter(|entry| entry.path_is_symlink());
            pending.extend(links.map(|link| real(link.path())));
        }
    }
    false
}
