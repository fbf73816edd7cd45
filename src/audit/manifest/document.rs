//! What input is read into.

use crate::audit::object::{Location, Object, Source};
use crate::audit::sources::running::Item;
use crate::kkp::{Cluster, Configuration, DefaultTemplate, Seed};
use crate::{Fault, FaultKind, Faults};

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
    /// An object that [`Rules`](crate::cluster_api::Rules) may have a use for.
    ClusterApi(Box<Object>),
    /// An object or a file of another kind, which may install or change a CCM.
    Other(Box<Object>),
    /// An object of a running cluster.
    Running(Box<Item>),
    /// A file, to be searched as text.
    Text(Box<Text>),
    /// A chart or a kustomization that bears on clusters, and was not built.
    NotRendered {
        /// Its folder.
        folder: Box<str>,
        /// Why it was not.
        cause: Box<str>,
        /// How to have it built.
        remedy: Box<str>,
    },
    /// Something that is not here to be read, with the reason.
    Unread(Box<str>),
    /// A comment accepts the findings of this code on this line.
    Accepted(Box<str>),
    /// Some add-ons of this source, or their ConfigMaps, may not be read.
    AddonsHidden,
    /// Another kind of object, or no Kubernetes object at all.
    Skipped,
    /// A file with nothing in it, where that is no fault.
    Empty,
    /// Something that could not be read.
    Faulty(Faults),
}

/// The text of a file. Only once all objects are put together is it known which lines they account for.
#[derive(Default)]
pub struct Text {
    /// Empty if it names no setting and no CCM.
    pub(crate) text: Box<str>,
    /// The line of each object in it, in order, and whether that is KKP's.
    pub(crate) objects: Vec<(u32, bool)>,
}

/// Leaves out the text, which may hold credentials.
impl std::fmt::Debug for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Text({} bytes)", self.text.len())
    }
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

    /// Stands for something that is not here to be read, which the report then lists.
    pub fn unread(source: Source, line: Option<usize>, reason: impl Into<Box<str>>) -> Self {
        Self { location: Location { source, line }, content: Content::Unread(reason.into()) }
    }

    /// Whether it is an object of KKP, Cluster API or a distribution, be it a faulty one.
    pub fn is_of_our_kinds(&self) -> bool {
        match &self.content {
            Content::ClusterApi(object) => crate::audit::sources::may_describe_a_cluster(object),
            Content::Faulty(_) => true,
            content => content.is_kkps(),
        }
    }

    /// What it is of a running cluster.
    pub fn running(&self) -> Option<&Item> {
        let Content::Running(item) = &self.content else { return None };
        Some(item)
    }

    pub(crate) fn other_object(&self) -> Option<&Object> {
        let Content::Other(object) = &self.content else { return None };
        Some(object)
    }

    pub(super) fn may_raise_findings(&self) -> bool {
        match &self.content {
            Content::Skipped | Content::Empty => false,
            Content::Text(kept) => !kept.text.is_empty(),
            _ => true,
        }
    }

    pub(super) fn has_fault(&self, kinds: &[FaultKind]) -> bool {
        matches!(&self.content, Content::Faulty(faults) if faults.iter().all(|fault| kinds.contains(&fault.kind)))
    }
}

impl Content {
    pub(crate) fn is_kkps(&self) -> bool {
        matches!(
            self,
            Self::Cluster(_) | Self::Template(..) | Self::Seed(_) | Self::Configuration(_)
        )
    }
}
