//! Decides whether a Kubernetes cluster can use an external cloud-controller-manager (CCM),
//! migrate to it, and upgrade, with a reason and a remedy for each answer.
//!
//! The answers equal those of Kubermatic Kubernetes Platform (KKP), but come from a declarative
//! table. The library does no I/O, and reads neither the clock nor the environment.
//!
//! ```
//! use ccm_gates::kkp::{CloudSpec, DatacenterSpec, Engine, VersionLists};
//! use ccm_gates::{Provider, Version};
//!
//! let engine = Engine::for_kkp("2.26".parse()?, &VersionLists::default())?;
//! let datacenter = DatacenterSpec::new(Provider::Openstack)
//!     .with_auth_url("https://iam.eu-de.otc.t-systems.com/v3");
//! let cloud = CloudSpec::new(Provider::Openstack);
//!
//! let decision = engine.external_ccm(&datacenter, &cloud, &Version::new(1, 30, 5));
//! assert_eq!(
//!     decision.to_string(),
//!     "no: the OpenStack CCM cannot create load balancers on Open Telekom Cloud \
//!      (rule openstack-on-otc)",
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`kkp`] has the engine, for controllers and webhooks.
//! - [`Table`] decides for any other platform, from a table of your own.
//! - With the feature `audit`, `manifest` reads files' contents into objects, `cluster_api` judges
//!   the cloud settings of Kubernetes' components, and `audit` makes one report of it all.

#![warn(missing_docs)]
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![warn(clippy::print_stdout, clippy::print_stderr)]

// Each group uses only those above it.
mod fault;
mod name;
mod parallel;
mod tree;
mod version;

mod rules;

pub mod kkp;

#[cfg(feature = "audit")]
pub mod audit;

/// Cluster API and its distributions, kubeadm and Rancher: whether a cloud setting stops a
/// component from starting, and whether the CCM can do its work.
///
/// [`Rules::resolve`](cluster_api::Rules::resolve) puts objects together into clusters, and
/// [`Rules::assess`](cluster_api::Rules::assess) answers for one.
#[cfg(feature = "audit")]
pub mod cluster_api {
    pub use crate::audit::ccm::{Catalog, Ccm};
    pub use crate::audit::cluster::{Assessment, Cluster, Gate, OwnCcm, Rules};
    pub use crate::audit::flags::{Component, History, PolicyAction};
    pub use crate::audit::object::Object;
    pub use crate::audit::sources::Resolved;
}

#[cfg(feature = "audit")]
pub use audit::cluster::Platform;
#[cfg(feature = "audit")]
#[doc(inline)]
pub use audit::manifest;
#[cfg(feature = "audit")]
pub use audit::object::{InputError, Location, Source};
pub use fault::{Fault, FaultKind, Faults};
pub use kkp::objects::{AuthUrl, Provider};
pub use name::UnknownName;
pub use rules::{
    Answer, Decision, FactKind, Finding, FindingKind, GateHandle, Inquiry, InquiryError, Severity,
    Table, TooLarge, Value as FactValue,
};
pub use version::{Constraint, ConstraintError, Minor, Version, VersionError, VersionSet};

/// What comes of explaining a decision, and of proving, tabulating and comparing tables.
pub mod analysis {
    pub use crate::rules::{
        Case, Cell, Conditions, Counterexample, Difference, Explanation, Proof, SourcedFact, Trace,
        Tried, Values,
    };
    pub use crate::version::Spelling;
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
