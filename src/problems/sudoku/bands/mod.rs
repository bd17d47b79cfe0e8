//! The fast search for side 9, where all the candidates fit in a few vectors.
//!
//! Each node has its own copy of them, so a choice is undone by dropping the copy. The search tries
//! a cell with two candidates, and of those the one whose values most of its peers still have.
#![allow(unsafe_code, reason = "the SIMD kernels")]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod plain;
mod rules;

use std::sync::Arc;

use self::rules::{Candidates, Census, Spot};
use super::{Filled, Puzzle, nth_value};
use crate::search::{Assignment, Problem, Rng, Simd};

const NODE_TICKS: u64 = 250;

#[derive(Clone)]
pub struct Bands {
    puzzle: Arc<Puzzle>,
    simd: Simd,
    rng: Option<Rng>,
    nodes: Vec<Node>,
    ticks: u64,
}

#[derive(Clone)]
struct Node {
    candidates: Candidates,
    /// The cell and the value that led here.
    choice: Option<(Spot, usize)>,
    outlook: Outlook,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outlook {
    Broken,
    Solved,
    Open { next: Spot },
}

impl Bands {
    /// A seed shuffles the order of the values.
    pub fn new(puzzle: Arc<Puzzle>, simd: Simd, seed: Option<u64>) -> Self {
        let mut candidates = Candidates::ALL;
        puzzle
            .given_cells()
            .for_each(|(cell, value)| candidates.keep_only(Spot::of(cell), value.into()));
        let outlook = examine(&mut candidates, simd);
        let nodes = vec![Node { candidates, choice: None, outlook }];
        Self { puzzle, simd, rng: seed.map(|seed| Rng::new(seed).stream(0)), nodes, ticks: 0 }
    }

    fn node(&self) -> &Node {
        &self.nodes[self.nodes.len() - 1]
    }
}

/// Takes out what the rules forbid, and picks the cell to try next.
fn examine(candidates: &mut Candidates, widest: Simd) -> Outlook {
    #[cfg(target_arch = "x86_64")]
    if let Some(lanes) = avx512::Avx512::detect(widest) {
        return lanes.examine(candidates);
    } else if let Some(lanes) = avx2::Avx2::detect(widest) {
        return lanes.examine(candidates);
    }
    let _ = widest;
    let census = rules::narrow::<_, 9>(plain::Plain, candidates);
    outlook(candidates, census)
}

#[inline(always)]
fn outlook(candidates: &Candidates, census: Option<Census>) -> Outlook {
    let Some(Census { two_or_more, three_or_more }) = census else { return Outlook::Broken };
    let pairs = two_or_more & !three_or_more;
    let fewest_values =
        || Spot::among(two_or_more).min_by_key(|&spot| candidates.values(spot).count_ones());
    // The score goes above the spot, so that one maximum finds both.
    let mut best = 0;
    for spot in Spot::among(pairs) {
        // Taking a value from another pair forces that cell, so such a rival counts three times.
        let effect = |value| {
            candidates.rivals(spot, value as usize, u128::MAX)
                + 2 * candidates.rivals(spot, value as usize, pairs)
        };
        let values = candidates.values(spot);
        let score = effect(values.trailing_zeros()) * effect(values.ilog2());
        best = best.max(score << 8 | u32::from(spot.0));
    }
    let next = if pairs == 0 { fewest_values() } else { Some(Spot(best as u8)) };
    next.map_or(Outlook::Solved, |next| Outlook::Open { next })
}

impl Problem for Bands {
    /// The cell to fill, and its values.
    type ChoicePoint = (Spot, u32);
    type Solution = Filled;

    fn choice_point(&mut self) -> (Self::ChoicePoint, u32) {
        let Outlook::Open { next } = self.node().outlook else { return ((Spot::of(0), 0), 0) };
        let values = self.node().candidates.values(next);
        ((next, values), values.count_ones())
    }

    fn choose(&mut self, &(spot, values): &Self::ChoicePoint, branch: u32) {
        let value = nth_value(values, branch, self.rng.map(|rng| rng.value_at(spot.cell() as u64)));
        let node = self.nodes.push_mut(Node { choice: Some((spot, value)), ..self.node().clone() });
        node.candidates.keep_only(spot, value);
        node.outlook = examine(&mut node.candidates, self.simd);
        self.ticks += NODE_TICKS;
    }

    fn unchoose(&mut self) {
        self.nodes.pop();
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        let Node { candidates, choice, outlook } = &self.nodes[depth];
        if let Some((spot, value)) = *choice {
            emit(self.puzzle.assignment(spot.cell(), value));
        }
        let was_open = |cell: usize| match depth.checked_sub(1) {
            Some(parent) => !self.nodes[parent].candidates.values(Spot::of(cell)).is_power_of_two(),
            None => self.puzzle.givens[cell].is_none(),
        };
        // What a broken node had inferred is not worth telling.
        for cell in (0..81).filter(|&cell| *outlook != Outlook::Broken && was_open(cell)) {
            let values = candidates.values(Spot::of(cell));
            if values.is_power_of_two() && choice.is_none_or(|(spot, _)| spot.cell() != cell) {
                emit(self.puzzle.assignment(cell, values.trailing_zeros() as usize));
            }
        }
    }

    fn is_solved(&self) -> bool {
        self.node().outlook == Outlook::Solved
    }

    fn solution(&self) -> Filled {
        self.puzzle
            .filled(|cell| self.node().candidates.values(Spot::of(cell)).trailing_zeros() as usize)
    }

    fn picture(&self) -> Vec<String> {
        self.solution().picture()
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        // Only a processor with AVX-512 puts all three to the test.
        #[test]
        fn every_kernel_narrows_like_the_plain_code(givens in prop::collection::vec((0..81usize, 0..9usize), 0..24)) {
            let mut candidates = Candidates::ALL;
            for (cell, value) in givens {
                candidates.keep_only(Spot::of(cell), value);
                let mut twins = [candidates; 2];
                let outlook = examine(&mut candidates, Simd::Off);
                prop_assert_eq!(examine(&mut twins[0], Simd::Avx2), outlook);
                prop_assert_eq!(examine(&mut twins[1], Simd::Avx512), outlook);
                prop_assert_eq!(twins, [candidates; 2]);
                if outlook == Outlook::Broken {
                    break;
                }
            }
        }
    }
}
