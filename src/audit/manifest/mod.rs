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
mod groups;
mod kustomization;
mod policy;
mod reader;

pub use crate::audit::sources::running::Item;
pub use groups::{is_our_group, names_our_group};
pub use kustomization::Kustomization;
pub use policy::Policy;
pub use reader::{Reader, read};

pub(crate) use content::KKP_KINDS;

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
    /// An object that [`cluster_api::Rules`] may have a use for.
    ClusterApi(Box<cluster_api::Object>),
    /// An object of a running cluster.
    Running(Box<Item>),
    /// A chart or a kustomization that bears on clusters, and was not built.
    NotRendered {
        /// Its folder.
        folder: Box<str>,
        /// Why it was not.
        cause: Box<str>,
        /// How to have it built.
        remedy: Box<str>,
    },
    /// Some add-ons of this source, or their ConfigMaps, may not be read.
    AddonsHidden,
    /// Another kind of object, or no Kubernetes object at all.
    Skipped,
    /// A file with nothing in it, where that is no fault.
    Empty,
    /// Something that could not be read.
    Faulty(Faults),
}

impl Document {
    /// Stands for a whole source.
    pub fn new(source: Source, content: Content) -> Self {
        Self { location: source.into(), content }
    }

    /// Stands for a source that could not be read, so that the report cannot look clean.
    pub fn unreadable(source: Source, fault: Fault) -> Self {
        Self::new(source, Content::Faulty(fault.into()))
    }
}
