//! Bounds the longest path through a set of cells, whatever their letters.
//!
//! The cells fall into blocks, joined at cut cells: cells without which the set would fall apart.
//! A path that leaves a block by a cut cell cannot come back, so it runs along one chain of
//! blocks. A dead end is a block too, which is why a path can visit only two of them. With four
//! neighbours a path also alternates colours, so within a block the scarcer colour limits it.
//! The blocks come from Tarjan's depth-first search, on an explicit stack.

use crate::grid::{Adjacency, CellSet, Layout, Place};

const CELL_TICKS: u64 = 25;

#[derive(Clone, Copy, Default)]
struct Visit {
    /// When the cell was found. Numbers only grow, so nothing needs clearing between searches.
    found: u32,
    /// The earliest cell that its descendants touch.
    earliest: u32,
    /// The most cells that a path can add after this one, in the blocks below it.
    beyond: u32,
    /// The parity of its depth, which with four neighbours is its colour.
    odd: bool,
}

#[derive(Clone)]
pub struct Room {
    layout: Layout,
    visits: Vec<Visit>,
    clock: u32,
    /// The standing cells, each with the number of its neighbours that have been looked at.
    stack: Vec<(Place, usize)>,
    /// The cells whose block is not complete yet.
    unassigned: Vec<Place>,
    /// The longest path seen so far that may start anywhere.
    longest: u32,
}

impl Room {
    pub fn new(layout: Layout) -> Self {
        let visits = vec![Visit::default(); layout.places()];
        Self { layout, visits, clock: 0, stack: Vec::new(), unassigned: Vec::new(), longest: 0 }
    }

    /// Whether a path might go on from `head` through `needed` of `cells`. Adds its cost to `ticks`.
    pub fn is_enough_after(
        &mut self,
        head: Place,
        cells: &CellSet,
        needed: usize,
        ticks: &mut u64,
    ) -> bool {
        if self.clock > u32::MAX / 2 {
            *self = Self::new(self.layout);
        }
        let began = self.clock;
        let is_enough = self.explore(head, cells, began, needed + 1)
            || self.visits[head as usize].beyond as usize >= needed;
        *ticks += u64::from(self.clock - began) * CELL_TICKS;
        is_enough
    }

    /// A bound on the longest path through `cells`, if it is less than `needed`.
    pub fn shortfall(mut self, cells: &CellSet, needed: usize) -> Option<usize> {
        for place in cells.places() {
            if self.visits[place as usize].found == 0 {
                self.longest = self.longest.max(1);
                if self.explore(place, cells, 0, needed) || self.longest as usize >= needed {
                    return None;
                }
            }
        }
        Some(self.longest as usize)
    }

    /// Visits what `root` can reach, taking the cells found after `began` as visited. Returns true
    /// as soon as its own stack is a path of `enough` cells, which in open space is at once.
    fn explore(&mut self, root: Place, cells: &CellSet, began: u32, enough: usize) -> bool {
        self.stack.clear();
        self.unassigned.clear();
        self.find(root);
        while let Some((place, tried)) = self.stack.last_mut() {
            let place = *place;
            if let Some(&step) = self.layout.steps().get(*tried) {
                *tried += 1;
                let neighbour = place.wrapping_add_signed(step);
                let found = self.visits[neighbour as usize].found;
                if found > began {
                    let earliest = &mut self.visits[place as usize].earliest;
                    *earliest = found.min(*earliest);
                } else if cells.contains(neighbour) {
                    self.find(neighbour);
                    if self.stack.len() >= enough {
                        return true;
                    }
                }
                continue;
            }
            self.stack.pop();
            let Some(&(parent, _)) = self.stack.last() else { break };
            let earliest = self.visits[place as usize].earliest;
            let above = &mut self.visits[parent as usize];
            above.earliest = above.earliest.min(earliest);
            if earliest >= above.found {
                self.close_block(parent, place);
            }
        }
        false
    }

    fn find(&mut self, place: Place) {
        self.clock += 1;
        let odd = self.stack.len() % 2 == 1;
        self.visits[place as usize] =
            Visit { found: self.clock, earliest: self.clock, beyond: 0, odd };
        self.stack.push((place, 0));
        self.unassigned.push(place);
    }

    /// Sums up the block that hangs from `top`, whose first other cell is `first`.
    fn close_block(&mut self, top: Place, first: Place) {
        let entrance = self.visits[top as usize];
        // Both by colour: like the top cell, then unlike it.
        let (mut counts, mut beyond) = ([0, 0], [None, None]);
        let mut two_best = [0, 0];
        while let Some(place) = self.unassigned.pop() {
            let visit = self.visits[place as usize];
            let colour = usize::from(visit.odd != entrance.odd);
            counts[colour] += 1;
            beyond[colour] = beyond[colour].max(Some(visit.beyond));
            two_best =
                [two_best[0].max(visit.beyond), two_best[1].max(two_best[0].min(visit.beyond))];
            if place == first {
                break;
            }
        }

        let [like, unlike]: [u32; 2] = counts;
        // The most cells after the top on the way to a cell of each colour, and with free ends.
        let (through, within) = if self.layout.adjacency() == Adjacency::Four {
            let within = (like + 1 + unlike).min(2 * unlike.min(like + 1) + 1);
            ([2 * like.min(unlike), 2 * like.min(unlike - 1) + 1], within)
        } else {
            ([like + unlike; 2], like + unlike + 1)
        };
        let exits =
            [0, 1].map(|colour| beyond[colour].map_or(0, |beyond| through[colour] + beyond));
        let downward = exits[0].max(exits[1]);
        self.longest = self
            .longest
            .max(within + two_best[0] + two_best[1])
            .max(entrance.beyond + 1 + downward);
        self.visits[top as usize].beyond = entrance.beyond.max(downward);
    }
}
