//! The paths that `--exclude` and `--ignore` name.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::files::tidy;

/// Patterns as in a `.gitignore`, in which `./` is the start of the path.
pub struct Globs {
    patterns: Gitignore,
    current_folder: PathBuf,
}

impl Globs {
    pub fn new(globs: &[impl AsRef<str>]) -> Result<Self, ignore::Error> {
        let mut builder = GitignoreBuilder::new("");
        for glob in globs.iter().map(AsRef::as_ref) {
            builder.add_line(
                None,
                glob.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(glob),
            )?;
        }
        Ok(Self {
            patterns: builder.build()?,
            current_folder: std::env::current_dir().unwrap_or_default(),
        })
    }

    /// A pattern may be meant from the named `folder`, or from where the command runs.
    pub fn hold(&self, folder: &Path, path: &Path, is_folder: bool) -> bool {
        let matches = |path: &Path| self.patterns.matched(tidy(path), is_folder).is_ignore();
        let starts = [folder, &self.current_folder, Path::new("")];
        !self.patterns.is_empty()
            && starts.iter().any(|start| path.strip_prefix(start).is_ok_and(matches))
    }

    /// The same for a file, or for any folder that it is in.
    pub fn cover(&self, folder: &Path, file: &Path) -> bool {
        file.ancestors().any(|path| self.hold(folder, path, path != file))
    }
}
