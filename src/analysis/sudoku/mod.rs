//! Solves a Sudoku as a person would, always with the easiest technique that applies.
//!
//! The techniques know only a [`Layout`] of units, peers and rules, so they serve every side and
//! variant. A search only checks that the solution is unique, and finds the wrong entries.

mod board;
mod finding;
mod layout;
mod names;
mod rules;
mod sentences;
mod solver;
mod techniques;
#[cfg(test)]
mod tests;
mod trial;

use std::sync::Arc;

pub use board::Board;
pub use layout::Layout;
pub use solver::{TechniqueSolver, ratings_of};

use self::board::{Candidate, Masks};
use self::finding::{Finding, Pattern};
use super::explanation::only_solution;
use super::{Deduction, Entry, Explanation, Question, Rating, Unexplainable};
use crate::constraints::{ConstraintOracle, ConstraintSearch, Network, SearchMode};
use crate::learning::Encodable;
use crate::problems::sudoku::{BandSearch, SinglesSearch, SolvedGrid, VariantSudoku};
use crate::search::coroutine::Meter;
use crate::search::{Guidance, OracleSettings, Simd, WithOracle};

const SENTENCE_TICKS: u64 = 3000;

pub async fn explain(
    mut puzzle: VariantSudoku,
    question: Question,
    simd: Simd,
    meter: &Meter,
) -> Result<Explanation, Unexplainable> {
    let solution = solve(&puzzle, simd, meter).await?.values;
    let index = |entry: Entry| entry.cell.row as usize * puzzle.side + entry.cell.column as usize;
    let mut explanation =
        Explanation::checking(&question.entries, |entry| solution[index(entry)] == entry.value);
    for &entry in &question.entries {
        puzzle.givens[index(entry)] = Some(solution[index(entry)]);
    }
    let layout = Layout::new(&puzzle);
    let mut solver = TechniqueSolver::new(Board::new(&layout, &puzzle), &solution, Rating::MAX);
    while explanation.wants_more(&question)
        && let Some(finding) = solver.find(meter).await
    {
        explanation.push(deduction(&solver.board, &finding))?;
        solver.apply(&finding);
        meter.spend(SENTENCE_TICKS).await;
    }
    Ok(explanation)
}

async fn solve(
    puzzle: &VariantSudoku,
    simd: Simd,
    meter: &Meter,
) -> Result<SolvedGrid, Unexplainable> {
    if puzzle.conflict().is_some() {
        return Err(Unexplainable::NoSolution);
    }
    if let Some(classic) = puzzle.to_classic().map(Arc::new) {
        return match classic.side {
            9 => only_solution(BandSearch::new(classic, simd, None), meter).await,
            _ => only_solution(SinglesSearch::new(classic, None).for_uniqueness(), meter).await,
        };
    }
    let network = Arc::new(Network::compile(puzzle.to_model()));
    let search = ConstraintSearch::new(network.clone(), Arc::new(puzzle.clone()), SearchMode::List);
    only_solution(
        WithOracle::new(
            search,
            ConstraintOracle::new(network),
            OracleSettings::CAUTIOUS,
            Guidance::None,
        ),
        meter,
    )
    .await
}

/// `board` is as it was before the finding.
fn deduction(board: &Board, finding: &Finding) -> Deduction {
    let entry =
        |Candidate { cell, value }| Entry { cell: board.layout.cell(cell), value: value as u8 };
    let (text, mut causes) = sentences::describe(board, finding);
    let mut is_listed = vec![false; board.cells().len()];
    causes.retain(|&cell| !std::mem::replace(&mut is_listed[cell], true));
    Deduction {
        technique: finding.technique,
        rating: finding.rating,
        eliminations: finding.eliminations.iter().copied().map(entry).collect(),
        placement: finding.placement.map(entry),
        causes: causes.into_iter().map(|cell| board.layout.cell(cell)).collect(),
        text,
    }
}
