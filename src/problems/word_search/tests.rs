use std::sync::Arc;

use super::puzzle::WordSearchPuzzle;
use super::*;
use crate::grid::{Adjacency, Cell, Grid};
use crate::search::{Budget, Objective, blocking};
use crate::words::Folding;

fn puzzle(columns: usize, tiles: &[&str], word: &str) -> Arc<WordSearchPuzzle> {
    let grid = Grid::from_tiles(tiles.len() / columns, columns, tiles).unwrap();
    Arc::new(WordSearchPuzzle::new(grid, word, Adjacency::Four, Folding::default()).unwrap())
}

#[test]
fn a_puzzle_built_from_tiles_is_solved_and_counted() {
    let puzzle = puzzle(3, &["Qu", "I", "T", "I", "T", ""], "quit");
    assert_eq!(prove_infeasible(&puzzle), None);

    let textbook = Textbook::new(puzzle.clone());
    let path = |cells: [(usize, usize); 3]| WordPath {
        cells: cells.map(|(row, column)| Cell::new(row, column)).to_vec(),
    };
    assert_eq!(
        blocking::solve(textbook, Objective::Satisfy, Budget::UNLIMITED).solutions,
        [[(0, 0), (1, 0), (1, 1)], [(0, 0), (0, 1), (1, 1)], [(0, 0), (0, 1), (0, 2)]].map(path)
    );
    let search = WarnsdorffSearch::new(puzzle, false);
    assert_eq!(blocking::count(search, Objective::Satisfy, Budget::UNLIMITED).totals.solutions, 3);
}
