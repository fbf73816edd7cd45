//! From objects to clusters: Cluster API with its distributions, kubeadm, Rancher, and a cluster
//! that runs. Each source fills in a [`Cluster`], and one assessment serves them all.

mod cache;
mod groups;
mod index;
mod kinds;
mod selector;

mod contents;
mod talos;

mod cluster;
mod judged;

mod cluster_api;
mod kubeadm;
mod rancher;
pub(crate) mod running;

mod assessment;
mod resolve;
mod rules;

pub use assessment::{Assessment, Gate};
pub use cluster::{Cluster, Platform};
pub use resolve::Resolved;
pub use rules::Rules;

pub(crate) use assessment::Unchecked;
pub(crate) use groups::{Family, SHAPE, read_object};
pub(crate) use resolve::is_our_kind;
