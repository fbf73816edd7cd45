//! Commands for a KKP Cluster, to be pasted into a shell.

use ccm_gates::audit::Subject;
use ccm_gates::kkp::GROUP;

use super::text::shell_word;

pub fn patch(cluster: &Subject, patch: &str) -> String {
    command("patch", cluster, &format!("--type merge -p {}", shell_word(patch)))
}

pub fn wait(cluster: &Subject, path: &str, value: &str) -> String {
    let condition = format!("jsonpath={{.{path}}}={value}");
    command("wait", cluster, &format!("--timeout 1h --for {}", shell_word(&condition)))
}

fn command(verb: &str, Subject { name, location, .. }: &Subject, options: &str) -> String {
    // On its own, such a name would be taken for an option.
    let separator = if name.starts_with('-') { '/' } else { ' ' };
    let context =
        location.source.context().map(|context| format!(" --context {}", shell_word(context)));
    format!(
        "kubectl {verb} clusters.{GROUP}{separator}{} {options}{}",
        shell_word(name),
        context.unwrap_or_default()
    )
}
