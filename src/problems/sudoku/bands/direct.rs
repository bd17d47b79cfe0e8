//! Solves a 9x9 puzzle straight from its text, if propagation alone fills it. Most published puzzles
//! are that easy, and then building a search would take longer than solving.
//!
//! Text and bitboards are converted through bit planes: for each of a digit's four bits, the cells in
//! which it is set. One multiplication gathers a bit from each of eight bytes, and a table spreads
//! them again.

use super::propagation::CandidateBoards;
use super::{NodeStatus, propagate_and_select};
use crate::search::Simd;

/// The characters of a grid, by row.
pub type GridText = [[u8; 9]; 9];

const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);

/// Multiplying by this moves the lowest bit of byte `n` to bit `56 + n`.
const GATHER: u64 = 0x0102_0408_1020_4080;

/// For each byte, a word whose byte `n` holds its bit `n`.
static SPREAD: [u64; 256] = {
    let (mut words, mut bits) = ([0; 256], 1);
    while bits < 256 {
        words[bits] = words[bits / 2] << 8 | (bits % 2) as u64;
        bits += 1;
    }
    words
};

/// Each cell of `text` must be a digit or a dot, and `0` and `.` are empty. Returns `None` if the
/// puzzle needs a search, or has no solution.
pub fn solve_by_propagation(text: &GridText, simd: Simd) -> Option<GridText> {
    let mut candidates = read(text);
    (propagate_and_select(&mut candidates, simd) == NodeStatus::Solved).then(|| write(&candidates))
}

/// The candidates before any propagation: a given has its digit, and an empty cell has all nine.
pub(super) fn read(text: &GridText) -> CandidateBoards {
    let mut planes = [[0u32; 4]; 4];
    for (row, &[eight @ .., last]) in text.iter().enumerate() {
        for (bit, plane) in planes.iter_mut().enumerate() {
            let first = (u64::from_le_bytes(eight) >> bit & LOW_BITS).wrapping_mul(GATHER) >> 56;
            plane[row / 3] |= (first as u32 | u32::from(last >> bit & 1) << 8) << (row % 3 * 10);
        }
    }
    let cells_with = |character: u8, band: usize| {
        let matching = |bit: usize| {
            if character >> bit & 1 == 1 { planes[bit][band] } else { !planes[bit][band] }
        };
        matching(0) & matching(1) & matching(2) & matching(3)
    };
    let mut candidates = CandidateBoards::ALL;
    for (boards, digit) in candidates.0.iter_mut().zip(b'1'..b':') {
        for (band, cells) in boards.iter_mut().enumerate() {
            *cells &= cells_with(digit, band) | cells_with(b'0', band) | cells_with(b'.', band);
        }
    }
    candidates
}

fn write(solved: &CandidateBoards) -> GridText {
    let mut planes = [[0u32; 4]; 4];
    for (bit, plane) in planes.iter_mut().enumerate() {
        for value in (0..9).filter(|value| (value + 1) >> bit & 1 == 1) {
            plane.iter_mut().zip(solved.0[value]).for_each(|(plane, cells)| *plane |= cells);
        }
    }
    let mut text = [[0; 9]; 9];
    for (row, [eight @ .., last]) in text.iter_mut().enumerate() {
        let mut digits = LOW_BITS * u64::from(b'0');
        *last = b'0';
        for (bit, plane) in planes.iter().enumerate() {
            let cells = plane[row / 3] >> (row % 3 * 10);
            digits |= SPREAD[usize::from(cells as u8)] << bit;
            *last |= (cells >> 8 & 1) as u8 * (1 << bit);
        }
        *eight = digits.to_le_bytes();
    }
    text
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::problems::sudoku::bands::propagation::BandCell;
    use crate::problems::sudoku::{BandSearch, SudokuPuzzle};
    use crate::search::blocking::solve;
    use crate::search::{Budget, Objective, Problem};

    #[test]
    fn it_solves_exactly_the_puzzles_that_the_search_solves_at_its_root() {
        let (mut random, mut solved) = (fastrand::Rng::with_seed(1), 0);
        let search = |givens, seed| {
            BandSearch::new(Arc::new(SudokuPuzzle::new(9, givens).unwrap()), Simd::Off, seed)
        };
        for seed in 0..2_000 {
            let budget = Budget { solutions: 1, ..Budget::UNLIMITED };
            let full = solve(search(vec![None; 81], Some(seed)), Objective::Satisfy, budget)
                .solutions
                .remove(0);
            let kept = random.u8(30..=81);
            let mut givens: Vec<_> = full
                .values
                .iter()
                .map(|&value| (random.u8(..81) < kept).then_some(value))
                .collect();
            if seed % 4 == 0 {
                givens[random.usize(..81)] = Some(random.u8(..9));
            }
            let mut text = [[0; 9]; 9];
            for (cell, given) in text.as_flattened_mut().iter_mut().zip(&givens) {
                *cell = given.map_or(b".0"[random.usize(..2)], |value| b'1' + value);
            }

            let mut assigned = CandidateBoards::ALL;
            for (cell, value) in
                (0..).zip(&givens).filter_map(|(cell, given)| Some((cell, (*given)?)))
            {
                assigned.assign(BandCell::from_index(cell), value.into());
            }
            let (status, root) =
                (propagate_and_select(&mut assigned, Simd::Off), search(givens, None));
            assert_eq!(root.node().status, status);
            assert!(status == NodeStatus::Failed || root.node().candidates == assigned);
            let expected = (root.puzzle.conflict().is_none() && root.is_solved())
                .then(|| root.solution().rows().concat());
            for simd in Simd::supported() {
                let found = solve_by_propagation(&text, simd);
                assert_eq!(
                    found.as_ref().map(|text| text.as_flattened()),
                    expected.as_deref().map(str::as_bytes)
                );
            }
            solved += usize::from(expected.is_some());
        }
        assert!((500..1_500).contains(&solved), "{solved}");
    }
}
