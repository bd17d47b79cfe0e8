//! Applies the lowest-rated technique that finds anything, one deduction at a time.

use super::board::{Board, Unit};
use super::chains::{self, CASE_ANALYSIS, CHAIN};
use super::patterns::{self, Confinement};
use crate::analysis::{Difficulty, Rating, Technique};
use crate::grid::Cell;
use crate::search::coroutine::Meter;

pub struct Finding {
    pub technique: Technique,
    pub rating: Rating,
    pub pattern: Pattern,
    pub eliminations: Vec<Cell>,
    pub placement: Option<Cell>,
}

pub enum Pattern {
    Single(Unit),
    Confinement(Confinement),
    Blocking(Unit),
    Chain { forced: Vec<Cell>, emptied: Unit },
    CaseAnalysis { cases: u64 },
}

/// How hard a whole puzzle is. The number of steps orders those that have the same rating.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct Effort {
    pub rating: Rating,
    eliminating_steps: u32,
}

/// No technique assumes that the solution is unique.
pub struct TechniqueSolver<'a> {
    pub board: Board<'a>,
    /// The queens of a solution.
    pub solution: &'a [Cell],
    /// No deduction is rated higher.
    pub ceiling: Rating,
}

impl TechniqueSolver<'_> {
    /// The easiest deduction. `None` if the board is solved, or if the ceiling is too low.
    pub async fn find(&self, meter: &Meter) -> Option<Finding> {
        self.easiest(meter).await.filter(|finding| finding.rating <= self.ceiling)
    }

    async fn easiest(&self, meter: &Meter) -> Option<Finding> {
        let (board, cells) = (&self.board, self.board.regions.side.pow(2) as u64);
        meter.spend(3 * cells).await;
        if let single @ Some(_) = patterns::single(board) {
            return single;
        }
        meter.spend(30 * cells).await;
        let confinement = patterns::confinement(board, self.solution);
        if confinement.as_ref().is_some_and(|found| found.rating.difficulty() == Difficulty::Easy) {
            return confinement;
        }
        let mut found = patterns::blocking(board).or(confinement);
        if found.is_none() && self.ceiling >= CHAIN {
            found = chains::shortest(board, self.solution, meter).await;
        }
        if found.is_none() && self.ceiling >= CASE_ANALYSIS {
            found = chains::case_analysis(board, self.solution, meter).await;
        }
        found
    }

    pub fn apply(&mut self, finding: &Finding) {
        finding.eliminations.iter().for_each(|&cell| self.board.eliminate(cell));
        if let Some(queen) = finding.placement {
            self.board.place(queen);
        }
    }

    /// Solves to the end. `None` if the ceiling is too low.
    pub async fn rate(mut self, meter: &Meter) -> Option<Effort> {
        let mut effort = Effort::default();
        while let Some(finding) = self.find(meter).await {
            effort.rating = effort.rating.max(finding.rating);
            effort.eliminating_steps += u32::from(finding.placement.is_none());
            self.apply(&finding);
        }
        self.board.is_solved().then_some(effort)
    }

    /// Whether the techniques rule out `cell`. It stops as soon as they have.
    pub async fn rules_out(mut self, cell: Cell, meter: &Meter) -> bool {
        while self.board.is_open(cell) {
            let Some(finding) = self.find(meter).await else { return false };
            self.apply(&finding);
        }
        true
    }
}
