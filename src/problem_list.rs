//! The one place where a problem is registered.

/// Invokes `$macro!` with an entry for each problem: its variant of `schema::problem::Kind`, and
/// the name of its module in `cli::commands`. The command line lists its commands in this order.
macro_rules! with_all_problems {
    ($macro:ident) => {
        $macro! {
            WordSearch: word_search,
            WordHunt: word_hunt,
            NQueens: n_queens,
            RegionQueens: region_queens,
            Crossword: crossword,
            Sudoku: sudoku,
            Maze: maze,
            ExactCover: exact_cover,
            Permutations: permutations,
            Combinations: combinations,
            ChessMate: chess_mate,
            Checkers: checkers,
            Constraints: constraints,
            Flatzinc: flatzinc,
        }
    };
}

pub(crate) use with_all_problems;
