//! The four programs whose cloud settings are judged.

use crate::UnknownName;
use crate::name::named;

named! {
    #[strum(serialize_all = "kebab-case")]
    pub(crate) enum Program as "component" {
        ApiServer,
        ControllerManager,
        Scheduler,
        Kubelet,
    }
}

impl Program {
    /// A component's name is that of its program, up to any `/`.
    pub fn of_component(name: &str) -> Result<Self, UnknownName> {
        name.split('/').next().unwrap_or_default().parse()
    }

    /// The name of its binary.
    pub fn binary(self) -> &'static str {
        match self {
            Self::ApiServer => "kube-apiserver",
            Self::ControllerManager => "kube-controller-manager",
            Self::Scheduler => "kube-scheduler",
            Self::Kubelet => "kubelet",
        }
    }
}
