//! Adapters, from objects to clusters: Cluster API with its distributions, kubeadm, Rancher, and a
//! cluster that runs. Each fills in the one model, and judges nothing.

mod cluster_api;
mod kubeadm;
mod rancher;
mod resolve;
pub(crate) mod running;

pub use resolve::Resolved;

pub(crate) use resolve::may_describe_a_cluster;
