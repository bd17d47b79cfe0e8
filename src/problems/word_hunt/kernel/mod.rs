//! Scores a board of up to 32 cells, many paths at a time.
//!
//! A path is four numbers: its trie node's mask and first child, the cells that it has used, and
//! the cells that it has yet to try. Those are only the free neighbours whose letter the node has,
//! so every try leads to a node. A round takes the paths on top of the stack through three loops,
//! none of which branches on a path:
//!
//! 1. `extend` takes one cell from each path, and packs back the paths that have more;
//! 2. `fetch` reads the new paths' nodes, all at once so that their cache misses overlap;
//! 3. `sift` notes the words, and pushes the new paths that can go on.
#![allow(unsafe_code, reason = "the SIMD kernels")]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod counted;
mod plain;
mod small_board;

use std::cell::RefCell;

pub use small_board::SmallBoard;

use self::counted::Counted;
use self::small_board::Tables;
use super::trie::{Node, NodeId, ROOT};
use crate::search::{Simd, Totals};

pub const NODE_TICKS: u64 = 2;

const MAX_CELLS: usize = 32;

/// The most paths in a round.
const ROUND: usize = 256;

/// Each round adds at most `ROUND` paths that are a cell longer. A store writes a whole vector.
const STACK: usize = (MAX_CELLS + 2) * ROUND;

/// Words wait here until their repeats are weeded out.
const WORDS: usize = 4 * ROUND;

/// Paths with cells left to try.
struct Stack {
    masks: [u32; STACK],
    first_children: [u32; STACK],
    used: [u32; STACK],
    untried: [u32; STACK],
}

/// The paths that one round has made.
struct Fresh {
    cells: [u32; ROUND],
    node_ids: [NodeId; ROUND],
    nodes: [Node; ROUND],
    used: [u32; ROUND],
}

struct Scratch {
    stack: Stack,
    height: usize,
    fresh: Fresh,
    words: [NodeId; WORDS],
    word_count: usize,
}

/// The two loops that have a vector form.
trait Loops {
    /// Turns the top `count` paths of the stack into fresh ones.
    fn extend(&self, tables: &Tables, scratch: &mut Scratch, count: usize);
    fn sift(&self, tables: &Tables, scratch: &mut Scratch, count: usize);
}

type Memory = (Box<Scratch>, Counted);

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::new((Scratch::new(), Counted::default()));
}

impl SmallBoard<'_> {
    /// The words on the board and their points. `None` if it does not suit, or takes too long.
    pub fn count(&self, widest: Simd, ticks: u64) -> Option<Totals> {
        MEMORY.with_borrow_mut(|memory| {
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = avx2::Avx2::detect(widest) {
                return match avx512::Avx512::detect(widest) {
                    Some(loops) => avx2.run(&loops, memory, self, ticks),
                    None => avx2.run(&plain::Plain, memory, self, ticks),
                };
            }
            let _ = widest;
            run(&plain::Plain, memory, self, ticks)
        })
    }
}

/// It is inlined with all that it calls, so that `avx2` gets a copy compiled for its instructions.
#[inline(always)]
fn run(
    loops: &impl Loops,
    (scratch, counted): &mut Memory,
    board: &SmallBoard<'_>,
    ticks: u64,
) -> Option<Totals> {
    let (tables, trie, mut nodes) = (&board.tables()?, board.trie.nodes(), 0);
    counted.reset(trie.len());
    let mut count = scratch.start(board, tables);
    loop {
        if !board.long_tiles.is_empty() {
            scratch.fresh.finish_long_tiles(board, count);
        }
        scratch.fresh.fetch(trie, count);
        loops.sift(tables, scratch, count);
        nodes += count as u64;
        if scratch.height == 0 || scratch.word_count > WORDS - 2 * ROUND {
            let words = &scratch.words[..std::mem::take(&mut scratch.word_count)];
            counted.add(words, board.first_wanted);
        }
        if scratch.height == 0 {
            return Some(Totals { nodes, ..counted.totals(board) });
        }
        if nodes * NODE_TICKS > ticks || scratch.height > STACK - 2 * ROUND {
            return None;
        }
        count = scratch.height.min(ROUND);
        loops.extend(tables, scratch, count);
    }
}

impl Scratch {
    fn new() -> Box<Self> {
        Box::new(Self {
            stack: Stack { masks: [0; _], first_children: [0; _], used: [0; _], untried: [0; _] },
            height: 0,
            fresh: Fresh {
                cells: [0; _],
                node_ids: [0; _],
                nodes: [Node::default(); _],
                used: [0; _],
            },
            words: [0; _],
            word_count: 0,
        })
    }

    /// Makes a fresh path of each cell that starts a word, and says how many.
    #[inline(always)]
    fn start(&mut self, board: &SmallBoard<'_>, tables: &Tables) -> usize {
        (self.height, self.word_count) = (0, 0);
        let (Fresh { cells, node_ids, used, .. }, mut count) = (&mut self.fresh, 0);
        let Node { mask, first_child } = board.trie.nodes()[ROOT as usize];
        let mut starts = tables.cells_fitting(mask);
        while starts != 0 {
            let cell = starts.trailing_zeros();
            let node = first_child + (mask & tables.letters_below[cell as usize]).count_ones();
            (cells[count], node_ids[count], used[count]) = (cell, node, 1 << cell);
            (starts, count) = (starts & (starts - 1), count + 1);
        }
        count
    }
}

impl Fresh {
    /// Gather instructions are no faster: the time goes to the cache.
    #[inline(always)]
    fn fetch(&mut self, trie: &[Node], count: usize) {
        for (node, &id) in self.nodes.iter_mut().zip(&self.node_ids[..count]) {
            *node = trie[id as usize];
        }
    }

    /// `start` and `extend` follow only a tile's first letter.
    fn finish_long_tiles(&mut self, board: &SmallBoard<'_>, count: usize) {
        for (node, &cell) in self.node_ids.iter_mut().zip(&self.cells[..count]) {
            let rest = &board.letters(cell as usize)[1..];
            *node = board.trie.follow(*node, rest).unwrap_or(board.trie.nowhere());
        }
    }
}
