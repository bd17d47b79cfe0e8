//! Counting by dynamic programming over a frontier, also known as the transfer-matrix method.
//!
//! The variables of a subtree are decided in a fixed order. The *frontier* holds those that the
//! decided part shares with the rest. Partial solutions that agree on the frontier leave the same
//! subproblem, so a [`CountTable`] stores each frontier state once, with the number of ways to
//! reach it. The work then grows with the number of states, and not with the number of solutions.
//!
//! A memoised search shares the same subproblems, but must keep the states of every step. This
//! method keeps those of two steps. It only returns a number, so it does not affect the branch
//! order. It may give up at any time, and the engine then searches the node as usual.

mod counter;
mod hypergraph;
mod key;
mod ordering;
mod schedule;
mod table;
#[cfg(test)]
pub mod testing;
mod workspace;

pub(super) use counter::FrontierCounter;
pub use hypergraph::Hypergraph;
pub use key::Key;
pub use schedule::Schedule;
pub use table::CountTable;
pub use workspace::Workspace;

use super::coroutine::BoxedFuture;

/// A problem whose subtrees can be counted over a frontier.
pub trait FrontierModel {
    /// An upper estimate of the ticks that a count of the current node needs for its preparation.
    fn setup_ticks(&self) -> u64;

    /// Counts the solutions below the current node, from a copy of the state. The result saturates
    /// at `u64::MAX`. It is `None` if the frontier is too wide, or if `workspace` is used up.
    fn count(&self, workspace: Workspace) -> BoxedFuture<'static, Option<u64>>;
}
