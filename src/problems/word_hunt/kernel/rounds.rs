//! The kernel's main loop: a depth-first search that advances a batch of paths in each round.
//!
//! A path is four numbers: its trie node's mask and first child, the cells that it has used, and
//! the cells that it has yet to try. The untried cells are only the free neighbours whose letter is
//! in the mask, so each of them leads to a node. A round passes the paths on top of the stack
//! through three loops, none of which branches on a path:
//!
//! 1. `extend` takes one untried cell from each path, and compacts the paths that have more.
//! 2. `fetch` loads all the new paths' nodes together, so that their cache misses overlap.
//! 3. `filter_paths` records the words, and pushes the new paths that can continue.

use super::distinct_words::DistinctWords;
use super::scratch::{KernelScratch, ROUND_PATHS, STACK_CAPACITY, WORD_BUFFER_CAPACITY};
use super::small_board::{BoardTables, SmallBoard};
use crate::search::Totals;

pub const NODE_TICKS: u64 = 2;

pub type KernelMemory = (Box<KernelScratch>, DistinctWords);

/// The two loops that have both a scalar and a vector version.
pub trait RoundLoops {
    /// Creates one new path from each of the top `count` paths of the stack.
    fn extend(&self, tables: &BoardTables, scratch: &mut KernelScratch, count: usize);
    /// Records the words among the `count` new paths, and pushes the paths that can continue.
    fn filter_paths(&self, tables: &BoardTables, scratch: &mut KernelScratch, count: usize);
}

/// This and all that it calls are inlined, so that `avx2` gets a copy compiled for its features.
#[inline(always)]
pub fn run(
    loops: &impl RoundLoops,
    (scratch, distinct_words): &mut KernelMemory,
    board: &SmallBoard<'_>,
    ticks: u64,
) -> Option<Totals> {
    let (tables, trie, mut nodes) = (&board.tables()?, board.trie.nodes(), 0);
    distinct_words.reset(trie.len());
    let mut count = scratch.start(board, tables);
    loop {
        if !board.long_tiles.is_empty() {
            scratch.new_paths.finish_long_tiles(board, count);
        }
        scratch.new_paths.fetch(trie, count);
        loops.filter_paths(tables, scratch, count);
        nodes += count as u64;
        if scratch.height == 0 || scratch.word_count > WORD_BUFFER_CAPACITY - 2 * ROUND_PATHS {
            let words = &scratch.words[..std::mem::take(&mut scratch.word_count)];
            distinct_words.add(words, board.first_wanted);
        }
        if scratch.height == 0 {
            return Some(Totals { nodes, ..distinct_words.totals(board) });
        }
        if nodes * NODE_TICKS > ticks || scratch.height > STACK_CAPACITY - 2 * ROUND_PATHS {
            return None;
        }
        count = scratch.height.min(ROUND_PATHS);
        loops.extend(tables, scratch, count);
    }
}
