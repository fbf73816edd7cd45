//! What a table knows of each kind of object, and of each distribution.

use std::collections::HashMap;
use std::sync::Arc;

use crate::audit::flags::{Distribution, Known, Layout, Object, Unknown};
use crate::audit::object::groups::{Family, core_kinds};
use crate::audit::object::index::Reference;
use crate::name::{UnknownName, named, right_case};
use crate::rules::Schema;
use crate::tree::Field;
use crate::{Fault, Faults, Version};

pub(crate) const KUBEADM_CONTROL_PLANE: &str = "KubeadmControlPlane";
const KUBEADM_CONFIG: &str = "KubeadmConfig";

named! {
    #[strum(serialize_all = "kebab-case")]
    pub(crate) enum Role as "role" {
        Infrastructure,
        ControlPlane,
        Bootstrap,
        /// The cloud runs it, and sets its flags.
        ManagedControlPlane,
        ManagedBootstrap,
        /// Not a kind, but a form of configuration that an adapter puts together.
        Configuration,
        /// A control plane that is laid out as KubeadmControlPlane is.
        KubeadmControlPlane,
        /// A bootstrap object that is laid out as KubeadmConfig is.
        KubeadmBootstrap,
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub role: Role,
    pub provider: Option<String>,
    /// Where the Kubernetes version may stand, in order of preference.
    versions: Vec<Path>,
    pub load_balancer: Vec<Path>,
    /// The block below `spec` that the layout's paths start from.
    pub block: String,
    /// Another such block, which the first machine gets if it is given.
    pub first_block: Option<String>,
    /// The block holds Talos's patches, and the layout is that of their result.
    pub is_talos: bool,
    pub layout: Layout,
    pub distribution_name: String,
    pub distribution: Arc<Distribution>,
    /// It is only said to be like kubeadm's, so one that shows no sign of that is unknown.
    pub needs_kubeadm_keys: bool,
}

/// A path that holds for some API versions, or for all.
#[derive(Clone, Debug)]
pub(crate) struct Path {
    api_versions: Vec<String>,
    pub at: String,
    /// For a flag: whether a block without it means on.
    pub is_on_by_default: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Kinds {
    kinds: HashMap<String, Kind>,
    distributions: HashMap<String, Arc<Distribution>>,
}

impl Kinds {
    /// The table's own entries, over those that are `built_in`.
    pub fn read(root: Field, schema: &Schema, built_in: Option<&Self>) -> Result<Self, Faults> {
        let mut all = Self::default();
        if let Some(built_in) = built_in {
            (all.kinds, all.distributions) =
                (built_in.kinds.clone(), built_in.distributions.clone());
        }
        all.distributions.extend(root.each_entry_at::<_, _, Vec<_>>(
            "distributions",
            "distribution",
            |name, row| {
                Distribution::read(row).map(|distribution| (name.into(), distribution.into()))
            },
        )?);
        let own: Vec<_> = root.each_entry_at("kinds", "kind", |name, row| {
            all.read_kind(name, row, schema).map(|kind| (name.into(), kind))
        })?;
        all.kinds.extend(own);
        for kind in all.kinds.values_mut() {
            kind.distribution =
                all.distributions.get(&kind.distribution_name).cloned().unwrap_or_default();
        }
        Ok(all)
    }

    fn read_kind(&self, name: &str, row: Field, schema: &Schema) -> Result<Kind, Faults> {
        const KEYS: [&str; 8] = [
            "role",
            "provider",
            "version",
            "loadBalancer",
            "block",
            "firstBlock",
            "talos",
            "distribution",
        ];
        row.only(&[&KEYS[..], &Layout::KEYS].concat())?;
        let provider = row.get("provider")?.map(|field| schema.read_provider(field)).transpose()?;
        let distribution_name = row.text_at("distribution")?;
        if !distribution_name.is_empty() && !self.distributions.contains_key(distribution_name) {
            let mut known = Vec::from_iter(self.distributions.keys().map(String::as_str));
            known.sort_unstable();
            return Err(row
                .require("distribution")?
                .fault(UnknownName::new("distribution", distribution_name, &known))
                .into());
        }
        let kind = Kind {
            role: row.require("role")?.parse()?,
            provider: provider.map(|place| schema.providers[place].clone()),
            versions: row.each_at("version", Path::read)?,
            load_balancer: row.each_at("loadBalancer", Path::read)?,
            block: row.text_at("block")?.into(),
            first_block: row.parse_at("firstBlock")?,
            is_talos: row.flag_at("talos")? == Some(true),
            layout: Layout::read(row)?,
            distribution_name: distribution_name.into(),
            distribution: Arc::default(),
            needs_kubeadm_keys: false,
        };
        let model = match kind.role {
            Role::KubeadmControlPlane => KUBEADM_CONTROL_PLANE,
            Role::KubeadmBootstrap => KUBEADM_CONFIG,
            Role::ControlPlane | Role::Bootstrap | Role::Configuration
                if kind.layout.is_empty() =>
            {
                return Err(row.missing("components").into());
            }
            _ => return Ok(kind),
        };
        // Where the built-in table knows how the kind is really laid out, that holds.
        let known = self.kinds.get(name).filter(|known| !known.layout.is_empty());
        let like = known.or(self.kinds.get(model)).ok_or_else(|| row.missing("components"))?;
        let (provider, versions) = (kind.provider, kind.versions);
        Ok(Kind { provider, versions, needs_kubeadm_keys: known.is_none(), ..like.clone() })
    }

    /// The entry for a kind, or for the kind that it is the template of.
    pub fn get(&self, name: &str) -> Option<&Kind> {
        self.kinds.get(name.strip_suffix("Template").unwrap_or(name))
    }

    /// Outside Cluster API, an entry is named `KIND.GROUP`.
    pub fn of(&self, object: &Object) -> Option<&Kind> {
        match object.family()? {
            Family::ClusterApi => self.get(&object.kind),
            _ => self.get(&format!("{}.{}", object.kind, object.group_and_version().0)),
        }
    }

    /// The entry for what a reference names, if the table knows it in one of these `roles`.
    pub fn referred_to(
        &self,
        Reference { from, kind, .. }: Reference,
        roles: &[Role],
    ) -> Known<&Kind> {
        self.get(kind).filter(|entry| roles.contains(&entry.role)).ok_or_else(|| {
            let known = Vec::from_iter(self.names());
            match right_case(kind, &Vec::from_iter(known.iter().map(String::as_str))) {
                Some(right) => from
                    .view()
                    .faulty(Fault::invalid(format!("a reference's kind is spelled `{right}`"))),
                None => Unknown::because(format_args!(
                    "the rules do not know how to read the kind {kind}"
                )),
            }
        })
    }

    /// Every kind whose objects may be read, templates included.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let listed = self.kinds.keys().flat_map(|kind| [kind.clone(), format!("{kind}Template")]);
        core_kinds().map(String::from).chain(listed)
    }
}

/// The full form of a path below the spec, which a template has one level down.
pub(crate) fn in_spec(object: &Object, path: &str) -> String {
    let spec = if object.kind.ends_with("Template") { "spec.template.spec" } else { "spec" };
    if path.is_empty() { spec.into() } else { format!("{spec}.{path}") }
}

impl Kind {
    /// The version in the object, if the kind has one: `None` within if it is a variable.
    pub fn version_in(&self, object: &Object) -> Known<Option<Option<Version>>> {
        for path in self.versions.iter().filter(|path| path.is_for(object)) {
            let path = in_spec(object, &path.at);
            let written = object.root.at(&path);
            // Clouds take aliases such as `latest` too.
            let is_alias = self.role == Role::ManagedControlPlane
                && written.text().is_some_and(|text| text.parse::<Version>().is_err());
            let version = if is_alias { None } else { object.view().version_at(&path)? };
            if written.has_content() && !is_alias {
                return Ok(Some(version));
            }
        }
        Ok(None)
    }
}

impl Path {
    fn read(row: Field) -> Result<Self, Faults> {
        if let Some(at) = row.node.text() {
            return Ok(Self { api_versions: Vec::new(), at: at.into(), is_on_by_default: false });
        }
        row.only(&["apiVersions", "at", "flag", "onByDefault"])?;
        Ok(Self {
            api_versions: row.texts_at("apiVersions")?,
            at: row.get("flag")?.map_or_else(|| row.require("at"), Ok)?.parse()?,
            is_on_by_default: row.flag_at("onByDefault")? == Some(true),
        })
    }

    pub fn is_for(&self, object: &Object) -> bool {
        self.api_versions.is_empty()
            || self.api_versions.iter().any(|it| it == object.group_and_version().1)
    }
}
