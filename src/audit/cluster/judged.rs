//! The components of all of a cluster's machines, judged and named.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::audit::ccm::Workload;
use crate::audit::cluster::cluster::{Cluster, Configuration, Machines};
use crate::audit::cluster::contents::Contents;
use crate::audit::flags::{
    Component, Distribution, Essence, History, Known, Program, Settings, Versions, judge,
};
use crate::{Minor, Version};

#[derive(Default)]
pub(crate) struct Judged {
    pub components: Vec<Component>,
    /// The places among them of those whose flags the cloud sets.
    set_by_cloud: HashSet<usize>,
    /// Those of each group of machines, at the version that is judged.
    pub contents: Vec<Arc<Contents>>,
    pub is_stub_on: bool,
    /// The cloud or the distribution runs a CCM, be it a stub.
    pub has_own_ccm: bool,
    /// The control plane is known, and has no kubelet.
    pub has_hosted_control_plane: bool,
}

impl Judged {
    pub fn new(history: &History, cluster: &Cluster, target: Option<&Version>) -> Self {
        let mut all =
            Self { has_own_ccm: matches!(cluster.is_managed, Ok((true, _))), ..Self::default() };
        let (mut names, none) = (Names::default(), (Distribution::default(), Settings::default()));
        for machines in &cluster.machines {
            let versions = Versions { own: machines.version.as_ref(), target };
            let (typical, distribution) =
                (versions.typical(history), machines.kind.map_or(&none.0, |it| &it.distribution));
            let contents = machines.configuration.at(&typical);
            let above = match (
                cluster.machines.first().filter(|it| it.is_control_plane),
                all.contents.first(),
            ) {
                _ if machines.is_control_plane => Ok(&cluster.settings),
                (Some(plane), Some(contents)) => {
                    inherited(plane, contents, machines).map(|it| it.unwrap_or(&none.1))
                }
                _ => Ok(&none.1),
            };
            let is_patched = matches!(machines.configuration, Configuration::ByVersion(_));
            let varies = is_patched || contents.written.varies(distribution);
            let components = judge(history, &contents.written.slots, versions, varies, |version| {
                machines.configuration.at(version).written.at(
                    history,
                    distribution,
                    above.clone(),
                    version,
                )
            });

            if machines.is_control_plane {
                // Where the version is unknown, only what holds at every one is certain.
                let at = versions.judged().map_or_else(
                    || Vec::from_iter(history.minors().map(Minor::newest_patch)),
                    |_| vec![typical],
                );
                let is_always = |setting, on| {
                    at.iter().all(|version| {
                        contents.written.is_on(distribution, setting, version) == Some(on)
                    })
                };
                all.is_stub_on |= is_always("stub", true);
                all.has_own_ccm |= !is_always("stub", false) || !is_always("bundled", false);
                all.has_hosted_control_plane =
                    components.iter().all(|it| it.program != Program::Kubelet);
            }
            if let Configuration::SetByCloud(_) = machines.configuration {
                all.set_by_cloud.insert(all.components.len());
            }
            components
                .into_iter()
                .for_each(|it| names.add(&mut all.components, it, machines.name.as_deref()));
            all.contents.push(contents);
        }
        all
    }

    /// Those whose flags are the user's to set.
    pub fn own_components(&self) -> impl Iterator<Item = &Component> {
        let components = self.components.iter().enumerate();
        components
            .filter(|(place, _)| !self.set_by_cloud.contains(place))
            .map(|(_, component)| component)
    }

    /// The CCMs among the machines' files.
    pub fn ccms(&self) -> impl Iterator<Item = &Workload> {
        self.contents.iter().flat_map(|contents| &contents.ccms)
    }
}

/// The control plane's settings, unless it is of another distribution than the `worker`.
fn inherited<'a>(
    plane: &Machines,
    contents: &'a Contents,
    worker: &Machines,
) -> Known<Option<&'a Settings>> {
    let is_alike = worker.kind.is_some_and(|kind| plane.is_of(&kind.distribution_name));
    contents.unknown.clone().map_or(Ok(is_alike.then_some(&contents.written.settings)), Err)
}

/// Keeps components apart by name, and drops one that says nothing new.
#[derive(Default)]
struct Names {
    first: HashMap<String, usize>,
    repeats: HashSet<(String, Essence)>,
}

impl Names {
    fn add(&mut self, all: &mut Vec<Component>, mut component: Component, group: Option<&str>) {
        let is_workers_kubelet = component.name == Program::Kubelet.name();
        let own_name = group.map(|group| format!("{}/{group}", component.program));
        if let Some(name) = own_name.as_ref().filter(|_| is_workers_kubelet) {
            component.name.clone_from(name);
        }
        let first = *self.first.entry(component.name.clone()).or_insert(all.len());
        if let Some(first) = all.get(first) {
            let essence = component.essence();
            if essence == first.essence() || !self.repeats.insert((component.name.clone(), essence))
            {
                return;
            }
            component.name = own_name.unwrap_or(component.name);
        }
        all.push(component);
    }
}
