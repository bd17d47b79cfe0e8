//! Solves a region-queens puzzle as a person would, always with the easiest technique that applies.

mod board;
mod chains;
mod patterns;
mod sentences;
mod solver;
#[cfg(test)]
mod tests;

pub use board::{Board, Regions};
pub use solver::TechniqueSolver;

use super::explanation::only_solution;
use super::{Deduction, Entry, Explanation, Question, Rating, Unexplainable};
use crate::grid::Cell;
use crate::problems::region_queens::RegionPlacement;
use crate::search::Problem;
use crate::search::coroutine::Meter;

/// A puzzle as its player first sees it.
pub struct Setup {
    pub regions: Regions,
    /// The name of each region, for the sentences.
    pub names: Vec<String>,
    pub placed: Vec<Cell>,
    pub blocked: Vec<Cell>,
}

/// `search` must list the solutions of `setup`.
pub async fn explain(
    setup: Setup,
    search: impl Problem<Solution = RegionPlacement>,
    question: Question,
    meter: &Meter,
) -> Result<Explanation, Unexplainable> {
    let rows = only_solution(search, meter).await?.rows;
    let solution: Vec<_> = (0..).zip(rows).map(|(column, row)| Cell { row, column }).collect();
    let mut explanation =
        Explanation::checking(&question.entries, |entry| solution.contains(&entry.cell));
    let mut board = Board::new(&setup.regions);
    setup.blocked.iter().for_each(|&cell| board.eliminate(cell));
    let entered = question.entries.iter().map(|entry| entry.cell);
    entered.chain(setup.placed).for_each(|queen| board.place(queen));
    let mut solver = TechniqueSolver { board, solution: &solution, ceiling: Rating::MAX };
    while explanation.wants_more(&question)
        && let Some(finding) = solver.find(meter).await
    {
        let (text, causes) = sentences::describe(&solver.board, &setup.names, &finding);
        let queen = |cell| Entry { cell, value: 0 };
        explanation.push(Deduction {
            technique: finding.technique,
            rating: finding.rating,
            eliminations: finding.eliminations.iter().copied().map(queen).collect(),
            placement: finding.placement.map(queen),
            causes,
            text,
        })?;
        solver.apply(&finding);
    }
    Ok(explanation)
}
