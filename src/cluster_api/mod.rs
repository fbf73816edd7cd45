//! Cluster API: follows a Cluster's references to the cloud flags of its components.
//!
//! Nothing is guessed. A missing object, an unknown kind, a variable or a patch makes the flags
//! that it could affect unknown, with the reason.
//!
//! ```
//! use ccm_gates::cluster_api::{Gate, Object, Rules};
//! use serde_json::json;
//!
//! let objects: Vec<Object> = serde_json::from_value(json!([
//!     { "apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster", "metadata": { "name": "a" },
//!       "spec": { "controlPlaneRef": { "kind": "KubeadmControlPlane", "name": "b" } } },
//!     { "apiVersion": "controlplane.cluster.x-k8s.io/v1beta1", "kind": "KubeadmControlPlane",
//!       "metadata": { "name": "b" },
//!       "spec": { "version": "v1.33.1", "kubeadmConfigSpec": { "clusterConfiguration": {
//!           "apiServer": { "extraArgs": { "cloud-provider": "external" } } } } } },
//! ]))?;
//!
//! let rules = Rules::built_in();
//! let resolved = rules.resolve(&objects);
//! let assessment = rules.assess(&resolved.clusters[0], None);
//! assert!(assessment.gate(Gate::Starts).is_no());
//! assert_eq!(resolved.clusters[0].fails_from().unwrap().to_string(), "1.33");
//! # Ok::<(), serde_json::Error>(())
//! ```

mod assessment;
mod cluster;
mod component;
mod index;
mod object;
mod patches;
mod reference;
mod referent;
mod resolve;
mod rules;

pub use crate::rules::gates::ClusterApiGate as Gate;
pub use assessment::Assessment;
pub use cluster::Cluster;
pub use component::Component;
pub use object::{GROUP, Object, is_group};
pub use resolve::Resolved;
pub use rules::Rules;

pub(crate) use object::SHAPE;
