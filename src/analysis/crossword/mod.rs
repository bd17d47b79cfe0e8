//! What a setter asks of a draft: where it is tight, and which words a slot can take.

#[cfg(test)]
mod tests;
mod word_verdicts;

use std::task::Poll;

pub use self::word_verdicts::{JudgedWord, Verdict, WordVerdicts};
use super::Analysis;
use crate::grid::Cell;
use crate::problems::crossword::{FullPropagation, SlotCount};

/// What remains after propagation.
pub struct GridReport {
    pub slots: Vec<SlotCount>,
    pub cells: Vec<(Cell, Vec<String>)>,
}

impl Analysis for FullPropagation {
    type Report = GridReport;

    fn advance(&mut self, ticks: u64) -> Poll<()> {
        if self.run(ticks) { Poll::Ready(()) } else { Poll::Pending }
    }

    fn report(&mut self) -> GridReport {
        GridReport { slots: self.slots(), cells: self.cells().collect() }
    }
}
