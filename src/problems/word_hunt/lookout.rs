//! Looks ahead for any word that the path could still become.
//!
//! It follows the trie with the whole set of cells where the path could be, not one path at a time.
//! That forgets which cells a way has used, except for how many of each tile, so it may see a word
//! that is not there, but misses none. It steers a long run of one letter toward the rare letter
//! that must follow, and gives up on it where there is none in reach.

use std::collections::HashMap;

use super::board::{NO_TILE, Reading, Tile};
use super::hunt::Marks;
use super::trie::NodeId;
use crate::grid::{CellSet, Layout, Place, Spreader};

/// A check that has cost this much gives up. It also bounds the memory of the sets.
const MAX_TICKS: u64 = 400_000;
const WORD_TICKS: u64 = 8;
const TILE_TICKS: u64 = 4;

#[derive(Clone)]
pub struct Lookout {
    /// Each kind of tile with its cells. Empty if the board has too many to be worth it.
    kinds: Vec<(Tile, CellSet)>,
    spreader: Spreader,
    layout: Layout,
}

/// Where the path could be after spelling `node`.
struct Frontier {
    node: NodeId,
    cells: Vec<u64>,
    /// The kind that led here, and the next one to try from here.
    entered_by: Option<usize>,
    next_kind: usize,
}

impl Lookout {
    pub fn new(layout: &Layout, reading: &Reading) -> Self {
        let most_kinds = (MAX_TICKS / WORD_TICKS) as usize / layout.places().div_ceil(64);
        let (mut numbers, mut kinds) = (HashMap::new(), Vec::new());
        for (place, &tile) in (0..).zip(&reading.tiles).filter(|&(_, &tile)| tile != NO_TILE) {
            let kind = *numbers.entry(tile).or_insert_with(|| {
                kinds.push((tile, CellSet::empty(layout)));
                kinds.len() - 1
            });
            kinds[kind].1.insert(place);
            if kinds.len() > most_kinds {
                kinds.clear();
                break;
            }
        }
        Self { kinds, spreader: Spreader::new(layout), layout: *layout }
    }

    /// Whether no word below `node` can be found from the end of `path`, and what it cost to tell.
    pub fn sees_no_word(
        &mut self,
        reading: &Reading,
        (path, in_use): (&[Place], &CellSet),
        node: NodeId,
        marks: &Marks,
    ) -> (bool, u64) {
        if self.kinds.is_empty() {
            return (false, MAX_TICKS);
        }
        fn free<'a>(cells: &'a CellSet, in_use: &'a CellSet) -> impl Iterator<Item = u64> {
            cells.words.iter().zip(&in_use.words).map(|(cells, used)| cells & !used)
        }
        let count_free = |(_, cells): &(_, CellSet)| free(cells, in_use).map(u64::count_ones).sum();
        let mut spare: Vec<u32> = self.kinds.iter().map(count_free).collect();
        let set_ticks = WORD_TICKS * (in_use.words.len() as u64 + 4);
        let mut ticks = set_ticks * self.kinds.len() as u64 / 4;

        let mut head = CellSet::empty(&self.layout);
        head.insert(path[path.len() - 1]);
        let mut stack = vec![Frontier { node, cells: head.words, entered_by: None, next_kind: 0 }];
        while let Some(frontier) = stack.last_mut().filter(|_| ticks < MAX_TICKS) {
            let kind = frontier.next_kind;
            let Some((tile, of_kind)) = self.kinds.get(kind) else {
                frontier.entered_by.inspect(|&kind| spare[kind] += 1);
                stack.pop();
                continue;
            };
            frontier.next_kind += 1;
            ticks += TILE_TICKS;
            let is_open = |&next: &NodeId| spare[kind] > 0 && !marks.has(next, Marks::SPENT);
            let Some(next) = reading.follow(frontier.node, *tile).filter(is_open) else { continue };

            let mut cells: Vec<u64> = free(of_kind, in_use).collect();
            self.spreader.keep_next_to(&mut cells, &frontier.cells);
            ticks += set_ticks;
            if cells.iter().any(|&word| word != 0) {
                if reading.words.wants(next) && !marks.has(next, Marks::FOUND) {
                    break;
                }
                spare[kind] -= 1;
                stack.push(Frontier { node: next, cells, entered_by: Some(kind), next_kind: 0 });
            }
        }
        (stack.is_empty(), ticks)
    }
}
