//! Weeds out the repeats among the words that the kernel finds, and scores the rest.

use super::SmallBoard;
use crate::problems::word_hunt::POINTS;
use crate::problems::word_hunt::trie::NodeId;
use crate::search::Totals;

/// The words that have been counted. It is cleared word by word, as it is large and nearly empty.
#[derive(Default)]
pub struct Counted {
    bits: Vec<u64>,
    words: Vec<NodeId>,
}

impl Counted {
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
        let words = match board.choice {
            None => &self.words,
            Some(part) => {
                wanted = self.words.iter().copied().filter(|&word| part.wants(word)).collect();
                &wanted
            }
        };
        // A word gets a raise for each length that it reaches, which is a loop that vectorises.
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
