//! The objects and files that install a chart, each as a row describes it.

use crate::Faults;
use crate::tree::Field;

#[derive(Clone, Debug)]
pub(super) struct Installer {
    /// An empty one stands for a file that has no `kind`.
    pub kinds: Vec<String>,
    /// The fields, or lists of them, that each name one chart. The other paths start there.
    pub each: Vec<String>,
    pub chart: String,
    pub version: Vec<String>,
    pub values: ValuePaths,
    pub beside: Option<Beside>,
}

#[derive(Clone, Debug)]
pub(super) struct ValuePaths {
    /// The strongest first.
    pub shown: Vec<String>,
    /// Those that refer to values which are out of sight.
    pub hidden: Vec<String>,
}

/// Where more values stand, which are stronger than the installer's own.
#[derive(Clone, Debug)]
pub(super) enum Beside {
    /// An object of this kind, which has the installer's name at this path.
    Object { kind: String, name: String, values: ValuePaths },
    /// A file in the same folder, which has them under the chart's alias or name.
    File(String),
}

impl Installer {
    pub fn read(row: Field) -> Result<Self, Faults> {
        row.only(&[
            "kinds",
            "each",
            "chart",
            "version",
            "values",
            "hiddenValues",
            "valuesObject",
            "valuesFile",
        ])?;
        let beside = match row.get("valuesObject")? {
            Some(other) => {
                other.only(&["kind", "name", "values", "hiddenValues"])?;
                Some(Beside::Object {
                    kind: other.require("kind")?.parse()?,
                    name: other.require("name")?.parse()?,
                    values: ValuePaths::read(other)?,
                })
            }
            None => row.parse_at("valuesFile")?.map(Beside::File),
        };
        Ok(Self {
            kinds: row.require("kinds")?.words()?,
            each: row.words_at("each")?,
            chart: row.require("chart")?.parse()?,
            version: row.words_at("version")?,
            values: ValuePaths::read(row)?,
            beside,
        })
    }
}

impl ValuePaths {
    fn read(row: Field) -> Result<Self, Faults> {
        Ok(Self { shown: row.words_at("values")?, hidden: row.words_at("hiddenValues")? })
    }
}
