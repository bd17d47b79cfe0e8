//! Backtracking search (choose, explore, unchoose) as a value that can be paused.
//!
//! A [`Problem`] holds the rules and the branching, the [`Engine`] searches its tree, an
//! [`Objective`] says how solutions are scored, and an [`Observer`] receives the steps and the
//! solutions. Nothing here depends on threads, clocks or protobuf.

pub mod blocking;
pub mod coroutine;
mod engine;
pub mod frontier;
pub mod game;
mod guide;
mod objective;
mod observer;
mod oracle;
mod problem;
mod pruning_budget;
mod restart_policy;
mod rng;
mod shard;
mod simd;
mod span;
#[cfg(test)]
mod tests;

pub use engine::{Budget, Engine, Pause, Slice};
pub use guide::Guide;
pub use objective::Objective;
pub use observer::{Action, LastSolution, Observer, Step};
pub use oracle::{Guidance, Oracle, OracleRun, OracleSettings, WithOracle};
pub use problem::{
    Assignment, KernelBudget, Problem, RejectReason, Rejection, SubtreeCount, Totals,
};
pub use pruning_budget::PruningBudget;
pub use restart_policy::RestartPolicy;
pub use rng::{Rng, splitmix64};
pub use shard::Shard;
pub use simd::Simd;
pub use span::{Level, Span};

/// The length of a slice, about a millisecond. That is short enough for fair scheduling and prompt
/// stops, and long enough to make the scheduling cheap.
pub const SLICE_TICKS: u64 = 1_000_000;
