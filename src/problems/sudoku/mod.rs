//! Sudoku, of sides 4 to 25.

mod bands;
mod encoding;
mod puzzle;
mod singles;
mod textbook;
mod variants;

pub use bands::{BandSearch, GridText, has_other_solution, solve_by_propagation};
pub use puzzle::{SIDES, SYMBOLS, SolvedGrid, SudokuPuzzle};
pub use singles::SinglesSearch;
pub use textbook::Textbook;
pub use variants::{Cage, Dot, VARIANT_SIDES, VariantSudoku};

/// The value of `branch` among the `candidates`, which have one bit per value. Values are tried in
/// ascending order, rotated by `random` if it is given.
fn nth_value(candidates: u32, branch: u32, random: Option<u64>) -> usize {
    let count = candidates.count_ones();
    let skipped = random.map_or(branch, |random| (branch + (random >> 32) as u32 % count) % count);
    (0..skipped).fold(candidates, |rest, _| rest & (rest - 1)).trailing_zeros() as usize
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::search::blocking::{count, solve};
    use crate::search::{Budget, Objective, Simd};

    #[test]
    fn every_search_solves_a_puzzle_built_from_values() {
        let values: Vec<u8> = (0..81).map(|cell| (cell / 9 * 3 + cell / 27 + cell) % 9).collect();
        // Each column has one empty cell, so the solution is unique.
        let givens = (0..).zip(&values).map(|(cell, &value)| (cell % 10 != 0).then_some(value));
        let puzzle = Arc::new(SudokuPuzzle::new(9, givens.collect()).unwrap());
        let (objective, budget) = (Objective::Satisfy, Budget::UNLIMITED);
        for finished in [
            solve(Textbook::new(puzzle.clone()), objective, budget),
            solve(SinglesSearch::new(puzzle.clone(), None), objective, budget),
            solve(BandSearch::new(puzzle, Simd::detect(), None), objective, budget),
        ] {
            assert_eq!(finished.solutions, [SolvedGrid { values: values.clone() }]);
        }

        let empty = Arc::new(SudokuPuzzle::new(4, vec![None; 16]).unwrap());
        assert_eq!(count(SinglesSearch::new(empty, None), objective, budget).totals.solutions, 288);
    }

    #[test]
    fn the_constructor_rejects_a_bad_side_length_or_value() {
        let error = |side, givens| SudokuPuzzle::new(side, givens).unwrap_err();
        assert_eq!(error(5, vec![None; 25]), "has side 5, but needs 4, 6, 9, 16 or 25");
        assert_eq!(error(4, vec![None; 15]), "has 15 cells, but needs 16");
        let mut givens = vec![None; 16];
        givens[6] = Some(4);
        assert_eq!(error(4, givens), "cell (1, 2) has value 4, but needs one from 0 to 3");
    }
}
