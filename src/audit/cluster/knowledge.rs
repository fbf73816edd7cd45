//! What objects are read against, and the search of the fields that no row reads.

use super::kind::Kind;
use crate::Version;
use crate::audit::ccm::{Catalog, Install};
use crate::audit::flags::{Fatality, History, Launcher, Outline, Program, Unpacker};
use crate::audit::object::{Known, Object, Unknown, View};
use crate::tree::{Node, Value};

/// Manifests of these kinds start programs of their own, whose flags may look like a component's.
const OTHER_PROGRAMS: [&str; 4] =
    ["kind: Deployment", "kind: DaemonSet", "kind: StatefulSet", "kind: HelmChart"];

#[derive(Clone, Copy)]
pub(crate) struct Knowledge<'r> {
    pub history: &'r History,
    pub catalog: &'r Catalog,
    /// The configuration file of an RKE2 node.
    pub(super) rke2: &'r Kind,
}

/// A reason to think that a component may get a fatal setting which no row has read.
#[derive(Clone, Debug)]
pub(crate) struct Doubt {
    pub program: Program,
    /// Whether the text says that it is this component's.
    pub is_named: bool,
    pub why: Unknown,
}

/// What a search of an object has found.
#[derive(Default)]
pub(crate) struct Searched {
    pub doubts: Vec<Doubt>,
    pub ccms: Vec<Install>,
}

impl Knowledge<'_> {
    /// Whether a cloud setting or a CCM could be in there.
    pub fn is_worth_searching(self, node: &Node) -> bool {
        Unpacker::default().finds(node, &mut Vec::new(), &|_| false, &|text| self.is_named_in(text))
    }

    pub fn is_named_in(self, text: &str) -> bool {
        self.history.is_named_in(text) || self.catalog.is_named_in(text)
    }

    /// Searches all of the object but its metadata, its status, and what `is_read` by its keys.
    pub fn search(self, object: &Object, is_read: &dyn Fn(&[&str]) -> bool) -> Searched {
        let is_left_out =
            |keys: &[&str]| matches!(keys, ["metadata" | "status", ..]) || is_read(keys);
        if !Unpacker::default()
            .finds(&object.root, &mut Vec::new(), &is_left_out, &|text| self.is_named_in(text))
        {
            return Searched::default();
        }
        match Outline::new(object.view(), &is_left_out) {
            Ok(outline) => {
                Searched { doubts: self.doubts_in(&outline), ccms: self.ccms_in(&outline) }
            }
            Err(why) => {
                let doubt = |&program| Doubt { program, is_named: false, why: why.clone() };
                Searched { doubts: Program::ALL.iter().map(doubt).collect(), ccms: Vec::new() }
            }
        }
    }

    fn doubts_in(self, outline: &Outline) -> Vec<Doubt> {
        let is_other_programs = |field: &View| {
            let text = field.node().text().unwrap_or_default();
            OTHER_PROGRAMS.iter().any(|kind| text.contains(kind))
        };
        let of_other_programs: foldhash::HashSet<_> = outline
            .strings
            .iter()
            .map(|(field, _)| field)
            .filter(|field| is_other_programs(field))
            .map(|field| std::ptr::from_ref(field.node()))
            .collect();

        let mut doubts = Vec::<Doubt>::new();
        for mention in
            self.history.search(&outline.text, "").iter().filter(|mention| !mention.is_kubesprays())
        {
            let Some(field) = outline.field_at(mention.line) else { continue };
            let is_named = mention.program.is_some();
            let programs = match &mention.program {
                Some(program) => std::slice::from_ref(program),
                None if of_other_programs.contains(&std::ptr::from_ref(field.node())) => &[],
                None => Program::ALL,
            };
            for &program in programs {
                let is_new = !doubts
                    .iter()
                    .any(|doubt| doubt.program == program && doubt.is_named == is_named);
                if is_new
                    && self.with_fatality(|fatality| fatality.could_be_fatal(mention, program))
                {
                    doubts.push(Doubt {
                        program,
                        is_named,
                        why: field.unknown(&format!("may set {}", mention.name())),
                    });
                }
            }
        }
        doubts
    }

    fn ccms_in(self, outline: &Outline) -> Vec<Install> {
        let in_string = |(field, text): &(View, std::borrow::Cow<str>)| {
            Install::among_manifests(text, true, &field.location(), self.catalog)
        };
        outline.strings.iter().flat_map(in_string).collect()
    }

    pub fn with_fatality<T>(self, ask: impl FnOnce(&Fatality) -> T) -> T {
        let rke2_provider =
            |name: &str, version: &Version| self.rke2_provider(name, version).ok().flatten();
        ask(&Fatality { history: self.history, rke2_provider: &rke2_provider })
    }

    /// What RKE2's rows give a kubelet whose configuration has this name and nothing else.
    fn rke2_provider(self, name: &str, version: &Version) -> Known<Option<String>> {
        let file =
            Node::map_of([(self.history.rke2_name().into(), Node::new(0, Value::of_text(name)))]);
        let setup = &self.rke2.layout.read(self.history, &Object::default().with_root(file), "");
        let distribution = &self.rke2.distribution;
        let launcher = Launcher {
            history: self.history,
            distribution,
            setup,
            above: Ok(setup),
            version: version.as_release(),
        };
        let arguments = setup
            .components
            .first()
            .map(|kubelet| launcher.launch(kubelet).arguments)
            .transpose()?;
        Ok(arguments.and_then(|arguments| arguments.cloud_provider().map(String::from)))
    }
}
