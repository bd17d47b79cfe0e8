//! Enumerates every fill, by branching on single letters.
//!
//! The branches of a node depend only on the path to it and on the guide, so the search can be
//! split and resumed. The order, together with the propagation, is the tree version.

use super::crossing_counts::CrossingCounts;
use super::fill_guide::FillGuide;
use super::{Domains, Fill};
use crate::search::{Assignment, Guide, Problem, Simd};
use crate::words::Letter;

/// The time to build one entry of a solution.
const ENTRY_TICKS: u64 = 150;

#[derive(Clone)]
pub struct Enumerator {
    domains: Domains,
    /// `None` for first-fail branching.
    crossings: Option<CrossingCounts>,
    guide: Option<FillGuide>,
    /// How many of the first choices on the path have the guide's letters.
    guided_depth: usize,
}

impl Enumerator {
    /// The order of tree version 3.
    pub fn new(root: &Domains, guide: Option<&Guide>, simd: Simd) -> Self {
        let domains = root.scanning_root(simd);
        Self {
            crossings: Some(CrossingCounts::new(&domains)),
            guide: guide.and_then(|guide| FillGuide::new(root, guide)),
            guided_depth: 0,
            domains,
        }
    }

    /// The order of tree versions 1 and 2.
    pub fn first_fail(domains: Domains) -> Self {
        Self { domains, crossings: None, guide: None, guided_depth: 0 }
    }

    fn select_square(&mut self) -> Option<usize> {
        let guide = self.guide.as_ref().filter(|_| self.guided_depth == self.domains.depth());
        let is_deferred = |square| guide.is_some_and(|guide| guide.is_loose(square));
        let crossings = self.crossings.as_mut();
        let crossing = crossings.and_then(|own| own.select_square(&mut self.domains, is_deferred));
        crossing.or_else(|| self.first_fail_square())
    }

    /// The square with the fewest letters in the slot with the fewest words.
    fn first_fail_square(&self) -> Option<usize> {
        let domains = &self.domains;
        let slots = domains.model.slots.iter().zip(domains.slot_domains());
        let open = slots.filter(|(slot, domain)| slot.is_entry && domain.word.is_none());
        let (slot, _) = open.min_by_key(|(_, domain)| domain.count)?;
        let empty =
            slot.squares.iter().copied().filter(|&square| domains.letters()[square].is_none());
        empty.min_by_key(|&square| domains.classes(square).count_ones())
    }

    /// The guide's letter, and then the others from the most common in the word list down.
    fn order_letters(&mut self, square: usize) -> Vec<Letter> {
        let mut letters = self.domains.candidates(square);
        let guided = self.guide.as_ref().and_then(|guide| guide.letter(square));
        if let Some(position) = guided.and_then(|letter| letters.binary_search(&letter).ok()) {
            letters[..=position].rotate_right(1);
        }
        letters
    }
}

impl Problem for Enumerator {
    /// A square, and the letters to try in it.
    type ChoicePoint = (usize, Vec<Letter>);
    type Solution = Fill;

    fn choice_point(&mut self) -> (Self::ChoicePoint, u32) {
        let is_filled = self.domains.is_filled();
        let slot_ticks = if is_filled { ENTRY_TICKS } else { 1 };
        self.domains.ticks += slot_ticks * self.domains.slot_domains().len() as u64;
        let square =
            if is_filled || self.domains.is_failed() { None } else { self.select_square() };
        let choice_point =
            square.map(|square| (square, self.order_letters(square))).unwrap_or_default();
        let width = choice_point.1.len() as u32;
        (choice_point, width)
    }

    fn choose(&mut self, (square, letters): &Self::ChoicePoint, branch: u32) {
        let letter = letters[branch as usize];
        let is_guided =
            self.guide.as_ref().is_some_and(|guide| guide.letter(*square) == Some(letter));
        self.guided_depth += usize::from(is_guided && self.guided_depth == self.domains.depth());
        self.domains.choose([(*square, letter)]);
        self.crossings.iter_mut().for_each(|counts| counts.choose(&self.domains));
    }

    /// The root is not complete until the guide is known.
    fn is_propagating(&self) -> bool {
        self.guide.as_ref().is_some_and(FillGuide::is_searching)
    }

    fn propagate(&mut self) {
        if let Some(guide) = &self.guide {
            self.domains.ticks += guide.search(&self.domains.model);
        }
    }

    fn unchoose(&mut self) {
        self.domains.unchoose();
        self.guided_depth = self.guided_depth.min(self.domains.depth());
        self.crossings.iter_mut().for_each(CrossingCounts::unchoose);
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
