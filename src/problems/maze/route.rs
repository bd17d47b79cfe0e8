//! Complete and partial routes. Both searches extend a partial route one cell at a time.

use std::sync::Arc;

use super::board::MazeBoard;
use crate::grid::{CellSet, Place};
use crate::search::Assignment;

/// In the order of the layout's steps.
const MOVES: [&str; 4] = ["D", "U", "R", "L"];

/// A solution: `U`, `D`, `L` or `R` for each step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub moves: String,
}

#[derive(Clone)]
pub struct PartialRoute {
    pub maze: Arc<MazeBoard>,
    /// The first is the start, which is never popped.
    places: Vec<Place>,
    /// The open cells that are not on the route.
    pub free: CellSet,
}

impl PartialRoute {
    pub fn new(maze: Arc<MazeBoard>) -> Self {
        let mut free = maze.open.clone();
        free.remove(maze.start);
        Self { places: vec![maze.start], free, maze }
    }

    #[inline]
    pub fn head(&self) -> Place {
        self.places[self.places.len() - 1]
    }

    /// The number of cells in `free`.
    #[inline]
    pub fn free_count(&self) -> usize {
        self.maze.open_count - self.places.len()
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.head() == self.maze.goal
    }

    #[inline]
    pub fn push(&mut self, place: Place) {
        self.places.push(place);
        self.free.remove(place);
    }

    #[inline]
    pub fn pop(&mut self) -> Place {
        let place = self.places.pop().expect("there is a choice to undo");
        self.free.insert(place);
        place
    }

    /// The move between two adjacent cells.
    pub fn assignment(&self, from: Place, to: Place) -> Assignment<'static> {
        let direction = self.maze.layout.neighbours(from).position(|neighbour| neighbour == to);
        Assignment::in_cell(
            self.maze.layout.cell(to),
            MOVES[direction.expect("the cells are adjacent")],
        )
    }

    /// The move that was chosen at `depth`. Depth 0 has none.
    pub fn assignment_at(&self, depth: usize) -> Option<Assignment<'static>> {
        (depth > 0).then(|| self.assignment(self.places[depth - 1], self.places[depth]))
    }

    pub fn to_route(&self) -> Route {
        let moves = self.places.windows(2).map(|pair| self.assignment(pair[0], pair[1]).value);
        Route { moves: moves.collect() }
    }

    pub fn picture(&self) -> Vec<String> {
        self.maze.draw(|place| !self.free.contains(place)).lines
    }
}
