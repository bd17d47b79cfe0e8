//! The interface that each problem's message implements.

use std::sync::Arc;

use super::{IndexHandle, IndexRequest, Purpose};
use crate::input::{InputError, ReaderVersion};
use crate::problem_list::with_all_problems;
use crate::problems::{Drawing, Infeasibility};
use crate::runtime::{Capabilities, MemoryEstimate, Tree};
use crate::schema::{Goal, Problem, Strategy, WordList, problem};
use crate::search::{Guide, Simd, Totals};

/// A problem as a request specifies it.
pub(super) trait ProblemSpec {
    fn capabilities(&self) -> &'static Capabilities;

    fn word_list(&self) -> Option<&WordList> {
        None
    }

    /// The dictionary index to resolve before [`build`](Self::build), if the problem names one.
    fn index_request(&self, _reader_version: ReaderVersion) -> Option<IndexRequest<'_>> {
        None
    }

    /// The memory that the search needs beyond what the size of its message accounts for.
    /// `index_bytes` is the size of an index of its whole word list.
    fn extra_memory(&self, _goal: Goal, _index_bytes: usize) -> MemoryEstimate {
        MemoryEstimate::default()
    }

    /// Validates the message and builds its search. An error names a field of this message.
    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError>;

    /// Extends the path of an error in this message to start at the request's `problem`.
    fn locate(&self, error: InputError) -> InputError {
        error.within(self.capabilities().name).within("problem")
    }
}

/// Everything outside a problem's own message that its search may depend on.
pub(super) struct BuildContext<'a> {
    /// One of the problem's goals.
    pub goal: Goal,
    /// One of the problem's strategies, or `Textbook` if that was requested.
    pub strategy: Strategy,
    pub seed: u64,
    /// The branch order to build, from 1 to the problem's newest.
    pub tree_version: u32,
    /// Set for a list or a limited count, unless it is sharded: shards must agree on their tree
    /// without a token.
    pub guide: Option<&'a Guide>,
    pub simd: Simd,
    /// The result of the problem's index request.
    pub index: Option<&'a IndexHandle>,
    /// Set if only the complete count is wanted. A problem that can compute it within this many
    /// ticks may return [`Instance::counted`], and save the cost of building a search.
    pub count_ticks: Option<u64>,
    pub purpose: Purpose,
}

impl BuildContext<'_> {
    pub fn reader_version(&self) -> ReaderVersion {
        ReaderVersion::from_stored(self.tree_version)
    }

    /// False if the dictionary's index was not built in time, so that its words are unknown.
    pub fn has_all_words(&self) -> bool {
        self.index.is_none_or(|handle| handle.index.is_some())
    }

    /// Draws the board only if it will be sent. Drawing a small one can take longer than solving it.
    pub fn draw(&self, draw: impl FnOnce() -> Drawing) -> Drawing {
        if self.purpose == Purpose::Stream { draw() } else { Drawing::default() }
    }
}

/// A problem that has been validated and built.
#[derive(Default)]
pub(super) struct Instance {
    pub board: Drawing,
    /// `None` if no search is needed.
    pub tree: Option<Arc<dyn Tree>>,
    /// The explanation to give if there is no solution.
    pub infeasibility: Option<Infeasibility>,
    pub count: Option<Totals>,
}

impl Instance {
    pub fn search(board: Drawing, tree: Arc<dyn Tree>) -> Self {
        Self { board, tree: Some(tree), ..Self::default() }
    }

    /// A problem that is proved to have no solution, and needs no search.
    pub fn infeasible(board: Drawing, infeasibility: Infeasibility) -> Self {
        Self { board, infeasibility: Some(infeasibility), ..Self::default() }
    }

    /// See [`BuildContext::count_ticks`].
    pub fn counted(totals: Totals) -> Self {
        Self { count: Some(totals), ..Self::default() }
    }
}

macro_rules! define_spec {
    ($($kind:ident: $module:ident,)*) => {
        /// `None` if the problem is empty, or of a kind from a newer schema.
        pub(super) fn spec(problem: &Problem) -> Option<&dyn ProblemSpec> {
            Some(match problem.kind.as_ref()? {
                $(problem::Kind::$kind(message) => message,)*
            })
        }
    };
}
with_all_problems!(define_spec);
