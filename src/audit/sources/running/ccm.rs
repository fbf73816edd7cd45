//! One CCM of a running cluster: its controller and its pods.

use super::ccm_status::CcmStatus;
use super::kind::Kind;
use super::placed::Placed;
use crate::audit::ccm::Install;

pub(super) struct RunningCcm<'a> {
    /// Its controller, or else its first pod.
    pub head: Placed<'a, CcmStatus>,
    pub pods: Vec<Placed<'a, CcmStatus>>,
}

impl<'a> RunningCcm<'a> {
    /// Gives each pod to its controller, or else to its twins.
    pub fn group(mut members: Vec<Placed<'a, CcmStatus>>) -> Vec<Self> {
        members.sort_by_key(|member| member.kind == Kind::Pod);
        let mut ccms = Vec::<Self>::new();
        for member in members {
            let is_pod = member.kind == Kind::Pod;
            let owners = ccms.iter_mut().filter(|ccm| ccm.head.namespace == member.namespace);
            let is_twin = |ccm: &Self| ccm.head.kind == member.kind && ccm.head.name == member.name;
            let owners = owners.filter(|ccm| {
                is_twin(ccm)
                    || is_pod && (ccm.has_named(&member.name) || ccm.image() == image_of(&member))
            });
            // Of two controllers whose names a pod's starts with, the longer is its own.
            match owners
                .max_by_key(|ccm| ccm.has_named(&member.name).then_some(ccm.head.name.len()))
            {
                Some(ccm) => ccm.pods.extend(is_pod.then_some(member)),
                None => ccms.push(Self {
                    head: member,
                    pods: is_pod.then_some(member).into_iter().collect(),
                }),
            }
        }
        ccms
    }

    /// Whether this is its own name, or one that its controller would give.
    pub fn has_named(&self, name: &str) -> bool {
        name.strip_prefix(&self.head.name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    }

    fn image(&self) -> Option<&str> {
        image_of(self.head.item)
    }

    pub fn members(&self) -> impl Iterator<Item = &Placed<'a, CcmStatus>> {
        [&self.head].into_iter().chain(&self.pods)
    }

    pub fn install(&self) -> Option<&'a Install> {
        self.head.item.install.as_ref()
    }

    pub fn is_ready(&self) -> bool {
        self.members().any(|member| member.is_ready == Some(true))
    }

    /// A spare replica may rightly wait for a Node.
    pub fn is_unschedulable(&self) -> bool {
        !self.is_ready() && self.pods.iter().any(|pod| pod.is_settled && pod.is_unschedulable)
    }
}

fn image_of(member: &CcmStatus) -> Option<&str> {
    member.install.as_ref()?.ccm.image.as_deref()
}
