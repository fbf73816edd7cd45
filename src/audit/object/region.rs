//! How near two objects are: by the part of the input that they lie in, and by their namespace.

use super::location::Source;
use crate::tree::has_variable;

/// A part of the input.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Region<'o> {
    Source(&'o Source),
    Folder(&'o str),
    /// A chart or a kustomization.
    Unit(&'o str),
    AllFiles,
    Anywhere,
}

impl<'o> Region<'o> {
    /// The regions that a source lies in, the narrowest first.
    pub fn around(source: &'o Source) -> impl Iterator<Item = Self> {
        let own = Some(Self::Source(source));
        let narrower = match source {
            Source::File(file) => {
                let folder = file.rsplit_once(['/', '\\']).unwrap_or_default().0;
                [own, Some(Self::Folder(folder)), Some(Self::AllFiles)]
            }
            Source::Unbuilt { unit, .. } => [own, Some(Self::Unit(unit)), Some(Self::AllFiles)],
            Source::Rendered { unit, .. } => [Some(Self::Unit(unit)), None, None],
            Source::Context(_) | Source::None => [own, None, None],
        };
        narrower.into_iter().flatten().chain([Self::Anywhere])
    }

    /// Where a source looks for an object, the nearest first. What is read live or built is whole,
    /// and borrows from no other server or unit; but a unit may use what `is_shared`, as a class is.
    pub fn searched_by(source: &'o Source, is_shared: bool) -> impl Iterator<Item = Self> {
        let widest = match source {
            Source::Context(_) => Some(Self::AllFiles),
            Source::Rendered { .. } if !is_shared => None,
            _ => Some(Self::Anywhere),
        };
        Self::around(source).filter(|region| !region.is_far()).chain(widest)
    }

    pub fn is_far(self) -> bool {
        matches!(self, Self::AllFiles | Self::Anywhere)
    }

    /// The scopes here in which an object of this namespace is found.
    pub fn scopes_holding(self, namespace: &'o str) -> [NamespaceScope<'o>; 2] {
        [Namespaces::of(namespace), Namespaces::All]
            .map(|namespaces| NamespaceScope { region: self, namespaces })
    }

    /// The scopes here to search for an object of this namespace, the best first.
    pub fn scopes_for(self, namespace: &'o str) -> impl Iterator<Item = NamespaceScope<'o>> {
        let wanted = match Namespaces::of(namespace) {
            Namespaces::Unset => [Some(Namespaces::All), None],
            exact => [Some(exact), Some(Namespaces::Unset)],
        };
        wanted
            .into_iter()
            .flatten()
            .map(move |namespaces| NamespaceScope { region: self, namespaces })
    }
}

/// Some namespaces of a region.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct NamespaceScope<'o> {
    pub region: Region<'o>,
    namespaces: Namespaces<'o>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespaces<'o> {
    Exactly(&'o str),
    /// Absent or a variable. clusterctl moves every object of a template to one, so this fits any.
    Unset,
    All,
}

impl<'o> Namespaces<'o> {
    fn of(written: &'o str) -> Self {
        if written.is_empty() || has_variable(written) {
            Self::Unset
        } else {
            Self::Exactly(written)
        }
    }
}
