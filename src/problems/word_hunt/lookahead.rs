//! Lookahead by relaxation: checks whether the path can still be extended to any word.
//!
//! It traverses the trie with the set of all cells where the path could end, as in the simulation
//! of a nondeterministic automaton. It counts the uses of each tile, but does not track which cells
//! an extension has used. So it may see a word that is not on the board, but never misses one. This
//! steers a long run of one letter toward the rare letter that must follow, and prunes the run if
//! that letter is out of reach.

use std::collections::HashMap;

use super::board::{EncodedBoard, NO_TILE, TileCode};
use super::marks::TrieMarks;
use super::trie::NodeId;
use crate::grid::{CellSet, Dilation, Layout, Place};

/// A check gives up at this cost, which also bounds the memory of its cell sets.
const MAX_TICKS: u64 = 400_000;
const WORD_TICKS: u64 = 8;
const TILE_TICKS: u64 = 4;

#[derive(Clone)]
pub struct TrieLookahead {
    /// Each distinct tile with its cells. Empty if there are too many for a check to be affordable.
    tile_cells: Vec<(TileCode, CellSet)>,
    dilation: Dilation,
    layout: Layout,
}

/// The cells where the path could end after spelling the prefix of `node`.
struct Frontier {
    node: NodeId,
    cells: Vec<u64>,
    /// The tile that led here, and the next one to try. Both are indices into `tile_cells`.
    last_tile: Option<usize>,
    next_tile: usize,
}

impl TrieLookahead {
    pub fn new(layout: &Layout, encoded: &EncodedBoard) -> Self {
        let max_tiles = (MAX_TICKS / WORD_TICKS) as usize / layout.place_count().div_ceil(64);
        let (mut numbers, mut tile_cells) = (HashMap::new(), Vec::new());
        for (place, &tile) in (0..).zip(&encoded.tiles).filter(|&(_, &tile)| tile != NO_TILE) {
            let index = *numbers.entry(tile).or_insert_with(|| {
                tile_cells.push((tile, CellSet::empty(layout)));
                tile_cells.len() - 1
            });
            tile_cells[index].1.insert(place);
            if tile_cells.len() > max_tiles {
                tile_cells.clear();
                break;
            }
        }
        Self { tile_cells, dilation: Dilation::new(layout), layout: *layout }
    }

    /// Whether `path` provably extends to no new word below `node`. Also returns the ticks used.
    pub fn is_dead_end(
        &mut self,
        encoded: &EncodedBoard,
        path: &[Place],
        in_use: &CellSet,
        node: NodeId,
        marks: &TrieMarks,
    ) -> (bool, u64) {
        if self.tile_cells.is_empty() {
            return (false, MAX_TICKS);
        }
        fn free<'a>(cells: &'a CellSet, in_use: &'a CellSet) -> impl Iterator<Item = u64> {
            cells.words.iter().zip(&in_use.words).map(|(cells, used)| cells & !used)
        }
        let count_free = |(_, cells): &(_, CellSet)| free(cells, in_use).map(u64::count_ones).sum();
        let mut remaining: Vec<u32> = self.tile_cells.iter().map(count_free).collect();
        let set_ticks = WORD_TICKS * (in_use.words.len() as u64 + 4);
        let mut ticks = set_ticks * self.tile_cells.len() as u64 / 4;

        let mut head = CellSet::empty(&self.layout);
        head.insert(path[path.len() - 1]);
        let mut stack = vec![Frontier { node, cells: head.words, last_tile: None, next_tile: 0 }];
        while let Some(frontier) = stack.last_mut().filter(|_| ticks < MAX_TICKS) {
            let index = frontier.next_tile;
            let Some((tile, cells_with_tile)) = self.tile_cells.get(index) else {
                frontier.last_tile.inspect(|&index| remaining[index] += 1);
                stack.pop();
                continue;
            };
            frontier.next_tile += 1;
            ticks += TILE_TICKS;
            let is_open =
                |&next: &NodeId| remaining[index] > 0 && !marks.has(next, TrieMarks::EXHAUSTED);
            let Some(next) = encoded.follow(frontier.node, *tile).filter(is_open) else { continue };

            let mut cells: Vec<u64> = free(cells_with_tile, in_use).collect();
            self.dilation.retain_adjacent(&mut cells, &frontier.cells);
            ticks += set_ticks;
            if cells.iter().any(|&word| word != 0) {
                if encoded.words.wants(next) && !marks.has(next, TrieMarks::FOUND) {
                    break;
                }
                remaining[index] -= 1;
                stack.push(Frontier { node: next, cells, last_tile: Some(index), next_tile: 0 });
            }
        }
        (stack.is_empty(), ticks)
    }
}
