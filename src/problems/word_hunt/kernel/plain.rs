//! The kernel's loops, one path at a time. To keep a path, each writes it anyway and then moves on
//! or not: a branch there would be mispredicted half the time.

use super::{Loops, MAX_CELLS, Scratch, Tables};
use crate::problems::word_hunt::trie::{ENDS_WORD, Node};

pub struct Plain;

impl Loops for Plain {
    #[inline(always)]
    fn extend(&self, tables: &Tables, scratch: &mut Scratch, count: usize) {
        let Scratch { stack, height, fresh, .. } = scratch;
        let mut kept = *height - count;
        for (new, path) in (kept..*height).enumerate() {
            let (mask, first_child) = (stack.masks[path], stack.first_children[path]);
            let (used, untried) = (stack.used[path], stack.untried[path]);
            let cell = untried.trailing_zeros() % MAX_CELLS as u32;
            fresh.cells[new] = cell;
            fresh.node_ids[new] =
                first_child + (mask & tables.letters_below[cell as usize]).count_ones();
            fresh.used[new] = used | 1 << cell;

            (stack.masks[kept], stack.first_children[kept]) = (mask, first_child);
            (stack.used[kept], stack.untried[kept]) = (used, untried & (untried - 1));
            kept += usize::from(stack.untried[kept] != 0);
        }
        *height = kept;
    }

    #[inline(always)]
    fn sift(&self, tables: &Tables, scratch: &mut Scratch, count: usize) {
        let Scratch { stack, fresh, words, .. } = scratch;
        let (mut height, mut word_count) = (scratch.height, scratch.word_count);
        for new in 0..count {
            let Node { mask, first_child } = fresh.nodes[new];
            words[word_count] = fresh.node_ids[new];
            word_count += usize::from(mask & ENDS_WORD != 0);

            let untried = tables.cells_fitting(mask)
                & tables.neighbours[fresh.cells[new] as usize % MAX_CELLS]
                & !fresh.used[new];
            (stack.masks[height], stack.first_children[height]) = (mask, first_child);
            (stack.used[height], stack.untried[height]) = (fresh.used[new], untried);
            height += usize::from(untried != 0);
        }
        (scratch.height, scratch.word_count) = (height, word_count);
    }
}
