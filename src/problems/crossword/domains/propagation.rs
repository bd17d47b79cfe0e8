//! Arc consistency in the style of AC-3, with each slot as a table constraint over its squares.
//!
//! Revising a slot removes the words that no longer fit, and then the letters that no word
//! supports. That may queue the crossing slots. Unlike full arc consistency, it skips very large
//! domains, treats the letters of one class alike, and stops at a limit on cost or memory. That is
//! safe, since the word of each completed slot is always looked up, and the rest is only pruning.
//!
//! The pruning shapes the enumerator's tree, so any change to its results needs a new tree version.

use super::{Domains, SlotDomain, usable_words};
use crate::problems::crossword::class_scan::retain;
use crate::problems::crossword::model::{CrosswordModel, Slot};
use crate::problems::crossword::word_index::{ClassSet, class_of};
use crate::words::Letter;

/// A slot with more words supports nearly every letter in every square. So it is revised only for
/// assigned letters, and does not update its supports. Frozen as part of tree version 1.
pub const MAX_PROPAGATED_WORDS: u32 = 2_048;

/// Testing a word's n-grams is slow, so only a slot with at most an eighth of the words that are
/// propagated is filtered by them. Frozen as part of tree version 2.
const N_GRAM_FILTER_DIVISOR: u32 = 8;

/// Revision stops when the stack has this many words (64 MiB). Frozen as part of tree version 1.
const MAX_STACK: usize = 1 << 24;

/// Scanning up to this many words is faster than a binary search of the table.
const LINEAR_SEARCH_WORDS: usize = 16;

/// A slot has no word left.
pub struct WipeOut;

impl Domains {
    pub(super) fn assign(&mut self, square: usize, letter: Letter) {
        self.letters[square] = Some(letter);
        self.assigned.push(square);
        self.model.squares[square].slots.into_iter().flatten().for_each(|slot| self.enqueue(slot));
    }

    pub(super) fn enqueue(&mut self, slot: usize) {
        if !std::mem::replace(&mut self.is_queued[slot], true) {
            self.queue.push(slot);
        }
    }

    /// Takes the slot with the fewest words first: it is the cheapest and the most likely to fail.
    pub(super) fn dequeue(&mut self) -> Option<usize> {
        let next =
            (0..self.queue.len()).min_by_key(|&at| self.slot_domains[self.queue[at]].count)?;
        self.work.queue_entries += self.queue.len() as u64;
        let slot = self.queue.swap_remove(next);
        self.is_queued[slot] = false;
        Some(slot)
    }

    /// Empties the queue. Once the work reaches `cost_limit`, it only checks completed slots.
    pub(super) fn propagate(&mut self, cost_limit: u64) {
        let model = self.model.clone();
        while !self.is_failed()
            && let Some(index) = self.dequeue()
        {
            let revises = self.work.cost_with_slot(model.slots[index].squares.len()) < cost_limit
                && self.stack.len() < MAX_STACK;
            self.failed_slot = self.process(&model, index, revises).err().map(|WipeOut| index);
        }
        self.queue.drain(..).for_each(|slot| self.is_queued[slot] = false);
        self.ticks += std::mem::take(&mut self.work).ticks();
    }

    /// Checks a slot whose variables are all assigned. Revises any other, if `revises` is set.
    pub(super) fn process(
        &mut self,
        model: &CrosswordModel,
        index: usize,
        revises: bool,
    ) -> Result<(), WipeOut> {
        let slot = &model.slots[index];
        self.work.add_slot(slot.squares.len());
        if let Some(n_grams) = self.n_grams.as_mut().filter(|_| !slot.stays_open)
            && !n_grams.claim(index, (&model.slots, &self.letters))
        {
            return Err(WipeOut);
        }
        let is_complete = !slot.squares.iter().any(|&square| self.is_empty(square));
        match (is_complete, slot.stays_open) {
            (true, false) => self.assign_word(model, index),
            (true, true) if !model.has_word_for(slot, &self.letters) => Err(WipeOut),
            _ if revises => self.revise(model, index),
            _ => Ok(()),
        }
    }

    /// Looks up the word that a completed slot spells, and marks it as used.
    fn assign_word(&mut self, model: &CrosswordModel, index: usize) -> Result<(), WipeOut> {
        let (slot, domain) = (&model.slots[index], self.slot_domains[index]);
        let table = model.table(slot);
        let letters = || slot.squares.iter().flat_map(|&square| self.letters[square]);
        let word = match domain.range().filter(|range| range.len() <= LINEAR_SEARCH_WORDS) {
            Some(range) => (self.stack[range].iter().copied())
                .find(|&word| letters().eq(table.letters(word).iter().copied())),
            None => table.find(&letters().collect::<Vec<_>>()),
        };
        let word =
            word.filter(|&word| self.is_available[slot.table][word as usize]).ok_or(WipeOut)?;
        self.is_available[slot.table][word as usize] = model.rules.allow_repeats;
        let max_score = slot.counted(table.scores[word as usize]);
        self.set_domain(index, SlotDomain { max_score, word: Some(word), ..domain });
        Ok(())
    }

    /// Removes the words that no longer fit a slot, and updates the supports of its squares.
    fn revise(&mut self, model: &CrosswordModel, index: usize) -> Result<(), WipeOut> {
        let (slot, old) = (&model.slots[index], self.slot_domains[index]);
        let (table, start) = (model.table(slot), self.stack.len());
        // Whether the domain may still have words that do not match this assigned letter.
        let is_unfiltered = |(position, letter): (usize, Letter)| {
            let support = self.supports[slot.squares[position]][slot.direction];
            support & (model.shared_classes | !(1 << class_of(letter))) != 0
        };
        if old.count > self.max_propagated_words
            && !slot.known_letters(&self.letters).any(is_unfiltered)
        {
            return Ok(());
        }
        match old.range() {
            Some(range) => self.stack.extend_from_within(range),
            None => match table.words_with_rarest(slot.known_letters(&self.letters)) {
                Some(words) => self.stack.extend(words),
                None => self.stack.extend(0..table.len()),
            },
        }
        if let Some(scan) = self.scan {
            return self.revise_by_scan(scan, model, index, start);
        }
        self.filter_words(model, index, start);
        self.filter_by_n_grams(model, index, start);

        let words = &self.stack[start..];
        if old.range().is_some_and(|range| range.len() == words.len()) {
            self.stack.truncate(start);
            return Ok(());
        }
        let scores = words.iter().map(|&word| table.scores[word as usize]);
        let (max_score, count) = (slot.counted(scores.max().ok_or(WipeOut)?), words.len() as u32);
        self.set_domain(
            index,
            SlotDomain { start: Some(start as u32), count, max_score, word: None },
        );
        if count <= self.max_propagated_words {
            self.update_supports(model, slot, start);
        }
        Ok(())
    }

    /// Filters the words on the stack from `start` on, leaving those that fit the slot.
    fn filter_words(&mut self, model: &CrosswordModel, index: usize, start: usize) {
        let slot = &model.slots[index];
        let table = model.table(slot);
        let mut words = &mut self.stack[start..];
        for (position, &square) in slot.squares.iter().enumerate() {
            let (letter, mut supports) = (self.letters[square], self.supports[square]);
            let allowed =
                letter.map_or(supports[1 - slot.direction], |letter| 1 << class_of(letter));
            if let Some(letter) = letter.filter(|_| allowed & model.shared_classes != 0) {
                self.work.filtered_words += words.len() as u64;
                words = retain(words, |word| table.letters(word)[position] == letter);
            } else if supports[slot.direction] & !allowed != 0 {
                self.work.filtered_words += words.len() as u64;
                words = retain(words, |word| allowed >> table.classes(word)[position] & 1 == 1);
            }
            if supports[slot.direction] & !allowed != 0 {
                self.support_trail.push((square, supports));
                supports[slot.direction] &= allowed;
                self.supports[square] = supports;
            }
        }
        // With a word below `min_score`, the other slots could not make up the lower bound.
        let others = self.upper_bound - i64::from(self.slot_domains[index].max_score);
        let min_score =
            if slot.is_entry { self.lower_bound.saturating_sub(others) } else { i64::MIN };
        let is_usable = usable_words(model, &self.is_available, slot);
        self.work.filtered_words += words.len() as u64;
        let retained = retain(words, |word| {
            is_usable[word as usize] & (i64::from(table.scores[word as usize]) >= min_score)
        });
        let end = start + retained.len();
        self.stack.truncate(end);
    }

    /// Of the words on the stack from `start` on, removes those with another slot's n-gram.
    pub(super) fn filter_by_n_grams(&mut self, model: &CrosswordModel, index: usize, start: usize) {
        let (slot, words) = (&model.slots[index], &mut self.stack[start..]);
        let is_small = words.len() as u32 <= self.max_propagated_words / N_GRAM_FILTER_DIVISOR;
        if let Some(n_grams) = self.n_grams.as_ref().filter(|_| is_small && !slot.stays_open) {
            self.work.filtered_words += (words.len() * slot.squares.len()) as u64;
            let (table, grid) = (model.table(slot), (&model.slots[..], &self.letters[..]));
            let count =
                retain(words, |word| n_grams.allows(index, table.letters(word), grid)).len();
            self.stack.truncate(start + count);
        }
    }

    /// Recomputes the supports of a slot's empty squares from its words, which are at `start..` on
    /// the stack.
    fn update_supports(&mut self, model: &CrosswordModel, slot: &Slot, start: usize) {
        let (table, end) = (model.table(slot), self.stack.len());
        for (position, &square) in slot.squares.iter().enumerate() {
            if !self.is_empty(square) {
                continue;
            }
            let (old, mut support) = (self.supports[square], 0 as ClassSet);
            for &word in &self.stack[start..end] {
                support |= 1 << table.classes(word)[position];
                self.work.scanned_words += 1;
                if support == old[slot.direction] {
                    break;
                }
            }
            self.set_support(model, slot, position, support, start);
        }
    }

    /// Records the classes that a slot's words, at `start..` on the stack, have in an empty square.
    /// Assigns the square if it has one letter left, or else queues the crossing slot if need be.
    #[inline]
    pub(super) fn set_support(
        &mut self,
        model: &CrosswordModel,
        slot: &Slot,
        position: usize,
        support: ClassSet,
        start: usize,
    ) {
        let square = slot.squares[position];
        let old = self.supports[square];
        if support != old[slot.direction] {
            self.support_trail.push((square, old));
            self.supports[square][slot.direction] = support;
        }
        if self.stack.len() - start == 1
            || (support.is_power_of_two() && support & model.shared_classes == 0)
        {
            self.assign(square, model.table(slot).letters(self.stack[start])[position]);
        } else if old[1 - slot.direction] & !support != 0
            && let Some(crossing) = model.squares[square].slots[1 - slot.direction]
        {
            self.enqueue(crossing);
        }
    }

    pub(super) fn set_domain(&mut self, slot: usize, domain: SlotDomain) {
        let old = std::mem::replace(&mut self.slot_domains[slot], domain);
        self.upper_bound += i64::from(domain.max_score) - i64::from(old.max_score);
        self.domain_trail.push((slot, old));
    }
}
