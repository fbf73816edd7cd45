//! A folder of dumps from a running cluster, with the logs of its CCMs.

use ccm_gates::Location;
use ccm_gates::cluster_api::Rules;
use ccm_gates::manifest::{
    Document, LOG_TAIL, Reader, Treatment, is_cluster_dump, is_manifest, read_log,
};
use rayon::prelude::*;

use super::files::{read, read_end, read_start, source};
use super::folder::FoundFile;

/// Enough to tell a dump by.
const SNIFFED_BYTES: usize = 4096;

pub fn documents(files: &[FoundFile], rules: &Rules) -> Vec<Document> {
    let (manifests, others): (Vec<_>, Vec<_>) =
        files.par_iter().partition(|file| holds_objects(file));
    let read_objects = |file: &FoundFile| match read(&file.path) {
        Ok(bytes) => Reader::Running(rules).read_found(
            source(&file.path),
            &bytes,
            Treatment { parses: true, searches: false },
        ),
        Err(fault) => vec![Document::unreadable(source(&file.path), fault)],
    };
    let mut documents: Vec<_> = manifests.into_par_iter().flat_map_iter(read_objects).collect();

    let pods: Vec<_> =
        documents.iter().filter_map(|document| document.running()?.ccm_pod()).collect();
    let log_of = |file: &FoundFile| {
        let path = file.path.to_string_lossy();
        let pod = pods.iter().filter(|pod| path.contains(**pod)).max_by_key(|pod| pod.len())?;
        Some(match read_end(&file.path, LOG_TAIL) {
            Ok(bytes) => {
                let mut start = Location::from(source(&file.path));
                start.line = (bytes.len() < LOG_TAIL).then_some(1);
                read_log(start, Some(pod), &bytes, rules)
            }
            Err(fault) => Document::unread(source(&file.path), None, fault.message),
        })
    };
    let logs: Vec<_> = others.into_iter().filter_map(log_of).collect();
    documents.extend(logs);
    documents
}

fn holds_objects(file: &FoundFile) -> bool {
    is_manifest(&file.path.to_string_lossy())
        || read_start(&file.path, SNIFFED_BYTES).is_ok_and(|start| is_cluster_dump(&start))
}
