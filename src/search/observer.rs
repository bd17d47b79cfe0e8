//! Who is told about a search.

use super::{Problem, Reason, Write};

/// Receives the steps and solutions of a search.
pub trait Observer<P: Problem> {
    /// Whether steps are wanted. If not, the code that makes them is compiled away.
    const TRACES: bool;

    fn step(&mut self, step: Step<'_>);

    /// Whether solutions are wanted one by one.
    fn lists_solutions(&self) -> bool;

    /// Whether kernels may count subtrees without a step or a solution being told.
    fn allows_kernels(&self) -> bool;

    /// Takes the solution that `problem` stands on. Returns false if it has no room for it; the
    /// search then stops just short of that solution.
    fn solution(&mut self, problem: &P) -> bool;

    /// Whether it holds enough for one slice.
    fn is_full(&self) -> bool;
}

/// One move of the search.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub action: Action,
    pub depth: usize,
    pub write: Write<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Choose,
    Infer,
    Unchoose,
    Reject(Reason),
}
