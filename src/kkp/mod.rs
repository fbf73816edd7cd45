//! Kubermatic Kubernetes Platform: its objects, its four gates, and what is built on them.
//!
//! Build an [`Engine`] once for each configuration, then ask it a gate
//! ([`Engine::external_ccm`]), or about a whole [`Cluster`] ([`Engine::assess`],
//! [`Engine::plan`], [`Engine::admit`]).

pub(crate) mod objects;

pub(crate) mod engine;

mod analysis;

#[cfg(feature = "audit")]
pub(crate) use engine::Situation;

pub use engine::{
    Admission, Assessment, Blocker, Engine, Gate, Itinerary, Leg, MigrationStatus, Outcome, Plan,
    Question, Refusal, Route, Rules, Runbook, RunbookError, Step, Updates, Verdict,
};
pub use objects::{
    CloudSpec, Cluster, ClusterKind, ClusterSpec, ClusterStatus, Condition, Configuration,
    ConfigurationSpec, DatacenterSpec, DefaultTemplate, Feature, Features, GROUP, Incompatibility,
    MigrationAnnotations, Operation, Patch, Release, ReleaseError, Releases, Seed, Site, Sites,
    Update, VersionLists,
};
