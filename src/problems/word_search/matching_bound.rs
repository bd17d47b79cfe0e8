//! Bounds the length of a path by a maximum bipartite 2-matching, for `Adjacency::Four`.
//!
//! Colour the board like a chessboard. A path of n cells has n - 1 edges, each between a light and
//! a dark cell, and no cell has more than two of them. So the path is a 2-matching, and a maximum
//! one, found with augmenting paths, bounds its length. Unlike a count of cells, this bound detects
//! a region that has too few cells of one colour, and too few exits to make up for them.

use std::collections::HashSet;

use super::puzzle::WordSearchPuzzle;
use crate::grid::{CellSet, Place};

/// The bound is abandoned after this many cell visits, to keep setup short on a huge board.
const MAX_VISITS: usize = 2_000_000;

/// Place 0 is on the border, so it is never a cell.
const NONE: Place = 0;

/// The number of edges in a maximum 2-matching of `cells`, if it is less than `needed`.
pub fn bound_if_below(puzzle: &WordSearchPuzzle, cells: &CellSet, needed: usize) -> Option<usize> {
    // Two cells share an edge only if their tiles are consecutive somewhere in the word.
    let segments = puzzle.lattice.segments();
    let pairs: HashSet<_> = segments
        .windows(2)
        .flat_map(|pair| [(pair[0].class, pair[1].class), (pair[1].class, pair[0].class)])
        .collect();
    let has_edge = |one: Place, other: Place| {
        cells.contains(other) && pairs.contains(&(puzzle.class(one), puzzle.class(other)))
    };

    let places = puzzle.layout.place_count();
    let mut matching = TwoMatching {
        partners: vec![[NONE; 2]; places],
        predecessors: vec![NONE; places],
        visits: 0,
    };
    let mut count = 0;
    for light in cells.place_count().filter(|&place| puzzle.layout.colour(place) == 0) {
        for _ in 0..2 {
            if count >= needed || matching.visits > MAX_VISITS {
                return None;
            }
            count += usize::from(matching.augment(puzzle, light, has_edge));
        }
    }
    (count < needed).then_some(count)
}

struct TwoMatching {
    partners: Vec<[Place; 2]>,
    /// The breadth-first search tree. The entries of a failed search are not cleared, because its
    /// cells can never be on an augmenting path again.
    predecessors: Vec<Place>,
    visits: usize,
}

impl TwoMatching {
    /// Gives `start` one more edge, if there is an augmenting path from it.
    fn augment(
        &mut self,
        puzzle: &WordSearchPuzzle,
        start: Place,
        has_edge: impl Fn(Place, Place) -> bool,
    ) -> bool {
        self.predecessors[start as usize] = start;
        let (mut lights, mut darks, mut done) = (vec![start], Vec::new(), 0);
        while let Some(&light) = lights.get(done) {
            done += 1;
            self.visits += 1;
            for dark in puzzle.layout.neighbours(light) {
                let partners = self.partners[dark as usize];
                if self.predecessors[dark as usize] != NONE
                    || partners.contains(&light)
                    || !has_edge(light, dark)
                {
                    continue;
                }
                self.predecessors[dark as usize] = light;
                darks.push(dark);
                if partners.contains(&NONE) {
                    self.flip_path(start, dark);
                    lights
                        .iter()
                        .chain(&darks)
                        .for_each(|&place| self.predecessors[place as usize] = NONE);
                    return true;
                }
                for partner in partners {
                    if self.predecessors[partner as usize] == NONE {
                        self.predecessors[partner as usize] = dark;
                        lights.push(partner);
                    }
                }
            }
        }
        false
    }

    /// Swaps the matched and unmatched edges of the augmenting path from `start` to `dark`.
    fn flip_path(&mut self, start: Place, mut dark: Place) {
        let mut removed = NONE;
        loop {
            let light = self.predecessors[dark as usize];
            let former = if light == start { NONE } else { self.predecessors[light as usize] };
            self.replace(dark, removed, light);
            self.replace(light, former, dark);
            if light == start {
                return;
            }
            (dark, removed) = (former, light);
        }
    }

    fn replace(&mut self, place: Place, old: Place, new: Place) {
        let partners = &mut self.partners[place as usize];
        partners[usize::from(partners[0] != old)] = new;
    }
}
