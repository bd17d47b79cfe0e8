//! The kernel's loops, one path at a time. They are branchless: each path is always written, and
//! the index advances only if the path is retained. A branch would be mispredicted half the time.

use super::rounds::RoundLoops;
use super::scratch::KernelScratch;
use super::small_board::{BoardTables, MAX_CELLS};
use crate::problems::word_hunt::trie::{ENDS_WORD, TrieNode};

pub struct Scalar;

impl RoundLoops for Scalar {
    #[inline(always)]
    fn extend(&self, tables: &BoardTables, scratch: &mut KernelScratch, count: usize) {
        let KernelScratch { stack, height, new_paths, .. } = scratch;
        let mut next_slot = *height - count;
        for (new, path) in (next_slot..*height).enumerate() {
            let (mask, first_child) = (stack.masks[path], stack.first_children[path]);
            let (used, untried) = (stack.used[path], stack.untried[path]);
            let cell = untried.trailing_zeros() % MAX_CELLS as u32;
            new_paths.cells[new] = cell;
            new_paths.node_ids[new] =
                first_child + (mask & tables.letters_below[cell as usize]).count_ones();
            new_paths.used[new] = used | 1 << cell;

            (stack.masks[next_slot], stack.first_children[next_slot]) = (mask, first_child);
            (stack.used[next_slot], stack.untried[next_slot]) = (used, untried & (untried - 1));
            next_slot += usize::from(stack.untried[next_slot] != 0);
        }
        *height = next_slot;
    }

    #[inline(always)]
    fn filter_paths(&self, tables: &BoardTables, scratch: &mut KernelScratch, count: usize) {
        let KernelScratch { stack, new_paths, words, .. } = scratch;
        let (mut height, mut word_count) = (scratch.height, scratch.word_count);
        for new in 0..count {
            let TrieNode { mask, first_child } = new_paths.nodes[new];
            words[word_count] = new_paths.node_ids[new];
            word_count += usize::from(mask & ENDS_WORD != 0);

            let untried = tables.cells_matching(mask)
                & tables.neighbours[new_paths.cells[new] as usize % MAX_CELLS]
                & !new_paths.used[new];
            (stack.masks[height], stack.first_children[height]) = (mask, first_child);
            (stack.used[height], stack.untried[height]) = (new_paths.used[new], untried);
            height += usize::from(untried != 0);
        }
        (scratch.height, scratch.word_count) = (height, word_count);
    }
}
