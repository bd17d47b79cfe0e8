//! The puzzles that are analysed with their own searches. For queens, the variables are the columns
//! and the values the rows.

use std::collections::HashSet;
use std::sync::Arc;

use super::Assumption;
use super::engine_search::Restrictable;
use crate::grid::Cell;
use crate::learning::{Encodable, LearningOracle};
use crate::problems::exact_cover::AlgorithmX;
use crate::problems::n_queens::{LineFirstFail, Placement, QueensBoard, QueensGoal};
use crate::problems::region_queens::{RegionMap, RegionPlacement};
use crate::problems::sudoku::{SolvedGrid, SudokuPuzzle};
use crate::search::{Problem, Simd, WithOracle};

/// A Sudoku without variant rules. Its values count from 1, as in a variant's model.
pub struct ClassicSudoku<F> {
    pub puzzle: SudokuPuzzle,
    /// Builds the search for one solution, from a puzzle and a seed.
    pub search: F,
}

impl<S, F> Restrictable for ClassicSudoku<F>
where
    S: Problem<Solution = SolvedGrid>,
    F: Fn(Arc<SudokuPuzzle>, u64) -> S + Send + 'static,
{
    type Search = S;

    fn domains(&self) -> Vec<Vec<i64>> {
        let all = || (1..=self.puzzle.side as i64).collect();
        let domain =
            |given: &Option<u8>| given.map_or_else(all, |value| vec![i64::from(value) + 1]);
        self.puzzle.givens.iter().map(domain).collect()
    }

    fn search(&self, assumptions: &[Assumption], seed: u64) -> Option<S> {
        let mut givens = self.puzzle.givens.clone();
        for &(cell, value) in assumptions {
            givens[cell] = Some(value as u8 - 1);
        }
        let puzzle = SudokuPuzzle::new(self.puzzle.side, givens).expect("the values are in range");
        puzzle.conflict().is_none().then(|| (self.search)(Arc::new(puzzle), seed))
    }

    fn build_ticks(&self) -> u64 {
        60 * self.puzzle.givens.len() as u64
    }

    fn values(solution: SolvedGrid) -> Vec<i64> {
        solution.values.into_iter().map(|value| i64::from(value) + 1).collect()
    }
}

/// The cells must be on the board.
pub struct Queens {
    pub side: usize,
    pub placed: Vec<Cell>,
    pub blocked: Vec<Cell>,
}

impl Queens {
    fn rows_of_columns(&self) -> Vec<Vec<i64>> {
        let blocked: HashSet<_> = self.blocked.iter().collect();
        let rows = |column| {
            let open = (0..self.side).filter(|&row| !blocked.contains(&Cell::new(row, column)));
            open.map(|row| row as i64).collect()
        };
        (0..self.side).map(rows).collect()
    }

    fn placed_with(&self, assumptions: &[Assumption]) -> Vec<Cell> {
        let assumed = assumptions.iter().map(|&(column, row)| Cell::new(row as usize, column));
        self.placed.iter().copied().chain(assumed).collect()
    }
}

impl Restrictable for Queens {
    type Search = LineFirstFail;

    fn domains(&self) -> Vec<Vec<i64>> {
        self.rows_of_columns()
    }

    fn search(&self, assumptions: &[Assumption], seed: u64) -> Option<LineFirstFail> {
        let board =
            QueensBoard::new(self.side, self.placed_with(assumptions), self.blocked.clone());
        let board = Arc::new(board.expect("the cells are on the board"));
        board.conflict().is_none().then(|| LineFirstFail::new(board, QueensGoal::First { seed }))
    }

    fn build_ticks(&self) -> u64 {
        (self.side * self.side + 20 * (self.placed.len() + self.blocked.len()) + 1_000) as u64
    }

    fn values(solution: Placement) -> Vec<i64> {
        solution.rows.into_iter().map(i64::from).collect()
    }
}

pub struct RegionQueens {
    pub regions: RegionMap,
    pub queens: Queens,
    pub simd: Simd,
}

impl Restrictable for RegionQueens {
    type Search = WithOracle<AlgorithmX<RegionMap>, LearningOracle>;

    fn domains(&self) -> Vec<Vec<i64>> {
        self.queens.rows_of_columns()
    }

    fn search(&self, assumptions: &[Assumption], seed: u64) -> Option<Self::Search> {
        let mut regions = self.regions.clone();
        regions.restrict(self.queens.placed_with(assumptions), self.queens.blocked.clone()).ok()?;
        Some(regions.into_search(self.simd).for_one_solution(seed))
    }

    fn build_ticks(&self) -> u64 {
        self.queens.build_ticks() + 200 * self.regions.regions().len() as u64
    }

    fn values(solution: RegionPlacement) -> Vec<i64> {
        solution.rows.into_iter().map(i64::from).collect()
    }
}
