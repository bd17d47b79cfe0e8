//! What follows from a letter: slots lose words, so squares lose letters, so more slots lose words.
//!
//! Only the look-up of a full slot's word is needed for a fill to be right. All else is pruning,
//! and is cut short where it would take too long or too much memory. It shapes the tree that
//! tokens name, so any change here needs a new tree version.

use super::{Board, Domain};
use crate::problems::crossword::catalogue::{ClassSet, Word, class_of};
use crate::problems::crossword::puzzle::{Puzzle, Slot};
use crate::words::Letter;

/// A slot with more words has nearly every letter everywhere, so it is narrowed only by letters
/// that are written, and narrows nothing in turn.
const MANY_WORDS: u32 = 2_048;

/// Reading this many is faster than a binary search of the stock.
const FEW_WORDS: usize = 16;

/// The most words on the stack: 64 MiB.
const MAX_STACK: usize = 1 << 24;

const SLOT_TICKS: u64 = 300;

/// A slot has no word left.
struct DeadEnd;

impl Board {
    pub(super) fn assign(&mut self, square: usize, letter: Letter) {
        self.letters[square] = Some(letter);
        self.written.push(square);
        self.puzzle.squares[square].slots.into_iter().flatten().for_each(|slot| self.enqueue(slot));
    }

    fn enqueue(&mut self, slot: usize) {
        if !std::mem::replace(&mut self.is_queued[slot], true) {
            self.queue.push(slot);
        }
    }

    /// Takes the slot with the fewest words first: it is the cheapest, and the likeliest to fail.
    fn dequeue(&mut self) -> Option<usize> {
        let next = (0..self.queue.len()).min_by_key(|&at| self.domains[self.queue[at]].count)?;
        self.ticks += self.queue.len() as u64;
        let slot = self.queue.swap_remove(next);
        self.is_queued[slot] = false;
        Some(slot)
    }

    pub(super) fn propagate(&mut self, ticks: u64) {
        let (puzzle, deadline) = (self.puzzle.clone(), self.ticks + ticks);
        while self.is_alive()
            && let Some(index) = self.dequeue()
        {
            let slot = &puzzle.slots[index];
            self.ticks += SLOT_TICKS + slot.squares.len() as u64;
            let outcome = if slot.squares.iter().all(|&square| self.letters[square].is_some()) {
                self.look_up(&puzzle, index)
            } else if self.ticks < deadline && self.stack.len() < MAX_STACK {
                self.narrow(&puzzle, index)
            } else {
                Ok(())
            };
            self.dead_slot = outcome.err().map(|DeadEnd| index);
        }
        self.queue.drain(..).for_each(|slot| self.is_queued[slot] = false);
    }

    /// Gives a full slot the word that it spells.
    fn look_up(&mut self, puzzle: &Puzzle, index: usize) -> Result<(), DeadEnd> {
        let (slot, domain) = (&puzzle.slots[index], self.domains[index]);
        let stock = puzzle.stock(slot);
        let spelt = || slot.squares.iter().flat_map(|&square| self.letters[square]);
        let word = match domain.stretch().filter(|stretch| stretch.len() <= FEW_WORDS) {
            Some(few) => (self.stack[few].iter().copied())
                .find(|&word| spelt().eq(stock.letters(word).iter().copied())),
            None => stock.find(&spelt().collect::<Vec<_>>()),
        };
        let word = word.filter(|&word| self.is_free[slot.stock][word as usize]).ok_or(DeadEnd)?;
        self.is_free[slot.stock][word as usize] = puzzle.allow_repeats;
        let top_score = stock.scores[word as usize];
        self.set_domain(index, Domain { top_score, word: Some(word), ..domain });
        Ok(())
    }

    /// Drops the words that a slot can no longer take, and passes the news on.
    fn narrow(&mut self, puzzle: &Puzzle, index: usize) -> Result<(), DeadEnd> {
        let (slot, old) = (&puzzle.slots[index], self.domains[index]);
        let (stock, start) = (puzzle.stock(slot), self.stack.len());
        // Whether some of its words may still lack a letter that has been written.
        let is_news = |(position, letter): (usize, Letter)| {
            let support = self.supports[slot.squares[position]][slot.direction];
            support & (puzzle.shared_classes | !(1 << class_of(letter))) != 0
        };
        if old.count > MANY_WORDS && !slot.letters_in(&self.letters).any(is_news) {
            return Ok(());
        }
        match old.stretch() {
            Some(stretch) => self.stack.extend_from_within(stretch),
            None => match stock.with_rarest(slot.letters_in(&self.letters)) {
                Some(words) => self.stack.extend(words),
                None => self.stack.extend(0..stock.len()),
            },
        }
        self.sift(puzzle, index, start);

        let words = &self.stack[start..];
        if old.stretch().is_some_and(|stretch| stretch.len() == words.len()) {
            self.stack.truncate(start);
            return Ok(());
        }
        let scores = words.iter().map(|&word| stock.scores[word as usize]);
        let (top_score, count) = (scores.max().ok_or(DeadEnd)?, words.len() as u32);
        self.set_domain(index, Domain { start: Some(start as u32), count, top_score, word: None });
        if count <= MANY_WORDS {
            self.spread(puzzle, slot, start);
        }
        Ok(())
    }

    /// Of the words on the stack from `start` on, keeps those that the slot can take.
    fn sift(&mut self, puzzle: &Puzzle, index: usize, start: usize) {
        let slot = &puzzle.slots[index];
        let stock = puzzle.stock(slot);
        let mut words = &mut self.stack[start..];
        for (position, &square) in slot.squares.iter().enumerate() {
            let (letter, mut supports) = (self.letters[square], self.supports[square]);
            let allowed =
                letter.map_or(supports[1 - slot.direction], |letter| 1 << class_of(letter));
            if let Some(letter) = letter.filter(|_| allowed & puzzle.shared_classes != 0) {
                self.ticks += 2 * words.len() as u64;
                words = keep(words, |word| stock.letters(word)[position] == letter);
            } else if supports[slot.direction] & !allowed != 0 {
                self.ticks += 2 * words.len() as u64;
                words = keep(words, |word| allowed >> stock.classes(word)[position] & 1 == 1);
            }
            if supports[slot.direction] & !allowed != 0 {
                self.old_supports.push((square, supports));
                supports[slot.direction] &= allowed;
                self.supports[square] = supports;
            }
        }
        // A word that scores less would leave the floor out of reach, whatever the others score.
        let others = self.ceiling - i64::from(self.domains[index].top_score);
        let (least, is_free) = (self.floor.saturating_sub(others), &self.is_free[slot.stock]);
        self.ticks += 2 * words.len() as u64;
        let kept = keep(words, |word| {
            is_free[word as usize] & (i64::from(stock.scores[word as usize]) >= least)
        });
        let end = start + kept.len();
        self.stack.truncate(end);
    }

    /// Tells a slot's empty squares which letters its words, from `start` on, have there.
    fn spread(&mut self, puzzle: &Puzzle, slot: &Slot, start: usize) {
        let (stock, end) = (puzzle.stock(slot), self.stack.len());
        for (position, &square) in slot.squares.iter().enumerate() {
            if self.letters[square].is_some() {
                continue;
            }
            let (old, mut support) = (self.supports[square], 0 as ClassSet);
            for &word in &self.stack[start..end] {
                support |= 1 << stock.classes(word)[position];
                self.ticks += 1;
                if support == old[slot.direction] {
                    break;
                }
            }
            if support != old[slot.direction] {
                self.old_supports.push((square, old));
                self.supports[square][slot.direction] = support;
            }
            if end - start == 1
                || (support.is_power_of_two() && support & puzzle.shared_classes == 0)
            {
                self.assign(square, stock.letters(self.stack[start])[position]);
            } else if old[1 - slot.direction] & !support != 0
                && let Some(crossing) = puzzle.squares[square].slots[1 - slot.direction]
            {
                self.enqueue(crossing);
            }
        }
    }

    fn set_domain(&mut self, slot: usize, domain: Domain) {
        let old = std::mem::replace(&mut self.domains[slot], domain);
        self.ceiling += i64::from(domain.top_score) - i64::from(old.top_score);
        self.old_domains.push((slot, old));
    }
}

/// Moves the words that pass to the front, in order. It does not branch on the test, whose result
/// the processor could not guess.
#[inline(always)]
fn keep(words: &mut [Word], passes: impl Fn(Word) -> bool) -> &mut [Word] {
    let mut kept = 0;
    for index in 0..words.len() {
        let word = words[index];
        words[kept] = word;
        kept += usize::from(passes(word));
    }
    &mut words[..kept]
}
