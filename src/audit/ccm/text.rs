//! The CCMs that any text names: by an image with its tag, or by the URL of a release.

use super::broken::holds;
use super::catalog::Catalog;
use super::image::Image;
use super::install::Install;
use crate::Version;
use crate::audit::object::Location;

impl Install {
    /// `text` is that of the `file`, without comments.
    pub fn in_text(text: &str, file: &Location, catalog: &Catalog) -> Vec<Self> {
        let is_named = |text: &str| catalog.is_named_in(text);
        let mut installs = Vec::new();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| is_named(line)) {
            let words = line.split(|c: char| c.is_whitespace() || "\"'`,;=()[]<>|\\".contains(c));
            for word in words.filter(|word| is_named(word)) {
                let location = file.at(number);
                installs.extend(
                    of_url(word, &location, catalog).or_else(|| of_image(word, &location, catalog)),
                );
            }
        }
        installs
    }
}

fn of_image(word: &str, location: &Location, catalog: &Catalog) -> Option<Install> {
    let (_, tag) = word.rsplit('/').next()?.split_once(':')?;
    let image = Image::new(word);
    let is_tagged = image.version().is_some()
        || tag == "latest"
        || tag.contains(['$', '{'])
        || tag.contains("sha256");
    let entry = catalog
        .entry_of(&image)
        .filter(|_| is_tagged && word.contains('/') && !word.contains("://"))?;
    let mut install = Install::of_entry(entry, image.written_version(), "", "", location.clone());
    install.ccm.image = Some(word.into());
    install.breakage = entry.breakage(|broken| broken.has_image(&image));
    Some(install)
}

fn of_url(word: &str, location: &Location, catalog: &Catalog) -> Option<Install> {
    let (entry, url, rest) = catalog.ccms.iter().find_map(|entry| {
        let url = entry.url.as_ref()?;
        let (_, rest) = word.split_once(&url.repository)?;
        (rest.starts_with('/') && rest.contains(&url.file)).then_some((entry, url, rest))
    })?;
    // A folder or a file that is named for a version outweighs the ref before it.
    let names =
        rest.rsplit('/').map(|name| name.trim_end_matches(".yaml").trim_end_matches(".yml"));
    let mut versions =
        names.filter(|name| name.contains('.')).filter_map(|name| name.parse::<Version>().ok());
    let version = versions.next().filter(|_| url.has_version);
    Some(Install {
        breakage: entry.breakage(|broken| holds(broken.urls.as_ref(), version.as_ref())),
        ..Install::of_entry(
            entry,
            version.as_ref().map(Version::as_written),
            "",
            "",
            location.clone(),
        )
    })
}
