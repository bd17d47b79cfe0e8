//! The uniqueness check of the generator, which asks it for every given that it removes.

use super::propagation::{BandCell, CandidateBoards};
use super::{NODE_TICKS, NodeStatus, propagate_and_select};
use crate::search::Simd;

/// Whether the 9x9 `givens` have a solution that differs from `solution` in one of `cells`. The
/// work is added to `ticks`, and is a few microseconds.
pub fn has_other_solution(
    givens: &[Option<u8>],
    solution: &[u8],
    cells: &[usize],
    simd: Simd,
    ticks: &mut u64,
) -> bool {
    let mut candidates = CandidateBoards::ALL;
    for (cell, value) in givens.iter().enumerate().filter_map(|(cell, &value)| Some((cell, value?)))
    {
        candidates.assign(BandCell::from_index(cell), value.into());
    }
    *ticks += NODE_TICKS;
    cells.iter().any(|&cell| {
        let mut differing = candidates;
        differing.eliminate(BandCell::from_index(cell), solution[cell].into());
        has_solution(differing, simd, ticks)
    })
}

fn has_solution(mut candidates: CandidateBoards, simd: Simd, ticks: &mut u64) -> bool {
    *ticks += NODE_TICKS;
    match propagate_and_select(&mut candidates, simd) {
        NodeStatus::Failed => false,
        NodeStatus::Solved => true,
        NodeStatus::Open { next } => {
            let values = candidates.values(next);
            (0..9).filter(|value| values >> value & 1 == 1).any(|value| {
                let mut child = candidates;
                child.assign(next, value);
                has_solution(child, simd, ticks)
            })
        }
    }
}
