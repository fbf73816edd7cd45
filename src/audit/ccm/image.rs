//! The name of a container image.

use crate::Version;

/// An image's path and tag. A variable in either is a `$`.
pub(crate) struct Image {
    pub path: String,
    pub tag: String,
}

impl Image {
    pub fn new(written: &str) -> Self {
        // A variable's default may hold a colon or a slash.
        let mut runs = written.split("${");
        let first = runs.next().unwrap_or_default().to_owned();
        let plain =
            runs.fold(first, |plain, run| plain + "$" + run.rsplit('}').next().unwrap_or_default());

        let (name, digest) = plain.split_once('@').unwrap_or((&plain, ""));
        let untagged = if digest.is_empty() { "latest" } else { "" };
        let (path, tag) =
            name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((name, untagged));
        Self { path: path.into(), tag: tag.into() }
    }

    /// Whether its path ends in these whole segments.
    pub fn is(&self, segments: &str) -> bool {
        self.path.strip_suffix(segments).is_some_and(|host| host.is_empty() || host.ends_with('/'))
    }

    /// Its tag without a `v`, if that is a version.
    pub fn written_version(&self) -> Option<String> {
        self.version().map(|_| self.tag.trim_start_matches('v').into())
    }

    /// A tag has no `+`, so builds write `_` or `-` in its place.
    pub fn version(&self) -> Option<Version> {
        self.tag.replacen('_', "+", 1).parse().ok().filter(|_| self.tag.contains('.'))
    }
}
