//! A cluster's infrastructure: its provider, and whether it asks for a load balancer.

use std::borrow::Cow;

use foldhash::HashSet;

use super::super::class::Part;
use super::{Assembler, Assembly};
use crate::audit::cluster::{Role, SourcedFlag};
use crate::audit::flags::Versions;
use crate::audit::object::{CoreKind, Known, Object, Reference, Unknown};
use crate::tree::has_variable;

impl Assembly<'_, '_> {
    /// Notes the provider, and gives whether the API server gets a load balancer from the cloud.
    pub(super) fn read_infrastructure(&mut self) -> Known<SourcedFlag> {
        if let Some(provider) = self.cluster.provider {
            return SourcedFlag::known(
                false,
                format!("the control plane is managed by {provider}"),
            );
        } else if self.class.is_none()
            && self.object.view().get("spec.infrastructureRef")?.is_none()
        {
            return SourcedFlag::known(false, "it names no infrastructure");
        }
        let link = match self.link("infrastructure", Part::Infrastructure) {
            Err(_) if self.does_no_class_need_load_balancer() => {
                return SourcedFlag::known(false, "no class that could be meant has such a flag");
            }
            link => link?,
        };
        self.cluster.addons.needs_no_ccm =
            self.shared.rules.catalog.needs_no_ccm(link.reference.kind);
        let kind = match self.shared.rules.kinds.referred_to(link.reference, Role::ALL) {
            Err(Unknown::NotSaid(_)) => None,
            kind => Some(kind?),
        };
        self.cluster.provider = kind.and_then(|kind| kind.provider.as_deref());
        let Some(kind) = kind.filter(|kind| kind.load_balancer_paths().next().is_some()) else {
            return SourcedFlag::known(false, format!("{} has no such flag", link.reference.kind));
        };

        let id = self.resolve(link.reference)?;
        let mut object = Cow::Borrowed(self.shared.index.objects[id]);
        if let Some(topology) = link.patched_for {
            let versions = Versions { own: self.cluster.version.as_ref(), target: None };
            let version = versions.typical(&self.shared.rules.history);
            object = Cow::Owned(self.class()?.patched(
                kind,
                self.shared.index.objects[id],
                topology,
                &version,
            )?);
        }
        self.search(&object);
        let (is_on, path) = kind.load_balancer_in(&object)?;
        SourcedFlag::known(is_on, format!("{object}, {path}"))
    }

    /// Whether some classes could be the topology's, and the infrastructure of none has the flag.
    fn does_no_class_need_load_balancer(&self) -> bool {
        let Ok(Some(wanted)) =
            self.object.view().get_any(&["spec.topology.classRef.name", "spec.topology.class"])
        else {
            return false;
        };
        let wanted = wanted.written().unwrap_or_default();
        let could_be_meant =
            |name: &str| name == wanted || has_variable(name) || has_variable(wanted);
        let mut classes = self
            .shared
            .load_balancers_by_class()
            .iter()
            .filter(|(name, _)| could_be_meant(name))
            .peekable();
        classes.peek().is_some() && classes.all(|(_, may_have_flag)| !may_have_flag)
    }
}

impl<'o> Assembler<'_, 'o> {
    /// The name of each class, and whether its infrastructure may have a load balancer's flag.
    fn load_balancers_by_class(&self) -> &HashSet<(&'o str, bool)> {
        let may_have_flag = |class: &Object| {
            let field = class
                .view()
                .get_any(&["spec.infrastructure.templateRef", "spec.infrastructure.ref"]);
            let Some(reference) =
                field.ok().flatten().and_then(|field| Reference::read(field).ok())
            else {
                return true;
            };
            match self.rules.kinds.referred_to(reference, Role::ALL) {
                Ok(kind) => kind.load_balancer_paths().next().is_some(),
                Err(why) => !matches!(why, Unknown::NotSaid(_)),
            }
        };
        self.load_balancers.get_or_init(|| {
            let classes = self
                .index
                .objects
                .iter()
                .filter(|object| object.core_kind() == Some(CoreKind::ClusterClass));
            classes.map(|&class| (class.name.as_str(), may_have_flag(class))).collect()
        })
    }
}
