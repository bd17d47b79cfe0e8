//! Enumerates every fill, with first-fail branching on single letters.
//!
//! The branches of a node depend only on the path to it, so the search can be split and resumed.
//! This order, together with the propagation, is tree version 1.

use super::{Domains, Fill};
use crate::search::{Assignment, Problem};
use crate::words::Letter;

/// The time to build one entry of a solution.
const ENTRY_TICKS: u64 = 150;

#[derive(Clone)]
pub struct Enumerator {
    domains: Domains,
}

impl Enumerator {
    pub fn new(domains: Domains) -> Self {
        Self { domains }
    }

    /// The square with the fewest letters in the slot with the fewest words.
    fn select_square(&self) -> Option<usize> {
        let domains = &self.domains;
        let slots = domains.model.slots.iter().zip(domains.slot_domains());
        let open = slots.filter(|(slot, domain)| slot.is_entry && domain.word.is_none());
        let (slot, _) = open.min_by_key(|(_, domain)| domain.count)?;
        let empty =
            slot.squares.iter().copied().filter(|&square| domains.letters()[square].is_none());
        empty.min_by_key(|&square| domains.classes(square).count_ones())
    }
}

impl Problem for Enumerator {
    /// A square, and the letters to try in it.
    type ChoicePoint = (usize, Vec<Letter>);
    type Solution = Fill;

    fn choice_point(&mut self) -> (Self::ChoicePoint, u32) {
        let slot_ticks = if self.domains.is_filled() { ENTRY_TICKS } else { 1 };
        self.domains.ticks += slot_ticks * self.domains.slot_domains().len() as u64;
        let square = if self.domains.is_failed() { None } else { self.select_square() };
        let choice_point =
            square.map(|square| (square, self.domains.candidates(square))).unwrap_or_default();
        let width = choice_point.1.len() as u32;
        (choice_point, width)
    }

    fn choose(&mut self, (square, letters): &Self::ChoicePoint, branch: u32) {
        self.domains.choose([(*square, letters[branch as usize])]);
    }

    fn unchoose(&mut self) {
        self.domains.unchoose();
    }

    fn assignments(&self, depth: usize, emit: impl FnMut(Assignment<'_>)) {
        self.domains.assignments(depth, emit);
    }

    fn is_solved(&self) -> bool {
        self.domains.is_filled()
    }

    fn solution(&self) -> Fill {
        self.domains.fill()
    }

    fn picture(&self) -> Vec<String> {
        self.domains.picture()
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.domains.ticks)
    }
}
