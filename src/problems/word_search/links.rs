//! Bounds the length of a path by counting links, for boards with four neighbours.
//!
//! A path of n cells has n - 1 links, each between a light and a dark cell, and no cell has more
//! than two. The most links that the board allows under those rules alone is a maximum flow. It
//! sees what counting cells cannot: a part of the board that is short of one colour, and has too
//! few ways out to borrow it.

use std::collections::HashSet;

use super::Puzzle;
use crate::grid::{CellSet, Place};

/// The most cells to look at before giving up, which keeps set-up short on a huge board.
const MAX_VISITS: usize = 2_000_000;

const NONE: Place = 0;

/// The most links among `cells`, if it is less than `needed`.
pub fn shortfall(puzzle: &Puzzle, cells: &CellSet, needed: usize) -> Option<usize> {
    // Only tiles that follow each other somewhere in the word can be linked.
    let pieces = puzzle.spelling.pieces();
    let pairs: HashSet<_> = pieces
        .windows(2)
        .flat_map(|pair| [(pair[0].kind, pair[1].kind), (pair[1].kind, pair[0].kind)])
        .collect();
    let may_link = |one: Place, other: Place| {
        cells.contains(other) && pairs.contains(&(puzzle.kind(one), puzzle.kind(other)))
    };

    let places = puzzle.layout.places();
    let mut links =
        Links { partners: vec![[NONE; 2]; places], came_from: vec![NONE; places], visits: 0 };
    let mut count = 0;
    for light in cells.places().filter(|&place| puzzle.layout.colour(place) == 0) {
        for _ in 0..2 {
            if count >= needed || links.visits > MAX_VISITS {
                return None;
            }
            count += usize::from(links.add_one(puzzle, light, may_link));
        }
    }
    (count < needed).then_some(count)
}

struct Links {
    partners: Vec<[Place; 2]>,
    /// Set for the cells of the current search, and of failed ones: those can never help again.
    came_from: Vec<Place>,
    visits: usize,
}

impl Links {
    /// Gives `start` one more link, moving other links out of the way if need be.
    fn add_one(
        &mut self,
        puzzle: &Puzzle,
        start: Place,
        may_link: impl Fn(Place, Place) -> bool,
    ) -> bool {
        self.came_from[start as usize] = start;
        let (mut lights, mut darks, mut done) = (vec![start], Vec::new(), 0);
        while let Some(&light) = lights.get(done) {
            done += 1;
            self.visits += 1;
            for dark in puzzle.layout.neighbours(light) {
                let partners = self.partners[dark as usize];
                if self.came_from[dark as usize] != NONE
                    || partners.contains(&light)
                    || !may_link(light, dark)
                {
                    continue;
                }
                self.came_from[dark as usize] = light;
                darks.push(dark);
                if partners.contains(&NONE) {
                    self.relink(start, dark);
                    lights
                        .iter()
                        .chain(&darks)
                        .for_each(|&place| self.came_from[place as usize] = NONE);
                    return true;
                }
                for partner in partners {
                    if self.came_from[partner as usize] == NONE {
                        self.came_from[partner as usize] = dark;
                        lights.push(partner);
                    }
                }
            }
        }
        false
    }

    /// Along the way back from `dark` to `start`, makes the missing links and breaks the others.
    fn relink(&mut self, start: Place, mut dark: Place) {
        let mut leaving = NONE;
        loop {
            let light = self.came_from[dark as usize];
            let former = if light == start { NONE } else { self.came_from[light as usize] };
            self.replace(dark, leaving, light);
            self.replace(light, former, dark);
            if light == start {
                return;
            }
            (dark, leaving) = (former, light);
        }
    }

    fn replace(&mut self, place: Place, old: Place, new: Place) {
        let partners = &mut self.partners[place as usize];
        partners[usize::from(partners[0] != old)] = new;
    }
}
