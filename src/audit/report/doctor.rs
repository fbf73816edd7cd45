//! A report on clusters that run.

use indexmap::IndexMap;

use super::audit::faults_among;
use super::report::Report;
use super::row::Assessed;
use crate::audit::manifest::{Content, Document};
use crate::audit::options::Options;
use crate::audit::sources::running::{Examined, examine};
use crate::{Fault, FaultKind, Location, Source};

/// Judges running clusters, from what [`Reader::Running`](crate::audit::manifest::Reader::Running) has
/// read. All files are one cluster, and each context is another. The likeliest cause comes first.
pub fn doctor(documents: &[Document], options: &Options) -> Report {
    let mut report = Report {
        shows_health: true,
        errors: faults_among(documents),
        ..Report::new(documents, options, None)
    };
    let mut clusters = IndexMap::<_, Vec<_>>::new();
    for Document { location, content } in documents {
        let server = matches!(location.source, Source::Context(_)).then_some(&location.source);
        let items = clusters.entry(server).or_default();
        if let Content::Running(item) = content {
            report.skipped += usize::from(!item.plays_a_part());
            items.push((location, &**item));
        }
    }
    if clusters.is_empty() {
        clusters.insert(None, Vec::new());
    }
    for (server, items) in &clusters {
        let clock = server.and(options.now).and_then(|now| now.try_into().ok());
        let Some(Examined { cluster, assessment, unchecked, shows_health }) =
            examine(options.cluster_api_rules(), items, options.target_version(), clock)
        else {
            let problem = "there is neither a Node nor a pod of the control plane to judge";
            let location = Location::from(server.cloned().unwrap_or_default());
            let is_explained = report
                .errors
                .iter()
                .any(|error| server.is_none_or(|server| error.location.source == *server));
            report.errors.extend(
                (!is_explained).then(|| location.error(Fault::new(FaultKind::Missing, problem))),
            );
            continue;
        };
        let Assessed { row, findings, errors, .. } =
            Assessed::of_components(&cluster, assessment, Some(unchecked));
        report.shows_health &= shows_health;
        report.clusters.push(row);
        report.findings.extend(findings);
        report.errors.extend(errors);
    }
    report.list_ccms([]);
    report.heed_comments(documents);
    report
}
