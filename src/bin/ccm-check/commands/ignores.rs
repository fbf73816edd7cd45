//! `--ignore`, by name and by path.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use ccm_gates::Location;
use ccm_gates::audit::{Ignore, Options, Report};

use crate::Failure;
use crate::args::CheckArgs;
use crate::input::Globs;
use crate::output::text::join;

pub struct Ignores<'a> {
    args: &'a CheckArgs,
    /// By the text that each was given as.
    paths: HashMap<&'a str, Globs>,
}

impl<'a> Ignores<'a> {
    /// Refuses one that could match nothing.
    pub fn new(args: &'a CheckArgs, options: &Options) -> Result<Self, Failure> {
        let mut paths = HashMap::new();
        for Ignore { code, name } in &args.ignores {
            let tables = [options.kkp_rules().table(), options.cluster_api_rules().table()];
            let known: BTreeSet<_> =
                tables.iter().flat_map(|table| table.findings()).map(|kind| &kind.code).collect();
            if !known.contains(code) {
                let known = join(known, ", ");
                return Err(Failure::new(format!(
                    "--ignore {code} can match nothing: unknown code; known: {known}"
                )));
            }
            if let Some(path) = name.as_deref().filter(|name| name.starts_with("./")) {
                let globs = Globs::new(&[path])
                    .map_err(|error| Failure::new(format!("--ignore: {error}")))?;
                paths.insert(path, globs);
            }
        }
        Ok(Self { args, paths })
    }

    pub fn apply(&self, report: &mut Report) {
        report.ignore_by(&self.args.ignores, |ignore, found| {
            let Some(globs) = ignore.name.as_deref().and_then(|name| self.paths.get(name)) else {
                return ignore.matches(found);
            };
            ignore.code == found.finding.code
                && found.locations().all(|place| self.covers(globs, place))
        });
    }

    fn covers(&self, globs: &Globs, place: &Location) -> bool {
        let named = &self.args.inputs.paths;
        place
            .source
            .file()
            .is_some_and(|file| named.iter().any(|folder| globs.cover(folder, Path::new(file))))
    }
}
