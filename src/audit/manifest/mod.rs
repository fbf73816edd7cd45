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

mod acceptance;
mod chart;
mod content;
mod document;
mod dump;
mod encoding;
mod groups;
mod kustomization;
mod reader;
mod repository;
mod rules_file;

pub use crate::audit::sources::running::Item;
pub use chart::{Chart, Dependency};
pub use document::{Content, Document, Text};
pub use dump::{LOG_TAIL, is_cluster_dump, read_log};
pub use groups::{is_our_group, names_our_group};
pub use kustomization::{Aim, Kustomization};
pub use reader::{Reader, read};
pub use repository::{Treatment, is_manifest};
pub use rules_file::RulesFile;
