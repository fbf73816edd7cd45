//! The components of all of a cluster's machines, judged and named.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};

use super::contents::Contents;
use super::model::{Cluster, MachineConfig, MachineGroup};
use crate::audit::ccm::Install;
use crate::audit::flags::{
    CommonSetting, Component, ComponentSetup, Distribution, History, Launch, Launcher, Pinned,
    Program, Setup, Timeline, Versions,
};
use crate::audit::object::{Known, Unknown, drop_twins};
use crate::{Minor, Version};

/// A CCM that the user does not install. A later one outweighs an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OwnCcm {
    /// The distribution's, which only initializes Nodes and knows no cloud.
    Stub,
    /// A cloud's, which the distribution installs.
    Bundled,
    /// The cloud runs it, with the control plane.
    Managed,
}

#[derive(Default)]
pub(super) struct Judged {
    pub components: Vec<Component>,
    /// The names of those whose flags the cloud sets.
    set_by_cloud: HashSet<String>,
    /// Those of each group of machines, at the version that is judged.
    pub contents: Vec<Arc<Contents>>,
    pub is_stub_on: bool,
    pub own_ccm: Option<OwnCcm>,
    /// The control plane is known, and has no kubelet.
    pub has_hosted_control_plane: bool,
}

impl Judged {
    pub fn new(history: &History, cluster: &Cluster, target: Option<&Version>) -> Self {
        let mut all = Self {
            own_ccm: cluster.is_surely_managed().then_some(OwnCcm::Managed),
            ..Self::default()
        };
        let typical = |group: &MachineGroup| {
            group.config.at(&Versions { own: group.version.as_ref(), target }.typical(history))
        };
        all.contents = cluster.groups.iter().map(typical).collect();
        let mut doubts = HashMap::default();
        for doubt in cluster
            .doubts
            .iter()
            .chain(all.contents.iter().flat_map(|contents| &contents.doubts_about_others))
        {
            doubts.entry(doubt.program).or_insert(&doubt.why);
        }

        let mut by_group = Vec::new();
        for group in &cluster.groups {
            let judge = GroupJudge {
                history,
                group,
                versions: Versions { own: group.version.as_ref(), target },
                above: inherited_by(group, cluster, all.contents.first()),
                doubts: &doubts,
                contents: RefCell::default(),
            };
            let components = judge.components();
            if group.is_control_plane && !components.is_empty() {
                all.is_stub_on |= judge.is_always(CommonSetting::Stub, true);
                let may_have = |setting| !judge.is_always(setting, false);
                let stub = may_have(CommonSetting::Stub).then_some(OwnCcm::Stub);
                let bundled = may_have(CommonSetting::Bundled).then_some(OwnCcm::Bundled);
                all.own_ccm = all.own_ccm.max(bundled.or(stub));
                all.has_hosted_control_plane =
                    components.iter().all(|component| component.program != Program::Kubelet);
            }
            by_group.extend(components.into_iter().map(|component| (group, component)));
        }
        all.name_apart(by_group);
        all
    }

    /// A worker's kubelet is named after its group, and so is any component whose name is taken. One
    /// that says nothing new is dropped.
    fn name_apart(&mut self, mut by_group: Vec<(&MachineGroup, Component)>) {
        for (group, component) in &mut by_group {
            if component.name == Program::Kubelet.name() {
                name_after(group, component);
            }
        }
        drop_twins(
            &mut by_group,
            |(_, component)| component.name.clone(),
            |(_, component)| vec![(component.version.clone(), component.describe())],
        );
        let mut count_by_name = HashMap::<_, usize>::default();
        for (group, mut component) in by_group {
            let count = count_by_name.entry(component.name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                name_after(group, &mut component);
            }
            if let MachineConfig::SetByCloud = group.config {
                self.set_by_cloud.insert(component.name.clone());
            }
            self.components.push(component);
        }
    }

    /// The kubelets whose flags are the user's to set.
    pub fn kubelets(&self) -> impl Iterator<Item = &Component> {
        self.running(Program::Kubelet).filter(|kubelet| !self.set_by_cloud.contains(&kubelet.name))
    }

    pub fn running(&self, program: Program) -> impl Iterator<Item = &Component> {
        self.components.iter().filter(move |component| component.program == program)
    }

    /// The CCMs among the machines' files.
    pub fn ccms(&self) -> impl Iterator<Item = &Install> {
        self.contents.iter().flat_map(|contents| &contents.ccms)
    }
}

fn name_after(group: &MachineGroup, component: &mut Component) {
    if let Some(name) = &group.name {
        component.name = format!("{}/{name}", component.program);
    }
}

/// A control plane inherits from its cluster, and a worker from a control plane of its own
/// distribution. `first` is what the cluster's first group holds.
fn inherited_by<'a>(
    group: &MachineGroup,
    cluster: &'a Cluster,
    first: Option<&'a Arc<Contents>>,
) -> Known<&'a Setup> {
    static NOTHING: LazyLock<Setup> = LazyLock::new(Setup::default);
    if group.is_control_plane {
        return Ok(&cluster.inherited);
    }
    let plane = cluster.groups.first().filter(|first| first.is_control_plane);
    let Some((plane, contents)) = plane.zip(first) else { return Ok(&NOTHING) };
    contents.unknown.clone().map_or(Ok(()), Err)?;
    let is_alike = group.kind.is_some_and(|kind| plane.shares_distribution_with(kind));
    Ok(if is_alike { &contents.setup } else { &NOTHING })
}

/// Judges the components of one group of machines.
struct GroupJudge<'a> {
    history: &'a History,
    group: &'a MachineGroup<'a>,
    versions: Versions<'a>,
    above: Known<&'a Setup>,
    /// Why any component of some program, anywhere in the cluster, may have more arguments.
    doubts: &'a HashMap<Program, &'a Unknown>,
    /// What has been read so far, since all of its components ask about the same versions.
    contents: RefCell<Vec<(Version, Arc<Contents>)>>,
}

impl GroupJudge<'_> {
    fn components(&self) -> Vec<Component> {
        let typical = self.typical_contents();
        // A patch may bring a component at one version only.
        let at_own = self.versions.own.map(|own| self.contents_at(&own.or_newest_patch()));
        let only_at_own = at_own
            .iter()
            .flat_map(|contents| &contents.setup.components)
            .filter(|component| typical.setup.component(&component.name).is_none());
        typical.setup.components.iter().chain(only_at_own).map(|setup| self.judge(setup)).collect()
    }

    fn judge(&self, setup: &ComponentSetup) -> Component {
        let versions = match &setup.pinned {
            None => self.versions,
            Some(Pinned::To(version)) => Versions { own: Some(version), ..self.versions },
            Some(Pinned::ToUnknown) => Versions { own: None, ..self.versions },
        };
        let launch_at = |version: &Version| {
            let contents = self.contents_at(version);
            let component = contents.setup.component(&setup.name);
            component.map_or(Launch::none(), |component| {
                let mut launch = self.launcher(&contents, version).launch(component);
                let doubt = self.doubts.get(&setup.program).map(|&why| why.clone());
                launch.doubt = launch.doubt.or(doubt);
                launch
            })
        };
        let varies = matches!(self.group.config, MachineConfig::ByVersion(_))
            || setup.arguments.iter().any(|written| self.distribution().varies(written));
        Timeline::new(self.history, versions, setup, &launch_at, varies).judge()
    }

    /// Where the version is unknown, only what holds at every one is certain.
    fn is_always(&self, setting: CommonSetting, on: bool) -> bool {
        let contents = self.typical_contents();
        let holds_at =
            |version: Version| self.launcher(&contents, &version).is_on(setting) == Some(on);
        match self.versions.judged() {
            Some(version) => holds_at(version.or_newest_patch()),
            None => self.history.minors().map(Minor::newest_patch).all(holds_at),
        }
    }

    fn launcher<'a>(&'a self, contents: &'a Contents, version: &Version) -> Launcher<'a> {
        Launcher {
            history: self.history,
            distribution: self.distribution(),
            setup: &contents.setup,
            above: self.above.clone(),
            version: version.as_release(),
        }
    }

    fn distribution(&self) -> &Distribution {
        static PLAIN: LazyLock<Distribution> = LazyLock::new(Distribution::default);
        self.group.kind.map_or(&PLAIN, |kind| &kind.distribution)
    }

    fn typical_contents(&self) -> Arc<Contents> {
        self.contents_at(&self.versions.typical(self.history))
    }

    fn contents_at(&self, version: &Version) -> Arc<Contents> {
        if let MachineConfig::Fixed(contents) = &self.group.config {
            return contents.clone();
        }
        let mut known = self.contents.borrow_mut();
        if let Some((_, contents)) = known.iter().find(|(read_at, _)| read_at == version) {
            return contents.clone();
        }
        let contents = self.group.config.at(version);
        known.push((version.clone(), contents.clone()));
        contents
    }
}
