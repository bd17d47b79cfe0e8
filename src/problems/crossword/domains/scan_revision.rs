//! The revision of tree version 3, which is fast enough to propagate slots of thousands of words.
//!
//! It tests all the positions of a word in one pass, and ignores scores. In an open grid most
//! slots stay large, and their supports are what shows early that there is no fill.

use super::propagation::WipeOut;
use super::{Domains, SlotDomain, usable_words};
use crate::problems::crossword::class_scan::{ClassScan, LANES, Lanes, retain};
use crate::problems::crossword::model::{CrosswordModel, Slot};
use crate::problems::crossword::word_index::class_of;

/// A slot updates its supports if it has at most its share of this many words. So a small grid is
/// fully propagated, and a large one does not copy many long lists. Frozen as part of tree version 3.
pub const PROPAGATED_GRID_WORDS: u32 = 1_200_000;

/// Only a domain of at most this size loses the words that other slots have taken. Frozen as part
/// of tree version 3.
const SMALL_DOMAIN: u32 = 4;

impl Domains {
    /// Filters the copy of a slot's words that is on the stack from `start` on.
    pub(super) fn revise_by_scan(
        &mut self,
        scan: ClassScan,
        model: &CrosswordModel,
        index: usize,
        start: usize,
    ) -> Result<(), WipeOut> {
        let (slot, old) = (&model.slots[index], self.slot_domains[index]);
        let table = model.table(slot);
        let chunks = || (0..).step_by(LANES).zip(slot.squares.chunks(LANES));
        for (first, squares) in chunks() {
            let forbidden = self.remove_unsupported_classes(slot, squares);
            if forbidden != Lanes::default() {
                let words = &mut self.stack[start..];
                self.work.vector_words += words.len() as u64;
                let count = table.retain(scan, (first, forbidden), words);
                self.stack.truncate(start + count);
            }
        }
        self.filter_exactly(model, index, start);
        self.filter_by_n_grams(model, index, start);

        let count = (self.stack.len() - start) as u32;
        if count == 0 {
            return Err(WipeOut);
        }
        if old.start.is_some() && old.count == count {
            self.stack.truncate(start);
            return Ok(());
        }
        if count <= self.max_propagated_words {
            for (first, squares) in chunks() {
                self.work.vector_words += u64::from(count);
                let supports = table.supports(scan, first, &self.stack[start..]);
                for (position, support) in (first..first + squares.len()).zip(supports) {
                    if self.is_empty(slot.squares[position]) {
                        self.set_support(model, slot, position, support, start);
                    }
                }
            }
        }
        let start = Some(self.reuse_range(old, start));
        self.set_domain(index, SlotDomain { start, count, ..old });
        Ok(())
    }

    /// Moves the words at `start..` over the slot's old ones, if backtracking cannot need those.
    /// Returns where they now start.
    fn reuse_range(&mut self, old: SlotDomain, start: usize) -> u32 {
        let level_start = self.levels[self.depth()].stack;
        let Some(old_start) = old.start.filter(|&own| own as usize >= level_start) else {
            return start as u32;
        };
        self.stack.copy_within(start.., old_start as usize);
        self.stack.truncate(start);
        old_start
    }

    /// Removes from a slot's supports what its squares no longer allow, and returns those classes.
    fn remove_unsupported_classes(&mut self, slot: &Slot, squares: &[usize]) -> Lanes {
        let mut removed = Lanes::default();
        for (lane, &square) in removed.iter_mut().zip(squares) {
            let supports = self.supports[square];
            let allowed = self.letters[square]
                .map_or(supports[1 - slot.direction], |letter| 1 << class_of(letter));
            *lane = supports[slot.direction] & !allowed;
            if *lane != 0 {
                self.support_trail.push((square, supports));
                self.supports[square][slot.direction] &= allowed;
            }
        }
        removed
    }

    /// Applies the tests that classes cannot express.
    fn filter_exactly(&mut self, model: &CrosswordModel, index: usize, start: usize) {
        let (slot, old) = (&model.slots[index], self.slot_domains[index]);
        let (table, mut words) = (model.table(slot), &mut self.stack[start..]);
        if model.shared_classes != 0 {
            let known = slot.known_letters(&self.letters);
            for (position, letter) in
                known.filter(|&(_, letter)| model.shared_classes >> class_of(letter) & 1 == 1)
            {
                self.work.filtered_words += words.len() as u64;
                words = retain(words, |word| table.letters(word)[position] == letter);
            }
        }
        if old.start.is_none() || words.len() as u32 <= SMALL_DOMAIN {
            let is_usable = usable_words(model, &self.is_available, slot);
            self.work.filtered_words += words.len() as u64;
            words = retain(words, |word| is_usable[word as usize]);
        }
        let end = start + words.len();
        self.stack.truncate(end);
    }
}
