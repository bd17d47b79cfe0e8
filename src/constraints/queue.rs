//! The propagators that are due to run, as a bitset.
//!
//! A variable wakes up to 64 propagators with one `or`. The queue is swept in the order of their
//! numbers, round and round, which is as fair as first in, first out. The expensive propagators
//! have the last words, and one of them runs only when no cheap one is due.

use super::network::Watch;
use super::store::{Event, bits};

#[derive(Clone)]
pub(super) struct PropagatorQueue {
    words: Vec<u64>,
    /// A bit for each word that may be non-zero.
    summary: Vec<u64>,
    cheap_words: usize,
    /// The word that is being swept, and its bits that are still ahead.
    word: usize,
    ahead: u64,
}

impl PropagatorQueue {
    pub fn new(cheap_words: usize, words: usize) -> Self {
        let words = words.max(2);
        let summary = vec![0; words.div_ceil(64)];
        Self { words: vec![0; words], summary, cheap_words, word: 0, ahead: 0 }
    }

    #[inline(always)]
    pub fn insert_all(&mut self, word: usize, bits: u64) {
        self.words[word] |= bits;
        self.summary[word / 64] |= 1 << (word % 64);
    }

    #[inline(always)]
    pub fn wake(&mut self, watches: &[Watch], event: Event) {
        watches
            .iter()
            .for_each(|watch| self.insert_all(watch.word as usize, watch.woken[event as usize]));
    }

    #[inline(always)]
    pub fn insert(&mut self, propagator: usize) {
        self.insert_all(propagator / 64, 1 << (propagator % 64));
    }

    #[inline(always)]
    pub fn remove_all(&mut self, word: usize, bits: u64) {
        self.words[word] &= !bits;
    }

    #[inline(always)]
    pub fn remove(&mut self, propagator: usize) {
        self.remove_all(propagator / 64, 1 << (propagator % 64));
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let mut due = self.words[self.word] & self.ahead;
        if due == 0 {
            let later = self.next_word(self.word + 1).filter(|&word| word < self.cheap_words);
            let Some(word) = later.or_else(|| self.next_word(0)) else {
                self.word = 0;
                self.ahead = 0;
                return None;
            };
            (self.word, due) = (word, self.words[word]);
        }
        let bit = due.trailing_zeros();
        self.words[self.word] &= !(1 << bit);
        self.ahead = if self.word < self.cheap_words { !1 << bit } else { 0 };
        Some(64 * self.word + bit as usize)
    }

    /// The first non-zero word from `start` on.
    #[inline(always)]
    fn next_word(&mut self, start: usize) -> Option<usize> {
        let mut from = u64::MAX << (start % 64);
        for group in start / 64..self.summary.len() {
            while self.summary[group] & from != 0 {
                let word = 64 * group + (self.summary[group] & from).trailing_zeros() as usize;
                if self.words[word] != 0 {
                    return Some(word);
                }
                self.summary[group] &= !(1 << (word % 64));
            }
            from = u64::MAX;
        }
        None
    }

    /// Also restarts the sweep, so that the order of propagation never depends on the past.
    #[inline(always)]
    pub fn clear(&mut self) {
        for (group, summary) in self.summary.iter_mut().enumerate() {
            for word in bits(std::mem::take(summary)) {
                self.words[64 * group + word as usize] = 0;
            }
        }
        (self.word, self.ahead) = (0, 0);
    }
}
