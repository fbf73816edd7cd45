//! What can be proved of KKP's own lists, beyond what `rules` proves of any table.

mod diff;
mod lint;

pub(super) use diff::diff;
