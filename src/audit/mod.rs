//! From objects to a report on the whole fleet.
//!
//! ```
//! use ccm_gates::audit::{Audit, Options};
//! use ccm_gates::{Source, manifest};
//!
//! let text = "
//! apiVersion: kubermatic.k8c.io/v1
//! kind: Cluster
//! metadata: { name: shop }
//! spec: { version: 1.35.8, cloud: { dc: one, openstack: {} } }
//! ";
//! let documents = manifest::read(Source::File("shop.yaml".into()), text.as_bytes());
//! let report = Audit::new(&documents, &Options::default()).report();
//! assert_eq!(report.findings[0].finding.code, "undecided"); // there is no Seed
//! println!("{}", serde_json::to_string(&report)?); // what `ccm-check check -o json` prints
//! # Ok::<(), serde_json::Error>(())
//! ```

// Each module uses only those above it.
pub(crate) mod object;

pub(crate) mod flags;

pub(crate) mod ccm;

pub(crate) mod cluster;

pub(crate) mod sources;

mod options;

#[doc(hidden)]
pub mod manifest;

mod report;

pub use object::{Reported, Subject};
pub use options::{Options, Target, TargetError};
pub use report::*;
