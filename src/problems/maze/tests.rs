use std::sync::Arc;

use fastrand::Rng;

use super::board::{MazeBoard, MazeGrid};
use super::*;
use crate::grid::Cell;
use crate::input::InputError;
use crate::search::frontier::testing::*;
use crate::search::{Budget, Objective, Pause, Problem, Shard, blocking};

fn open_grid(side: usize) -> MazeGrid {
    let mut grid = MazeGrid::solid(side, side).unwrap();
    (0..side * side).for_each(|index| grid.carve(Cell::new(index / side, index % side)));
    grid
}

#[test]
fn a_maze_built_from_cells_is_solved_and_counted() {
    let maze = open_room(4);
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

pub(super) fn open_room(side: usize) -> Arc<MazeBoard> {
    let maze = MazeBoard::new(open_grid(side), Cell::new(0, 0), Cell::new(side - 1, side - 1));
    Arc::new(maze.unwrap())
}

fn corner_to_corner(side: usize) -> DistanceGuidedSearch {
    DistanceGuidedSearch::new(open_room(side))
}

/// A maze whose routes are quick to list. Larger ones get more walls.
fn random_maze(random: &mut Rng) -> DistanceGuidedSearch {
    let (rows, columns) = (random.usize(1..9), random.usize(2..9));
    let open_share = (0.56 + 9.0 / (rows * columns) as f64).min(1.0);
    loop {
        let mut grid = MazeGrid::solid(rows, columns).unwrap();
        let cells = (0..rows * columns).map(|index| Cell::new(index / columns, index % columns));
        let mut open: Vec<_> = cells.filter(|_| random.f64() < open_share).collect();
        open.iter().for_each(|&cell| grid.carve(cell));
        random.shuffle(&mut open);
        let [start, goal, ..] = open[..] else { continue };
        let maze = MazeBoard::new(grid, start, goal).unwrap();
        if maze.unreachable_goal().is_some() {
            continue;
        }
        let search = DistanceGuidedSearch::new(Arc::new(maze));
        let budget = Budget { nodes: 30_000, ..Budget::UNLIMITED };
        if blocking::solve(search.clone(), Objective::Satisfy, budget).pause == Pause::Exhausted {
            return search;
        }
    }
}

#[test]
fn frontier_counts_match_listings() {
    check_against_listings(0..300, random_maze);
}

#[test]
#[ignore = "takes a minute"]
fn frontier_counts_match_listings_of_many_more_mazes() {
    check_against_listings(300..20_000, random_maze);
}

/// The counts are from OEIS A007764.
#[test]
fn a_large_count_is_exact_with_any_memory_and_saturates_beyond_64_bits() {
    let (search, mut random) = (corner_to_corner(8), Rng::with_seed(1));
    assert_eq!(count_node(search.frontier_model().unwrap(), 96 << 10), None);
    for bytes in [0, 200 << 10, 1 << 30] {
        let count = count_with_interruptions(&search, Shard::WHOLE, bytes, &mut random);
        assert_eq!(count, 789_360_053_252);
    }
    let count = |side| count_node(corner_to_corner(side).frontier_model().unwrap(), usize::MAX);
    assert_eq!([9, 10].map(count), [Some(3_266_598_486_981_642), Some(u64::MAX)]);
}

#[test]
fn counts_move_up_from_small_subtrees_if_the_root_is_too_wide() {
    let budget = Budget { ticks: 200_000_000, solutions: 1 << 50, ..Budget::UNLIMITED };
    let count = blocking::count(corner_to_corner(16), Objective::Satisfy, budget);
    assert_eq!(count.totals.solutions, 1 << 50);
}
