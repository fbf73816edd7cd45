//! A cluster's control plane.

use super::super::block::Block;
use super::super::class::Part;
use super::{Assembly, Link};
use crate::audit::cluster::{Contents, Kind, MachineGroup, Role, SourcedFlag};
use crate::audit::object::{Id, Known, Reference};

impl<'o> Assembly<'_, 'o> {
    pub(super) fn read_control_plane(&mut self) -> Known<()> {
        let link = self.link("controlPlane", Part::ControlPlane)?;
        let Reference { from, kind: kind_name, .. } = link.reference;
        let roles = [Role::ControlPlane, Role::ManagedControlPlane];
        let kind = self.shared.rules.kinds.referred_to(link.reference, &roles)?;
        let is_managed = kind.role == Role::ManagedControlPlane;
        self.cluster.provider = kind.provider.as_deref();
        self.cluster.is_managed =
            SourcedFlag::known(is_managed, format!("{from} refers to the kind {kind_name}"));

        let id = self.resolve(link.reference);
        if let Some(&id) = id.as_ref().ok().filter(|_| self.class.is_none() || self.is_class()) {
            let own = self.cluster.keep(kind.version_in(self.shared.index.objects[id]));
            self.cluster.version = own.and_then(|own| own.or(None));
        }
        match id {
            Ok(id) if is_managed => self.search(self.shared.index.objects[id]),
            Err(_) if is_managed => {}
            Ok(id) => self.add_control_plane(kind, id, link),
            Err(why) => self
                .cluster
                .add_group(MachineGroup::control_plane(None, Contents::unknown(kind, why))),
        }
        Ok(())
    }

    fn add_control_plane(&mut self, kind: &'o Kind, id: Id, link: Link<'o>) {
        let object = self.shared.index.objects[id];
        let generated_for = kind.version_in(object).ok().and_then(|own| own.or(None));
        let entry = self.object.view().get("spec.topology.controlPlane");
        let anew = entry.and_then(|entry| self.class_link(Part::ControlPlane, entry)).ok();
        let anew = anew.filter(|_| link.patched_for.is_none()).zip(generated_for);

        for block in
            [Block::Main].into_iter().chain(kind.first_block.as_ref().map(|_| Block::First))
        {
            let config = self.config(kind, id, link.patched_for, block);
            let group =
                MachineGroup::control_plane(kind, self.patched_anew(config, anew.clone(), block));
            self.cluster.add_group(if block == Block::First { group.named("init") } else { group });
        }
    }
}
