//! Forcing chains: a candidate is false if assuming it leads to a contradiction.
//!
//! The solution only saves the time of trying true candidates. No proof depends on it.

use crate::analysis::sudoku::trial::{Nesting, Proof, Trial};
use crate::analysis::sudoku::{Board, Candidate, Finding, Pattern};
use crate::analysis::{Rating, Technique};
use crate::search::coroutine::Meter;

pub async fn find(
    board: &Board<'_>,
    lowest: Rating,
    nesting: Nesting,
    solution: &[u8],
    meter: &Meter,
) -> Option<Finding> {
    let is_false = |candidate: &Candidate| usize::from(solution[candidate.cell]) != candidate.value;
    let mut candidates: Vec<_> = board.candidates().filter(is_false).collect();
    candidates.sort_by_cached_key(|&candidate| alternatives(board, candidate));
    // The shortest of this many proofs is used. A nested one costs hundreds of plain ones.
    let samples = match nesting {
        Nesting::None => 32,
        Nesting::Once => 3,
        Nesting::Unlimited => 1,
    };
    let (mut trial, mut proofs) = (Trial::new(board), Vec::<Proof>::new());
    for candidate in candidates {
        proofs.extend(trial.refute(candidate, nesting, meter).await);
        if proofs.len() == samples {
            break;
        }
    }
    let proof = proofs.into_iter().min_by_key(|proof| proof.length)?;
    // Each doubling of the length adds 0.2.
    let rating = lowest.plus(2 * proof.length.max(1).ilog2().min(7) as u8);
    let eliminations = vec![proof.assumption];
    Finding::eliminating(Technique::Chain, rating, eliminations, || Pattern::Contradiction(proof))
}

/// The fewest candidates in the cell, or places in a unit, that include this one. Eliminating one
/// of few is the most likely to lead to a single.
fn alternatives(board: &Board, Candidate { cell, value }: Candidate) -> u32 {
    let places = board.layout.units_of(cell).map(|(unit, _)| board.positions(unit, value));
    places.map(u32::count_ones).fold(board.marks(cell).count_ones(), u32::min)
}
