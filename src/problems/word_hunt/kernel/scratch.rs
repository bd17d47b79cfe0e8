//! The kernel's buffers. Paths are stored as a structure of arrays, so that a vector can load one
//! field of 16 paths.

use super::small_board::{BoardTables, MAX_CELLS, SmallBoard};
use crate::problems::word_hunt::trie::{NodeId, ROOT, TrieNode};

/// The most paths in a round.
pub const ROUND_PATHS: usize = 256;

/// Each round adds at most `ROUND_PATHS` paths that are one cell longer. The extra room is for
/// stores, which write a whole vector.
pub const STACK_CAPACITY: usize = (MAX_CELLS + 2) * ROUND_PATHS;

/// The number of found words that can be buffered before duplicates are removed.
pub const WORD_BUFFER_CAPACITY: usize = 4 * ROUND_PATHS;

/// Paths with cells left to try.
pub struct PathStack {
    pub masks: [u32; STACK_CAPACITY],
    pub first_children: [u32; STACK_CAPACITY],
    pub used: [u32; STACK_CAPACITY],
    pub untried: [u32; STACK_CAPACITY],
}

/// The paths that the current round has created.
pub struct NewPaths {
    pub cells: [u32; ROUND_PATHS],
    pub node_ids: [NodeId; ROUND_PATHS],
    pub nodes: [TrieNode; ROUND_PATHS],
    pub used: [u32; ROUND_PATHS],
}

pub struct KernelScratch {
    pub stack: PathStack,
    pub height: usize,
    pub new_paths: NewPaths,
    pub words: [NodeId; WORD_BUFFER_CAPACITY],
    pub word_count: usize,
}

impl KernelScratch {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            stack: PathStack {
                masks: [0; _],
                first_children: [0; _],
                used: [0; _],
                untried: [0; _],
            },
            height: 0,
            new_paths: NewPaths {
                cells: [0; _],
                node_ids: [0; _],
                nodes: [TrieNode::default(); _],
                used: [0; _],
            },
            words: [0; _],
            word_count: 0,
        })
    }

    /// Creates a path for each cell that starts a word, and returns their number.
    #[inline(always)]
    pub fn start(&mut self, board: &SmallBoard<'_>, tables: &BoardTables) -> usize {
        (self.height, self.word_count) = (0, 0);
        let (NewPaths { cells, node_ids, used, .. }, mut count) = (&mut self.new_paths, 0);
        let TrieNode { mask, first_child } = board.trie.nodes()[ROOT as usize];
        let mut starts = tables.cells_matching(mask);
        while starts != 0 {
            let cell = starts.trailing_zeros();
            let node = first_child + (mask & tables.letters_below[cell as usize]).count_ones();
            (cells[count], node_ids[count], used[count]) = (cell, node, 1 << cell);
            (starts, count) = (starts & (starts - 1), count + 1);
        }
        count
    }
}

impl NewPaths {
    /// Loads each path's trie node. Gather instructions are no faster, as cache misses dominate.
    #[inline(always)]
    pub fn fetch(&mut self, trie: &[TrieNode], count: usize) {
        for (node, &id) in self.nodes.iter_mut().zip(&self.node_ids[..count]) {
            *node = trie[id as usize];
        }
    }

    /// Follows the other letters of each tile, since `start` and `extend` follow only the first.
    pub fn finish_long_tiles(&mut self, board: &SmallBoard<'_>, count: usize) {
        for (node, &cell) in self.node_ids.iter_mut().zip(&self.cells[..count]) {
            let rest = &board.letters(cell as usize)[1..];
            *node = board.trie.follow(*node, rest).unwrap_or(board.trie.sentinel());
        }
    }
}
