//! The one place that uses all cores.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// So many clusters are worth sharing out.
#[cfg(feature = "audit")]
pub(crate) const MANY: usize = 64;

/// Maps in order. Starting the threads takes time, so only work that `is_large` gets them.
pub(crate) fn map<T: Sync, U: Send>(
    items: &[T],
    is_large: bool,
    each: impl Fn(&T) -> U + Send + Sync,
) -> Vec<U> {
    if is_large && items.len() > 1 {
        #[cfg(feature = "parallel")]
        return items.par_iter().map(each).collect();
    }
    items.iter().map(each).collect()
}
