//! The rule that no two entries share a substring longer than a limit.
//!
//! Two words share a longer one exactly if they share an n-gram of one letter more than the limit.
//! Words that share an n-gram with an entry given in full are removed before the search. During the
//! search, a slot owns an n-gram once those letters are assigned, and no other slot may have it.

use std::collections::HashSet;

use super::model::Slot;
use super::vocabulary::WordTable;
use crate::words::Letter;

/// The greatest limit that a request may set.
pub const MAX_SHARED_SUBSTRING: usize = 50;

const BUCKET_BITS: u32 = 12;

/// A hash table with chaining, from which the newest records can be removed on backtracking.
#[derive(Clone)]
pub struct NGramOwners {
    n: usize,
    /// The newest record of each bucket.
    heads: Vec<Option<u32>>,
    records: Vec<Record>,
}

/// An n-gram, as a place in the slot that owns it.
#[derive(Clone, Copy)]
struct Record {
    slot: usize,
    position: usize,
    bucket: usize,
    /// The next older record of the bucket.
    next: Option<u32>,
}

/// The slots, and the letter of each square.
type Grid<'a> = (&'a [Slot], &'a [Option<Letter>]);

impl NGramOwners {
    pub fn new(max_shared: usize) -> Self {
        Self { n: max_shared + 1, heads: vec![None; 1 << BUCKET_BITS], records: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn truncate(&mut self, len: usize) {
        for record in self.records.drain(len..).rev() {
            self.heads[record.bucket] = record.next;
        }
    }

    /// Gives a slot its fully assigned n-grams. Returns false if another slot owns one of them.
    pub fn claim(&mut self, slot: usize, grid @ (slots, letters): Grid<'_>) -> bool {
        let mut n_gram = Vec::with_capacity(self.n);
        for (position, squares) in slots[slot].squares.windows(self.n).enumerate() {
            n_gram.clear();
            n_gram.extend(squares.iter().map_while(|&square| letters[square]));
            if n_gram.len() < self.n {
                continue;
            }
            match self.owner(&n_gram, grid) {
                Some(owner) if owner != slot => return false,
                Some(_) => {}
                None => {
                    let bucket = bucket(&n_gram);
                    let next = self.heads[bucket].replace(self.records.len() as u32);
                    self.records.push(Record { slot, position, bucket, next });
                }
            }
        }
        true
    }

    /// Whether no other slot owns an n-gram of `word`.
    pub fn allows(&self, slot: usize, word: &[Letter], grid: Grid<'_>) -> bool {
        word.windows(self.n)
            .all(|n_gram| self.owner(n_gram, grid).is_none_or(|owner| owner == slot))
    }

    fn owner(&self, n_gram: &[Letter], (slots, letters): Grid<'_>) -> Option<usize> {
        let record = |index: Option<u32>| Some(self.records[index? as usize]);
        let mut chain =
            std::iter::successors(record(self.heads[bucket(n_gram)]), |newer| record(newer.next));
        let found = chain.find(|record| {
            let squares = &slots[record.slot].squares[record.position..];
            squares.iter().zip(n_gram).all(|(&square, &letter)| letters[square] == Some(letter))
        });
        found.map(|record| record.slot)
    }
}

/// Disallows each word that shares more than `max_shared` consecutive letters with one of `given`.
pub fn exclude_sharing(tables: &mut [WordTable], given: &[Vec<Letter>], max_shared: usize) {
    let n = max_shared + 1;
    let n_grams: HashSet<_> = given.iter().flat_map(|word| word.windows(n)).collect();
    if n_grams.is_empty() {
        return;
    }
    // Most n-grams of the list fail this cheaper test.
    let mut is_used = vec![false; 1 << BUCKET_BITS];
    n_grams.iter().for_each(|n_gram| is_used[bucket(n_gram)] = true);
    let is_given = |n_gram: &[Letter]| is_used[bucket(n_gram)] && n_grams.contains(n_gram);
    for table in tables {
        let shares = |word| table.letters(word).windows(n).any(is_given);
        let is_allowed = (0..).zip(&table.is_allowed);
        table.is_allowed = is_allowed.map(|(word, &allowed)| allowed && !shares(word)).collect();
    }
}

/// Fibonacci hashing.
fn bucket(n_gram: &[Letter]) -> usize {
    let sum = n_gram.iter().fold(0, |sum: u32, &letter| sum.wrapping_mul(33).wrapping_add(letter));
    (sum.wrapping_mul(0x9E37_79B9) >> (u32::BITS - BUCKET_BITS)) as usize
}
