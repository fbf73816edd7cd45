//! What a container runs.

use crate::audit::object::{Object, View};

const SCRIPT_FLAGS: [&str; 6] = ["-c", "-ec", "-ce", "-xc", "-exc", "-euc"];

/// No flag's value is longer, so a chain of references cannot grow without bound.
const LONGEST_VALUE: usize = 256;

/// The spec of a Pod, or of the pods of a Deployment, DaemonSet or StatefulSet.
pub(super) fn pod_spec(object: &Object) -> Option<View<'_>> {
    object.view().get_any(&["spec.template.spec", "spec"]).ok().flatten()
}

/// The words of a container's `command` and `args`, with those of a shell's script among them. What
/// cannot be read is a variable.
pub(crate) fn command_line(container: View) -> Vec<String> {
    let env = container.items_at("env").unwrap_or_default();
    let mut words = Vec::new();
    let mut is_script = false;
    for list in ["command", "args"] {
        let items = container.items_at(list);
        words.extend(items.is_err().then(|| "${ARGUMENTS}".into()));
        for item in items.into_iter().flatten().filter_map(|item| item.node().word()) {
            if is_script {
                let script = item.replace(['"', '\'', '\\'], "").replace(';', " ");
                words.extend(
                    script.split_whitespace().map(|word| expand(word, &env).replace('$', "${")),
                );
            } else {
                words.push(expand(&item, &env));
            }
            is_script = SCRIPT_FLAGS.contains(&&*item);
        }
    }
    words
}

/// `$(NAME)` is taken from a literal `env`, and is otherwise a variable.
fn expand(word: &str, env: &[View]) -> String {
    let mut runs = word.split("$(");
    let first = runs.next().unwrap_or_default().to_owned();
    runs.fold(first, |expanded, run| {
        let (name, rest) = run.split_once(')').unwrap_or((run, ""));
        let variable = env.iter().rfind(|variable| variable.written_at("name") == Ok(name));
        let value = variable.and_then(|variable| variable.get("value").ok()??.written().ok());
        expanded + value.filter(|value| value.len() <= LONGEST_VALUE).unwrap_or("${ENV}") + rest
    })
}

/// The names of the programs that a command line may start: its first word, and in a script what
/// follows `exec` or stands before a flag.
pub(super) fn programs(words: &[String]) -> impl Iterator<Item = &str> {
    let is_program = |&(place, word): &(usize, &String)| {
        let before = place.checked_sub(1).map(|before| words[before].as_str());
        let is_value =
            before.is_some_and(|before| before.starts_with("--") && !before.contains('='));
        let has_flags = words.get(place + 1).is_some_and(|next| next.starts_with("--"));
        let is_path = word.starts_with('/');
        !word.contains('=')
            && !is_value
            && (before.is_none_or(|before| before == "exec" || SCRIPT_FLAGS.contains(&before))
                || is_path && has_flags)
    };
    words.iter().enumerate().filter(is_program).filter_map(|(_, word)| word.rsplit('/').next())
}
