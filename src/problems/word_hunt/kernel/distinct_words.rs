//! Removes duplicates from the words that the kernel finds, and scores the rest.

use super::small_board::SmallBoard;
use crate::problems::word_hunt::trie::{NodeId, POINTS};
use crate::search::Totals;

/// A set of words. The bitset is large and nearly empty, so it is cleared through the list.
#[derive(Default)]
pub struct DistinctWords {
    bits: Vec<u64>,
    words: Vec<NodeId>,
}

impl DistinctWords {
    #[inline(always)]
    pub fn reset(&mut self, nodes: usize) {
        self.words.drain(..).for_each(|word| self.bits[word as usize / 64] = 0);
        self.bits.resize(self.bits.len().max(nodes.div_ceil(64)), 0);
    }

    #[inline(always)]
    pub fn add(&mut self, words: &[NodeId], first_wanted: NodeId) {
        let mut length = self.words.len();
        self.words.resize(length + words.len(), 0);
        for &word in words {
            let (bits, bit) = (&mut self.bits[word as usize / 64], word % 64);
            self.words[length] = word;
            let is_wanted = word >= first_wanted;
            length += usize::from(is_wanted & (*bits >> bit & 1 == 0));
            *bits |= u64::from(is_wanted) << bit;
        }
        self.words.truncate(length);
    }

    #[inline(always)]
    pub fn totals(&self, board: &SmallBoard<'_>) -> Totals {
        let wanted: Vec<NodeId>;
        let words = match board.filter {
            None => &self.words,
            Some(filter) => {
                wanted = self.words.iter().copied().filter(|&word| filter.wants(word)).collect();
                &wanted
            }
        };
        // Add the increase in points for each length that a word reaches. This form vectorises.
        let firsts: [NodeId; POINTS.len()] =
            std::array::from_fn(|length| board.trie.first_of_length(length));
        let mut points = 0;
        for &word in words {
            for length in 1..POINTS.len() {
                points += u32::from(word >= firsts[length]) * (POINTS[length] - POINTS[length - 1]);
            }
        }
        Totals { score: points.into(), ..Totals::of(words.len() as u64) }
    }
}
