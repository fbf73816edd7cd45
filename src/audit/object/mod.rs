//! Objects, their places, and how they are read and found. Nothing here knows a component.

mod family;
mod finder;
mod index;
mod keys;
mod labels;
mod location;
mod memo;
mod region;
mod resource;
mod selector;
mod subject;
mod twins;
mod unknown;
mod view;

pub use location::{InputError, Location, Source};
pub use resource::Object;
pub use subject::{Reported, Subject};

pub(crate) use family::{CoreKind, Family, KubeadmKind};
pub(crate) use finder::Finder;
pub(crate) use index::{Id, Index, Lookup, Nearest, Reference};
pub(crate) use keys::{below, is_at_or_below};
pub(crate) use labels::{Label, Labels};
pub(crate) use memo::Memo;
pub(crate) use region::{NamespaceScope, Region};
pub(crate) use resource::{Origin, SHAPE};
pub(crate) use selector::{Selector, SelectorIndex};
pub(crate) use twins::drop_twins;
pub(crate) use unknown::{Known, Unknown};
pub(crate) use view::View;
