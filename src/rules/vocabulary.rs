//! The closed vocabulary: platforms, gates, facts and placeholders.

use crate::name::named;

named! {
    /// A system that manages clusters.
    #[strum(serialize_all = "kebab-case")]
    pub enum Platform as "platform" {
        /// Kubermatic Kubernetes Platform.
        Kkp,
        /// Cluster API.
        ClusterApi,
    }
}

named! {
    /// A question that KKP asks about a cluster.
    #[strum(serialize_all = "kebab-case")]
    pub enum KkpGate as "gate" {
        /// Can it run on the external CCM?
        ExternalCcm,
        /// Can it migrate there from the in-tree provider?
        Migration,
        /// Does its CCM get the cluster-name flag?
        ClusterName,
        /// Is its datacenter Open Telekom Cloud?
        Otc,
    }
}

named! {
    /// A question about a Cluster API cluster.
    #[strum(serialize_all = "kebab-case")]
    pub enum ClusterApiGate as "gate" {
        /// Does the cloud run the control plane, and the CCM with it?
        Managed,
        /// Does the provider need the cloud's load-balancer service for the API server?
        LoadBalancerService,
        /// Do the cloud flags let every component start?
        Starts,
    }
}

named! {
    /// Something that a rule may ask about.
    #[strum(serialize_all = "camelCase")]
    #[non_exhaustive]
    pub enum Fact as "fact" {
        /// The desired version.
        Version,
        /// The running version.
        ControlPlaneVersion,
        /// No `SUPPORT` entry hits the desired version.
        Supported,
        /// No `SUPPORT` entry hits the running version.
        ControlPlaneSupported,
        /// The host and port of the datacenter's auth URL, as typed.
        AuthHost,
        /// The cluster's provider block names a network.
        ClusterNetwork,
        /// The datacenter's provider block names a network.
        DatacenterNetwork,
        /// The normalised host of the auth URL, matched by its ending.
        AuthHostEndsWith,
        /// KKP has not stored the cluster yet.
        New,
        /// That feature is on.
        ExternalCloudProvider,
        /// That feature is on.
        CcmClusterName,
        /// The provider has a CCM, and the feature is off.
        InTree,
        /// For this provider, KKP treats the switch as a migration.
        Migrates,
        /// An `inTreeProvider` `UPGRADE` entry matches a version above the desired one.
        HeldBack,
        /// Kubernetes no longer runs the in-tree provider at the desired version.
        InTreeRemoved,
        /// The migration status is `InProgress`.
        MigrationInProgress,
        /// The Seed's default template turns the external CCM on.
        TemplateEnablesCcm,
        /// KKP accepts the version: of a new cluster on creation, else in its installer.
        VersionAccepted,
        /// The input does not name a KKP release that the rules know.
        ReleaseAssumed,
        /// A target was given, and no route reaches it.
        UpgradeBlocked,
        /// A key of `spec.features` is nearly that of a CCM feature.
        FeatureMisspelled,
        /// An answer is unknown (KKP), or a component's flags are (Cluster API).
        Undecided,
        /// The configuration's incompatibilities leave a built-in one uncovered.
        GuardsDropped,
        /// KKP is newer than the rules.
        ReleaseUnknown,
        /// The control plane is of a managed kind.
        ManagedControlPlane,
        /// The infrastructure object asks for a load balancer for the API server.
        LoadBalancerFlag,
        /// Some component has a flag that is fatal at its version.
        ComponentFails,
        /// The kubelets differ in `--cloud-provider`.
        KubeletsDisagree,
        /// Whether a load balancer is asked for cannot be read.
        LoadBalancerUnknown,
        /// The component has a flag that is fatal at its version.
        FailsNow,
        /// The component has a flag that is fatal at some version.
        FailsEver,
    }
}

/// Where a rule stands, which settles the facts and placeholders that it may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scope {
    pub name: &'static str,
    facts: [&'static [Fact]; 2],
    pub gates: &'static [&'static str],
    pub placeholders: &'static [&'static str],
}

use Fact::*;

/// All that `query` can supply, so that every difference between gates has a witness.
const KKP_GATE_FACTS: &[Fact] = &[
    Version,
    ControlPlaneVersion,
    Supported,
    ControlPlaneSupported,
    AuthHost,
    ClusterNetwork,
    DatacenterNetwork,
];
const CLUSTER_API_GATE_FACTS: &[Fact] = &[ManagedControlPlane, LoadBalancerFlag, ComponentFails];

impl Scope {
    const KKP_GATE: Self = Self {
        name: "gate",
        facts: [KKP_GATE_FACTS, &[]],
        gates: KkpGate::NAMES,
        placeholders: &[],
    };
    pub const KKP_CLUSTER: Self = Self {
        name: "cluster",
        facts: [
            KKP_GATE_FACTS,
            &[
                New,
                ExternalCloudProvider,
                CcmClusterName,
                InTree,
                Migrates,
                HeldBack,
                InTreeRemoved,
                MigrationInProgress,
                TemplateEnablesCcm,
                VersionAccepted,
                ReleaseAssumed,
                UpgradeBlocked,
                FeatureMisspelled,
                Undecided,
            ],
        ],
        placeholders: &[
            "provider",
            "version",
            "release",
            "rule",
            "reason",
            "remedy",
            "entry",
            "removedIn",
            "refusal",
            "target",
            "blocker",
            "wayOut",
            "key",
            "feature",
            "missing",
        ],
        ..Self::KKP_GATE
    };
    pub const DATACENTER: Self = Self {
        name: "datacenter",
        facts: [&[AuthHost, AuthHostEndsWith, DatacenterNetwork], &[]],
        placeholders: &["datacenter", "authHost"],
        ..Self::KKP_GATE
    };
    pub const INSTALLATION: Self = Self {
        name: "installation",
        facts: [&[GuardsDropped, ReleaseUnknown], &[]],
        gates: &[],
        placeholders: &["release", "dropped"],
    };
    pub const ADVICE: Self =
        Self { name: "advice", facts: [KKP_GATE_FACTS, &[Migrates]], ..Self::KKP_GATE };

    const CLUSTER_API_GATE: Self = Self {
        name: "gate",
        facts: [CLUSTER_API_GATE_FACTS, &[]],
        gates: ClusterApiGate::NAMES,
        placeholders: &[],
    };
    pub const CLUSTER_API_CLUSTER: Self = Self {
        name: "cluster",
        facts: [CLUSTER_API_GATE_FACTS, &[KubeletsDisagree, LoadBalancerUnknown, Undecided]],
        placeholders: &["kubelets", "missing", "loadBalancer"],
        ..Self::CLUSTER_API_GATE
    };
    pub const COMPONENT: Self = Self {
        name: "component",
        facts: [&[FailsNow, FailsEver], &[]],
        gates: &[],
        placeholders: &["component", "version", "failsFrom", "flags", "edits"],
    };
    pub const ORPHAN: Self =
        Self { name: "orphan", facts: [&[], &[]], gates: &[], placeholders: &[] };

    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.facts.into_iter().flatten().copied()
    }
}

impl Platform {
    pub(crate) fn gate_scope(self) -> &'static Scope {
        match self {
            Self::Kkp => &Scope::KKP_GATE,
            Self::ClusterApi => &Scope::CLUSTER_API_GATE,
        }
    }

    pub(crate) fn finding_scopes(self) -> &'static [Scope] {
        match self {
            Self::Kkp => &[Scope::KKP_CLUSTER, Scope::DATACENTER, Scope::INSTALLATION],
            Self::ClusterApi => &[Scope::CLUSTER_API_CLUSTER, Scope::COMPONENT, Scope::ORPHAN],
        }
    }
}
