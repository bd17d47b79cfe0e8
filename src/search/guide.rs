//! Solution-guided value ordering for a list, in a form that resume tokens can store.
//!
//! A fixed branch order may take hours to reach its first solution. So a problem may first find one
//! by any means, and then try that solution's values first. Tokens store the values, so the search
//! that found them is not part of the tree version. Any values give a tree with the same solutions.

use std::sync::{Arc, OnceLock};

/// A value for each variable, or none at all. All clones share it, and it is set only once.
#[derive(Clone, Debug, Default)]
pub struct Guide(Arc<OnceLock<Vec<u32>>>);

impl Guide {
    /// `None` until it is set. The problem must not branch before that.
    pub fn values(&self) -> Option<&[u32]> {
        self.0.get().map(Vec::as_slice)
    }

    /// It has no effect if the values are already set.
    pub fn set(&self, values: Vec<u32>) {
        self.0.get_or_init(|| values);
    }
}
