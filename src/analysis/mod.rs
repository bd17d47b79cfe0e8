//! Questions about a puzzle other than its solutions: how a person would solve it, and which
//! values can still go where.

pub mod bits;
pub mod crossword;
mod explanation;
mod phrases;
mod rating;
pub mod region_queens;
pub mod sudoku;
pub mod supports;

use std::task::Poll;

pub use explanation::{Deduction, Entry, Explainer, Explanation, Question, Unexplainable};
pub use rating::{Difficulty, Grade, Rating, Technique};

/// The work on one question, as a value that can be paused.
pub trait Analysis: Send + 'static {
    type Report;

    /// Works for about `ticks`. It is not called again once it is ready.
    fn advance(&mut self, ticks: u64) -> Poll<()>;

    /// What is known so far. It is called once: at the end, or at the call's time limit.
    fn report(&mut self) -> Self::Report;
}
