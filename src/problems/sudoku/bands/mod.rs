//! First-fail search on band bitboards, for side 9, where all the candidates fit in a few vectors.
//!
//! The search branches on a bivalue cell (one with two candidates), and prefers the one whose
//! values would remove the most candidates from its peers. If there is none, it takes the cell with
//! the fewest candidates. Each node has its own copy of the candidates, so a choice is undone by
//! dropping the copy.
#![allow(unsafe_code, reason = "the SIMD kernels")]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod direct;
mod inference_order;
mod propagation;
mod quick_search;
mod scalar;

use std::sync::Arc;

pub use self::direct::{GridText, solve_by_propagation};
use self::propagation::{BandCell, CandidateBoards, CandidateCounts};
pub use self::quick_search::has_other_solution;
use super::{SolvedGrid, SudokuPuzzle, nth_value};
use crate::learning::{Encodable, Encoding};
use crate::search::{Assignment, Problem, Rng, Simd};

const NODE_TICKS: u64 = 250;

#[derive(Clone)]
pub struct BandSearch {
    puzzle: Arc<SudokuPuzzle>,
    simd: Simd,
    rng: Option<Rng>,
    nodes: Vec<BandNode>,
    ticks: u64,
}

#[derive(Clone)]
struct BandNode {
    candidates: CandidateBoards,
    /// The assignment that created this node. `None` at the root.
    choice: Option<(BandCell, usize)>,
    status: NodeStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NodeStatus {
    Failed,
    Solved,
    Open { next: BandCell },
}

impl BandSearch {
    /// A seed randomises the value order.
    pub fn new(puzzle: Arc<SudokuPuzzle>, simd: Simd, seed: Option<u64>) -> Self {
        let mut text = [[0; 9]; 9];
        for (cell, given) in text.as_flattened_mut().iter_mut().zip(&puzzle.givens) {
            *cell = given.map_or(b'0', |value| b'1' + value);
        }
        let mut candidates = direct::read(&text);
        let status = propagate_and_select(&mut candidates, simd);
        let nodes = vec![BandNode { candidates, choice: None, status }];
        Self { puzzle, simd, rng: seed.map(|seed| Rng::new(seed).stream(0)), nodes, ticks: 0 }
    }

    fn node(&self) -> &BandNode {
        &self.nodes[self.nodes.len() - 1]
    }

    #[inline]
    fn branch_value(&self, (band_cell, values): (BandCell, u32), branch: u32) -> usize {
        nth_value(values, branch, self.rng.map(|rng| rng.value_at(band_cell.index() as u64)))
    }
}

/// Propagates to a fixpoint, and selects the cell to branch on.
fn propagate_and_select(candidates: &mut CandidateBoards, widest: Simd) -> NodeStatus {
    #[cfg(target_arch = "x86_64")]
    if let Some(lanes) = avx512::Avx512::detect(widest) {
        return lanes.propagate_and_select(candidates);
    } else if let Some(lanes) = avx2::Avx2::detect(widest) {
        return lanes.propagate_and_select(candidates);
    }
    let _ = widest;
    let counts = propagation::propagate::<_, 9>(scalar::Scalar, candidates);
    select_cell(candidates, counts)
}

#[inline(always)]
fn select_cell(candidates: &CandidateBoards, counts: Option<CandidateCounts>) -> NodeStatus {
    let Some(CandidateCounts { two_or_more, three_or_more }) = counts else {
        return NodeStatus::Failed;
    };
    let bivalue = two_or_more & !three_or_more;
    let fewest_values = || {
        BandCell::iter_bits(two_or_more)
            .min_by_key(|&band_cell| candidates.values(band_cell).count_ones())
    };
    // The score is packed above the cell, so that one maximum finds both.
    let mut best = 0;
    for band_cell in BandCell::iter_bits(bivalue) {
        // Removing a value from a bivalue peer forces that peer, so it counts three times.
        let impact = |value| {
            candidates.count_peers(band_cell, value as usize, u128::MAX)
                + 2 * candidates.count_peers(band_cell, value as usize, bivalue)
        };
        let values = candidates.values(band_cell);
        let score = impact(values.trailing_zeros()) * impact(values.ilog2());
        best = best.max(score << 8 | u32::from(band_cell.0));
    }
    let next = if bivalue == 0 { fewest_values() } else { Some(BandCell(best as u8)) };
    next.map_or(NodeStatus::Solved, |next| NodeStatus::Open { next })
}

impl Problem for BandSearch {
    /// The cell to fill, and its candidates.
    type ChoicePoint = (BandCell, u32);
    type Solution = SolvedGrid;

    fn choice_point(&mut self) -> (Self::ChoicePoint, u32) {
        let NodeStatus::Open { next } = self.node().status else {
            return ((BandCell::from_index(0), 0), 0);
        };
        let values = self.node().candidates.values(next);
        ((next, values), values.count_ones())
    }

    fn choose(&mut self, &(band_cell, values): &Self::ChoicePoint, branch: u32) {
        let value = self.branch_value((band_cell, values), branch);
        let node = self
            .nodes
            .push_mut(BandNode { choice: Some((band_cell, value)), ..self.node().clone() });
        node.candidates.assign(band_cell, value);
        node.status = propagate_and_select(&mut node.candidates, self.simd);
        self.ticks += NODE_TICKS;
    }

    fn unchoose(&mut self) {
        self.nodes.pop();
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        let BandNode { candidates, choice, status } = &self.nodes[depth];
        if let Some((band_cell, value)) = *choice {
            emit(self.puzzle.assignment(band_cell.index(), value));
        }
        // The inferences of a failed node are not reported.
        if *status == NodeStatus::Failed {
            return;
        }
        let mut known = match depth.checked_sub(1) {
            Some(parent) => self.nodes[parent].candidates.fixed_values(),
            None => std::array::from_fn(|cell| self.puzzle.givens[cell]),
        };
        if let Some((band_cell, value)) = *choice {
            known[band_cell.index()] = Some(value as u8);
        }
        inference_order::replay(&known, &candidates.fixed_values(), |cell, value| {
            emit(self.puzzle.assignment(cell, value.into()));
        });
    }

    fn is_solved(&self) -> bool {
        self.node().status == NodeStatus::Solved
    }

    fn solution(&self) -> SolvedGrid {
        self.puzzle.solved_grid(|cell| {
            self.node().candidates.values(BandCell::from_index(cell)).trailing_zeros() as usize
        })
    }

    fn picture(&self) -> Vec<String> {
        self.solution().picture()
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}

impl Encodable for BandSearch {
    fn encode(&self) -> Encoding {
        self.puzzle.encode(|cell| self.nodes[0].candidates.values(BandCell::from_index(cell)))
    }

    #[inline]
    fn branch_key(&self, &choice_point: &Self::ChoicePoint, branch: u32) -> u32 {
        self.puzzle.key(choice_point.0.index(), self.branch_value(choice_point, branch))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn every_kernel_matches_the_scalar_version(
            givens in prop::collection::vec((0..81usize, 0..9usize), 0..24),
        ) {
            let mut expected = CandidateBoards::ALL;
            for (cell, value) in givens {
                expected.assign(BandCell::from_index(cell), value);
                let before = expected;
                let status = propagate_and_select(&mut expected, Simd::Off);
                for simd in Simd::supported() {
                    let mut candidates = before;
                    let actual = propagate_and_select(&mut candidates, simd);
                    prop_assert_eq!((actual, candidates), (status, expected), "{:?}", simd);
                }
                if status == NodeStatus::Failed {
                    break;
                }
            }
        }
    }
}
