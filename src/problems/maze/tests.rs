use std::sync::Arc;

use super::board::{MazeBoard, MazeGrid};
use super::*;
use crate::grid::Cell;
use crate::input::InputError;
use crate::search::{Budget, Objective, blocking};

fn open_grid(side: usize) -> MazeGrid {
    let mut grid = MazeGrid::solid(side, side).unwrap();
    (0..side * side).for_each(|index| grid.carve(Cell::new(index / side, index % side)));
    grid
}

#[test]
fn a_maze_built_from_cells_is_solved_and_counted() {
    let maze = Arc::new(MazeBoard::new(open_grid(4), Cell::new(0, 0), Cell::new(3, 3)).unwrap());
    let search = DistanceGuidedSearch::new(maze.clone());
    let one = Budget { solutions: 1, ..Budget::UNLIMITED };
    let first = blocking::solve(search.clone(), Objective::Satisfy, one);
    assert_eq!(first.solutions, [Route { moves: "DDDRRR".to_owned() }]);
    assert_eq!(first.totals.nodes, 6);

    // A 4x4 grid has 184 self-avoiding paths between opposite corners.
    let counts = [
        blocking::count(search, Objective::Satisfy, Budget::UNLIMITED),
        blocking::count(Textbook::new(maze, false), Objective::Satisfy, Budget::UNLIMITED),
    ];
    assert_eq!(counts.map(|count| count.totals.solutions), [184; 2]);
}

#[test]
fn an_endpoint_off_the_grid_is_rejected() {
    assert_eq!(
        MazeBoard::new(open_grid(2), Cell::new(0, 0), Cell::new(0, 2)).err(),
        Some(InputError::new("goal", "(0, 2) is off the grid"))
    );
}
