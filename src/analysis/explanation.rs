//! What the explanations of all puzzles share: the question, the answer, and its preconditions.

use std::task::Poll;

use super::{Analysis, Rating, Technique};
use crate::grid::Cell;
use crate::search::Problem;
use crate::search::blocking::first_solutions;
use crate::search::coroutine::{Coroutine, Meter};

/// The longest explanation fits in the 4 MiB that a client accepts by default.
const MAX_REPLY_BYTES: usize = 3_500_000;

/// A value in a cell. Values count from 0, and a queen is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub cell: Cell,
    pub value: u8,
}

pub struct Question {
    /// The player's moves.
    pub entries: Vec<Entry>,
    pub max_deductions: usize,
}

#[derive(Clone, Debug)]
pub struct Deduction {
    pub technique: Technique,
    pub rating: Rating,
    pub eliminations: Vec<Entry>,
    pub placement: Option<Entry>,
    pub causes: Vec<Cell>,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Explanation {
    pub deductions: Vec<Deduction>,
    pub mistakes: Vec<Cell>,
    /// At least the size of the deductions on the wire.
    bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unexplainable {
    NoSolution,
    SeveralSolutions,
    /// Only this many deductions fit in a reply.
    TooLong {
        deductions: usize,
    },
}

impl Explanation {
    /// An explanation with no deductions yet, which lists the cells of the wrong entries.
    pub(super) fn checking(entries: &[Entry], is_right: impl Fn(Entry) -> bool) -> Self {
        let wrong = entries.iter().filter(|&&entry| !is_right(entry));
        let mut mistakes: Vec<_> = wrong.map(|entry| entry.cell).collect();
        mistakes.sort_unstable();
        mistakes.dedup();
        Self { mistakes, ..Self::default() }
    }

    pub(super) fn wants_more(&self, question: &Question) -> bool {
        self.mistakes.is_empty() && self.deductions.len() < question.max_deductions
    }

    pub(super) fn push(&mut self, deduction: Deduction) -> Result<(), Unexplainable> {
        let Deduction { eliminations, causes, text, .. } = &deduction;
        self.bytes += 32 + 11 * eliminations.len() + 6 * causes.len() + text.len();
        if self.bytes > MAX_REPLY_BYTES {
            return Err(Unexplainable::TooLong { deductions: self.deductions.len() });
        }
        self.deductions.push(deduction);
        Ok(())
    }
}

pub(super) async fn only_solution<P: Problem>(
    search: P,
    meter: &Meter,
) -> Result<P::Solution, Unexplainable> {
    let mut solutions = first_solutions(search, 2, meter).await;
    let solution = solutions.pop().ok_or(Unexplainable::NoSolution)?;
    if solutions.is_empty() { Ok(solution) } else { Err(Unexplainable::SeveralSolutions) }
}

type Outcome = Result<Explanation, Unexplainable>;

/// The work on one explanation. It has nothing to report before its end.
pub struct Explainer {
    coroutine: Coroutine<Outcome>,
    outcome: Option<Outcome>,
}

impl Explainer {
    pub fn new<F: Future<Output = Outcome> + Send + 'static>(
        start: impl FnOnce(Meter) -> F,
    ) -> Self {
        Self { coroutine: Coroutine::new(start), outcome: None }
    }
}

impl Analysis for Explainer {
    type Report = Outcome;

    fn advance(&mut self, ticks: u64) -> Poll<()> {
        self.outcome = self.coroutine.resume(ticks);
        if self.outcome.is_some() { Poll::Ready(()) } else { Poll::Pending }
    }

    fn report(&mut self) -> Outcome {
        self.outcome.take().expect("an explanation is reported only once it is finished")
    }
}
