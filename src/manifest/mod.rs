//! From the contents of a file to typed objects.
//!
//! YAML and JSON, streams and Lists are all read. A bad object is reported and spoils no other; a
//! syntax error costs the document that it is in.
//!
//! ```
//! use ccm_gates::manifest::{self, Content};
//! use ccm_gates::Source;
//!
//! let text = "apiVersion: kubermatic.k8c.io/v1\nkind: Seed\nmetadata: {name: europe}\n---\n{{ oops";
//! let documents = manifest::read(Source::File("seed.yaml".into()), text.as_bytes());
//! assert!(matches!(documents[0].content, Content::Seed(_)));
//! assert!(matches!(documents[1].content, Content::Faulty(_)));
//! ```

mod content;
mod policy;
mod reader;

pub use policy::Policy;
pub use reader::read;

use crate::kkp::{Cluster, Configuration, DefaultTemplate, Seed};
use crate::{Fault, Faults, Location, Source, cluster_api};

/// One object of the input, or one failure to read it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Document {
    /// Where it starts.
    pub location: Location,
    /// What it is.
    pub content: Content,
}

/// What a [`Document`] is.
#[derive(Debug)]
#[non_exhaustive]
pub enum Content {
    /// A KKP Cluster.
    Cluster(Box<Cluster>),
    /// A KKP ClusterTemplate: as defaults, and as a cluster unless its scope is `seed`.
    Template(Box<DefaultTemplate>, Option<Box<Cluster>>),
    /// A KKP Seed.
    Seed(Box<Seed>),
    /// A KubermaticConfiguration, or its faults.
    Configuration(Result<Box<Configuration>, Faults>),
    /// An object of Cluster API or of one of its providers.
    ClusterApi(Box<cluster_api::Object>),
    /// Another kind of object, or no Kubernetes object at all.
    Skipped,
    /// Something that could not be read.
    Faulty(Faults),
}

impl Document {
    /// Stands for a source that could not be read, so that the report cannot look clean.
    pub fn unreadable(source: Source, fault: Fault) -> Self {
        Self { location: source.into(), content: Content::Faulty(fault.into()) }
    }
}
