//! From objects to clusters: Cluster API with its distributions, kubeadm, Rancher, and a cluster
//! that runs. Each source fills in a [`Cluster`], and one assessment serves them all.

pub(crate) mod talos;

pub(crate) mod cluster_api;
pub(crate) mod kubeadm;
pub(crate) mod rancher;
pub(crate) mod running;

pub(crate) mod resolve;

pub use crate::audit::cluster::assessment::{Assessment, Gate};
pub use crate::audit::cluster::cluster::{Cluster, Platform};
pub use crate::audit::cluster::rules::Rules;
pub use resolve::Resolved;

pub(crate) use crate::audit::cluster::assessment::Unchecked;
pub(crate) use crate::audit::object::groups::{Family, SHAPE, read_object};
pub(crate) use resolve::is_our_kind;
