//! N-Queens, with optional pre-placed queens and blocked squares.

mod bitmask;
mod board;
mod first_fail;
mod kernel;
mod symmetry;
mod textbook;

pub use bitmask::BitmaskFirstFail;
pub use board::{MAX_SIDE, QueensBoard};
pub use first_fail::{LineFirstFail, QueensGoal};
pub use textbook::Textbook;

/// A solution: the queen's row in each column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    pub rows: Vec<u32>,
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::grid::Cell;
    use crate::search::blocking::{count, solve};
    use crate::search::{Budget, Objective, Simd};

    #[test]
    fn every_search_solves_a_board_built_from_cells() {
        // Six queens have four solutions. One has a queen on (1, 0), and another on (2, 0).
        let blocked = vec![Cell::new(1, 0), Cell::new(2, 0)];
        let board = Arc::new(QueensBoard::new(6, Vec::new(), blocked).unwrap());
        let search = LineFirstFail::new(board, QueensGoal::Count { simd: Simd::detect() });
        assert_eq!(count(search, Objective::Satisfy, Budget::UNLIMITED).totals.solutions, 2);

        let board = Arc::new(QueensBoard::new(6, vec![Cell::new(1, 0)], Vec::new()).unwrap());
        let (objective, budget) = (Objective::Satisfy, Budget::UNLIMITED);
        for finished in [
            solve(Textbook::new(board.clone()), objective, budget),
            solve(BitmaskFirstFail::new(board.clone()), objective, budget),
            solve(LineFirstFail::new(board, QueensGoal::All), objective, budget),
        ] {
            assert_eq!(finished.solutions, [Placement { rows: vec![1, 3, 5, 0, 2, 4] }]);
        }
    }

    #[test]
    fn the_constructor_rejects_a_bad_side_or_cell() {
        let error = |side, placed, blocked| {
            QueensBoard::new(side, placed, blocked).unwrap_err().to_string()
        };
        assert_eq!(error(0, vec![], vec![]), "n: is 0, but must be from 1 to 10000");
        assert_eq!(
            error(4, vec![Cell::new(4, 0)], vec![]),
            "placed[0]: (4, 0) is outside the 4 by 4 board"
        );
        assert_eq!(
            error(4, vec![], vec![Cell::new(3, 3), Cell::new(0, 4)]),
            "blocked[1]: (0, 4) is outside the 4 by 4 board"
        );
    }
}
