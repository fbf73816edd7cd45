//! What a CCM's pod spec and flags say of how it runs.

use super::scheduling::Placement;
use crate::audit::flags::options;
use crate::audit::object::View;
use crate::tree::has_variable;

/// The names of the controller that initializes Nodes.
const NODE_CONTROLLER: [&str; 3] = ["cloud-node", "cloud-node-controller", "node"];

#[derive(Clone, Debug)]
pub(super) struct Pod {
    /// `None` if no scheduler has a say in where it runs, or if that is not known.
    pub placement: Option<Placement>,
    pub uses_cluster_dns: bool,
    /// `None` if it turns on a variable.
    pub has_default_name: Option<bool>,
    pub migrates_leadership: bool,
    pub has_kubeconfig: bool,
    pub runs_node_controller: bool,
    pub is_for_windows: bool,
}

pub(super) fn option<'w>(words: &'w [String], name: &str) -> Option<&'w str> {
    Some(options(words).filter(|option| option.name == name).last()?.value)
}

impl Pod {
    pub fn read(spec: View, words: &[String], is_static: bool) -> Self {
        let has_hidden_flags =
            words.iter().any(|word| word.split('=').next().is_some_and(has_variable));
        let is_placed = is_static || spec.written_at("nodeName") != Ok("");
        Self {
            placement: (!is_placed).then(|| Placement::read(spec)),
            uses_cluster_dns: match spec.written_at("dnsPolicy") {
                Ok("" | "ClusterFirst") => spec.flag_at("hostNetwork") == Ok(false),
                policy => policy == Ok("ClusterFirstWithHostNet"),
            },
            has_default_name: match option(words, "cluster-name") {
                Some(name) => (!has_variable(name)).then_some(name == "kubernetes"),
                None => (!has_hidden_flags).then_some(true),
            },
            migrates_leadership: option(words, "enable-leader-migration")
                .is_some_and(|on| on != "false"),
            has_kubeconfig: option(words, "kubeconfig").is_some_and(|path| !path.is_empty()),
            runs_node_controller: runs_node_controller(words),
            is_for_windows: spec.written_at("nodeSelector[kubernetes.io/os]") == Ok("windows"),
        }
    }
}

/// `--controllers` may be given many times. The first item that names a controller decides.
fn runs_node_controller(words: &[String]) -> bool {
    let lists = options(words).filter(|option| option.name == "controllers");
    let items: Vec<_> = lists.flat_map(|list| list.value.split(',')).collect();
    match items.iter().find(|item| NODE_CONTROLLER.contains(&item.trim_start_matches('-'))) {
        Some(item) => !item.starts_with('-'),
        None => items.is_empty() || items.iter().any(|item| *item == "*" || has_variable(item)),
    }
}
