//! An upper bound on the longest path through a set of cells, from its block-cut tree.
//!
//! The cells form blocks (biconnected components) that are joined at cut vertices. A path that
//! leaves a block through a cut vertex cannot return, so it follows one path of the tree. A dead
//! end is a leaf block, which is why a path can visit only two dead ends. With `Adjacency::Four`
//! a path also alternates chessboard colours, so the scarcer colour limits it within each block.
//!
//! The blocks come from Tarjan's lowpoint algorithm, on an explicit stack. Letters are ignored.

use crate::grid::{Adjacency, CellSet, Layout, Place};

const CELL_TICKS: u64 = 25;

#[derive(Clone, Copy, Default)]
struct DfsRecord {
    /// The discovery time. The clock only advances, so records need no clearing between searches.
    discovered: u32,
    /// The earliest discovery time among the neighbours of this cell and of its descendants.
    lowpoint: u32,
    /// The most cells that a path can add after this one, in the blocks below it.
    extension: u32,
    /// With `Adjacency::Four`, the parity of the depth gives the cell's colour.
    is_odd_depth: bool,
}

#[derive(Clone)]
pub struct BlockCutBound {
    layout: Layout,
    records: Vec<DfsRecord>,
    clock: u32,
    /// The current path of the search, with the number of neighbours tried from each cell.
    stack: Vec<(Place, usize)>,
    /// The cells whose block is not complete yet.
    block_stack: Vec<Place>,
    /// The bound for a path that may start anywhere, over the blocks completed so far.
    longest: u32,
}

impl BlockCutBound {
    pub fn new(layout: Layout) -> Self {
        let records = vec![DfsRecord::default(); layout.place_count()];
        Self { layout, records, clock: 0, stack: Vec::new(), block_stack: Vec::new(), longest: 0 }
    }

    /// False only if no path can continue from `head` through `needed` of `cells`. Adds the cost
    /// to `ticks`.
    pub fn may_extend(
        &mut self,
        head: Place,
        cells: &CellSet,
        needed: usize,
        ticks: &mut u64,
    ) -> bool {
        if self.clock > u32::MAX / 2 {
            *self = Self::new(self.layout);
        }
        let start_time = self.clock;
        let is_enough = self.explore(head, cells, start_time, needed + 1)
            || self.records[head as usize].extension as usize >= needed;
        *ticks += u64::from(self.clock - start_time) * CELL_TICKS;
        is_enough
    }

    /// A bound on the longest path through `cells`, if it is less than `needed`.
    pub fn bound_if_below(mut self, cells: &CellSet, needed: usize) -> Option<usize> {
        for place in cells.place_count() {
            if self.records[place as usize].discovered == 0 {
                self.longest = self.longest.max(1);
                if self.explore(place, cells, 0, needed) || self.longest as usize >= needed {
                    return None;
                }
            }
        }
        Some(self.longest as usize)
    }

    /// Depth-first search from `root`. Cells discovered after `start_time` count as visited.
    /// Returns true as soon as the stack is itself a path of `target_length` cells, which happens
    /// quickly on an open board.
    fn explore(
        &mut self,
        root: Place,
        cells: &CellSet,
        start_time: u32,
        target_length: usize,
    ) -> bool {
        self.stack.clear();
        self.block_stack.clear();
        self.discover(root);
        while let Some((place, tried)) = self.stack.last_mut() {
            let place = *place;
            if let Some(&step) = self.layout.steps().get(*tried) {
                *tried += 1;
                let neighbour = place.wrapping_add_signed(step);
                let discovered = self.records[neighbour as usize].discovered;
                if discovered > start_time {
                    let lowpoint = &mut self.records[place as usize].lowpoint;
                    *lowpoint = discovered.min(*lowpoint);
                } else if cells.contains(neighbour) {
                    self.discover(neighbour);
                    if self.stack.len() >= target_length {
                        return true;
                    }
                }
                continue;
            }
            self.stack.pop();
            let Some(&(parent, _)) = self.stack.last() else { break };
            let lowpoint = self.records[place as usize].lowpoint;
            let parent_record = &mut self.records[parent as usize];
            parent_record.lowpoint = parent_record.lowpoint.min(lowpoint);
            if lowpoint >= parent_record.discovered {
                self.close_block(parent, place);
            }
        }
        false
    }

    fn discover(&mut self, place: Place) {
        self.clock += 1;
        let is_odd_depth = self.stack.len() % 2 == 1;
        self.records[place as usize] =
            DfsRecord { discovered: self.clock, lowpoint: self.clock, extension: 0, is_odd_depth };
        self.stack.push((place, 0));
        self.block_stack.push(place);
    }

    /// Pops the block that `top` enters through its child `first`, and updates the bounds.
    fn close_block(&mut self, top: Place, first: Place) {
        let entrance = self.records[top as usize];
        // Both arrays are indexed by colour: 0 is the colour of `top`, and 1 is the opposite.
        let (mut counts, mut extension) = ([0, 0], [None, None]);
        let mut best_two = [0, 0];
        while let Some(place) = self.block_stack.pop() {
            let record = self.records[place as usize];
            let colour = usize::from(record.is_odd_depth != entrance.is_odd_depth);
            counts[colour] += 1;
            extension[colour] = extension[colour].max(Some(record.extension));
            best_two = [
                best_two[0].max(record.extension),
                best_two[1].max(best_two[0].min(record.extension)),
            ];
            if place == first {
                break;
            }
        }

        let [same, opposite]: [u32; 2] = counts;
        // `through` bounds the cells after `top` on a path to a cell of each colour. `within`
        // bounds a path between any two cells of the block.
        let (through, within) = if self.layout.adjacency() == Adjacency::Four {
            let within = (same + 1 + opposite).min(2 * opposite.min(same + 1) + 1);
            ([2 * same.min(opposite), 2 * same.min(opposite - 1) + 1], within)
        } else {
            ([same + opposite; 2], same + opposite + 1)
        };
        let exits = [0, 1]
            .map(|colour| extension[colour].map_or(0, |extension| through[colour] + extension));
        let downward = exits[0].max(exits[1]);
        self.longest = self
            .longest
            .max(within + best_two[0] + best_two[1])
            .max(entrance.extension + 1 + downward);
        self.records[top as usize].extension = entrance.extension.max(downward);
    }
}
