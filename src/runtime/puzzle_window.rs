//! The puzzles of a `Generate` call that have been started but not sent, in index order.

use std::collections::{BTreeMap, HashMap};

use prost::Message;

use super::SearchMemory;
use super::recipe::PuzzleGenerator;
use crate::schema::Puzzle;

/// No puzzle is started while this many bytes of finished ones wait for an earlier one.
const MAX_WAITING_BYTES: usize = 128 << 10;

pub struct PuzzleWindow {
    count: usize,
    threads: usize,
    memory: SearchMemory,
    /// Each index in `released..started` is running, paused or finished.
    released: usize,
    started: usize,
    paused: BTreeMap<usize, PuzzleGenerator>,
    /// Each with its encoded size.
    finished: HashMap<usize, (Puzzle, usize)>,
    waiting_bytes: usize,
}

/// A puzzle that a worker is advancing.
pub struct CheckedOut {
    pub index: usize,
    /// `None` before its first slice, so that it is built outside the call's lock.
    pub generator: Option<PuzzleGenerator>,
}

impl PuzzleWindow {
    pub fn new(count: usize, threads: usize, memory: SearchMemory) -> Self {
        let (paused, finished) = Default::default();
        Self { count, threads, memory, released: 0, started: 0, paused, finished, waiting_bytes: 0 }
    }

    pub fn has_work(&mut self) -> bool {
        !self.paused.is_empty() || self.can_start()
    }

    fn can_start(&mut self) -> bool {
        let unfinished = self.started - self.released - self.finished.len();
        self.started < self.count
            && self.waiting_bytes < MAX_WAITING_BYTES
            && unfinished < self.threads
            && self.memory.try_hold(unfinished + 1)
    }

    /// The earliest puzzle that no worker has, since the later ones wait for it.
    pub fn check_out(&mut self) -> Option<CheckedOut> {
        if let Some((index, generator)) = self.paused.pop_first() {
            return Some(CheckedOut { index, generator: Some(generator) });
        }
        let index = self.can_start().then_some(self.started)?;
        self.started += 1;
        Some(CheckedOut { index, generator: None })
    }

    pub fn pause(&mut self, CheckedOut { index, generator }: CheckedOut) {
        self.paused.extend(generator.map(|generator| (index, generator)));
    }

    pub fn finish(&mut self, index: usize, mut puzzle: Puzzle) {
        puzzle.index = index as i32;
        let bytes = puzzle.encoded_len();
        self.waiting_bytes += bytes;
        self.finished.insert(index, (puzzle, bytes));
    }

    /// Removes the next puzzle to send, if it is finished. Also returns its encoded size.
    pub fn release(&mut self) -> Option<(Puzzle, usize)> {
        let (puzzle, bytes) = self.finished.remove(&self.released)?;
        self.released += 1;
        self.waiting_bytes -= bytes;
        Some((puzzle, bytes))
    }

    pub fn released(&self) -> usize {
        self.released
    }

    pub fn into_memory(self) -> SearchMemory {
        self.memory
    }
}
