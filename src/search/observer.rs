//! The interface through which a search reports its steps and solutions.

use super::{Assignment, Problem, RejectReason};
use crate::grid::Cell;

/// Receives the steps and solutions of a search.
pub trait Observer<P: Problem> {
    /// Whether steps are wanted. If not, the code that makes them is compiled away.
    const TRACES: bool;

    fn step(&mut self, step: Step<'_>);

    /// Whether each solution is wanted, and not only their number.
    fn lists_solutions(&self) -> bool;

    /// Whether kernels may count subtrees, which reports neither steps nor solutions.
    fn allows_kernels(&self) -> bool;

    /// Takes the solution at the problem's current node. Returns false if there is no room for it,
    /// and the search then stops just before that solution.
    fn solution(&mut self, problem: &P) -> bool;

    /// Called when the search has returned to the root for another run.
    fn restart(&mut self) {}

    /// Whether the observer holds enough for one slice.
    fn is_full(&self) -> bool;
}

/// An observer that keeps only what it reads from the last solution.
pub struct LastSolution<P, T> {
    read: fn(&P) -> T,
    pub found: Option<T>,
}

impl<P, T> LastSolution<P, T> {
    pub fn new(read: fn(&P) -> T) -> Self {
        Self { read, found: None }
    }
}

impl<P: Problem, T> Observer<P> for LastSolution<P, T> {
    const TRACES: bool = false;

    fn step(&mut self, _: Step<'_>) {}

    fn lists_solutions(&self) -> bool {
        true
    }

    fn allows_kernels(&self) -> bool {
        false
    }

    fn solution(&mut self, problem: &P) -> bool {
        self.found = Some((self.read)(problem));
        true
    }

    fn is_full(&self) -> bool {
        false
    }
}

/// One step of the search.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    pub action: Action,
    pub depth: usize,
    pub assignment: Assignment<'a>,
    /// For a rejection, the cells that the candidate conflicts with.
    pub causes: &'a [Cell],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Choose,
    Infer,
    Unchoose,
    Reject(RejectReason),
}
