//! What a Helm chart says of itself.

use crate::Fault;
use crate::audit::object::Object;
use crate::tree;

/// A `Chart.yaml`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Chart {
    /// Whether it is a library, which is built only through the charts that use it.
    pub is_library: bool,
    /// The charts that it depends on.
    pub dependencies: Vec<Dependency>,
}

/// A chart that another depends on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dependency {
    /// Its name.
    pub name: String,
    /// Its folder, relative to the chart's, if its repository is a `file://` one.
    pub folder: Option<String>,
    /// The line that names it.
    pub line: Option<usize>,
}

impl Chart {
    /// The name of its file.
    pub const FILE_NAME: &str = "Chart.yaml";

    /// Reads one.
    ///
    /// # Errors
    /// If it is not one YAML document, or its dependencies cannot be read.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let object = Object::default().with_root(tree::parse_one(bytes)?);
        let dependencies = object.view().items_at("dependencies").and_then(|entries| {
            let read = |entry: crate::audit::object::View| {
                Ok(Dependency {
                    name: entry.written_at("name")?.into(),
                    folder: entry
                        .written_at("repository")?
                        .strip_prefix("file://")
                        .map(String::from),
                    line: Some(entry.node().line as usize),
                })
            };
            entries.into_iter().map(read).collect()
        });
        Ok(Self {
            is_library: object.view().written_at("type") == Ok("library"),
            dependencies: dependencies.map_err(|why| Fault::invalid(why.reason()))?,
        })
    }
}
