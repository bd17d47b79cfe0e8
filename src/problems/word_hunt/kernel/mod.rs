//! Scores a board of up to 32 cells, many paths at a time.
//!
//! A path is four numbers: its trie node's mask and first child, the cells that it has used, and
//! the cells that it has yet to try. Those are only the free neighbours whose letter the node has,
//! so every try leads to a node. A round takes the paths on top of the stack through three loops,
//! none of which branches on a path:
//!
//! 1. `extend` takes one cell from each path, and packs back the paths that have more;
//! 2. the new paths' nodes are fetched, all at once so that their cache misses overlap;
//! 3. `sift` notes the words, and pushes the new paths that can go on.
#![allow(unsafe_code, reason = "the SIMD kernels")]

#[cfg(target_arch = "x86_64")]
mod avx512;
mod plain;

use std::cell::RefCell;

use super::POINTS;
use super::board::{Board, FIRST_LONG, Reading, Tile};
use super::trie::{COMMON_LETTERS, Node, NodeId, ROOT};
use crate::search::{Cell, Simd, Tally};
use crate::words::Adjacency;

pub const NODE_TICKS: u64 = 2;

const MAX_CELLS: usize = 32;

/// The most paths in a round.
const ROUND: usize = 256;

/// Each round adds at most `ROUND` paths that are a cell longer. A store writes a whole vector.
const STACK: usize = (MAX_CELLS + 2) * ROUND;

/// Words wait here until their repeats are weeded out.
const WORDS: usize = 4 * ROUND;

/// The board, as bits.
struct Tables {
    /// By cell: the mask bits below its first letter's, and its neighbours.
    letters_below: [u32; MAX_CELLS],
    neighbours: [u32; MAX_CELLS],
    /// For each four bits of a node's mask, the cells whose first letter is among them.
    cells_with: [[u32; 16]; 8],
}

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

/// The words that have been counted. It is cleared word by word, as it is large and nearly empty.
#[derive(Default)]
struct Counted {
    bits: Vec<u64>,
    words: Vec<NodeId>,
}

thread_local! {
    static SCRATCH: RefCell<(Box<Scratch>, Counted)> = RefCell::new((Scratch::new(), Counted::default()));
}

/// The words on the board and their points. `None` if the board does not suit, or takes too long.
pub(super) fn count(board: &Board, reading: &Reading, widest: Simd, ticks: u64) -> Option<Tally> {
    let (tables, tiles) = Tables::new(board, reading)?;
    #[cfg(target_arch = "x86_64")]
    if let Some(loops) = avx512::Avx512::detect(widest) {
        return run(&loops, (&tables, &tiles), reading, ticks);
    }
    let _ = widest;
    run(&plain::Plain, (&tables, &tiles), reading, ticks)
}

fn run(
    loops: &impl Loops,
    (tables, tiles): (&Tables, &[Tile; MAX_CELLS]),
    reading: &Reading,
    ticks: u64,
) -> Option<Tally> {
    SCRATCH.with_borrow_mut(|(scratch, counted)| {
        let (trie, mut nodes) = (reading.trie(), 0);
        counted.reset(trie.nodes().len());
        let mut count = scratch.start(reading, tiles);
        loop {
            let Fresh { node_ids, nodes: fetched, .. } = &mut scratch.fresh;
            for (node, &id) in fetched.iter_mut().zip(&node_ids[..count]) {
                *node = trie.nodes()[id as usize];
            }
            loops.sift(tables, scratch, count);
            nodes += count as u64;
            if scratch.height == 0 || scratch.word_count > WORDS - 2 * ROUND {
                counted.add(&scratch.words[..std::mem::take(&mut scratch.word_count)]);
            }
            if scratch.height == 0 {
                return Some(Tally { nodes, ..counted.tally(reading) });
            }
            if nodes * NODE_TICKS > ticks || scratch.height > STACK - 2 * ROUND {
                return None;
            }
            count = scratch.height.min(ROUND);
            loops.extend(tables, scratch, count);
            if !reading.long_tiles.is_empty() {
                scratch.fresh.finish_long_tiles(reading, tiles, count);
            }
        }
    })
}

impl Tables {
    /// Also gives the tile of each cell.
    fn new(board: &Board, reading: &Reading) -> Option<(Self, [Tile; MAX_CELLS])> {
        let (rows, columns, adjacency) =
            (board.grid.rows(), board.grid.columns(), board.layout.adjacency());
        if rows * columns > MAX_CELLS || adjacency == Adjacency::Straight {
            return None;
        }
        let mut tables =
            Self { letters_below: [0; _], neighbours: [0; _], cells_with: [[0; _]; _] };
        let mut tiles = [super::board::NO_TILE; MAX_CELLS];
        let mut cells_of_letter = [0; 32];
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            let cell = row * columns + column;
            // In 64 bits, so that the row below the last falls off the end without overflow.
            let beside = ((0b111u64 << column >> 1) & ((1 << columns) - 1)) << (row * columns);
            let across = if adjacency == Adjacency::Eight { beside } else { 1 << cell };
            tables.neighbours[cell] = (beside | across << columns | across >> columns) as u32;

            tiles[cell] = reading.tile(board.layout.place(Cell::new(row, column)));
            let Some(&letter) = reading.letters(&tiles[cell]).first() else { continue };
            if letter >= COMMON_LETTERS {
                return None;
            }
            tables.letters_below[cell] = (1 << letter) - 1;
            cells_of_letter[letter as usize] |= 1 << cell;
        }
        for (table, cells) in tables.cells_with.iter_mut().zip(cells_of_letter.as_chunks::<4>().0) {
            let cells_if =
                |bits: usize, bit: usize| if bits >> bit & 1 == 1 { cells[bit] } else { 0 };
            *table =
                std::array::from_fn(|bits| (0..4).fold(0, |all, bit| all | cells_if(bits, bit)));
        }
        Some((tables, tiles))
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
    fn start(&mut self, reading: &Reading, tiles: &[Tile; MAX_CELLS]) -> usize {
        (self.height, self.word_count) = (0, 0);
        let starts =
            (0..).zip(tiles).filter_map(|(cell, &tile)| Some((cell, reading.follow(ROOT, tile)?)));
        let Fresh { cells, node_ids, used, .. } = &mut self.fresh;
        starts.fold(0, |count, (cell, node)| {
            (cells[count], node_ids[count], used[count]) = (cell, node, 1 << cell);
            count + 1
        })
    }
}

impl Fresh {
    /// `extend` follows only a tile's first letter.
    fn finish_long_tiles(&mut self, reading: &Reading, tiles: &[Tile; MAX_CELLS], count: usize) {
        for (node, &cell) in self.node_ids.iter_mut().zip(&self.cells[..count]) {
            let tile = &tiles[cell as usize];
            if *tile >= FIRST_LONG {
                let rest = &reading.letters(tile)[1..];
                *node = reading.trie().follow(*node, rest).unwrap_or(reading.trie().nowhere());
            }
        }
    }
}

impl Counted {
    fn reset(&mut self, nodes: usize) {
        self.words.drain(..).for_each(|word| self.bits[word as usize / 64] = 0);
        self.bits.resize(self.bits.len().max(nodes.div_ceil(64)), 0);
    }

    fn add(&mut self, words: &[NodeId]) {
        let mut length = self.words.len();
        self.words.resize(length + words.len(), 0);
        for &word in words {
            let (bits, bit) = (&mut self.bits[word as usize / 64], word % 64);
            self.words[length] = word;
            length += usize::from(*bits >> bit & 1 == 0);
            *bits |= 1 << bit;
        }
        self.words.truncate(length);
    }

    fn tally(&self, reading: &Reading) -> Tally {
        let wanted: Vec<NodeId>;
        let words = if reading.words.wants_all() {
            &self.words
        } else {
            wanted = self.words.iter().copied().filter(|&word| reading.words.wants(word)).collect();
            &wanted
        };
        // Counting the words of at least each length is a loop that vectorises.
        let at_least = |length| {
            let first = reading.trie().first_of_length(length).max(reading.words.first_wanted);
            u64::from(words.iter().map(|&word| u32::from(word >= first)).sum::<u32>())
        };
        let raises = (1..POINTS.len()).map(|length| (length, POINTS[length] - POINTS[length - 1]));
        let points = raises
            .filter(|&(_, raise)| raise > 0)
            .map(|(length, raise)| at_least(length) * u64::from(raise));
        Tally { points: points.sum(), ..Tally::of(at_least(0)) }
    }
}
