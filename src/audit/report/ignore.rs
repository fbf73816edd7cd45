//! Leaving out the findings that the user has accepted.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use foldhash::HashSet;

use crate::audit::manifest::{Content, Document};
use crate::audit::object::Reported;

/// Findings to leave out, written `CODE` or `CODE:NAME`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ignore {
    /// Their code.
    pub code: String,
    /// What their object [is called](crate::audit::Subject::is_called), or `None` for any.
    pub name: Option<String>,
}

impl Ignore {
    /// Whether the finding has this code, and is about an object of this name.
    pub fn matches(&self, Reported { subject, finding, .. }: &Reported) -> bool {
        self.code == finding.code && self.name.as_ref().is_none_or(|name| subject.is_called(name))
    }
}

impl FromStr for Ignore {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let (code, name) =
            text.split_once(':').map_or((text, None), |(code, name)| (code, Some(name)));
        Ok(Self { code: code.into(), name: name.map(String::from) })
    }
}

impl fmt::Display for Ignore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.code)?;
        self.name.iter().try_for_each(|name| write!(f, ":{name}"))
    }
}

/// Tells whether comments among the documents accept every line that a finding names.
pub(super) fn is_accepted_in(documents: &[Document]) -> impl Fn(&Reported) -> bool {
    let accepted = documents.iter().filter_map(|Document { location, content }| {
        let Content::Accepted(code) = content else { return None };
        Some((&**code, location.source.file(), location.line))
    });
    let accepted: HashSet<_> = accepted.collect();
    move |found| {
        found.locations().all(|place| {
            accepted.contains(&(&*found.finding.code, place.source.file(), place.line))
        })
    }
}
