//! The facts that findings about a CCM draw on.

use super::install::Install;
use super::scheduling::CONTROL_PLANE_ROLES;
use super::scheduling::{Host, Obstacle, Taint};
use crate::audit::flags::{Component, EXTERNAL, Program};
use crate::audit::object::Label;
use crate::rules::topic;
use crate::{Minor, Version};

/// The cluster that a CCM runs in.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surroundings<'a> {
    pub components: &'a [Component],
    /// Its Nodes, or one of each sort that it will have. The control plane's come first.
    pub hosts: &'a [&'a Host],
    pub is_running: bool,
    /// The API server's.
    pub minor: Option<Minor>,
    /// That minor is one which the cluster is yet to reach.
    pub is_at_target: bool,
    /// The API server may be newer than that.
    pub is_lower_bound: bool,
    pub is_stub_on: bool,
}

pub(crate) struct CcmTopic<'a> {
    install: &'a Install,
    cluster: Surroundings<'a>,
    obstacle: Option<Obstacle<'a>>,
}

topic!(CcmTopic<'_> as "ccm", sees_gates: false, |ccm| {
    keptOffByTaint: Flag => ccm.taint() == Some(Taint::UNINITIALIZED),
    keptOffByClusterApi: Flag => ccm.taint() == Some(Taint::BY_CLUSTER_API),
    lacksToleration: Flag => ccm.taint().is_some(),
    selectsNoNode: Flag => ccm.cluster.is_running && ccm.label().is_some(),
    wantsRoleValue: Flag => ccm.role().is_some_and(|role| *role == Label::of_text("")),
    wantsAbsentRole: Flag => ccm.role() == Some(&Label::Absent),
    wantsOtherRoleValue: Flag => ccm.role_value().is_some_and(|value| !value.is_empty()),
    unschedulable: Flag => ccm.install.is_unschedulable,
    stubOn: Flag => ccm.cluster.is_stub_on,
    besideInTree: Flag => ccm.is_beside_in_tree(),
    atTarget: Flag => ccm.cluster.is_at_target,
    newerThanServer: Flag => !ccm.cluster.is_lower_bound && ccm.skew().is_some_and(|skew| skew > 0),
    tooOldForServer: Flag => ccm.skew().is_some_and(|skew| skew < -1) && !ccm.may_be_older(),
    releaseBroken: Flag => ccm.install.breakage.is_some(),
    valuesHidden: Flag => ccm.install.has_hidden_values,
    defaultClusterName: Flag => ccm.install.pod.as_ref().and_then(|pod| pod.has_default_name),
} placeholders {
    ccm => ccm.install,
    provider => ccm.install.ccm.provider,
    version => ccm.install.ccm.version.as_ref()?,
    builtFor => ccm.built_for()?,
    server => ccm.cluster.minor?,
    label => ccm.label()?,
    value => ccm.role_value()?,
    taint => ccm.taint()?,
    cause => ccm.install.breakage.as_ref()?.cause,
    fix => ccm.install.breakage.as_ref()?.fix,
});

impl<'a> CcmTopic<'a> {
    pub fn new(install: &'a Install, cluster: Surroundings<'a>) -> Self {
        let placement = install.pod.as_ref().and_then(|pod| pod.placement.as_ref());
        let obstacle = placement
            .and_then(|placement| placement.obstacle(cluster.hosts, install.initializes_nodes()));
        Self { install, cluster, obstacle }
    }

    fn taint(&self) -> Option<&str> {
        let Obstacle::Taint(key) = self.obstacle? else { return None };
        Some(key)
    }

    fn label(&self) -> Option<&str> {
        let Obstacle::Label(key, _) = self.obstacle? else { return None };
        Some(key)
    }

    /// What a manifest's control plane has in the role label that the CCM selects by in vain.
    fn role(&self) -> Option<&Label> {
        let Obstacle::Label(key, label) = self.obstacle? else { return None };
        (!self.cluster.is_running && CONTROL_PLANE_ROLES.contains(&key)).then_some(label)
    }

    fn role_value(&self) -> Option<&str> {
        let Label::Is(value) = self.role()? else { return None };
        Some(value)
    }

    fn is_beside_in_tree(&self) -> bool {
        let migrates = self.install.pod.as_ref().is_none_or(|pod| pod.migrates_leadership);
        self.cluster.components.iter().any(|manager| {
            manager.program == Program::ControllerManager
                && manager.cloud_provider().is_some_and(|name| !["", EXTERNAL].contains(&name))
                && !(migrates && manager.migrates_leadership())
        })
    }

    fn built_for(&self) -> Option<Minor> {
        let version: Version =
            self.install.ccm.version.as_ref()?.replacen('_', "+", 1).parse().ok()?;
        self.install.entry.as_ref()?.tags.as_ref()?.kubernetes(version.minor())
    }

    fn may_be_older(&self) -> bool {
        self.install
            .entry
            .as_ref()
            .and_then(|entry| entry.tags.as_ref())
            .is_some_and(|tags| tags.may_be_older)
    }

    /// By how many minors it is ahead of the API server.
    fn skew(&self) -> Option<i128> {
        Some(i128::from(self.built_for()?.number()) - i128::from(self.cluster.minor?.number()))
    }
}
