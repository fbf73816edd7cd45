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
//! - [`cluster_api`] has the gates for Cluster API.
//! - [`manifest`] reads files' contents into objects, and [`audit`] makes a report of them.

#![warn(missing_docs)]
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![warn(clippy::print_stdout, clippy::print_stderr)]

pub mod audit;
mod auth_url;
pub mod cluster_api;
mod fault;
mod flags;
pub mod kkp;
mod location;
pub mod manifest;
mod name;
mod provider;
mod rules;
mod tree;
mod version;

pub use auth_url::AuthUrl;
pub use fault::{Fault, FaultKind, Faults};
pub use flags::known_minors;
pub use location::{InputError, Location, Source};
pub use name::UnknownName;
pub use provider::Provider;
pub use rules::{
    Answer, Case, Conditions, Decision, Explanation, Fact, Finding, FindingKind, Platform,
    Severity, SourcedFact, Table, TooLarge, Trace, Tried, Values,
};
pub use version::{
    Constraint, ConstraintError, Minor, Spelling, Version, VersionError, VersionSet,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
